"""What is most worth a look in a pass, for when nothing has been picked."""

import numpy as np

from backscope.model.arrays import Array
from backscope.model.network.trace import Trace


def strongest_neuron(trace: Trace, layer: int, sample: int) -> int:
    """The most active neuron; at the output, the one that wins."""
    a = trace.a[layer][sample]
    return int(np.nan_to_num(a).argmax()) if layer == trace.depth else _largest(a)


def most_blamed_neuron(trace: Trace, layer: int, sample: int) -> int:
    return _largest(trace.delta[layer][sample])


def steepest_weight(trace: Trace, layer: int, sample: int) -> tuple[int, int]:
    """The source and the target of the weight with the largest gradient, which is a·δ."""
    return _largest(trace.a[layer - 1][sample]), most_blamed_neuron(trace, layer, sample)


def _largest(values: Array) -> int:
    return int(np.abs(np.nan_to_num(values)).argmax())
