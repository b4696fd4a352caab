import argparse
import subprocess
import sys

import numpy as np
import pytest

from backscope.model import load
from backscope.model.commands import export
from backscope.model.exchange.exporting import FORMATS, Format
from backscope.model.files.manifest import View
from backscope.model.files.run_file import load_run, save_run


@pytest.mark.parametrize("ending", FORMATS)
def test_the_format_follows_the_ending_in_any_case(backscope, fixtures, tmp_path, ending):
    out = tmp_path / f"m{ending.upper()}"
    outcome = backscope("export", "--model", fixtures / "version-1.backscope", out)
    assert outcome.status == 0 and FORMATS[ending].title in outcome.out
    assert list(tmp_path.iterdir()) == [out] and out.stat().st_size > 500


def test_the_reader_is_the_default_and_qt_stays_unloaded(tmp_path):
    code = "import sys; from backscope.gui.entry import main; main(); sys.exit('PySide6' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, "export", tmp_path / "r.onnx"], capture_output=True, check=True)
    assert b"pixels from 0 (blank) to 1 (full ink)" in done.stdout
    np.testing.assert_array_equal(load(tmp_path / "r.onnx").model.network.parameters, load().model.network.parameters)


def test_it_takes_the_end_of_the_branch_that_the_run_was_saved_on(backscope, fixtures, tmp_path):
    run, _ = load_run(fixtures / "version-1.backscope")
    save_run(run, tmp_path / "a.backscope", View(branch=0, step=1))
    backscope("export", "--model", tmp_path / "a.backscope", tmp_path / "m.npz")
    expected = run.branches[0].tip.checkpoints[-1].parameters
    np.testing.assert_array_equal(load(tmp_path / "m.npz").model.network.parameters, expected)


def test_an_import_becomes_a_run_that_trains(backscope, tmp_path):
    np.savez(tmp_path / "m.npz", W1=np.full((2, 4), 0.1), W2=np.full((4, 3), 0.1)[:, :2], b1=np.zeros(4))
    words = ("export", "--model", tmp_path / "m.npz", tmp_path / "m.backscope", "--data", "moons")
    assert backscope(*words).status == 1 and not (tmp_path / "m.backscope").exists()
    assert backscope(*words, "--activation", "tanh", "--input-scale", "standard").status == 0
    trained = backscope("train", "--resume", tmp_path / "m.backscope", "--epochs", 3, "--json").objects
    assert trained[-1]["train_loss"] < trained[0]["train_loss"]


def test_more_formats_can_be_added_from_outside(fixtures, tmp_path):
    formats = FORMATS | {".txt": Format("Target", lambda subject, file, _: file.write(b"%d" % subject.view.target))}
    export.configure(parser := argparse.ArgumentParser(), formats)
    words = ["--model", str(fixtures / "version-1.backscope"), str(tmp_path / "m.txt")]
    assert export.execute(parser.parse_args(words), formats) == 0
    assert (tmp_path / "m.txt").read_text() == "7"
