"""The handful of samples that a problem or a small preset carries with it."""

from typing import Any

import numpy as np

from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.network.model import Signature
from backscope.model.numbers import subscript


def carried_samples(title: str, inputs: Any, targets: Any | None, outputs: int) -> Dataset:
    """Rows of x with their rows of y, used just as they are given."""
    split = Split(np.array(inputs, float), None if targets is None else np.array(targets, float))
    width = split.inputs.shape[1]
    signature = Signature((width,), "regress", numbered("y", outputs), input_names=numbered("x", width))
    return Dataset(title, DataSource(""), split, split, signature)


def numbered(letter: str, count: int) -> tuple[str, ...]:
    return (letter,) if count == 1 else tuple(letter + subscript(number + 1) for number in range(count))
