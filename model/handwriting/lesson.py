"""A lesson: one step of plain gradient descent on one drawing, just long enough for it to be learnt."""

from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.verdict import SURE, Verdict, verdict
from backscope.model.network.losses import Objective
from backscope.model.network.model import Model
from backscope.model.network.optimizers import UpdateRule
from backscope.model.network.passes import forward
from backscope.model.network.trace import Trace

GOAL = SURE + 0.02
"""The probability that a lesson brings the right class to. Every bit more costs accuracy on everything else."""

# Rates with two significant figures, so that the α on screen is the α used.
_RATES = [float(f"{10 ** (power / 24):.2g}") for power in range(-6 * 24, 6 * 24)]
# Harm to everything else grows with the step, so it has two bounds: on the fall in loss that the slope promises,
# α‖g‖², and on its length α‖g‖ as a share of the parameters' own.
_LARGEST_FALL, _LONGEST_STEP = 12.0, 0.1


@dataclass(frozen=True)
class Lesson:
    trace: Trace
    """The forward pass, backward pass and update, for the window to play."""
    model: Model
    """The model afterwards, in the precision that it had."""
    label: int
    rate: float
    before: Array
    after: Array
    """The class probabilities for the drawing."""

    @property
    def verdict(self) -> Verdict:
        return verdict(self.after)

    @property
    def learnt(self) -> bool:
        """Whether it now gets the drawing right. A safe step cannot overturn an answer that was all but certain."""
        return self.verdict.answer == self.label


def plan_lesson(model: Model, raw: Array, label: int, objective: Objective | None = None) -> Lesson:
    """The step, with the smallest α that will do, that teaches `model` the class of one sample's raw inputs.

    For a sample that it knows already, the step halves the doubt that is left. `model` itself is not altered.
    """
    signature = model.signature
    if signature.task != "classify" or not 0 <= label < len(signature.output_names):
        raise BackscopeError(f"the network has no class number {label}")
    targets = signature.target_rows(np.array([label]), model.network.sizes[-1])
    trace = Trace(model.network, signature.scaling.apply(model.rows(raw)), targets, objective)
    before = model.read_output(trace.output)[0]
    rate = _rate(model, trace, label, max(GOAL, (1 + before[label]) / 2))
    trace = trace.varied(rule=UpdateRule(rate))
    network = model.network.like(trace.update.network.parameters.astype(model.network.parameters.dtype))
    return Lesson(trace, Model(network, signature), label, rate, before, model.read_output(trace.update.output)[0])


@np.errstate(all="ignore")
def _rate(model: Model, trace: Trace, label: int, goal: float) -> float:
    """The first rate that reaches the goal, or else the one that comes nearest within the bounds."""
    parameters, gradient = trace.network.parameters, trace.gradient.parameters

    def reached(index: int) -> float:
        output = forward(trace.network.like(parameters - _RATES[index] * gradient), trace.a[0]).a[-1]
        return float(model.read_output(output)[0, label])

    slope, length = np.linalg.norm(gradient), max(float(np.linalg.norm(parameters)), 1.0)
    most = min(_LARGEST_FALL / slope**2, _LONGEST_STEP * length / slope)
    if np.mean(trace.a[-2] != 0) < 0.25:  # with most neurons silent the biases do the learning, for every input alike
        most = min(most, _LONGEST_STEP / 4 * length / slope)
    last = max(0, int(np.searchsorted(_RATES, most)) - 1)
    tried: dict[int, float] = {}
    # The probability need not keep rising with the rate, so the search climbs from below, and only then halves.
    for high in range(last % 8, last + 1, 8):
        tried[high] = reached(high)
        if tried[high] >= goal:
            for stride in (4, 2, 1):
                if high >= stride and reached(high - stride) >= goal:
                    high -= stride
            return _RATES[high]
    # A long step that only silences the neurons evens the outputs out, which is no nearer to knowing the answer.
    useful = [index for index in tried if _RATES[index] * slope**2 <= 2 * trace.loss or tried[index] > 0.5]
    return _RATES[max(useful or [min(tried)], key=lambda index: tried[index])]
