"""The worked solution of a pass, with the answers that were typed for it."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from backscope.gui.state.passing import Pass
from backscope.model.errors import BackscopeError

if TYPE_CHECKING:
    from backscope.model.problems.checking import AnswerSheet

MOST_WEIGHTS = 5_000
"""A larger network is not offered step by step."""


class Workbook:
    """It keeps answers by the numbers of their problem, so that they are still there when that is on show again."""

    def __init__(self) -> None:
        self.sheet: AnswerSheet | None = None
        self.obstacle = ""
        """Why there is no `sheet`."""
        self.numbers: Hashable = None
        """All that is given in the problem that it is open at."""
        self._open_at: tuple[Pass, str] | None = None
        self._typed: dict[Hashable, dict[int, str]] = {}

    @property
    def typed(self) -> dict[int, str]:
        """The answers as they were typed, by step."""
        return self._typed.get(self.numbers, {})

    def open_at(self, shown: Pass, notation: str) -> None:
        if (shown, notation) != self._open_at:
            self._open_at, self.obstacle = (shown, notation), ""
            try:
                self._solve(shown, notation)
            except BackscopeError as error:
                self.sheet, self.obstacle = None, f"There are no steps to show: {error}."

    def answer(self, index: int, text: str) -> None:
        """Blank text takes the answer back."""
        if self.sheet:
            self.sheet.enter(index, text)
            self._typed.setdefault(self.numbers, {})[index] = text.strip()

    def forget_answers(self) -> None:
        self._typed.pop(self.numbers, None)
        self._open_at = self.sheet = None

    def _solve(self, shown: Pass, notation: str) -> None:
        from backscope.model.problems.checking import AnswerSheet
        from backscope.model.problems.problem import Problem
        from backscope.model.problems.solution import Solution

        trace = shown.trace
        if trace.network.weight_count > MOST_WEIGHTS:
            raise BackscopeError("this network is too large to work by hand")
        if shown.is_blank:
            raise BackscopeError("there is no input")
        if trace.dropout:
            raise BackscopeError("dropout thins this batch; choose a single sample")
        rule = trace.rule if trace.has_update and trace.rule and trace.rule.optimizer == "sgd" else None
        update = (rule.rate, rule.update_biases) if rule else (None, True)
        arrays = (trace.network.parameters, trace.a[0], trace.targets)
        numbers = (trace.network.architecture, trace.objective, update, *(a is None or a.tobytes() for a in arrays))
        if self.sheet and numbers == self.numbers and notation == self.sheet.solution.work.notation.style:
            return
        problem = Problem(trace.network, trace.a[0], trace.targets, trace.objective, *update)
        self.sheet, self.numbers = AnswerSheet(Solution(problem, notation)), numbers
        for index, text in sorted(self.typed.items()):
            self.sheet.enter(index, text)
