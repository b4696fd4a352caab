import shutil

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper

from backscope.model import BackscopeError, load

RNG = np.random.default_rng(0)


@pytest.fixture
def imports(fixtures):
    return fixtures / "imports"


@pytest.mark.parametrize(
    ("name", "activations", "outputs"),
    [
        ("torch-normalising", ("relu", "softmax"), ("0", "1", "2")),
        ("legacy-normalising", ("relu", "softmax"), ("0", "1", "2")),
        ("torch-gelu", ("gelu", "linear"), ("y1", "y2", "y3")),
        ("legacy-gelu", ("gelu", "linear"), ("y1", "y2", "y3")),
        ("legacy-leaky-no-bias", ("leaky-relu", "linear"), ("y1", "y2", "y3")),
        ("legacy-batch-norm", ("tanh", "linear"), ("y1", "y2", "y3")),
        ("sklearn-two-class", ("sigmoid", "sigmoid"), ("0", "1")),
        ("sklearn-pipeline", ("relu", "softmax"), ("cat", "dog", "emu")),
        ("sklearn-regressor", ("relu", "linear"), ("y1",)),
    ],
)
def test_real_exports_predict_what_their_source_did(imports, name, activations, outputs):
    model = load(imports / f"{name}.onnx", input_scale="raw").model
    with np.load(imports / "expected.npz") as expected:
        np.testing.assert_allclose(model.predict(expected["inputs"]), expected[name], atol=1e-6)
    assert model.network.architecture.activations == activations
    assert model.signature.output_names == outputs
    assert model.network.architecture.biases == ("no-bias" not in name,) * 2


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("legacy-conv", "Conv node"),
        ("legacy-leaky-steep", "LeakyReLU has the slope 0.2"),
        ("torch-gelu-tanh", "GELU is the tanh approximation"),
        ("legacy-gelu-tanh", "tanh approximation"),
    ],
)
def test_what_is_not_supported_is_named(imports, name, cause):
    with pytest.raises(BackscopeError, match=f"{name}.onnx: .*{cause}"):
        load(imports / f"{name}.onnx", input_scale="raw")


def test_the_input_scale_is_asked_for_even_when_the_graph_normalises(imports):
    with pytest.raises(BackscopeError, match="what its own normalisation is fed; give input_scale="):
        load(imports / "torch-normalising.onnx")


def test_an_answer_may_repeat_what_is_recorded_but_not_contradict_it(imports):
    assert load(imports / "torch-gelu.onnx", input_scale="raw", activation="gelu").model.network.depth == 2
    with pytest.raises(BackscopeError, match=r"records other activations .gelu"):
        load(imports / "torch-gelu.onnx", input_scale="raw", activation="relu")


def test_external_weights_must_be_beside_the_file_and_whole(imports, tmp_path):
    (tmp_path / "inner").mkdir()
    path, weights = tmp_path / "inner" / "torch-normalising.onnx", imports / "torch-normalising.onnx.data"
    shutil.copy(imports / path.name, path)
    with pytest.raises(BackscopeError, match=r"onnx.data', which is not beside it"):
        load(path, input_scale="raw")
    path.with_name(weights.name).write_bytes(weights.read_bytes()[:100])
    with pytest.raises(BackscopeError, match="cut short"):
        load(path, input_scale="raw")
    shutil.copy(weights, tmp_path)
    model = onnx.load(path, load_external_data=False)
    for location in (f"../{weights.name}", str(tmp_path / weights.name)):
        for entry in (entry for tensor in model.graph.initializer for entry in tensor.external_data):
            entry.value = location if entry.key == "location" else entry.value
        path.write_bytes(model.SerializeToString())
        with pytest.raises(BackscopeError, match="only a file beside it"):
            load(path, input_scale="raw")


def graph_file(folder, nodes, outputs=("y",), shape=("n", 3), **constants):
    def value(name, shape=None):
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

    tensors = [numpy_helper.from_array(np.asarray(v, np.float32), name) for name, v in constants.items()]
    made = [
        helper.make_node(kind, inputs.split(), [out], **(more[0] if more else {})) for kind, inputs, out, *more in nodes
    ]
    graph = helper.make_graph(made, "g", [value("x", shape)], list(map(value, outputs)), tensors)
    (folder / "g.onnx").write_bytes(helper.make_model(graph).SerializeToString())
    return folder / "g.onnx"


def test_gemm_settings_and_a_mean_for_each_colour(tmp_path):
    w, b, mean, x = RNG.normal(size=(2, 12)), RNG.normal(size=2), RNG.normal(size=(3, 1, 1)), RNG.random((5, 3, 2, 2))
    gemm = ("Gemm", "f w b", "y", {"alpha": 2.0, "beta": 0.5, "transB": 1})
    path = graph_file(tmp_path, [("Sub", "x m", "c"), ("Flatten", "c", "f"), gemm], shape=x.shape, w=w, b=b, m=mean)
    expected = 2 * (x - mean).reshape(5, 12) @ w.T + 0.5 * b
    np.testing.assert_allclose(load(path, input_scale="raw").model.predict(x.reshape(5, 12)), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [
        ([("Add", "z x", "y")], "skip connection"),
        ([("Softmax", "z", "y", {"axis": 0})], "over the samples"),
        ([("Relu", "z", "a"), ("Tanh", "a", "y")], "straight after another activation"),
        ([("Sigmoid", "z", "a"), ("Mul", "a two", "y")], "rescales its output"),
        ([("Div", "two z", "y")], "Div node"),
        ([("Reshape", "z groups", "g"), ("Softmax", "g", "y")], "over groups"),
        ([("Elu", "z", "y")], "Elu node"),
        ([("Relu", "z", "y", {"domain": "com.example"})], "Relu node"),
        ([("MatMul", "z wide", "y")], "not fully connected"),
        ([("Relu", "nowhere", "y")], "damaged"),
    ],
)
def test_graphs_that_are_no_plain_chain_are_refused(tmp_path, nodes, cause):
    path = graph_file(
        tmp_path, [("MatMul", "x w", "z"), *nodes], w=np.eye(3), two=2, groups=[-1, 3, 3], wide=np.ones((4, 2))
    )
    with pytest.raises(BackscopeError, match=cause):
        load(path, input_scale="raw")


def test_two_heads_are_refused(tmp_path):
    nodes = [("MatMul", "x w", "y"), ("MatMul", "x v", "other")]
    with pytest.raises(BackscopeError, match="several heads"):
        load(graph_file(tmp_path, nodes, ("y", "other"), w=np.eye(3), v=np.eye(3)), input_scale="raw")


def test_a_tensor_that_claims_an_absurd_size_is_refused(tmp_path):
    path = graph_file(tmp_path, [("MatMul", "x w", "y")], w=np.eye(3))
    model = onnx.load(path)
    model.graph.initializer[0].dims[:] = [10**6, 10**6]
    path.write_bytes(model.SerializeToString())
    with pytest.raises(BackscopeError, match="more than the limit"):
        load(path, input_scale="raw")
