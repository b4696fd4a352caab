"""What an exported ONNX graph or PyTorch module takes and gives. The two are alike."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.model import Model
from backscope.model.text import dimensions


@dataclass(frozen=True, eq=False)
class Interface:
    """Before the network comes (x − shift) · factor, and after it y · spread + centre. None stands for no change."""

    shift: Array | None
    factor: Array | None
    spread: Array | None
    centre: Array | None
    softmax: bool
    """Whether the outputs are logits, which a softmax makes probabilities."""
    two_columns: bool
    """Whether the one output p becomes (1 − p, p)."""
    takes: str
    gives: str

    @classmethod
    def of(cls, model: Model) -> Self:
        signature, network = model.signature, model.network
        if signature.is_picture:
            unit, size = signature.full_ink, dimensions(signature.input_shape)
            takes = f"one {size} picture, row by row, with pixels from 0 (blank) to 1 (full ink)"
        else:
            unit, takes = 1.0, "the values of the input columns in their own units, unscaled"
        classifies, outputs = signature.task == "classify", network.sizes[-1]
        last = network.architecture.activations[-1]
        scores = "the probability" if last in ("softmax", "sigmoid", "linear") else "the score"
        return cls(
            shift=_unless(0, np.array(signature.scaling.shift) / unit),
            factor=_unless(1, np.array(signature.scaling.factor) * unit),
            spread=None if classifies else _unless(1, 1 / np.array(signature.target_scaling.factor)),
            centre=None if classifies else _unless(0, np.array(signature.target_scaling.shift)),
            softmax=classifies and outputs > 1 and last == "linear",
            two_columns=classifies and outputs == 1,
            takes=takes,
            gives=f"{scores} of each class" if classifies else "the predicted values in their own units",
        )


def _unless(neutral: float, values: Array) -> Array | None:
    values = values.astype(np.float32)
    return None if (values == neutral).all() else values
