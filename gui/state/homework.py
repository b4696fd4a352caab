"""The pass on show as a worked solution: the step that the user is at, and the answers typed for it."""

from collections.abc import Hashable
from dataclasses import replace
from enum import IntEnum
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from backscope.gui.state.document import Document
from backscope.gui.state.inputs import Sample
from backscope.gui.state.side import Page
from backscope.model.arrays import Report
from backscope.model.errors import BackscopeError
from backscope.model.files.atomic import atomic_write
from backscope.model.problems.problem import Problem
from backscope.model.problems.problem_file import load_problem, save_problem

if TYPE_CHECKING:
    from backscope.gui.state.passing import Pass
    from backscope.gui.state.state import AppState
    from backscope.model.explain.formula import Formula
    from backscope.model.problems.checking import AnswerSheet
    from backscope.model.problems.draft import Draft
    from backscope.model.problems.solution import Solution, Step

MOST_WEIGHTS = 5_000
"""A larger network is not offered step by step."""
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
        self._index, self._has_begun, self._is_leading = 0, False, False
        self._document = state.document
        self._made_for: tuple[Pass, str] | None = None
        self._sheet: AnswerSheet | None = None
        self._numbers: Hashable = None
        self._obstacle = ""
        self._typed: dict[Hashable, dict[int, str]] = {}
        """Answers by the numbers of their problem, so that they are still there when it is on show again."""
        state.opened.connect(self._begin_again)
        state.inputs.replaced.connect(self._follow_sample, Qt.ConnectionType.QueuedConnection)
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
        wanted = (self._state.shown, self._state.inspecting.notation)
        if wanted != self._made_for:
            self._made_for, self._obstacle = wanted, ""
            try:
                self._solve(*wanted)
            except BackscopeError as error:
                self._sheet, self._obstacle = None, f"There are no steps to show: {error}."
        return self._sheet

    @property
    def obstacle(self) -> str:
        return "" if self.sheet else self._obstacle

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
        return given if (numbers, asked_at) == (self._numbers, index) else Help.NONE

    @property
    def formula(self) -> "Formula | None":
        """As much of the current step as may be shown."""
        if not (step := self.current):
            return None
        return (step.hidden, step.hint, step.formula)[self.help if self._state.values_hidden else Help.VALUE]

    @property
    def has_answers(self) -> bool:
        return any(self._typed.get(self._numbers, {}).values())

    def help_more(self) -> None:
        self._help = (self._numbers, self.index, Help(min(self.help + 1, Help.VALUE)))
        self.changed.emit()

    def step(self, by: int) -> None:
        """One operation on or back. The first of all puts the graph on the first operation."""
        self.go_to(self.index + by * self._has_begun, animated=by == 1)

    def go_to(self, index: int, *, animated: bool = False) -> None:
        """Stand at a step, and take the graph's sample, position and selection there."""
        from backscope.gui.state.step_places import part_of, position_of

        if not (solution := self.solution):
            return
        state, depth = self._state, self._state.shown.trace.depth
        self._index, self._has_begun = min(max(index, 0), len(solution) - 1), True
        key, playback = solution[self._index].key, state.playback
        position, was_at = position_of(key, depth), playback.position
        if key.sample is not None and key.sample != state.shown.sample:
            if state.inputs.batch_sample is None:
                state.inputs.put(Sample(key.sample))
            else:
                state.inputs.show_batch(key.sample)
        if animated and was_at < position:
            playback.seek(max(was_at, position - 1))
            playback.play_to(position)
        else:
            playback.seek(position)
        self._is_leading = True
        state.selection.select(part_of(key, depth))
        self._is_leading = False
        self.changed.emit()

    def check(self, checking: bool) -> None:
        """Hide the values to take answers, or show them again."""
        self._help = (None, 0, Help.NONE)
        self._state.hide_values(checking)
        if (notice := self._state.notices.current) and notice.text == _STILL_HIDDEN:
            self._state.notices.dismiss()
        if checking:
            self._state.side.show(Page.STEPS)
        self.changed.emit()

    def typed(self, index: int) -> str:
        return self._typed.get(self._numbers, {}).get(index, "") if self.sheet else ""

    def answer(self, text: str) -> None:
        """Answer the current step; blank text takes the answer back."""
        if sheet := self.sheet:
            sheet.enter(self.index, text)
            self._typed.setdefault(self._numbers, {})[self.index] = text.strip()
            self.changed.emit()

    def forget_answers(self) -> None:
        self._typed.pop(self._numbers, None)
        self._made_for = self._sheet = None
        self.changed.emit()

    def problem(self) -> Problem:
        """What is on show, as a problem that a file can hold."""
        trace = solution.problem.trace if (solution := self.solution) else self._state.shown.trace
        return Problem.of_trace(trace, self._state.document.run.title)

    def show_problem(self, problem: Problem, *, is_saved: bool = False, replacing: Document | None = None) -> None:
        """Put a problem on show at its first step. `replacing` closes, unless more was done with it."""
        state = self._state
        taken = {document.run.title for document in state.documents if document is not replacing}
        title = problem.title or next(name for n in count(1) if (name := f"Problem {n}") not in taken)
        run = replace(problem, title=title).to_run()
        state.show_document(Document.brought(run) if is_saved else Document(run, revision=1))
        if replacing and replacing in state.documents and _is_only_a_problem(replacing):
            state.close_document(replacing)
        if self.can_step:
            state.side.show(Page.STEPS)
            self.go_to(0)
        else:
            state.notices.tell(
                f"With over {MOST_WEIGHTS:,} weights there are no steps. Click a neuron for its arithmetic."
            )

    def open_file(self, path: Path) -> None:
        def show(problem: Problem) -> None:
            self.show_problem(problem if problem.title else replace(problem, title=path.stem), is_saved=True)

        self._state.jobs.submit("open", lambda _: load_problem(path), show, title=f"Opening {path.name}")

    def save_file(self, path: Path) -> None:
        document = self._state.document
        save_problem(self.problem(), path)
        if _is_only_a_problem(document):
            document.saved_revision = document.revision
        self._state.notices.tell(f"Saved the problem as {path.name}.")
        self.changed.emit()

    def export(self, path: Path, *, solved: bool = True) -> None:
        """Write the worked solution, or only the question, in the format of the file's extension."""
        from backscope.model.problems.document import SUFFIXES, write_up
        from backscope.model.problems.solution import Solution

        state = self._state
        if path.suffix.lower() not in SUFFIXES:
            raise BackscopeError(f"{path}: the name must end in one of {', '.join(SUFFIXES)}")
        solution, digits = Solution(self.problem(), state.inspecting.notation), state.preferences.choices.digits

        def write(report: Report) -> None:
            text = write_up(solution, SUFFIXES[path.suffix.lower()], digits, solved=solved, report=report)
            with atomic_write(path) as file:
                file.write(text.encode())

        done = f"Saved the {'worked solution' if solved else 'question'} as {path.name}."
        state.jobs.submit(f"write {path}", write, lambda _: state.notices.tell(done), title=f"Writing {path.name}")

    def _solve(self, shown: "Pass", notation: str) -> None:
        from backscope.model.problems.checking import AnswerSheet
        from backscope.model.problems.solution import Solution

        if not self.can_step:
            raise BackscopeError("there is no input" if self.is_small else "this network is too large to work by hand")
        trace = shown.trace
        if trace.dropout:
            raise BackscopeError("dropout thins this batch; choose a single sample")
        rule = trace.rule if trace.has_update and trace.rule and trace.rule.optimizer == "sgd" else None
        update = (rule.rate, rule.update_biases) if rule else (None, True)
        arrays = (trace.network.parameters, trace.a[0], trace.targets)
        numbers = (trace.network.architecture, trace.objective, update, *(a is None or a.tobytes() for a in arrays))
        if self._sheet and numbers == self._numbers and notation == self._sheet.solution.work.notation.style:
            return
        problem = Problem(trace.network, trace.a[0], trace.targets, trace.objective, *update)
        self._sheet, self._numbers = AnswerSheet(Solution(problem, notation)), numbers
        for index, text in sorted(self._typed.get(numbers, {}).items()):
            self._sheet.enter(index, text)

    def _begin_again(self) -> None:
        state = self._state
        if state.document is self._document:
            return
        self._document, self._index, self._has_begun = state.document, 0, False
        if not self.is_small:
            if state.values_hidden:
                state.hide_values(False)
            if state.side.page is Page.STEPS:
                state.side.show(Page.INSPECTOR)
        elif state.side.page is Page.STEPS:
            self._has_begun = True
            QTimer.singleShot(0, self, self._turned)  # opening ends by moving the pass, so this must come after
        self.changed.emit()

    def _turned(self) -> None:
        state = self._state
        if state.side.page is Page.STEPS:
            self.go_to(self.index)
        elif state.values_hidden:
            state.notices.tell(_STILL_HIDDEN, ("Show the values", lambda: self.check(False)))

    def _follow_sample(self) -> None:
        """Another sample of the batch leads to the same operation on it."""
        sample = self._state.shown.sample
        if self._state.side.page is Page.STEPS and (solution := self.solution):
            key = solution[self.index].key
            if key.sample not in (None, sample):
                self.go_to(solution.index_of(key._replace(sample=sample)) or 0)

    def _follow_selection(self) -> None:
        """A neuron or an edge that the user picks leads to its step, in the phase on show."""
        state = self._state
        if self._is_leading or state.side.page is not Page.STEPS or not (solution := self.solution):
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
