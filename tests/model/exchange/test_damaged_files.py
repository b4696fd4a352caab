"""A seeded fuzz: a damaged model file either opens and works, or gets one line that names it."""

import io
import random
import zipfile

import numpy as np
import onnx
import pytest

from backscope.model import BackscopeError, evaluate, export, load, train
from tests.model.damage import ROUNDS, with_a_value_changed, with_bytes_changed

OPERATORS = ["Gemm", "Add", "Sub", "Mul", "Div", "Erf", "Softmax", "Concat", "Cast", "Shape", "ArgMax", "Constant"]


def with_a_member_changed(content, rng):
    """Inside a sound archive, so that no checksum catches it."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result := io.BytesIO(), "w") as new:
        chosen = old.namelist()[0] if rng.random() < 0.6 else rng.choice(old.namelist())
        change = with_a_value_changed if chosen == "run.json" else with_bytes_changed
        for name in old.namelist():
            new.writestr(name, change(old.read(name), rng) if name == chosen else old.read(name))
    return result.getvalue()


def with_the_graph_changed(content, rng):
    model = onnx.load_model_from_string(content)
    graph, node = model.graph, rng.choice(model.graph.node)
    names = [tensor.name for tensor in graph.initializer] + [other.output[0] for other in graph.node] + [""]
    match rng.randrange(5):
        case 0:
            node.op_type = rng.choice(OPERATORS)
        case 1:
            node.input[:] = rng.sample(names, rng.randrange(4))
        case 2:
            rng.choice(graph.initializer).dims[:] = rng.choices([0, 1, 3, 6, 16, -1, 2**40], k=rng.randrange(4))
        case 3:
            rng.choice(graph.initializer).data_type = rng.randrange(26)
        case _:
            for entry in model.metadata_props:
                entry.value = with_a_value_changed(entry.value, rng)
            graph.output[0].name = rng.choice(names)
    return model.SerializeToString()


@pytest.mark.parametrize(
    "name",
    [
        "version-1.backscope",
        "imports/legacy-gelu.onnx",
        "imports/legacy-normalising.onnx",
        "imports/sklearn-two-class.onnx",
        "imports/sklearn-pipeline.onnx",
        "imports/torch-deep.safetensors",
        "own.onnx",
        "own.npz",
        "own.safetensors",
    ],
)
def test_a_damaged_file_opens_or_is_refused_in_one_line(fixtures, tmp_path, name):
    source = (tmp_path if name.startswith("own") else fixtures) / name
    answers = {}
    if name.startswith("own"):
        export(train("moons", hidden=[3], activation="gelu", epochs=0), source)
    elif name.startswith("imports"):
        answers = {"input_scale": "raw"} | (
            {"activation": "tanh", "output_activation": "linear"} if "deep" in name else {}
        )
    deeper = {".onnx": with_the_graph_changed, ".safetensors": with_bytes_changed}.get(
        source.suffix, with_a_member_changed
    )
    content, path, rng, refused = source.read_bytes(), tmp_path / f"damaged{source.suffix}", random.Random(name), 0
    for _ in range(ROUNDS):
        path.write_bytes(rng.choice([with_bytes_changed, deeper, deeper])(content, rng))
        try:
            run = load(path, **answers)
        except BackscopeError as error:
            assert str(error).startswith(f"{path}: ")
            refused += 1
            continue
        with np.errstate(all="ignore"):
            assert len(run.model.predict(np.zeros((2, run.model.network.sizes[0])))) == 2
            assert run.data is None or len(evaluate(run).losses) == len(run.data.test)
    assert refused > ROUNDS / 5
