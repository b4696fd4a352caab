"""The selection's arithmetic in brief, at any type size, for a projector."""

from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent

from backscope.gui.inspector.follower import Follower
from backscope.gui.inspector.question import Question
from backscope.gui.inspector.sheet import Sheet
from backscope.gui.state.inspecting import Tab
from backscope.gui.state.selection import WholeLayer
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import INSPECTOR_WIDTH
from backscope.gui.theme.type import BODY
from backscope.model.explain.overview import in_brief
from backscope.model.explain.parts import Explanation, Phase, Section, Table, Terms

_SHRINK, _READABLE = 0.9, 0.8


class Arithmetic(Sheet):
    """It shows the phase that the pass is in; with nothing selected, for the part that does most in it.

    The type is `size` pixels, or smaller where that would not fit.
    """

    def __init__(self, state: AppState, size: int) -> None:
        super().__init__(state)
        self._size, self._whole = size, self.explanation
        self._may_shorten = False
        """A layer's forward pass says one thing in several ways, and the last give way to type that can be read."""
        self.setAccessibleName("Arithmetic")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.follower = Follower(self, state, _ask)
        self.follower.answered.connect(self._show)
        state.theme_changed.connect(self.lay_out)
        state.preferences.changed.connect(self.lay_out)

    def set_size(self, size: int) -> None:
        self._size = size
        self.updateGeometry()
        self.lay_out()

    def sizeHint(self) -> QSize:
        return QSize(INSPECTOR_WIDTH, INSPECTOR_WIDTH) * (self._size / BODY)

    def lay_out(self) -> None:
        self.explanation = self._whole
        self._shrink_to_fit()
        while self._may_shorten and self.magnification < _READABLE and len(self.explanation.sections) > 1:
            self.explanation = replace(self._whole, sections=self.explanation.sections[:-1])
            self._shrink_to_fit()

    def _shrink_to_fit(self) -> None:
        self.magnification = min(self._size / BODY, max(self.width() / INSPECTOR_WIDTH, 0.8))
        super().lay_out()
        while self.full_height * self.magnification > self.height() and self.magnification > 0.7:
            self.magnification *= max(min(_SHRINK, (self.height() / self.full_height / self.magnification) ** 0.6), 0.6)
            super().lay_out()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.lay_out()

    def _show(self, question: Question, explanation: Explanation | None) -> None:
        explanation = explanation or Explanation("", "", ())
        if question.part is None:
            sections = list(explanation.sections[1:2])
        else:
            phase = Phase(question.beat.phase.value) if question.beat else Phase.FORWARD
            # A neuron has no update of its own, and stays with its δ.
            earlier = (phase, Phase.BACKWARD, Phase.FORWARD)
            sections = next(filter(None, (in_brief(explanation, each) for each in earlier)), [])
            if sections:
                sections[0] = replace(sections[0], title=f"{question.heading}: {sections[0].title}")
        self._whole = replace(explanation, sections=tuple(_without_paths(sections)))
        self._may_shorten = isinstance(question.part, WholeLayer) and all(
            own.phase is Phase.FORWARD for own in sections
        )
        self.show_explanation(self._whole)


def _without_paths(sections: list[Section]) -> list[Section]:
    """A weight's chain rule fills the room. With its table and bars too, the type would be too small for a hall."""
    if not any(isinstance(item, Table) for own in sections for item in own.items):
        return sections
    kept = ((own, tuple(item for item in own.items if not isinstance(item, Terms | Table))) for own in sections)
    return [replace(own, items=items) for own, items in kept if items]


def _ask(state: AppState) -> Question:
    question = Question.of(state, Tab.OVERVIEW)
    return question if question.part is None else replace(question, tab=Tab.ARITHMETIC)
