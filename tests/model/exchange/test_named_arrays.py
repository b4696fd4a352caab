from itertools import pairwise

import numpy as np
import pytest
from safetensors.numpy import save_file

from backscope.model import BackscopeError, load
from backscope.model.exchange.completion import questions
from backscope.model.exchange.draft import Answers
from backscope.model.exchange.opening import read_draft

RNG = np.random.default_rng(0)
PLAIN = {"activation": "tanh", "output_activation": "linear", "input_scale": "raw"}


def layers(*sizes):
    return [RNG.normal(size=shape) for shape in pairwise(sizes)], [RNG.normal(size=size) for size in sizes[1:]]


def assert_holds(run, weights, biases):
    for layer, w, b in zip(run.model.network.layers, weights, biases, strict=True):
        np.testing.assert_array_equal(layer.weights, w)
        np.testing.assert_array_equal(layer.biases, b)


def state_file(folder, names, weights, biases):
    state = {f"{name}.weight": w.T.copy() for name, w in zip(names, weights, strict=True)}
    save_file(state | {f"{name}.bias": b for name, b in zip(names, biases, strict=True)}, folder / "m.safetensors")
    return folder / "m.safetensors"


@pytest.mark.parametrize("name", ["torch-deep", "torch-bfloat16"])
def test_a_real_state_dict_is_ordered_by_number_past_ten(fixtures, name):
    model = load(fixtures / "imports" / f"{name}.safetensors", **PLAIN).model
    with np.load(fixtures / "imports" / "expected.npz") as expected:
        np.testing.assert_allclose(model.predict(expected["inputs"]), expected[name], atol=1e-6)


@pytest.mark.parametrize(
    ("names", "sizes"),
    [
        (["stem", "body", "apex"], (5, 4, 3, 2)),
        (["input", "hidden.0", "hidden.1", "head"], (5, 4, 4, 4, 2)),
        (["fc3", "fc2", "fc1"], (5, 4, 3, 2)),
        (["w", "b"], (5, 4, 2)),
    ],
)
def test_order_comes_from_shapes_where_numbers_do_not_give_it(tmp_path, names, sizes):
    assert_holds(load(state_file(tmp_path, names, *(stored := layers(*sizes))), **PLAIN), *stored)


def test_an_ambiguous_order_is_asked(tmp_path):
    path = state_file(tmp_path, ["first", "upper", "lower", "last"], *(stored := layers(5, 4, 4, 4, 2)))
    (question,) = questions(read_draft(path), Answers(**PLAIN))
    assert (question.name, question.choices) == ("order", ("first,lower,upper,last", "first,upper,lower,last"))
    with pytest.raises(BackscopeError, match="order of its layers"):
        load(path, **PLAIN)
    assert_holds(load(path, order="first, upper, lower, last", **PLAIN), *stored)
    with pytest.raises(BackscopeError, match="name each of its layers once"):
        load(path, order="first,last", **PLAIN)


def test_very_many_orders_are_not_all_listed_but_any_can_be_given(tmp_path):
    names = list("zyxvutsrqponm")
    path = state_file(tmp_path, names, *(stored := layers(*[2] * 14)))
    assert len(questions(read_draft(path), Answers(**PLAIN))[0].choices) == 24
    assert_holds(load(path, order=names, **PLAIN), *stored)


@pytest.mark.parametrize(
    ("weight", "bias"),
    [("W{}", "b{}"), ("weights_{}", "biases_{}"), ("coefs_{}", "intercepts_{}"), ("dense_{}/kernel", "dense_{}/bias")],
)
@pytest.mark.parametrize("transposed", [False, True])
def test_npz_names_and_layouts_as_people_write_them(tmp_path, weight, bias, transposed):
    weights, biases = layers(5, 4, 4, 1)
    arrays = {weight.format(n): w.T if transposed else w for n, w in enumerate(weights, 9)}
    arrays |= {bias.format(n): b[:, None] if transposed else b for n, b in enumerate(biases, 9)}
    np.savez(tmp_path / "m.npz", **arrays)
    assert_holds(load(tmp_path / "m.npz", **PLAIN), weights, biases)


def test_unnamed_arrays_pair_up_by_place(tmp_path):
    weights, biases = layers(5, 4, 2)
    for arrays in ([weights[0], biases[0], weights[1], biases[1]], [*weights, *biases]):
        np.savez(tmp_path / "m.npz", *arrays)
        assert_holds(load(tmp_path / "m.npz", **PLAIN), weights, biases)


def test_the_layout_of_square_matrices_is_never_guessed(tmp_path):
    weights, biases = layers(3, 3, 3)
    np.savez(tmp_path / "m.npz", W1=weights[0], b1=biases[0], W2=weights[1], b2=biases[1])
    with pytest.raises(BackscopeError, match="which way round"):
        load(tmp_path / "m.npz", **PLAIN)
    assert_holds(load(tmp_path / "m.npz", layout="from-to", **PLAIN), weights, biases)
    assert_holds(load(tmp_path / "m.npz", layout="to-from", **PLAIN), [w.T for w in weights], biases)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"conv.weight": np.ones((2, 1, 3, 3))}, "conv.weight .* convolution"),
        ({"W1": np.ones((2, 3)), "bn.running_mean": np.ones(3)}, "BatchNorm"),
        ({"W1": np.ones((2, 3)), "norm.weight": np.ones(3)}, "LayerNorm"),
        ({"W1": np.ones((2, 3)), "W2": np.ones((4, 5))}, "do not fit together"),
        ({"W1": np.ones((2, 3)), "mean": np.ones(2)}, "mean belongs to no matrix"),
        ({"W1": np.full((2, 3), np.nan), "b1": np.ones(3)}, "finite"),
        ({"W1": np.array([{}], object)}, "pickled"),
        ({}, "no matrix"),
    ],
)
def test_arrays_that_are_no_network_are_refused_with_the_cause(tmp_path, arrays, cause):
    np.savez(tmp_path / "m.npz", **arrays)
    with pytest.raises(BackscopeError, match=f"m.npz: .*{cause}"):
        load(tmp_path / "m.npz", **PLAIN)


def test_a_keras_file_is_pointed_to_onnx(tmp_path):
    with pytest.raises(BackscopeError, match="export the network to ONNX"):
        load(tmp_path / "m.keras")


@pytest.mark.parametrize(("name", "line"), [("m.pt", "save_file"), ("m.PTH", "save_file"), ("m.joblib", "to_onnx")])
def test_a_pickle_gets_the_line_that_converts_it(tmp_path, name, line):
    path = tmp_path / f"it's {{a}} {name}"
    path.write_bytes(b"never read")
    with pytest.raises(BackscopeError, match=line) as refusal:
        load(path)
    assert repr(str(path)) in compile(str(refusal.value).split("in Python: ")[1], "line", "exec").co_consts.__repr__()
