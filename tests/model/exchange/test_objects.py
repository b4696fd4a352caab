from types import SimpleNamespace

import numpy as np
import pytest

from backscope.model import BackscopeError, load, train

RNG = np.random.default_rng(0)
X, W1, B1, W2 = RNG.normal(size=(5, 3)), RNG.normal(size=(3, 4)), RNG.normal(size=4), RNG.normal(size=(4, 2))


def module(kind, *children, **attributes):
    """A stand-in with the attributes of the `torch.nn` class called `kind`."""
    members = {"forward": None, "state_dict": None, "__iter__": lambda _: iter(children), **attributes}
    return type(kind, (), {"__module__": "torch.nn.modules", **members})()


def test_a_sequential_may_nest_and_use_an_activation_twice():
    tanh = module("Tanh")
    inner = module("Sequential", module("Linear", weight=W1.T, bias=B1), tanh, module("Dropout"))
    run = load(module("Sequential", module("Flatten"), inner, module("Linear", weight=W2.T, bias=None), tanh))
    np.testing.assert_allclose(run.model.predict(X), np.tanh(np.tanh(X @ W1 + B1) @ W2))


@pytest.mark.parametrize(
    ("layer", "cause"),
    [
        (module("Conv2d"), "Conv2d"),
        (module("LeakyReLU", negative_slope=0.2), "slope 0.2"),
        (module("GELU", approximate="tanh"), "tanh approximation"),
        (module("Softmax", dim=0), "over the samples"),
        (module("Block", __module__="mine"), "Block has a forward method of its own"),
    ],
)
def test_an_unsupported_layer_is_named(layer, cause):
    with pytest.raises(BackscopeError, match=cause):
        load(module("Sequential", module("Linear", weight=W1.T, bias=B1), layer))


def test_an_mlp_in_a_pipeline_keeps_its_scaler_and_its_classes():
    mlp = SimpleNamespace(hidden_layer_sizes=(4,), activation="relu")
    with pytest.raises(BackscopeError, match="not been fitted"):
        load(mlp)
    vars(mlp).update(coefs_=[W1, W2[:, :1]], intercepts_=[B1, B1[:1]], out_activation_="logistic", classes_=[1.0, 5.0])
    scaler = type("StandardScaler", (), {"mean_": X[0], "scale_": X[1], "with_mean": True, "with_std": True})()
    model = load(SimpleNamespace(named_steps={}, steps=[("scale", scaler), ("mlp", mlp)])).model
    z = np.maximum((X - X[0]) / X[1] @ W1 + B1, 0) @ W2[:, 0] + B1[0]
    np.testing.assert_allclose(model.predict(X)[:, 1], 1 / (1 + np.exp(-z)))
    assert model.signature.output_names == ("1", "5")


def test_lists_are_copied_and_may_lack_biases():
    weights = [W1.copy(), W2.tolist()]
    model = load((weights, [B1, None]), activation=["relu", "linear"]).model
    weights[0][:] = 0
    np.testing.assert_allclose(model.predict(X), np.maximum(X @ W1 + B1, 0) @ W2)
    assert load([W1.tolist(), W2.tolist()], activation="relu,linear").model.network.sizes == (3, 4, 2)


def test_a_run_stays_itself_and_a_model_finds_its_digits():
    run = train("digits8", hidden=[3], epochs=0)
    assert load(run) is run
    again = load(run.model)
    assert again.model.signature == run.model.signature and again.data is run.data


@pytest.mark.parametrize("thing", [3, None, [], [1, 2], ([W1], 7), ([W1], [B1, B1]), [["a"]], {"W": "text"}])
def test_other_things_are_refused_in_one_line(thing):
    with pytest.raises(BackscopeError):
        load(thing, activation="relu", output_activation="linear")
