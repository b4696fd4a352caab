"""The pass on show as a worked solution: the step that the user is at, and the answers typed for it."""

import math
from collections.abc import Hashable
from dataclasses import replace
from enum import IntEnum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from backscope.gui.state.document import Document
from backscope.gui.state.kept_workbook import KeptWorkbook
from backscope.gui.state.side import Page
from backscope.gui.state.workbook import MOST_WEIGHTS

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState
    from backscope.model.explain.formula import Formula
    from backscope.model.problems.checking import AnswerSheet
    from backscope.model.problems.draft import Draft
    from backscope.model.problems.problem import Problem
    from backscope.model.problems.solution import Solution, Step

_STILL_HIDDEN = "The values are still hidden."


class Help(IntEnum):
    """How much of the current step shows while the values are hidden."""

    NONE = 0
    NUMBERS = 1
    VALUE = 2


class Homework(QObject):
    changed = Signal()
    """The step, or an answer. The solution itself may be another after `AppState.passed` too."""

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.draft: Draft | None = None
        """A new problem that is being typed. It outlasts its dialog."""
        self.layout: str | None = None
        """Which way the user last laid W out."""
        self._help: tuple[Hashable, int, Help] = (None, 0, Help.NONE)
        self._index, self._has_begun = 0, False
        self.is_chosen = False
        """Whether the user went to this step, and has not played the pass on from it."""
        self._is_leading = self._must_lead = False
        """Whether the step is moving the graph now, and whether it is to do so next."""
        self._afterwards = QTimer(self, singleShot=True, interval=0)
        """It waits until all that a change sets off has happened."""
        self._afterwards.timeout.connect(self._keep_together)
        self._document = state.document
        self._book = KeptWorkbook(state)
        state.opened.connect(self._begin_again)
        state.inputs.replaced.connect(self._lead_again)
        state.playback.changed.connect(self._notice_pass)
        state.side.changed.connect(self._turned)
        state.selection.changed.connect(self._follow_selection)

    @property
    def is_small(self) -> bool:
        return self._state.shown.trace.network.weight_count <= MOST_WEIGHTS

    @property
    def can_step(self) -> bool:
        return self.is_small and not self._state.shown.is_blank

    @property
    def sheet(self) -> "AnswerSheet | None":
        """The solution with the user's answers. It is made when it is asked for; None if there is an `obstacle`."""
        self._book.open_at(self._state.shown, self._state.inspecting.notation)
        return self._book.sheet

    @property
    def obstacle(self) -> str:
        return "" if self.sheet else self._book.obstacle

    @property
    def solution(self) -> "Solution | None":
        return sheet.solution if (sheet := self.sheet) else None

    @property
    def index(self) -> int:
        return min(self._index, len(solution) - 1) if (solution := self.solution) else 0

    @property
    def current(self) -> "Step | None":
        return solution[self.index] if (solution := self.solution) else None

    @property
    def help(self) -> Help:
        """What was asked for at this step of this problem."""
        index, (numbers, asked_at, given) = self.index, self._help
        return given if (numbers, asked_at) == (self._book.numbers, index) else Help.NONE

    @property
    def formula(self) -> "Formula | None":
        """As much of the current step as may be shown."""
        if not (step := self.current):
            return None
        return (step.hidden, step.hint, step.formula)[self.help if self._state.values_hidden else Help.VALUE]

    @property
    def has_answers(self) -> bool:
        return any(self._book.typed.values())

    @property
    def left_behind(self) -> int:
        """How many answers `bring_back` has to bring."""
        return len(self._book.left_behind) if self.sheet else 0

    def help_more(self) -> None:
        self._help = (self._book.numbers, self.index, Help(min(self.help + 1, Help.VALUE)))
        self.changed.emit()

    def step(self, by: int) -> None:
        """One operation on or back. The first of all puts the graph on the first operation."""
        self.go_to(self.index + by * self._has_begun, animated=by == 1)

    def go_to(self, index: int, *, animated: bool = False) -> None:
        """Stand at a step, and take the graph's sample, position and selection there."""
        from backscope.gui.state.step_places import position_of, subject_of

        if not (solution := self.solution):
            return
        state, depth = self._state, self._state.shown.trace.depth
        self._stand_at(min(max(index, 0), len(solution) - 1))
        self._has_begun = True
        key, playback = solution[self._index].key, state.playback
        position, was_at = position_of(key, depth), playback.position
        self.is_chosen, self._is_leading, self._must_lead = True, True, False
        if key.sample is not None and key.sample != state.shown.sample:
            state.inputs.turn_to_sample(key.sample)
        if animated and was_at < position:
            playback.seek(max(was_at, position - 1))
            playback.play_to(position)
        else:
            playback.seek(position)
        state.selection.select(subject_of(key, depth))
        self._is_leading = False
        self.changed.emit()

    def check(self, checking: bool) -> None:
        """Hide the values to take answers, or show them again."""
        self._help = (None, 0, Help.NONE)
        self._state.hide_values(checking)
        self._withdraw_reminder()
        if checking:
            self._state.side.show(Page.STEPS)
        self.changed.emit()

    def typed(self, index: int) -> str:
        return self._book.typed.get(index, "") if self.sheet else ""

    def answer(self, text: str) -> None:
        """Answer the current step; blank text takes the answer back."""
        self._book.answer(self.index, text)
        self.changed.emit()

    def note_typing(self, text: str) -> None:
        """What stands in the answer's field. It is entered when its step is left."""
        self._book.typing = (self.index, text)

    def enter_typing(self) -> None:
        self._book.enter_typing()

    def bring_back(self) -> None:
        """Enter the answers that were cleared, or were typed before this run's numbers changed."""
        self._book.take_over(self._book.left_behind)
        self.changed.emit()

    def forget_answers(self) -> None:
        self._book.forget_answers()
        self.changed.emit()

    def problem(self) -> "Problem":
        """What is on show, as a problem that a file can hold."""
        from backscope.model.problems.problem import Problem

        trace = solution.problem.trace if (solution := self.solution) else self._state.shown.trace
        return Problem.of_trace(trace, self._state.document.run.title)

    def show_problem(self, problem: "Problem", *, is_saved: bool = False, replacing: Document | None = None) -> None:
        """Put a problem on show at its first step.

        `replacing` hands its answers on, and closes unless more was done with it.
        """
        state = self._state
        self.enter_typing()
        answers = self._book.answers if replacing is state.document and self.sheet else {}
        taken = {document.run.title for document in state.documents if document is not replacing}
        title = problem.title or next(name for n in count(1) if (name := f"Problem {n}") not in taken)
        run = replace(problem, title=title).to_run()
        state.show_document(Document.brought(run) if is_saved else Document(run, revision=1))
        if replacing and replacing in state.documents and _is_only_a_problem(replacing):
            state.close_document(replacing)
        if answers and self.sheet:
            self._book.take_over(answers)
            state.notices.tell("Your answers are kept, and checked against the problem as it now is.")
        if self.can_step:
            state.side.show(Page.STEPS)
            self.go_to(0)
        else:
            state.notices.tell(
                f"With over {MOST_WEIGHTS:,} weights there are no steps. Click a neuron for its arithmetic."
            )

    def open_file(self, path: Path) -> None:
        from backscope.model.problems.problem_file import load_problem

        def show(problem: "Problem") -> None:
            self.show_problem(problem if problem.title else replace(problem, title=path.stem), is_saved=True)

        self._state.jobs.submit("open", lambda _: load_problem(path), show, title=f"Opening {path.name}")

    def note_saved(self) -> None:
        """The problem on show is in a file now."""
        if _is_only_a_problem(document := self._state.document):
            document.saved_revision = document.revision
            self.changed.emit()

    def _stand_at(self, index: int) -> None:
        if index != self._index:
            self.enter_typing()
        self._index = index

    def _begin_again(self) -> None:
        state = self._state
        if state.document is self._document:
            return
        self._document, self._index, self._has_begun = state.document, 0, False
        if self._is_on_show and self.is_small:
            self._has_begun = True
            self._lead_again()
        else:  # nothing on screen would say why another run's values are hidden
            if state.values_hidden:
                state.hide_values(False)
            if self._is_on_show:
                state.side.show(Page.INSPECTOR)
        self.changed.emit()

    @property
    def _is_on_show(self) -> bool:
        return self._state.side.page is Page.STEPS

    def _turned(self) -> None:
        if self._is_on_show:
            self._withdraw_reminder()
            self.go_to(self.index)
        elif self._state.values_hidden:
            self._state.notices.tell(_STILL_HIDDEN, ("Show the values", lambda: self.check(False)))

    def _withdraw_reminder(self) -> None:
        if (notice := self._state.notices.current) and notice.text == _STILL_HIDDEN:
            self._state.notices.dismiss()

    def _lead_again(self) -> None:
        """Another run or sample moves the pass by itself, which must then come back to the step."""
        if self._is_on_show and not self._is_leading:
            self._must_lead = True
            self._afterwards.start()

    def _notice_pass(self) -> None:
        if self._is_on_show and not self._is_leading:
            self._afterwards.start()

    def _keep_together(self) -> None:
        """Bring the graph to the step, or where the user has moved the pass, the step to the graph."""
        from backscope.gui.state.step_places import position_of, step_at, step_for

        state, playback, must_lead, self._must_lead = self._state, self._state.playback, self._must_lead, False
        if not (self._is_on_show and (solution := self.solution)):
            return
        if must_lead:
            self.go_to(step_for(solution, solution[self.index].key, state.shown.sample))
            return
        reached = math.floor(playback.position) + 1 if playback.is_playing else math.ceil(playback.position)
        if position_of(solution[self.index].key, playback.depth) != reached:
            self._stand_at(step_at(solution, reached, state.shown.sample))
            self.is_chosen = False
            state.selection.select(None)  # a whole layer plays, and none of it is to be dimmed
            self.changed.emit()

    def _follow_selection(self) -> None:
        """A neuron or an edge that the user picks leads to its step, in the phase on show."""
        state = self._state
        if self._is_leading or not self._is_on_show or not (solution := self.solution):
            return
        from backscope.gui.state.step_places import step_of

        index = step_of(solution, state.selection.part, state.playback.beat.phase, state.shown.sample)
        if index is not None:
            self.go_to(index)


def _is_only_a_problem(document: Document) -> bool:
    """Whether a problem file holds all that there is to it."""
    data = document.run.data
    is_untouched = not (document.changes or document.path or any(branch.end for branch in document.run.branches))
    return data is not None and data.is_carried and is_untouched
