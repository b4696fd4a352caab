"""What the room sees: input, answer and arithmetic beside a large graph, over its caption and the epoch strip."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QToolButton, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.graph.captions import caption_now
from backscope.gui.graph.view import NetworkView
from backscope.gui.homework.current_step import CurrentStep
from backscope.gui.input.decision_map import DecisionMap
from backscope.gui.input.pad import DrawPad
from backscope.gui.inspector.arithmetic import Arithmetic
from backscope.gui.present.samples import SampleStrip
from backscope.gui.present.strips import BeatStrip, EpochStrip
from backscope.gui.present.verdict import Verdict
from backscope.gui.runs_button import RunsButton
from backscope.gui.state.script import Phase
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP, ICON, PADDING
from backscope.gui.theme.type import BODY, MEDIUM, TITLE, font, text_width
from backscope.gui.widgets.controls import STRETCH, Panel, button, column, label, row
from backscope.gui.widgets.notice_bar import with_notices

_ROOM = QSize(930, 570)
"""The stage is laid out for this much room, and magnified to fill the screen."""
_SIDE, _SQUARE = 0.3, 0.56
"""The side column's share of the width, and the pad's share of that."""
_GRAPH, _TINY_GRAPH, _TINY_WEIGHTS = (730, 620), (590, 560), 16
"""The width of the graph and the height of the stage, before the graph is magnified."""
_TALL = 660
"""The height from which there is room for the arithmetic under the current step."""
_CAPTION, _STEP_HEIGHT = TITLE + 4, 140


class Stage(QWidget):
    def __init__(self, state: AppState, actions: Actions, parent: QWidget) -> None:
        super().__init__(parent)
        self._state, self._magnification = state, 1.0
        self.view = NetworkView(state)
        self._pad, self._map, self._verdict = DrawPad(state), DecisionMap(state), Verdict(state)
        self._step, self._arithmetic = CurrentStep(state, BODY), Arithmetic(state, BODY)
        self._beats, self._epochs = BeatStrip(state), EpochStrip(state)
        self._caption = label(wrap=True)
        self._caption.setObjectName("caption")
        self._caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._runs = RunsButton(state, actions)
        self._clear = button(actions["clear_pad"])
        self._input, self._work, self._training = Panel("Input"), Panel("Arithmetic"), Panel("Training")
        self._samples = SampleStrip(state)
        self._input.fill(row(self._pad, self._map, self._samples, self._verdict))
        self._step_room = column(self._step)
        work = column(self._step_room, self._arithmetic, spacing=2 * GAP)
        work.setStretch(1, 1)
        self._work.fill(work)
        work.setContentsMargins(0, PADDING, 0, PADDING)  # the arithmetic brings its own at the sides

        def icons(*names: str) -> list[QToolButton]:
            return [button(actions[name], icon_only=True) for name in names]

        train = button(actions["toggle_training"])
        strip = row(row(train, *icons("step_back", "step_forward"), spacing=4), self._epochs, spacing=3 * GAP)
        strip.setStretch(1, 1)
        self._training.fill(strip)
        strip.setContentsMargins(PADDING, 4, 0, 4)
        self._train = train
        phases = (button(actions[f"play_{phase.value}"], phase.value) for phase in Phase)
        leave = button(actions["present"], "quiet")
        inputs = row(self._runs, STRETCH, self._clear, *icons("previous_sample", "next_sample"), spacing=4)
        side = column(inputs, self._input, self._work)
        side.setStretch(2, 1)
        self._side = QWidget()
        self._side.setLayout(side)
        passing = row(row(*phases, spacing=4), self._beats, leave, spacing=3 * GAP)
        passing.setStretch(1, 1)
        middle = column(passing, with_notices(state, self.view), self._caption)
        middle.setStretch(1, 1)
        layout = column(row(self._side, middle, spacing=2 * GAP), self._training, margin=PADDING)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self._buttons = self.findChildren(QToolButton)
        # The stable names are for the main window's widgets.
        for child in self.findChildren(QWidget):
            if child.objectName() and not child.objectName().startswith("qt_"):
                child.setObjectName(f"stage_{child.objectName()}")
        self.setObjectName("stage")
        state.changed.connect(self._refresh)
        state.jobs.progressed.connect(self._refresh)
        state.theme_changed.connect(self.update)

    @property
    def _graph_magnification(self) -> float:
        """A tiny network needs less room, and so gets larger type."""
        network = self._state.shown.trace.network
        width, height = _TINY_GRAPH if network.weight_count <= _TINY_WEIGHTS and network.depth <= 2 else _GRAPH
        return max(min((1 - _SIDE) * self.width() / width, self.height() / height), min(self._magnification, 1))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self._state.theme.background))

    def resizeEvent(self, _event: QResizeEvent) -> None:
        by = self._magnification = max(min(self.width() / _ROOM.width(), self.height() / _ROOM.height()), 0.8)
        side = round(_SIDE * self.width())
        self._side.setFixedWidth(side)
        square = round(_SQUARE * (side - 2 * PADDING))
        self._pad.setFixedSize(square, square)
        self._map.setFixedSize(square, square + 24)
        for part in (self._verdict, self._samples, self._beats, self._epochs):
            part.magnify(by)
        self._step_room.setContentsMargins(round(PADDING * by), 0, round(PADDING * by), 0)
        self._step.set_size(round((TITLE + 3) * by))
        self._step.setMinimumHeight(round(_STEP_HEIGHT * by))  # so that what is under it does not jump at each step
        self._arithmetic.set_size(round((TITLE + 1) * by))
        self._caption.setFixedHeight(round(2.2 * _CAPTION * by))
        size = round((BODY - 1) * by)
        for each in self._buttons:
            each.setFont(font(size, MEDIUM))
            each.setIconSize(QSize(ICON, ICON) * max(1, 0.8 * by))
            each.setFixedHeight(round(size * 1.3) + 14)
        self._runs.limit_width(round(0.56 * side))
        self._train.setFixedWidth(round(text_width("Train from scratch", size, MEDIUM)) + 30)
        self._refresh()

    def _refresh(self) -> None:
        state = self._state
        signature, has_map = state.shown.signature, DecisionMap.suits(state)
        self._pad.setVisible(signature.is_picture)
        self._map.setVisible(has_map)
        has_table = bool(state.timeline.data) and not (signature.is_picture or has_map)
        self._samples.setVisible(has_table)
        self._verdict.setVisible(not has_table)
        self._clear.setVisible(signature.reads_digits)
        self._training.setVisible(state.timeline.has_history)
        is_at_step, is_tall = state.presenting.is_at_operation, self.height() > _TALL * self._magnification
        self._step.setVisible(is_at_step)
        self._arithmetic.setVisible(not is_at_step or (is_tall and not (signature.is_picture or has_map)))
        self.view.magnification = self._graph_magnification
        if job := state.jobs.shown:
            self._write(f"{job.title}{f': {job.share:.0%}' if job.share else '…'} (Esc cancels)")
            return
        self._write(caption_now(state))

    def _write(self, text: str) -> None:
        """On one line if it can stay large, and otherwise on two."""
        size, room = round(_CAPTION * self._magnification), self.width() - self._side.width() - 6 * GAP
        size = max(min(size, int(size * room / text_width(text, size, MEDIUM))), int(0.86 * size))
        if (text, size) != (self._caption.text(), self._caption.font().pixelSize()):
            self._caption.setFont(font(size, MEDIUM))
            self._caption.setText(text)
