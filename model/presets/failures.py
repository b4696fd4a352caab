"""Runs that show one way in which training fails."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec

from backscope.model.data.builtin import BUILT_IN, digits8
from backscope.model.data.dataset import Dataset
from backscope.model.network.model import Scaling
from backscope.model.presets.preset import Preset
from backscope.model.training.settings import Settings, settings_for

GROUP = "Why training fails"


def _usual_but(**changes: Any) -> Callable[[Dataset], Settings]:
    return lambda data: settings_for(data).changed(**{"schedule": "constant", "horizon": changes["epochs"]} | changes)


def _digits_over_variance() -> Dataset:
    data = digits8()
    scaling = Scaling("variance", factor=(1 / float(data.train.inputs.var()),))
    return replace(data, signature=msgspec.structs.replace(data.signature, scaling=scaling))


FAILURES: tuple[Preset, ...] = (
    Preset(
        "divergence",
        "Divergence",
        GROUP,
        "The rate warms up towards 2. At first the loss falls. Then each step overshoots by more than the last, until "
        "the numbers overflow and training pauses. Go back with a tenth of the rate, and it learns the waves.",
        BUILT_IN["waves"],
        _usual_but(optimizer="sgd", lr=2.0, schedule="one-cycle", horizon=200, epochs=100),
    ),
    Preset(
        "vanishing-gradients",
        "Vanishing gradients",
        GROUP,
        "Seven sigmoid layers. A sigmoid's slope is at most ¼, so the gradient shrinks at each layer on its way back: "
        "layer 1 gets less than a thousandth of the output layer's, and the network stays at guessing. "
        "With ReLU and He weights, the same network learns the circles.",
        BUILT_IN["circles"],
        _usual_but(hidden=(8,) * 7, activation="sigmoid", init="glorot", optimizer="sgd", lr=0.1, epochs=100),
    ),
    Preset(
        "dead-relus",
        "Dead ReLUs",
        GROUP,
        "The rate is far too high for Adam. Within the first epoch, most neurons of a layer are pushed to where they "
        "give 0 for every digit. A ReLU's slope is 0 there, so they stay dead, and most digits are misread. "
        "With a tenth of the rate and leaky ReLU, over 90% are right.",
        digits8,
        _usual_but(hidden=(32, 32), activation="relu", init="he", lr=0.2, epochs=20),
    ),
    Preset(
        "zero-weights",
        "Zero weights",
        GROUP,
        "Every weight starts at 0. The eight hidden neurons compute the same value and get the same gradient, so they "
        "move as one and their maps stay alike. One neuron can only draw a straight line, which cannot part the "
        "quadrants. From random weights, the same network solves XOR.",
        BUILT_IN["xor"],
        _usual_but(hidden=(8,), activation="sigmoid", init="zeros", lr=0.03, epochs=100),
    ),
    Preset(
        "overfitting",
        "Overfitting",
        GROUP,
        "Over a thousand weights learn from only 30 points. The training loss falls almost to 0 and all 30 are right, "
        "while the test loss turns and climbs to more than twice its lowest. With all the samples, the same network "
        "learns the spiral.",
        BUILT_IN["spiral"],
        _usual_but(hidden=(32, 32), activation="relu", init="he", lr=0.01, train_size=30, epochs=400),
    ),
    Preset(
        "diagonal-stall",
        "The diagonal softmax rule stalls",
        GROUP,
        "The classic network, with weights uniform in ±1 and dropout 0.5. The diagonal rule's δ does not add up to 0, "
        "so it drives all the output sums down together, which softmax ignores. The hidden neurons saturate, and "
        "accuracy stays near 10%. It takes both the large weights and dropout's noise: without either, over 90% are "
        "right. From the same start, the exact derivative gets most right.",
        _digits_over_variance,
        _usual_but(
            hidden=(200,),
            activation="tanh",
            biases=False,
            init="uniform",
            loss="half-squared-error",
            softmax_derivative="diagonal",
            optimizer="sgd",
            lr=0.1,
            batch_size=1,
            dropout=0.5,
            epochs=12,
        ),
        notation="row",
    ),
)
