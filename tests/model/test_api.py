import re
import subprocess
import sys
from pathlib import Path

import pytest

import backscope.model as api

PAGE = (Path(__file__).parents[2] / "docs" / "python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("example", [each for each in EXAMPLES if "backscope.gui" not in each], ids=lambda _: "example")
def test_the_documented_examples_run_and_print_what_they_say(example, tmp_path, monkeypatch, capsys):
    for peer in re.findall(r"^(?:from|import) (torch|sklearn)", example, re.MULTILINE):
        pytest.importorskip(peer)
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*\)  # (.*)$", example, re.MULTILINE)


def test_every_public_name_is_there_and_documented():
    for name in api.__all__:
        assert getattr(api, name).__name__ == name and name in dir(api)
        assert f"`{name}" in PAGE
    assert not hasattr(api, "missing")


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, backscope.model.errors; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_misspelt_name_is_refused():
    with pytest.raises(api.BackscopeError, match="unknown setting 'learning_rate'"):
        api.train("moons", learning_rate=0.1)
    with pytest.raises(api.BackscopeError, match="unknown option 'scale'"):
        api.load(scale="unit")


@pytest.fixture
def tables(tmp_path):
    """One table, and the same with its inputs in the other order."""
    rows = [("a", "b", "kind"), *((n * 7 % 40 / 4, n / 8, "up" if n % 3 else "down") for n in range(40))]
    for name, order in (("t.csv", (0, 1, 2)), ("turned.csv", (1, 0, 2))):
        (tmp_path / name).write_text("".join(",".join(str(row[at]) for at in order) + "\n" for row in rows))
    return tmp_path / "t.csv", tmp_path / "turned.csv"


def test_a_target_may_be_given_by_its_number(tables):
    assert api.load_data(tables[0], target=2).signature.output_names == ("b",)


def test_data_for_an_object_is_matched_by_name_as_for_a_file(tables):
    run = api.train(tables[0], epochs=1)
    expected = api.load_data(tables[0]).fingerprint
    for thing in (run.model, run):
        assert api.load(thing, tables[1]).data.fingerprint == expected


def test_a_saved_run_may_be_given_by_its_path(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    run = api.train("moons", epochs=1)
    api.save(run, "~/a.backscope")
    assert api.evaluate("~/a.backscope").loss == api.evaluate(run).loss
    assert api.resume(tmp_path / "a.backscope", 1).branches[0].metrics[-1].epoch == 2


def test_a_run_is_not_saved_under_the_ending_of_another_format(tmp_path):
    with pytest.raises(api.BackscopeError, match="export"):
        api.save(api.train("moons", epochs=0), tmp_path / "a.onnx")
    assert not list(tmp_path.iterdir())


def test_answers_are_read_in_any_letter_case():
    run = api.load([[[1, 1, 1], [1, 1, 1]], [[1], [2], [3]]], activation="ReLU", output_activation="Linear")
    assert run.model.network.architecture.activations == ("relu", "linear")
