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
