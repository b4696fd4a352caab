"""The pad. Qt turns a pen's and a finger's events into the mouse's, so all three draw alike."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.input.ink import Ink
from backscope.gui.input.pictures import draw_input
from backscope.gui.state.inputs import Drawing, Point
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import RADIUS
from backscope.gui.theme.type import BODY, TINY
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.text import write


class DrawPad(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._is_drawing = state, False
        self._ink = Ink()
        self.setObjectName("draw_pad")
        described(self, "Drawing pad", "Draw a digit, of any size and anywhere. A right click clears the pad.")
        self.setMinimumSize(120, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        for signal in (state.inputs.changed, state.passed, state.theme_changed):
            signal.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(228, 228)

    @property
    def square(self) -> QRectF:
        """Where (0, 0) to (1, 1) of a drawing lies. The ink may run past it, to the widget's edges."""
        side = min(self.width(), self.height())
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._state.timeline.signature.reads_digits:
            return
        if event.button() == Qt.MouseButton.RightButton:
            self._is_drawing = False
            self._state.inputs.clear()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._is_drawing = True
            self._state.inputs.begin_stroke(self._point(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_drawing:
            self._state.inputs.extend_stroke(self._point(event))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._is_drawing = False

    def paintEvent(self, _event: QPaintEvent) -> None:
        state, theme, square = self._state, self._state.theme, self.square
        source, middle = state.inputs.source, QRectF(self.rect()).center()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.well))
            painter.drawRoundedRect(self.rect(), RADIUS - 2, RADIUS - 2)
            if isinstance(source, Drawing) and state.inputs.batch_sample is None:
                painter.drawImage(0, 0, self._ink.image(source, self, square, theme.text))
                if not source.strokes and state.timeline.signature.reads_digits:
                    write(painter, middle.x(), middle.y(), "Draw a digit here", theme.faint, BODY)
            elif state.shown.signature.is_picture:
                draw_input(painter, square.adjusted(8, 8, -8, -8), state.shown, theme)
                if state.shown.signature.reads_digits:
                    write(painter, middle.x(), self.height() - 10, "Draw here to try your own", theme.muted, TINY)

    def _point(self, event: QMouseEvent) -> Point:
        """A pointer that slips off the pad draws along its edge."""
        square, at = self.square, event.position()
        x, y = min(max(at.x(), 0), self.width()), min(max(at.y(), 0), self.height())
        return (x - square.left()) / square.width(), (y - square.top()) / square.width()
