"""The worked solution: every single operation, in the order in which it is done by hand."""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

from backscope.model.explain.formula import Equation, Formula, Key, Quantity, Valued
from backscope.model.explain.neuron import kink_note
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import Phase
from backscope.model.explain.workings import KINDS, Workings, worked
from backscope.model.problems.problem import Problem


@dataclass(frozen=True)
class Step:
    key: Key
    """Its kind, and the layer, neuron, source and sample that it concerns. The loss has layer 0."""
    phase: Phase
    heading: str
    """The part of the solution that it is in."""
    result: Quantity
    expression: Formula
    note: str = ""
    """A caution that goes with it, as at a ReLU's kink."""

    @property
    def title(self) -> str:
        return KINDS[self.key.kind]

    @property
    def value(self) -> float:
        return self.result.value

    @property
    def formula(self) -> Formula:
        return worked(self.result, self.expression)

    @property
    def hidden(self) -> Formula:
        """In symbols only, so that it gives away neither its own value nor an earlier one."""
        return Equation(self.result, self.expression, "?")

    @property
    def hint(self) -> Formula:
        """With the numbers put in, but not worked out."""
        return Equation(self.result, self.expression, Valued(self.expression), "?")


@dataclass(frozen=True)
class Stage:
    """A run of steps: for each sample, each (kinds, neurons) in turn; or for each source, each neuron."""

    heading: str
    phase: Phase
    layer: int
    rounds: tuple[tuple[tuple[str, ...], int], ...]
    repeats: int
    over: str = "sample"
    """What is repeated over: "sample", "source" (then the bias is last), or nothing."""
    sources: int = 0

    @property
    def period(self) -> int:
        return sum(len(kinds) * neurons for kinds, neurons in self.rounds)

    def key(self, offset: int) -> Key:
        repeat, offset = divmod(offset, self.period)
        for kinds, neurons in self.rounds:
            neuron, kind = divmod(offset, len(kinds))
            if neuron < neurons:
                source = repeat if repeat < self.sources else None
                return Key(kinds[kind], self.layer, neuron, source, repeat if self.over == "sample" else None)
            offset -= len(kinds) * neurons
        raise IndexError(offset)

    def offset(self, key: Key) -> int | None:
        repeat = key.sample if self.over == "sample" else self.sources if key.source is None else key.source
        offset = (repeat or 0) * self.period
        for kinds, neurons in self.rounds:
            if key.kind in kinds:
                offset += key.neuron * len(kinds) + kinds.index(key.kind)
                return offset if 0 <= offset < self.period * self.repeats and self.key(offset) == key else None
            offset += len(kinds) * neurons
        return None


class Solution:
    """A sequence of steps, each built when it is asked for, so that a large problem costs no more to open."""

    def __init__(self, problem: Problem, style: str | None = None) -> None:
        self.problem = problem
        self.work = Workings(problem.trace, Notation.of(problem.trace, style or problem.notation))
        self.stages = tuple(_stages(self.work))
        self.starts = tuple(accumulate((stage.period * stage.repeats for stage in self.stages), initial=0))
        """The index of each stage's first step, and last the number of steps."""

    def __len__(self) -> int:
        return self.starts[-1]

    def __getitem__(self, index: int) -> Step:
        index = range(len(self))[index]
        at = bisect_right(self.starts, index) - 1
        stage = self.stages[at]
        key = stage.key(index - self.starts[at])
        note = kink_note(self.work, key.layer, key.neuron, key.sample or 0) if key.kind == "slope" else None
        return Step(
            key, stage.phase, stage.heading, self.work.q(*key), self.work.expression(key), note.text if note else ""
        )

    def __iter__(self) -> Iterator[Step]:
        return map(self.__getitem__, range(len(self)))

    def index_of(self, key: Key) -> int | None:
        """The step that works out the number at `key`; None for what is given."""
        for start, stage in zip(self.starts, self.stages, strict=False):
            if stage.layer == key.layer and (offset := stage.offset(key)) is not None:
                return start + offset
        return None


def _stages(work: Workings) -> Iterator[Stage]:
    trace = work.trace
    sizes, samples, layers = trace.network.sizes, trace.sample_count, range(1, trace.depth + 1)

    def of_parameters(heading: str, phase: Phase, layer: int, kind: str, *, biases: bool) -> Stage:
        rows = sizes[layer - 1] + (biases and trace.network.architecture.biases[layer - 1])
        return Stage(
            f"{heading}, layer {layer}", phase, layer, (((kind,), sizes[layer]),), rows, "source", sizes[layer - 1]
        )

    for layer in layers:
        size = sizes[layer]
        softmax = ((("z",), size), (("power",), size), (("total",), 1), (("a",), size))
        rounds = softmax if work.activation(layer) == "softmax" else ((("z", "a"), size),)
        yield Stage(f"Forward, layer {layer}", Phase.FORWARD, layer, rounds, samples)
    if not trace.has_backward:
        return
    if samples > 1:
        yield Stage("Each sample's loss", Phase.FORWARD, 0, ((("loss",), 1),), samples)
    yield Stage("Loss", Phase.FORWARD, 0, ((("loss",), 1),), 1, "")
    for layer in reversed(layers):
        kinds: list[tuple[str, ...]] = [("arriving", "slope", "delta")]
        if work.is_fused(layer):
            kinds = [("delta",)]
        elif work.is_coupled(layer):
            kinds = [("arriving",), ("delta",)]
        yield Stage(f"Backward, layer {layer}", Phase.BACKWARD, layer, tuple((k, sizes[layer]) for k in kinds), samples)
        yield of_parameters("Gradient", Phase.BACKWARD, layer, "gradient", biases=True)
    if trace.rule:
        for layer in layers:
            yield of_parameters("Update", Phase.UPDATE, layer, "updated", biases=trace.rule.update_biases)
