import ast
import base64
import csv
import runpy

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator
from safetensors.numpy import load_file

from backscope.model import BackscopeError, Model, Network, export, load, train
from backscope.model.exchange import exporting
from backscope.model.exchange.subject import Subject
from backscope.model.files.manifest import View
from backscope.model.network.activations import HIDDEN_ACTIVATIONS
from backscope.model.network.model import Scaling, Signature

RNG = np.random.default_rng(0)
NAMES = ('"""\nraise SystemExit #', "=δ{x}\\")
STANDARD = Scaling("standard", (1.0, 2.0, 3.0, 4.0), (0.5, 0.2, 3.0, 1.0))


def small(activations, outputs, signature):
    weights = [RNG.normal(size=(4, 5)), RNG.normal(size=(5, outputs))]
    network = Network.from_layers(weights, [RNG.normal(size=5), None], activations, np.float32)
    return Model(network.with_neuron(1, 2, on=False), signature)


MODELS = {
    **{name: small([name, "softmax"], 2, Signature((4,), "classify", NAMES, STANDARD)) for name in HIDDEN_ACTIVATIONS},
    "one-output": small(["tanh", "sigmoid"], 1, Signature((4,), "classify", NAMES)),
    "logits": small(["tanh", "linear"], 2, Signature((4,), "classify", NAMES)),
    "picture": small(["tanh", "softmax"], 2, Signature((2, 2), "classify", NAMES, STANDARD, full_ink=16)),
    "values": small(
        ["sigmoid", "linear"],
        2,
        Signature((4,), "regress", NAMES, STANDARD, Scaling("standard", (5, 6), (0.5, 2)), NAMES * 2),
    ),
}
RAW = RNG.random((6, 4), np.float32) * 4
each_model = pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)


def fed(model):
    return RAW / 16 if model.signature.is_picture else RAW


@each_model
@pytest.mark.parametrize("ending", [".onnx", ".safetensors", ".npz", ".backscope"])
def test_our_own_exports_open_whole_with_no_questions(tmp_path, model, ending):
    export(load(model), tmp_path / f"m{ending}")
    again = load(tmp_path / f"m{ending}").model
    assert again.signature == model.signature
    assert again.network.architecture.activations == model.network.architecture.activations
    assert again.network.architecture.biases == (True, False)
    np.testing.assert_array_equal(again.predict(RAW), model.predict(RAW))


@each_model
def test_the_onnx_graph_is_valid_and_gives_the_predictions(tmp_path, model):
    export(load(model), tmp_path / "m.onnx")
    graph = onnx.load(tmp_path / "m.onnx")
    onnx.checker.check_model(graph, full_check=True)
    assert (graph.ir_version, graph.opset_import[0].version, len(graph.graph.input)) == (8, 17, 1)
    (output,) = ReferenceEvaluator(graph).run(None, {"input": fed(model)})
    np.testing.assert_allclose(output, model.predict(RAW), atol=1e-5)


def test_the_readers_graph_takes_pixels_from_0_to_1(tmp_path):
    run = load()
    export(run, tmp_path / "m.onnx")
    pixels = RNG.integers(0, 256, (3, 784))
    (output,) = ReferenceEvaluator(str(tmp_path / "m.onnx")).run(None, {"input": (pixels / 255).astype(np.float32)})
    np.testing.assert_allclose(output, run.model.predict(pixels), atol=1e-5)


@each_model
def test_onnxruntime_and_pytorch_agree_where_they_are_installed(tmp_path, model):
    torch, onnxruntime = pytest.importorskip("torch"), pytest.importorskip("onnxruntime")
    for ending in (".onnx", ".py", ".safetensors"):
        export(load(model), tmp_path / f"m{ending}")
    script = runpy.run_path(str(tmp_path / "m.py"), run_name="__main__")
    blank = script["Network"]()
    blank.load_state_dict({name: torch.tensor(v) for name, v in load_file(tmp_path / "m.safetensors").items()})
    outputs = [module(torch.tensor(fed(model))).detach().numpy() for module in (script["load"](), blank)]
    outputs += onnxruntime.InferenceSession(tmp_path / "m.onnx").run(None, {"input": fed(model)})
    for output in outputs:
        np.testing.assert_allclose(output, model.predict(RAW), atol=1e-5)


def constants(path):
    body = ast.parse(path.read_text(encoding="utf-8")).body
    return {node.targets[0].id: ast.literal_eval(node.value) for node in body if isinstance(node, ast.Assign)}


def test_names_stay_text_in_the_script(tmp_path):
    export(load(MODELS["values"]), tmp_path / "m.py")
    found = constants(tmp_path / "m.py")
    assert (found["OUTPUT_NAMES"], found["INPUT_NAMES"], found["SHIFT"]) == (NAMES, NAMES * 2, [1, 2, 3, 4])


def test_a_large_script_packs_the_state_dict_in_order(tmp_path):
    run = train("digits8", hidden=[40], epochs=0)
    export(run, tmp_path / "m.py")
    export(run, tmp_path / "m.safetensors")
    state = load_file(tmp_path / "m.safetensors")
    np.testing.assert_array_equal(state["0.weight"], run.model.network.layer(1).weights.T)
    expected = np.concatenate([state[name].ravel() for name in ("0.weight", "0.bias", "2.weight", "2.bias")])
    np.testing.assert_array_equal(
        np.frombuffer(base64.b64decode(constants(tmp_path / "m.py")["PACKED"]), "<f4"), expected
    )


def test_metrics_have_a_row_for_each_point_and_no_formula(fixtures, tmp_path):
    run = load(fixtures / "version-1.backscope")
    run.branches[1].name = '=1+1, "δ"'
    export(run, tmp_path / "m.csv")
    with (tmp_path / "m.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["branch"] for row in rows] == ["Main"] * 7 + ['\'=1+1, "δ"'] * 5
    last = run.branches[1].metrics[-1]
    assert (float(rows[-1]["test_loss"]), float(rows[-1]["gradient_size_2"])) == (
        last.test_loss,
        last.gradient_sizes[1],
    )


def test_an_earlier_step_of_an_older_branch_can_be_exported(fixtures, tmp_path):
    run = load(fixtures / "version-1.backscope")
    exporting.export(Subject(run, View(branch=0, step=5)), tmp_path / "m.npz")
    expected = run.checkpoint_at(run.branches[0], 5).parameters
    np.testing.assert_array_equal(load(tmp_path / "m.npz").model.network.parameters, expected)


def test_a_refused_export_leaves_the_old_file(tmp_path):
    huge = load(Network.from_layers([[[1e300]]], None, ["linear"]))
    for name, cause in (("m.csv", "no metrics"), ("m.onnx", "as float32"), ("m.txt", "must be one of .onnx")):
        (tmp_path / name).write_text("old")
        with pytest.raises(BackscopeError, match=f"{name}: .*{cause}"):
            export(huge, tmp_path / name)
        assert (tmp_path / name).read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 3
