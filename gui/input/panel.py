"""The input panel: the pad (or what stands in its place), the samples, and the answer."""

from PySide6.QtGui import QMoveEvent, QResizeEvent

from backscope.gui.actions.table import Actions
from backscope.gui.input.answer import Answer
from backscope.gui.input.decision_map import DecisionMap
from backscope.gui.input.pad import DrawPad
from backscope.gui.input.probabilities import Probabilities
from backscope.gui.input.sample_table import SampleTable
from backscope.gui.input.teach_bar import TeachBar
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import PADDING
from backscope.gui.theme.type import BODY, BOLD
from backscope.gui.widgets.controls import STRETCH, Panel, ShortenedLabel, button, column, holding, row

_ROOMY = 620
"""From this height on, a full-size pad leaves room for ten bars in one column."""


class InputPanel(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__("Input")
        self._state = state
        self._title = ShortenedLabel(BODY, BOLD)
        self._title.setObjectName("input_title")
        self._pad = DrawPad(state)
        self._map, self._table = DecisionMap(state), SampleTable(state)
        names = ("open_picture", "show_preparation", "previous_sample", "next_sample")
        tools = [button(actions[name], "quiet", icon_only=True) for name in names]
        self._digit_tools = holding(row(*tools[:2], spacing=0))
        self._browsing = holding(row(*tools[2:], spacing=0))
        self._pad_buttons = holding(row(button(actions["clear_pad"]), button(actions["undo"]), spacing=4))
        self._mistake = button(actions["show_mistake"], wide=True)
        self._probabilities, self._teach = Probabilities(state), TeachBar(state, actions)
        self._answer = Answer(state)
        heading = row(self._title, self._digit_tools, self._browsing, spacing=0)
        heading.setStretch(0, 1)
        self._title.setMinimumHeight(self._browsing.sizeHint().height())
        sources = column(self._pad, self._map, self._table)
        for at, stretch in enumerate((1, 1, 100)):  # the table gets its rows before the map grows
            sources.setStretch(at, stretch)
        layout = column(
            heading,
            sources,
            row(self._pad_buttons, self._mistake, spacing=4),
            self._answer,
            self._probabilities,
            STRETCH,
            self._teach,
            spacing=6,
        )
        layout.setStretch(1, 100)
        self.fill(layout)
        state.passed.connect(self._refresh)
        state.handwriting.changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._refresh()

    def moveEvent(self, _event: QMoveEvent) -> None:
        self.setEnabled(self.x() >= 0)  # a splitter shuts a panel by moving it out of sight, where Tab would follow

    def _refresh(self) -> None:
        state, signature = self._state, self._state.shown.signature
        self._title.setText(_title(state))
        self._pad.setVisible(signature.is_picture)
        self._map.setVisible(DecisionMap.suits(state))
        self._table.setVisible(SampleTable.suits(state))
        for square in (self._pad, self._map):
            square.setMaximumHeight(max(self.width() - 2 * PADDING, square.minimumHeight()))
        for digits_only in (self._pad_buttons, self._digit_tools):
            digits_only.setVisible(signature.reads_digits)
        data = state.timeline.data
        self._browsing.setVisible(data is not None and (len(data.test) > 1 or self._table.isHidden()))
        classifies, is_tight = signature.task == "classify", self.height() < _ROOMY
        # Under a map, a table takes the room of the bars. It lists every output and marks the mistakes itself.
        is_full = is_tight and not (self._map.isHidden() or self._table.isHidden())
        self._answer.setVisible(classifies or len(signature.output_names) == 1 or self._table.isHidden())
        self._mistake.setVisible(classifies and state.timeline.has_targets and not is_full)
        self._probabilities.setVisible(classifies and not is_full)
        self._probabilities.set_tight(is_tight)
        self._teach.setVisible(classifies and signature.is_picture)


def _title(state: AppState) -> str:
    shown, inputs, handwriting = state.shown, state.inputs, state.handwriting
    if handwriting.teaching.is_under_way:
        return f"Learning your {inputs.target}…"
    if (chosen := handwriting.reasons.chosen) is not None:
        return f"{'Why' if chosen == shown.answer else 'Why not'} {shown.signature.output_names[chosen]}?"
    if inputs.drawing and shown.signature.reads_digits:
        return "Draw a digit"
    return shown.title or "Input"
