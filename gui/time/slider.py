"""The timeline. Dragging snaps to checkpoints at once; letting go refines to the exact step."""

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen, QPolygonF

from backscope.gui.state.state import AppState
from backscope.gui.theme.type import TINY
from backscope.gui.time.axis import TimeAxis
from backscope.gui.time.marks import explain_mark
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.text import write
from backscope.gui.widgets.track import Track

_SNAP = 4
"""Let go within this many pixels of a checkpoint, and it is that checkpoint."""
_NOTCH_ROOM = 9
_DIAMOND = QPolygonF([QPointF(0, -7.5), QPointF(6, 0), QPointF(0, 7.5), QPointF(-6, 0)])


class TimelineSlider(Track):
    def __init__(self, state: AppState) -> None:
        super().__init__(32)
        self._state = state
        self.setObjectName("timeline")
        described(self, "Timeline", "Drag through the run. Numbers are epochs, notches checkpoints, diamonds changes.")
        for signal in (state.timeline.history_changed, state.timeline.moved, state.comparing.changed):
            signal.connect(self._refresh)
        state.theme_changed.connect(self._refresh)

    def event(self, event: QEvent) -> bool:
        is_tip = event.type() == QEvent.Type.ToolTip  # other events come before there is a state
        is_explained = is_tip and explain_mark(self, event, self._state.timeline.branch, self._x_of_epoch)
        return is_explained or super().event(event)

    def dragged(self, share: float, *, released: bool) -> None:
        timeline, axis = self._state.timeline, TimeAxis.of(self._state)
        branch = timeline.branch

        def distance(step: int) -> float:
            return abs(self.x_of(axis.share(branch.epochs_at(step))) - self.x_of(share))

        marked = [step for step in branch.changes if distance(step) <= _SNAP]
        step = min(marked or branch.checkpoint_steps, key=distance)
        exact = min(branch.step_of_epoch(axis.epochs_at(share)), branch.end)
        if released and distance(step) > _SNAP and timeline.is_exact_at(exact):
            step = exact
        if step != timeline.goal or self._state.training.goal is not None:
            timeline.seek(step)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        timeline, key = self._state.timeline, Qt.Key
        kept, here = timeline.branch.checkpoint_steps, timeline.goal
        steps: dict[int, int] = {
            key.Key_Left: max((step for step in kept if step < here), default=0),
            key.Key_Right: min((step for step in kept if step > here), default=kept[-1]),
            key.Key_Home: 0,
            key.Key_End: kept[-1],
        }
        if event.key() in steps:
            timeline.seek(steps[event.key()])
        else:
            event.ignore()

    def paintEvent(self, _event: QPaintEvent) -> None:
        timeline, theme, axis, y = self._state.timeline, self._state.theme, TimeAxis.of(self._state), 10.0
        branch = timeline.branch
        here = axis.share(branch.epochs_at(timeline.goal))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw_bar(painter, 0, 1, y, theme.line)
            self.draw_bar(painter, 0, axis.share(branch.epochs_at(branch.end)), y, theme.faint)
            self.draw_bar(painter, 0, here, y, theme.muted)
            painter.setPen(QPen(QColor(theme.muted), 1.2))
            kept, last = branch.checkpoint_steps, -10.0
            for step in kept if len(kept) * _NOTCH_ROOM < self.width() else ():  # a comb of them would say nothing
                if (x := self.x_of(axis.share(branch.epochs_at(step)))) - last >= _NOTCH_ROOM:
                    painter.drawLine(QPointF(x, y - 5), QPointF(x, y + 5))
                    last = x
            for share, text in axis.ticks(self.width(), 50):
                x = min(self.x_of(share), self.width() - axis.overhang - 1)
                write(painter, x, 26, text, theme.muted, TINY)
            painter.setPen(QPen(QColor(theme.panel), 1.5))
            painter.setBrush(QColor(theme.text))
            for x in {round(self.x_of(axis.share(branch.epochs_at(step)))) for step in branch.changes}:
                painter.drawPolygon(_DIAMOND.translated(x, y))
            self.draw_handle(painter, here, y, theme)

    def _x_of_epoch(self, epoch: float) -> float:
        return self.x_of(TimeAxis.of(self._state).share(epoch))

    def _refresh(self) -> None:
        timeline = self._state.timeline
        self.setRange(0, min(timeline.branch.end, 2**31 - 1))
        self.setValue(min(timeline.goal, self.maximum()))
        self.update()
