import numpy as np
import pytest
from PIL import Image, ImageDraw

from backscope.model import evaluate, export, save, train


@pytest.fixture(scope="module")
def digits():
    return train("digits8", hidden=[8], activation="tanh", epochs=4)


@pytest.fixture
def foreign(digits, tmp_path):
    first, second = digits.model.network.layers
    np.savez(tmp_path / "m.npz", W1=first.weights, b1=first.biases, W2=second.weights, b2=second.biases)
    return tmp_path / "m.npz"


def write_table(path, rows, header="a,b,c,kind"):
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


ROWS = [(a, b, 7, "up" if a > b else "down") for a, b in np.random.default_rng(0).random((50, 2))]


def test_the_shipped_reader_is_the_default(backscope):
    (result,) = backscope("evaluate", "--data", "mnist", "--json").objects
    confusion = np.array(result["confusion"])
    assert confusion.sum(axis=1).tolist() == [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]
    assert result["accuracy"] == confusion.trace() / 10_000 > 0.97


def test_what_a_file_does_not_record_is_demanded(backscope, foreign):
    outcome = backscope("evaluate", "--model", foreign, "--data", "digits8")
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
    assert all(word in outcome.err for word in ("m.npz", "--activation (relu", "--input-scale (unit"))
    assert (
        "--activation" not in backscope("evaluate", "--model", foreign, "--data", "digits8", "--activation", "tanh").err
    )


def test_an_imported_network_scores_as_its_source(backscope, foreign, digits):
    words = ("evaluate", "--model", foreign, "--data", "digits8", "--activation", "Tanh", "--input-scale")
    (result,) = backscope(*words, "unit", "--json").objects
    assert result["confusion"] == evaluate(digits).confusion.tolist()
    assert backscope(*words, "raw", "--json").objects[0]["loss"] != result["loss"]
    assert "read as logits" in backscope(*words, "unit").out


def test_options_that_contradict_a_run_are_refused(backscope, digits, tmp_path):
    save(digits, path := tmp_path / "a.backscope")
    words = ("evaluate", "--model", path, "--data", "digits8")
    assert backscope(*words, "--input-scale", "unit", "--activation", "tanh").status == 0
    assert "records another input scale (unit)" in backscope(*words, "--input-scale", "raw").err
    assert "64" in backscope("evaluate", "--model", path, "--data", "mnist").err


@pytest.mark.parametrize("ending", [".backscope", ".onnx"])
def test_it_scores_held_out_rows_of_the_training_file_and_all_of_a_new_one(backscope, tmp_path, ending):
    table = write_table(tmp_path / "t.csv", ROWS)
    export(run := train(table, epochs=5), path := tmp_path / f"m{ending}")
    words = ("evaluate", "--model", path, "--data")
    assert "10 test samples of its 50, held out of training" in backscope(*words, table).out
    assert backscope(*words, table, "--json").objects[0]["accuracy"] == run.branches[0].metrics[-1].test_accuracy
    assert backscope(*words, table, "--rows", "all", "--json").objects[0]["samples"] == 50
    assert backscope(*words, table, "--rows", "train", "--json").objects[0]["samples"] == 40
    ups = [(kind, b, a) for a, b, _, kind in ROWS if kind == "up"]
    new = write_table(tmp_path / "new.csv", ups, "kind,b,a")
    out = backscope(*words, new).out
    assert f"all {len(ups)} samples" in out and "held out" not in out
    (result,) = backscope(*words, new, "--json").objects
    assert (result["classes"], np.sum(result["confusion"], axis=1).tolist()) == (["down", "up"], [0, len(ups)])


def test_an_imported_network_is_fed_every_column_even_one_that_never_changes(backscope, tmp_path):
    np.savez(tmp_path / "m.npz", W=[[-1.0, 1], [1, -1], [0, 0]])
    table = write_table(tmp_path / "t.csv", ROWS)
    words = ("evaluate", "--model", tmp_path / "m.npz", "--data", table, "--input-scale", "raw", "--layout", "from-to")
    assert "in this order: down, up" in backscope(*words).out
    (result,) = backscope(*words, "--json").objects
    assert (result["accuracy"], result["samples"]) == (1, 50)


def test_an_imported_regressor_is_scored_in_the_targets_own_units(backscope, fixtures, tmp_path):
    with np.load(fixtures / "imports" / "expected.npz") as expected:
        np.savez(tmp_path / "d.npz", X=expected["inputs"], y=expected["sklearn-regressor"] + 2)
    model = fixtures / "imports" / "sklearn-regressor.onnx"
    words = ("evaluate", "--model", model, "--data", tmp_path / "d.npz", "--input-scale", "raw", "--json")
    (result,) = backscope(*words).objects
    assert (result["accuracy"], result["confusion"], result["loss"]) == (None, None, pytest.approx(4, rel=1e-5))


def test_classify_takes_the_same_options(backscope, foreign, tmp_path):
    picture = Image.new("L", (60, 60), "white")
    ImageDraw.Draw(picture).ellipse((15, 5, 45, 55), outline="black", width=7)
    picture.save(tmp_path / "0.png")
    assert "--activation" in backscope("classify", "--model", foreign, tmp_path / "0.png").err
    words = ("--model", foreign, "--input-scale", "unit", "--activation", "tanh", tmp_path / "0.png", "--json")
    assert sum(backscope("classify", *words).objects[0]["probabilities"]) == pytest.approx(1)


def test_without_data_a_run_is_scored_on_its_own(backscope, tmp_path):
    table, path = write_table(tmp_path / "t.csv", ROWS), tmp_path / "a.backscope"
    run = train(table, epochs=2)
    save(run, path)
    assert backscope("evaluate", "--model", path, "--json").objects[0]["loss"] == evaluate(run).loss
    assert "--target describes" in backscope("evaluate", "--model", path, "--target", "a").err
    table.unlink()
    assert "give it with --data" in backscope("evaluate", "--model", path).err
