"""Small networks to follow by hand, and the classic network that they lead up to."""

from collections.abc import Callable
from typing import Any

import numpy as np

from backscope.model.data.builtin import digits8
from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.network.model import Signature
from backscope.model.network.network import Network
from backscope.model.presets.preset import Preset
from backscope.model.problems.samples import carried_samples, numbered
from backscope.model.training.settings import Settings

GROUP = "Worked examples"
_PLAIN: dict[str, Any] = {"optimizer": "sgd", "schedule": "constant", "init": "glorot", "loss": "half-squared-error"}
_CLASSIC: dict[str, Any] = {"activation": "tanh", "biases": False, "softmax_derivative": "diagonal"}


def _by_hand(**choices: Any) -> Callable[[Dataset], Settings]:
    return lambda _data: Settings().changed(**_PLAIN | choices, precision="float64", horizon=choices["epochs"])


def _classic_settings(data: Dataset) -> Settings:
    """Chosen on a validation part of each training split."""
    own: dict[str, Any] = {"hidden": 200, "lr": 0.8, "batch_size": 8, "epochs": 100, "input_scale": "standard"}
    if len(data.train) >= 20_000:
        own = {"hidden": 100, "lr": 0.7, "batch_size": 10, "epochs": 20, "l2": 1e-5}
    elif data.signature.is_picture:
        own["distortion"] = 0.5
    return Settings().changed(**_PLAIN | _CLASSIC | own | {"schedule": "cosine", "horizon": own["epochs"]})


def _xor_samples() -> Dataset:
    split = Split(np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]]), np.array([0, 1, 1, 0], np.uint8))
    return Dataset(
        "XOR", DataSource(""), split, split, Signature((2,), "classify", ("0", "1"), input_names=numbered("x", 2))
    )


WORKED = (
    Preset(
        "classic",
        "Classic three-layer network",
        GROUP,
        "tanh, then softmax, with no biases and the half squared error, written in rows. It learns by the diagonal "
        "rule, an approximation that keeps only the diagonal of the softmax's derivative. Select a weight to step "
        "through its derivation, and to see the diagonal, exact and numerical gradients side by side.",
        digits8,
        _classic_settings,
        notation="row",
    ),
    Preset(
        "classic-small",
        "Classic network, small enough for paper",
        GROUP,
        "The classic network with three inputs, two hidden neurons and three outputs. Work out l¹, l² and ε, then "
        "both gradients. The diagonal rule is an approximation: select a weight to see the terms that it drops.",
        lambda: carried_samples("One sample", [[1, 0.5, -1]], [[0, 1, 0]], 3),
        _by_hand(**_CLASSIC, hidden=2, lr=0.5, batch_size=1, epochs=200),
        lambda: Network.from_layers(
            [[[0.2, -0.4], [0.6, 0.8], [-0.3, 0.5]], [[0.5, -0.2, 0.1], [-0.7, 0.4, 0.3]]], None, ["tanh", "softmax"]
        ),
        notation="row",
    ),
    Preset(
        "feedforward",
        "Feedforward network, every value shown",
        GROUP,
        "Three inputs, two hidden layers with biases, and one output ŷ, written in columns. Pick a row of the table "
        "to follow that sample. Each sample has a gradient of its own; the update uses their mean.",
        lambda: carried_samples(
            "Four samples", [[1, 0.5, -1], [0, 1, 0.5], [-1, 0.5, 1], [0.5, -1, 0.5]], [[1], [0], [0], [1]], 1
        ),
        _by_hand(hidden=(4, 2), activation="sigmoid", output_activation="sigmoid", lr=2.0, batch_size=4, epochs=500),
        lambda: Network.from_layers(
            [
                [[0.8, -0.5, 0.3, -0.9], [-0.6, 0.9, 0.4, 0.2], [0.2, 0.7, -0.8, 0.5]],
                [[0.9, -0.7], [-0.8, 0.6], [0.3, -0.4], [-0.5, 0.8]],
                [[1.2], [-0.9]],
            ],
            [[0.1, -0.2, 0.3, 0.2], [0.2, -0.1], [0.1]],
            ["sigmoid"] * 3,
        ),
    ),
    Preset(
        "mazur",
        "Mazur's step-by-step example",
        GROUP,
        "The network of Matt Mazur's “A Step by Step Backpropagation Example” (2015). The error starts at "
        "0.298371109, and is 0.0000351 after 10,000 steps. As in that example, the biases do not learn.",
        lambda: carried_samples("One sample", [[0.05, 0.1]], [[0.01, 0.99]], 2),
        _by_hand(
            hidden=2,
            activation="sigmoid",
            output_activation="sigmoid",
            lr=0.5,
            batch_size=1,
            epochs=10_000,
            update_biases=False,
        ),
        lambda: Network.from_layers(
            [[[0.15, 0.25], [0.2, 0.3]], [[0.4, 0.5], [0.45, 0.55]]], [[0.35, 0.35], [0.6, 0.6]], ["sigmoid"] * 2
        ),
    ),
    Preset(
        "xor",
        "XOR",
        GROUP,
        "No straight line parts these four points, so one neuron cannot learn them. Watch each hidden neuron find "
        "a line of its own, and the output combine the two. Switch one off, and the answer falls apart.",
        _xor_samples,
        _by_hand(hidden=2, activation="tanh", loss="binary-cross-entropy", lr=1.0, batch_size=4, epochs=300),
        lambda: Network.from_layers(
            [[[0.8, 0.5], [0.6, 0.7]], [[0.7], [-0.6]]], [[-0.2, -0.9], [-0.1]], ["tanh", "sigmoid"]
        ),
    ),
)
