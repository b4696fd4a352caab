"""What the inspector holds: whatever is selected, followed to its arithmetic."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.inspector.controls import Footer, Header
from backscope.gui.inspector.follower import Follower
from backscope.gui.inspector.linked_sheet import LinkedSheet
from backscope.gui.inspector.matrix import MatrixPage, heat_maps
from backscope.gui.inspector.question import Question
from backscope.gui.inspector.sheet import Extras, Onward
from backscope.gui.state.inspecting import Tab
from backscope.gui.state.script import Beat, Move
from backscope.gui.state.selection import Edge, Neuron, Part, WholeLayer
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import PADDING
from backscope.gui.widgets.controls import column
from backscope.model.explain.parts import Explanation, HeatMap, Note, Phase, section

_WAITING = Explanation("", "", (section("", Phase.FORWARD, Note("Working it out…")),))


class Contents(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self.setObjectName("inspector")
        self._state = state
        self._question: Question | None = None
        self._explanation = _WAITING
        self._header, self._footer = Header(state, actions), Footer(state, actions)
        self._sheet, self._matrix, self._pages = LinkedSheet(state), MatrixPage(state), QStackedWidget()
        self._pages.addWidget(self._sheet)
        self._pages.addWidget(self._matrix)
        layout = column(self._header, self._pages, self._footer, spacing=6)
        layout.setContentsMargins(0, PADDING - 3, 0, PADDING - 2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._beat, self._drawn_as = state.playback.beat, self._manner()
        self.follower = Follower(self, state, Question.of)
        self.follower.answered.connect(self._show)
        state.changed.connect(self._refresh)
        state.theme_changed.connect(self._refresh)

    def _manner(self) -> tuple[object, ...]:
        """What changes the sheet without changing the explanation."""
        return self._state.theme, self._state.inspecting.digits, self._state.inspecting.move

    def _show(self, question: Question, explanation: Explanation | None) -> None:
        is_new = self._question is None or self._question.subject[:2] != question.subject[:2]
        is_first = is_new or self._explanation is _WAITING
        self._question, self._explanation = question, explanation or _WAITING
        self._header.show_titles(question.heading, self._explanation.subtitle)
        self._footer.refresh()
        if is_new:
            self._sheet.start_afresh()
        self._draw(scroll=is_first)

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        if self._state.inspecting.part is not None:
            self._footer.refresh()
        if self._drawn_as != self._manner():
            self._draw(scroll=self._question is not None and self._question.tab is Tab.DERIVATION)
        elif self._beat != self._state.playback.beat:
            self._follow_the_pass(scroll=True)

    def _draw(self, *, scroll: bool) -> None:
        question, explanation, move = self._question, self._explanation, self._state.inspecting.move
        if question is None:
            return
        self._drawn_as = self._manner()
        is_matrix = question.tab is Tab.MATRIX and explanation is not _WAITING
        self._pages.setCurrentWidget(self._matrix if is_matrix else self._sheet)
        if is_matrix:
            self._matrix.show_explanation(explanation)
            return
        if question.tab is Tab.DERIVATION:
            explanation = replace(explanation, sections=explanation.sections[: move + 1])
        self._sheet.show_explanation(explanation, self._extras(question))
        if question.tab is Tab.DERIVATION:
            self._sheet.mark([move], scroll=scroll)
        else:
            self._follow_the_pass(scroll=scroll)

    def _extras(self, question: Question) -> Extras:
        if isinstance(question.part, WholeLayer):
            return Extras(open_map=self._open_map, links_lines=True)
        if part := question.spotlight:
            select = partial(self._state.selection.select, part)
            return Extras(link=Onward(1, "All of its arithmetic", "Select it in the graph", select))
        phases = [own.phase for own in self._explanation.sections]
        if isinstance(question.part, Neuron) and self._state.inspecting.can_check and Phase.BACKWARD in phases:
            check = partial(self._state.inspecting.examine_weight, Tab.CHECK)
            tip = "Set its steepest weight's gradient beside a finite difference (G)"
            return Extras(link=Onward(phases.index(Phase.BACKWARD), "Check a gradient", tip, check))
        return Extras()

    def _open_map(self, heat: HeatMap) -> None:
        self._state.inspecting.show_matrix([each for each, _ in heat_maps(self._explanation)].index(heat))

    def _follow_the_pass(self, *, scroll: bool) -> None:
        """Mark the sections of the phase that has last come through the selection."""
        self._beat, question = self._state.playback.beat, self._question
        if question is None or question.tab is Tab.DERIVATION:
            return
        phase = phase_at(question.part, self._beat) if question.part and question.tab is Tab.ARITHMETIC else None
        current: list[int] = []
        for number, own in enumerate(self._sheet.explanation.sections):
            if own.phase is phase and own.title and (not current or current[-1] == number - 1):
                current.append(number)
        moved_on = current != list(self._sheet.current) or not self._sheet.verticalScrollBar().value()
        self._sheet.mark(current, scroll=scroll and moved_on)


def phase_at(part: Part, beat: Beat) -> Phase | None:
    """The last phase that has reached `part` once `beat` is under way."""
    if beat.move in (Move.INPUT, Move.SIGNAL):
        return Phase.FORWARD if beat.layer >= part.layer else None
    if beat.move is Move.UPDATE:
        return Phase.BACKWARD if isinstance(part, Neuron) else Phase.UPDATE
    has_come = beat.has_reached(part.layer) if isinstance(part, Edge) else beat.nodes_show(part.layer) == "δ"
    return Phase.BACKWARD if has_come else Phase.FORWARD
