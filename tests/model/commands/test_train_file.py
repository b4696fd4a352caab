"""`train --out` and `--resume`."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from backscope.model import load, resume, train

SMALL = ("--data", "digits8", "--hidden", 6, "--json")


def final_state(run):
    last = run.branches[-1].tip.checkpoints[-1]
    return last.step, last.updates, [part.tobytes() for part in (last.parameters, *last.moments)]


@pytest.mark.parametrize("more", [(), ("--optimizer", "momentum", "--dropout", 0.3, "--distortion", 1)])
def test_resumed_equals_uninterrupted_bit_for_bit(backscope, tmp_path, more):
    whole, parts = tmp_path / "whole.backscope", tmp_path / "parts.backscope"
    straight = backscope("train", *SMALL, *more, "--epochs", 3, "--out", whole).objects
    first = backscope("train", *SMALL, *more, "--epochs", 1, "--out", parts).objects
    rest = backscope("train", "--resume", parts, "--epochs", 2, "--out", parts, "--json").objects
    assert [line | {"seconds": 0} for line in first + rest] == [line | {"seconds": 0} for line in straight]
    assert final_state(load(parts)) == final_state(load(whole))


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_leaves_a_file_that_trains_on_as_if_nothing_had_happened(tmp_path):
    path = tmp_path / "a.backscope"
    start = "import sys; from backscope.gui.entry import main; sys.exit(main())"
    words = [sys.executable, "-c", start, "train", *map(str, SMALL), "--epochs", "1000000", "--out", path]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["epoch"] == 1
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, b"")
    run = resume(load(path), 1)
    epochs = round(run.branches[0].epochs_at(run.branches[0].end))
    assert epochs >= 2
    assert final_state(run) == final_state(train("digits8", hidden=[6], epochs=epochs))


def test_a_run_whose_data_has_moved_opens_and_asks_for_it_only_to_train(backscope, tmp_path):
    table, path, moved = tmp_path / "t.csv", tmp_path / "a.backscope", tmp_path / "moved.csv"
    rows = np.random.default_rng(0).random((40, 2))
    table.write_text("a,b,kind\n" + "".join(f"{a},{b},{'up' if a > b else 'down'}\n" for a, b in rows))
    straight = train(table, epochs=3)
    assert backscope("train", "--data", table, "--epochs", 2, "--out", path).status == 0
    table.rename(moved)
    assert backscope("export", "--model", path, tmp_path / "a.onnx").status == 0
    refused = backscope("train", "--resume", path)
    assert refused.status == 1 and "t.csv" in refused.err and "--data" in refused.err
    assert backscope("train", "--resume", path, "--data", moved, "--epochs", 1, "--out", path).status == 0
    assert final_state(load(path)) == final_state(straight)
    assert load(path).source.name == str(moved.resolve())


def test_a_place_that_cannot_be_written_is_found_before_the_work(backscope, tmp_path):
    outcome = backscope("train", *SMALL, "--out", tmp_path / "no" / "a.backscope")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
