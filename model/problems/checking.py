"""Checking a student's answers, each against the truth and against the student's own earlier ones."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache
from typing import NamedTuple

from backscope.model.explain.formula import Formula, Key, Quantity, evaluate
from backscope.model.explain.render import plain_text
from backscope.model.problems.slips import SLIPS, Slip
from backscope.model.problems.solution import Solution
from backscope.model.problems.typed_number import Typed, parse_number

_FOLLOWED_PRODUCTS = 200
_FOLLOWED_LAYERS = 8
"""Up to these, a slip or an answer is followed through steps that were left blank. Past them, through one step."""


class Outcome(Enum):
    RIGHT = "right"
    DRIFT = "drift"
    """Off by no more than earlier rounding explains."""
    CARRIED = "carried"
    """Rightly worked from an earlier answer that is wrong."""
    COARSE = "coarse"
    """It has too few digits to be judged."""
    SLIP = "slip"
    WRONG = "wrong"


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    message: str
    """It never gives the value away."""
    slip: str = ""
    """The name of the slip that gives this number, or that was carried into it."""
    origin: int | None = None
    """For what is carried, the step of the first mistake."""

    @property
    def is_right(self) -> bool:
        return self.outcome in (Outcome.RIGHT, Outcome.DRIFT)


class _Reworked(NamedTuple):
    value: float
    used: list[int]
    """The answers that it rests on."""
    values: dict[Key, float]
    """Every step that was worked out on the way, its own too."""


class AnswerSheet:
    def __init__(self, solution: Solution) -> None:
        self.solution = solution
        self.answers: dict[int, Typed] = {}
        """By step. Change them through `enter`."""
        self._verdicts: dict[int, Verdict] = {}
        self._expression, self._index_of = cache(solution.work.expression), cache(solution.index_of)
        trace = solution.work.trace
        products = trace.network.weight_count * trace.sample_count
        self._follows = products <= _FOLLOWED_PRODUCTS and trace.depth <= _FOLLOWED_LAYERS

    def enter(self, index: int, text: str) -> Verdict | None:
        """Judge an answer to a step; blank text takes it back. The verdicts of later steps may change with it."""
        index = range(len(self.solution))[index]
        if text.strip():
            self.answers[index] = parse_number(text)
        else:
            self.answers.pop(index, None)
        self._verdicts = {at: verdict for at, verdict in self._verdicts.items() if at < index}
        return self.verdict(index)

    def verdict(self, index: int) -> Verdict | None:
        if index in self.answers and index not in self._verdicts:
            self._verdicts[index] = self._judge(index)
        return self._verdicts.get(index)

    @property
    def first_mistake(self) -> int | None:
        """The earliest step that is wrong in itself."""
        return next((at for at in sorted(self.answers) if self._is(at, Outcome.SLIP, Outcome.WRONG)), None)

    def _is(self, index: int, *outcomes: Outcome) -> bool:
        verdict = self.verdict(index)
        return verdict is not None and verdict.outcome in outcomes

    def _judge(self, index: int) -> Verdict:
        step, typed = self.solution[index], self.answers[index]
        if _rounds_to(step.value, typed):
            return Verdict(Outcome.RIGHT, "Right.")
        own = {at: answer.value for at, answer in self.answers.items() if at < index}
        followed, used, _ = self._rework(step.key, own)
        wrong = [at for at in used if self._is(at, Outcome.SLIP, Outcome.WRONG, Outcome.CARRIED)]
        if used and _rounds_to(followed, typed):
            return self._inherited(wrong)
        # A calculator keeps more digits than were typed: all the true ones of what was right.
        kept = {at: own[at] for at in wrong}
        precise = self._rework(step.key, kept).value
        slack = sum(
            abs(self._rework(step.key, kept | {at: own[at] + _fine(self.answers[at])}).value - precise) for at in wrong
        )
        if wrong and _rounds_to(precise, typed, slack):
            return self._inherited(wrong)
        if any(_rounds_to(-value, typed) for value in (followed, precise, step.value)):
            return Verdict(Outcome.SLIP, "The size is right, but the sign is not.", "sign")
        for slip, layer, value in self._slipped(step.key, [kept, own] if len(used) > len(wrong) else [own]):
            if _rounds_to(value, typed):
                where = "" if layer in (None, 0, step.key.layer) else f" (in layer {layer})"
                return Verdict(Outcome.SLIP, f"That is what you get if {slip.words}{where}.", slip.name)
        for value in (precise, followed):
            # Steps that were rounded on paper but not typed in move the last digit or two.
            if abs(typed.value - value) <= min(0.01 * abs(value), max(6 * typed.rounding, 1e-4 * abs(value))):
                near = Verdict(Outcome.DRIFT, "Right but for its last digits, as rounding on the way would leave it.")
                return self._inherited(wrong) if wrong else near
        if abs(typed.value - step.value) <= typed.rounding:
            return Verdict(Outcome.COARSE, "That has too few digits to tell. Give two significant figures or more.")
        return Verdict(Outcome.WRONG, "Not right, and no usual slip gives that number.")

    def _inherited(self, wrong: list[int]) -> Verdict:
        if not wrong:
            return Verdict(Outcome.DRIFT, "Right, given how you rounded your earlier answers.")
        origin = min(at if (before := self._verdicts[at].origin) is None else before for at in wrong)
        name, first = plain_text(self.solution[origin].result), self._verdicts[origin]
        message = f"This follows from your earlier answers. The first mistake is in step {origin + 1}, {name}."
        return Verdict(Outcome.CARRIED, f"{message} {first.message}" if first.slip else message, first.slip, origin)

    def _slipped(self, key: Key, bases: list[dict[int, float]]) -> Iterator[tuple[Slip, int | None, float]]:
        """What each slip gives, when it is made everywhere, and then in one layer alone."""
        work = self.solution.work
        for answers in bases:
            usual = self._rework(key, answers).values
            possible = [
                (slip, {at: other for at in usual if (other := slip.rewrite(work, at)) is not None}) for slip in SLIPS
            ]
            for slip, changes in possible:
                if changes:
                    layers = {at.layer for at in changes}
                    yield (
                        slip,
                        layers.pop() if len(layers) == 1 else None,
                        self._rework(key, answers, changes, usual).value,
                    )
            for slip, changes in possible:
                layers = {at.layer for at in changes}
                for layer in sorted(layers) if len(layers) > 1 else ():
                    here = {at: other for at, other in changes.items() if at.layer == layer}
                    yield slip, layer, self._rework(key, answers, here, usual).value

    def _rework(
        self,
        goal: Key,
        answers: dict[int, float],
        changes: dict[Key, Formula] | None = None,
        usual: dict[Key, float] | None = None,
    ) -> _Reworked:
        """The number at `goal` from the given answers, with some steps' arithmetic changed.

        The `usual` values, from the same answers, stand for the steps before the first change.
        """
        changed, used = changes or {}, set()
        first = min((self._index_of(key) or 0 for key in changed), default=0)
        known = {key: value for key, value in (usual or {}).items() if (self._index_of(key) or 0) < first}

        def work_out(key: Key) -> float:
            if key not in known:
                known[key] = evaluate(changed.get(key) or self._expression(key), value_of)
            return known[key]

        def value_of(quantity: Quantity) -> float:
            key = quantity.key
            if key is None or (index := self._index_of(key)) is None:
                return quantity.value
            if index in answers:
                used.add(index)
                return answers[index]
            return work_out(key) if self._follows else quantity.value

        return _Reworked(work_out(goal), sorted(used), known)


def _fine(typed: Typed) -> float:
    """The rounding of an answer. One that is short, such as 0 or 0.5, is taken to be good to 5%."""
    return typed.rounding if typed.rounding < 1e-3 else min(typed.rounding, 0.05 * abs(typed.value))


def _rounds_to(value: float, typed: Typed, slack: float = 0.0) -> bool:
    return abs(value - typed.value) <= _fine(typed) + slack + 1e-12 * max(1.0, abs(typed.value))
