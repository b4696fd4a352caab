"""The shipped reader, and the recipe that makes it."""

import gzip
from contextlib import nullcontext

import numpy as np
import pytest

from backscope.assets import READER
from backscope.model.arrays import unreported
from backscope.model.data.builtin import mnist
from backscope.model.errors import BackscopeError
from backscope.model.files.run_file import load_run, save_run
from backscope.model.handwriting.calibration import calibration_error, flagged
from backscope.model.handwriting.reader.corpus import split_writers
from backscope.model.handwriting.reader.penmanship import scribble, write, write_digit, write_number, write_other
from backscope.model.handwriting.reader.recipe import Recipe, make_reader
from backscope.model.handwriting.reader.styles import DIGITS
from backscope.model.handwriting.strokes import render_strokes
from backscope.model.handwriting.unipen import PenDigit, read_unipen

UNIPEN = """.LEXICON "0" "1"
.SEGMENT DIGIT 0-1 ? "7"
.COMMENT 7 12 224
.PEN_DOWN
 0 10
 6 10
 2 0
.PEN_UP
.DT 100
.PEN_DOWN
 2 5
.PEN_UP
"""


def read(reader, drawings):
    return reader.predict(np.array([render_strokes(strokes) for strokes in drawings]))


def test_the_reader_is_plain_accurate_and_calibrated(reader):
    test = mnist().test
    probabilities = reader.predict(test.inputs)
    assert reader.network.sizes == (784, 128, 64, 10)
    assert reader.network.architecture.activations == ("relu", "relu", "softmax")
    assert np.mean(probabilities.argmax(axis=1) == test.targets) >= 0.993
    assert calibration_error(probabilities, test.targets) < 0.01


def test_the_reader_comes_with_its_history():
    run = load_run(READER)[0]
    branch = run.branches[0]
    assert branch.checkpoint_steps[:5] == [0, 1, 2, 5, 10]
    assert set(branch.checkpoint_steps) <= {metric.step for metric in branch.metrics}
    assert not run.can_replay(branch.tip)


@pytest.mark.parametrize("digit", DIGITS)
def test_it_reads_every_style(reader, digit):
    rng = np.random.default_rng(99)
    for style, outline in DIGITS[digit].items():
        answers = read(reader, [write(outline, rng) for _ in range(20)]).argmax(axis=1)
        assert np.mean(answers == digit) >= 0.85, style


@pytest.mark.parametrize("make", [scribble, write_other, write_number, lambda rng: [rng.random((1, 2))]])
def test_it_is_not_sure_of_what_is_no_digit(reader, make):
    rng = np.random.default_rng(99)
    assert flagged(read(reader, [make(rng) for _ in range(100)])).mean() > 0.85


def test_the_recipe_makes_a_plain_network_that_learns_from_its_teacher(reader, tmp_path):
    rng = np.random.default_rng(0)
    digits = [PenDigit(n % 10, n // 10, write_digit(n % 10, rng)) for n in range(60)]
    recipe = Recipe(drawings=400, teacher_samples=0, pool=4000, epochs=1)
    outcome = make_reader(
        digits, recipe, lambda *_: lambda images: reader.last_layer(images)[0], lambda _: nullcontext(unreported)
    )
    save_run(outcome.run, tmp_path / "new.backscope")
    metrics = load_run(tmp_path / "new.backscope")[0].branches[0].metrics
    assert metrics[0].test_accuracy < 0.3 < 0.8 < metrics[-1].test_accuracy
    assert (len(outcome.digits.losses), len(outcome.strokes.losses)) == (5000, 10)


def test_no_writer_is_in_two_splits():
    parts = [{digit.writer for digit in part} for part in split_writers([PenDigit(0, n, []) for n in range(1, 31)])]
    assert [len(part) for part in parts] == [21, 3, 6]
    assert len(set.union(*parts)) == 30


@pytest.mark.parametrize("name", ["plain.tra", "packed.tra.gz"])
def test_unipen_is_read_with_y_turned_down(tmp_path, name):
    text = UNIPEN.replace("\n", "\r\n").encode()
    (tmp_path / name).write_bytes(gzip.compress(text) if name.endswith("gz") else text)
    (digit,) = read_unipen(tmp_path / name)
    assert (digit.label, digit.writer) == (7, 12)
    assert [stroke.tolist() for stroke in digit.strokes] == [[[0, -10], [6, -10], [2, 0]], [[2, -5]]]


@pytest.mark.parametrize("text", ["", UNIPEN[:-8], UNIPEN.replace("6 10", "6"), UNIPEN.replace("7 12", "x 12")])
def test_damaged_unipen_is_refused(tmp_path, text):
    (tmp_path / "bad.tra").write_text(text)
    with pytest.raises(BackscopeError, match=r"bad\.tra: "):
        read_unipen(tmp_path / "bad.tra")


def test_retrain_finds_a_bad_destination_before_it_starts(backscope, tmp_path):
    outcome = backscope("retrain", "--strokes", tmp_path / "any", "--out", tmp_path / "absent" / "new.backscope")
    assert outcome.status == 1
    assert "new.backscope: " in outcome.err
