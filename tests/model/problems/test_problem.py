import json
from dataclasses import replace

import numpy as np
import pytest

from backscope.model.errors import BackscopeError
from backscope.model.explain.formula import Key, evaluate
from backscope.model.explain.render import plain_text
from backscope.model.files.manifest import View
from backscope.model.files.run_file import load_run, save_run
from backscope.model.problems.problem import Problem
from backscope.model.problems.problem_file import load_problem, parse_problem, problem_text
from backscope.model.problems.seeded import seeded_problem
from backscope.model.problems.solution import Solution
from backscope.model.training.training import train_run

GOOD = {
    "inputs": [[1, 2]],
    "weights": [[[1, 2, 3], [4, 5, 6]], [[1], [2], [3]]],
    "activations": ["leaky-relu", "linear"],
    "targets": [[1]],
    "loss": "half-squared-error",
}
PROBLEMS = [
    seeded_problem(1),
    seeded_problem(2, (3, 4, 2, 3), "relu", loss="cross-entropy", samples=3),
    seeded_problem(3, (2, 3, 2), "tanh", "softmax", biases=False, softmax_derivative="diagonal"),
    seeded_problem(4, (2, 3, 3), "gelu", "softmax", "mean-squared-error", samples=2),
    seeded_problem(5, (2, 1), loss="binary-cross-entropy"),
    seeded_problem(6, loss=None, samples=2),
]
every_problem = pytest.mark.parametrize("problem", PROBLEMS)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learning-rate": 1}, "unknown key 'learning-rate'; did you mean 'learning_rate'"),
        ({"inputs": [[1, 2, 3]]}, "layer 1's weights are 2×3, but there are 3 inputs, so they must be 3×3"),
        ({"weights": [GOOD["weights"][0], [[1, 2, 3]]]}, "layer 2's weights are 1×3, .* would fit the layout to-from"),
        ({"biases": [[1, 2], [1]]}, "layer 1's weights are 2×3, so it needs 3 biases, not 2"),
        ({"targets": [[1, 2]]}, "the targets are 1×2, but the network needs rows of 1"),
        ({"inputs": [[1, 2], [3]]}, "rows of equal length"),
        ({"inputs": [[1, "2"]]}, r"inputs\[0\]\[1\]"),
        ({"inputs": [[1, True]]}, r"inputs\[0\]\[1\]"),
        ({"inputs": [[1, float("nan")]]}, "finite"),
        ({"inputs": [[1e308, 1e308]]}, "layer 1 overflow"),
        ({"inputs": []}, "inputs"),
        ({"weights": []}, "weights"),
        ({"loss": None}, "targets need a loss"),
        ({"loss": "cross-entropy"}, "needs a softmax output"),
        ({"activations": ["relu"]}, "2 layers have weights, but 1"),
        ({"learning_rate": -1}, "learning rate"),
        ({"layout": "rows"}, "unknown layout"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, changes, message):
    path = tmp_path / "bad.json"
    path.write_text(json.dumps(GOOD | changes))
    with pytest.raises(BackscopeError, match=f"bad.json: .*{message}"):
        load_problem(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1"),
        (b"[" * 100_000, "nested"),
        (b"[]", "one JSON object"),
        (b'{"loss": 1, "loss": 2}', "twice"),
        (b'{"\xff": 1}', "UTF-8"),
    ],
    ids=range(5),
)
def test_what_is_not_a_problem_is_refused(content, message):
    with pytest.raises(BackscopeError, match=message):
        parse_problem(content)


def test_other_spellings_give_the_same_problem():
    turned = [np.transpose(matrix).tolist() for matrix in GOOD["weights"]]
    typed = GOOD | {"inputs": [1, 2], "targets": [1], "weights": turned, "layout": "to-from"}
    typed |= {"activations": ["Leaky ReLU", "linear"], "loss": "half_squared_error"}
    for encoding in ("utf-8-sig", "utf-16"):
        assert problem_text(parse_problem(json.dumps(typed).encode(encoding))) == problem_text(
            Problem.build(**GOOD, layout="from-to")
        )


def test_a_square_matrix_is_read_by_the_stated_layout():
    problem = Problem.build([[1, 0]], [[[1, 2], [3, 4]]], ["linear"], layout="to-from")
    assert problem.trace.output.tolist() == [[1, 3]]


def test_a_loss_that_overflows_is_refused():
    with pytest.raises(BackscopeError, match="the loss overflows"):
        Problem.build([[1e200]], [[[1]]], ["linear"], None, [[0]], "mean-squared-error", layout="from-to")


@every_problem
def test_a_problem_survives_its_file_and_a_saved_run(problem, tmp_path):
    text = problem_text(problem)
    assert problem_text(parse_problem(text)) == text
    save_run(problem.to_run(), tmp_path / "run.backscope", View())
    run = load_run(tmp_path / "run.backscope")[0]
    settings, samples = run.branches[0].tip.plan.settings, run.data.train
    rate = settings.lr or None
    again = Problem(
        run.model.network, samples.inputs, samples.targets, settings.objective, rate, settings.update_biases
    )
    assert problem_text(again) == problem_text(replace(problem, title=""))


@pytest.mark.parametrize("problem", PROBLEMS[:-1])
def test_a_step_of_its_run_is_its_update(problem):
    run = problem.to_run()
    list(train_run(run, run.branches[0], 1))
    assert run.model.network.parameters == pytest.approx(problem.trace.update.network.parameters, abs=1e-14)


@every_problem
def test_each_step_gives_its_value_from_what_is_given_or_already_found(problem):
    solution = Solution(problem)
    for index, step in enumerate(solution):

        def known(quantity, index=index):
            earlier = solution.index_of(quantity.key)
            is_given = quantity.key.kind in ("parameter", "y", "rate") or quantity.key[:2] == ("a", 0)
            assert is_given if earlier is None else earlier < index
            return quantity.value

        assert evaluate(step.expression, known) == pytest.approx(step.value, abs=1e-14)
        assert solution.index_of(step.key) == index
        assert plain_text(step.hidden).endswith(" = ?") and "." not in plain_text(step.hidden)
    updates = sum(step.key.kind == "updated" for step in solution)
    assert updates == (problem.network.parameters.size if problem.rate else 0)


def test_a_large_problem_has_its_steps_on_demand():
    problem = Problem.build(
        np.ones(784), [np.ones((784, 128))], ["tanh"], None, np.ones(128), "half-squared-error", 1, layout="from-to"
    )
    solution = Solution(problem)
    assert len(solution) == 128 * 5 + 1 + 2 * 784 * 128
    assert solution[-1].key == Key("updated", 1, 127, 783)


def test_a_seeded_relu_problem_has_no_dead_layer():
    for seed in range(30):
        assert seeded_problem(seed, activation="relu").trace.gradient.layer(1).weights.any()
