"""The presenter's two sliders: through the pass, and through the run."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from backscope.gui.export.bands import BEATS_HEIGHT, TRAINING_HEIGHT, TrainingBand, draw_beats
from backscope.gui.state.state import AppState
from backscope.gui.time.axis import TimeAxis
from backscope.gui.widgets.controls import described


class Strip(QWidget):
    """It is painted magnified, and follows a press or a drag."""

    def __init__(self, state: AppState, height: int) -> None:
        super().__init__()
        self._state, self._height, self._magnification = state, height, 1.0
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        for signal in (state.changed, state.theme_changed):
            signal.connect(self.update)

    @property
    def place(self) -> QRectF:
        return QRectF(0, 0, self.width() / self._magnification, self._height)

    def magnify(self, magnification: float) -> None:
        self._magnification = magnification
        self.setFixedHeight(round(self._height * magnification))

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def point_at(self, point: QPointF) -> None:
        raise NotImplementedError

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self._magnification, self._magnification)
            self.draw(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.point_at(event.position() / self._magnification)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


class BeatStrip(Strip):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, BEATS_HEIGHT)
        self.setObjectName("beats")
        described(self, "Position in the pass", "Click a beat to go there. Page Down and Page Up step.")
        state.playback.moved.connect(self.update)

    def draw(self, painter: QPainter) -> None:
        playback = self._state.playback
        draw_beats(painter, self.place, playback.beats, playback.position, playback.limit, self._state.theme)

    def point_at(self, point: QPointF) -> None:
        playback = self._state.playback
        playback.seek(round(point.x() / self.place.width() * (len(playback.beats) - 1)))


class EpochStrip(Strip):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, TRAINING_HEIGHT)
        self.setObjectName("epochs")
        described(self, "Training", "Drag along a curve to go through the run. [ and ] step.")

    @property
    def band(self) -> TrainingBand:
        state, timeline = self._state, self._state.timeline
        where = (timeline.run, timeline.branch, TimeAxis.of(state), timeline.step)
        return TrainingBand(self.place, *where, state.metric, state.values_hidden)

    def draw(self, painter: QPainter) -> None:
        self.band.draw(painter, self._state.theme)

    def point_at(self, point: QPointF) -> None:
        band, timeline, x = self.band, self._state.timeline, point.x()
        for _, chart in band.charts:
            if chart.left() - 8 <= x <= chart.right() + 20:
                share = min(max((x - chart.left()) / chart.width(), 0), 1)
                step = timeline.branch.step_of_epoch(band.axis.epochs_at(share))
                if timeline.run.nearest_checkpoint(timeline.branch, step) != timeline.goal:
                    timeline.seek(step, exact=False)
