"""`train --out` and `--resume`."""

import json
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from backscope.model import evaluate, load, resume, save, train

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


def endless_training(path):
    start = "import sys; from backscope.gui.entry import main; sys.exit(main())"
    words = [sys.executable, "-c", start, "train", *map(str, SMALL), "--epochs", "1000000", "--out", path]
    return subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.skipif(os.name != "posix", reason="sends SIGINT")
def test_ctrl_c_leaves_a_file_that_trains_on_as_if_nothing_had_happened(tmp_path):
    path = tmp_path / "a.backscope"
    with endless_training(path) as process:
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
    write_table(table, 40)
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


DIVERGING = ("--optimizer", "sgd", "--lr", 1e6, "--epochs", 5)


@pytest.fixture
def older(backscope, tmp_path):
    path = tmp_path / "a.backscope"
    assert backscope("train", "--data", "waves", "--epochs", 2, "--out", path).status == 0
    return path


@pytest.mark.parametrize("resumes", [False, True])
def test_a_run_that_diverges_leaves_an_older_file_whole(backscope, older, resumes):
    before = older.read_bytes()
    start = ("--resume", older) if resumes else ("--data", "waves")
    for number in (1, 2):
        outcome = backscope("train", *start, *DIVERGING, "--out", older)
        assert outcome.status == 1 and "diverged" in outcome.err and older.read_bytes() == before
        assert f"a-stopped-{number}.backscope" in outcome.out
        assert load(older.with_stem(f"a-stopped-{number}")).branches[0].tip.diverges


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_new_run_that_is_stopped_leaves_an_older_file_whole(older, name):
    before = older.read_bytes()
    with endless_training(older) as process:
        assert process.stdout.readline()
        process.send_signal(getattr(signal, name))
        process.communicate(timeout=60)
    assert older.read_bytes() == before
    assert older.with_stem("a-stopped-1").exists() == (name == "SIGINT")


def write_table(path, count):
    rows = np.random.default_rng(count).random((count, 2))
    path.write_text("a,b,kind\n" + "".join(f"{a},{b},{'up' if a > b else 'down'}\n" for a, b in rows))
    return path


def test_nothing_is_written_over_the_data_or_under_a_false_ending(backscope, tmp_path):
    table, plain, path = (
        write_table(tmp_path / "t.csv", 40),
        write_table(tmp_path / "t.txt", 40),
        tmp_path / "a.backscope",
    )
    before = table.read_bytes()
    assert backscope("train", "--data", table, "--epochs", 1, "--out", path).status == 0
    assert "the run's data" in backscope("export", "--model", path, table).err
    assert "the run's data" in backscope("train", "--data", plain, "--out", plain).err
    assert "backscope export" in backscope("train", "--data", table, "--out", tmp_path / "a.onnx").err
    assert table.read_bytes() == plain.read_bytes() == before and not (tmp_path / "a.onnx").exists()


@pytest.mark.parametrize(("rows", "steps"), [(400, 10), (20, 1)])
def test_resumed_on_other_data_an_epoch_is_all_of_that_data(backscope, tmp_path, rows, steps):
    path = tmp_path / "a.backscope"
    backscope("train", "--data", write_table(tmp_path / "t.csv", 80), "--epochs", 2, "--out", path)
    other = write_table(tmp_path / "other.csv", rows)
    lines = backscope("train", "--resume", path, "--data", other, "--epochs", 1, "--out", path, "--json").objects
    assert [line["epoch"] for line in lines] == [3]
    assert load(path).branches[0].end == 2 * 2 + steps


@pytest.mark.parametrize(
    ("more", "cause"),
    [(("--epochs", -1), "epochs"), (("--target", "a"), "--data"), (("--loss", "binary-cross-entropy"), "quantities")],
)
def test_resuming_refuses_what_it_cannot_do(backscope, older, more, cause):
    outcome = backscope("train", "--resume", older, *more)
    assert (outcome.status, outcome.out) == (1, "") and cause in outcome.err


def test_a_loaded_run_is_evaluated_on_its_own_file(tmp_path):
    run = train(write_table(tmp_path / "t.csv", 60), target="b", epochs=2)
    save(run, tmp_path / "a.backscope")
    assert evaluate(load(tmp_path / "a.backscope")).loss == run.branches[0].metrics[-1].test_loss


def test_a_network_in_the_place_of_a_run_or_of_data_is_not_called_damaged(backscope, older):
    network = older.with_suffix(".onnx")
    assert backscope("export", "--model", older, network).status == 0
    assert f"backscope export --model {network} {older}" in backscope("train", "--resume", network).err
    assert "a network, not data" in backscope("train", "--data", older).err
