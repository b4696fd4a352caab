"""One forward pass over some samples, which several views then share."""

from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.dataset import Split
from backscope.model.network.model import Model
from backscope.model.network.passes import Forward, forward

SAMPLES = 1000
MOST_VALUES = 20_000_000
"""Very wide networks get fewer samples, so that a pass stays within some hundred megabytes."""


@dataclass(frozen=True, eq=False)
class Probe:
    model: Model
    samples: Array
    """Their numbers in the split."""
    targets: Array | None
    passed: Forward


def probe(model: Model, split: Split, count: int = SAMPLES) -> Probe:
    """Pass up to `count` samples forward, without dropout. They are spread evenly, since a split may be sorted."""
    count = min(count, len(split), max(2, MOST_VALUES // sum(model.network.sizes)))
    samples = np.arange(count) * len(split) // count
    targets = None if split.targets is None else split.targets[samples]
    return Probe(model, samples, targets, pass_forward(model, split.inputs[samples]))


def pass_forward(model: Model, raw: Array) -> Forward:
    with np.errstate(all="ignore"):  # a run that has blown up must still be shown
        return forward(model.network, model.signature.scaling.apply(model.rows(raw), model.network.parameters.dtype))
