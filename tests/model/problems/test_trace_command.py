import json

import numpy as np
import pytest


def near(values, published, tolerance):
    for ours, theirs in zip(values, published, strict=True):
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance)


@pytest.fixture
def mazur(fixtures):
    return fixtures / "problems" / "mazur.json"


def test_mazurs_published_figures(backscope, mazur):
    """Matt Mazur, A Step by Step Backpropagation Example (2015)."""
    (result,) = backscope("trace", mazur, "--json").objects
    near(result["activations"], [[[0.593269992, 0.596884378]], [[0.75136507, 0.772928465]]], 1e-8)
    near([result["loss"], result["grad_weights"][1][0][0]], [0.298371109, 0.082167041], 1e-8)
    after = [
        [[0.149780716, 0.24975114], [0.19956143, 0.29950229]],
        [[0.35891648, 0.51130127], [0.408666186, 0.561370121]],
    ]
    near(result["weights_after"], after, 1e-8)
    assert result["biases_after"] == [[0.35, 0.35], [0.6, 0.6]]


def test_ngs_published_figures(backscope, fixtures):
    """Andrew Ng, deeplearning.ai course 1, week 3: the backward propagation test case."""
    (result,) = backscope("trace", fixtures / "problems" / "ng_planar.json", "--json").objects
    near([result["activations"][1], result["loss"]], [[[0.5002307], [0.49985831], [0.50023963]], 0.692739], 1e-6)
    first = [[0.00301023, 0.00257968, -0.00156892, -0.00652037], [-0.00747267, -0.00641288, 0.003893, 0.01618243]]
    near(result["grad_weights"], [first, [[0.00078841], [0.01765429], [-0.00084166], [-0.01022527]]], 1e-6)
    near(result["grad_biases"], [[0.00176201, 0.00150995, -0.00091736, -0.00381422], [-0.16655712]], 1e-6)


def test_what_does_not_apply_is_null(backscope, tmp_path):
    path = tmp_path / "forward.json"
    path.write_text('{"inputs": [[1, 2]], "weights": [[[3], [4]]], "activations": ["relu"]}')
    (result,) = backscope("trace", path, "--json").objects
    assert result.pop("activations") == [[[11]]]
    assert result == dict.fromkeys(["loss", "grad_weights", "grad_biases", "weights_after", "biases_after"])
    assert "= 3 · 1 + 4 · 2 = 11" in backscope("trace", path).out


def test_the_solution_for_people(backscope, mazur):
    assert "0.15 · 0.05 + 0.2 · 0.1 + 0.35 = 0.3775" in backscope("trace", mazur).out
    rows = backscope("trace", mazur, "--notation", "row", "--digits", "9").out
    assert "ε ≈ 0.298371109" in rows and "ε⁺ ≈ 0.29102777" in rows
    questions = backscope("trace", mazur, "--questions").out
    assert "0.35" in questions and "0.3775" not in questions


def test_exports_follow_the_extension_and_keep_a_title_as_text(backscope, mazur, tmp_path):
    path = tmp_path / "titled.json"
    path.write_text(json.dumps(json.loads(mazur.read_text()) | {"title": r"<b> \end{document} 5%"}))
    assert [backscope("trace", path, "--out", tmp_path / name).status for name in ("s.md", "s.tex", "s.doc")] == [
        0,
        0,
        1,
    ]
    markdown, tex = ((tmp_path / name).read_text("utf-8") for name in ("s.md", "s.tex"))
    assert markdown.startswith(r"# \<b\>") and r"\approx  0.298371 \tag{9}" in markdown
    assert tex.isascii() and tex.count(r"\end{document}") == 1 and tex.count("$") % 2 == 0


def test_the_problem_is_never_overwritten(backscope, tmp_path):
    path = tmp_path / "p.json"
    backscope("problem", "--seed", "Ada", "--out", path)
    assert backscope("trace", path, "--format", "text", "--out", path).status == 1
    assert path.read_text() == backscope("problem", "--seed", "Ada").out


def test_a_seed_always_gives_the_same_round_numbers(backscope):
    problem = json.loads(backscope("problem", "--seed", 7, "--sizes", 2, 2, 1).out)
    assert problem["weights"] == [[[0.9, -0.4], [0.6, -0.1]], [[-0.3], [-0.1]]]
    assert (problem["inputs"], problem["targets"], problem["learning_rate"]) == ([[1, 2]], [[0]], 0.2)
    assert len({backscope("problem", "--seed", seed).out.partition("inputs")[2] for seed in range(20)}) == 20
