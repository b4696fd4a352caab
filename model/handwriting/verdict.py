"""What a classifier's output amounts to: an answer, and whether to trust it."""

from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Model

SURE = 0.8
"""The least probability at which an answer is called sure."""


@dataclass(frozen=True)
class Verdict:
    answer: int
    probability: float
    runner_up: int

    @property
    def sure(self) -> bool:
        return self.probability >= SURE


def verdict(probabilities: Array) -> Verdict:
    """The verdict on one sample's class probabilities, as `Model.predict` or `Model.read_output` gives them."""
    first, second = np.argsort(-probabilities, kind="stable")[:2].tolist()
    return Verdict(first, float(probabilities[first]), second)


def digit_side(model: Model) -> int:
    """The side of the square pictures that the model reads as digits, or an error if it reads none."""
    if not model.signature.reads_digits:
        raise BackscopeError("this network does not read square pictures as the digits 0 to 9")
    return model.signature.input_shape[0]


def read_digit(model: Model, image: Array) -> Array:
    """The ten probabilities for one prepared image, ink 255 on 0."""
    return model.predict(model.signature.raw_pixels(image))[0]
