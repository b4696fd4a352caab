"""The pad. A mouse, a pen and a finger draw alike."""

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QEventPoint,
    QInputDevice,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPointingDevice,
    QTabletEvent,
    QTouchEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.input.ink import Ink
from backscope.gui.input.overlays import character_boxes, draw_evidence, draw_picture
from backscope.gui.input.pictures import draw_input
from backscope.gui.state.inputs import Point
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import RADIUS
from backscope.gui.theme.type import BODY, MEDIUM, SMALL, text_width
from backscope.gui.widgets.controls import as_tip, described
from backscope.gui.widgets.text import write
from backscope.model.handwriting.evidence import MEANING

_TIP = "Draw a digit, of any size and anywhere, or drop or paste a picture. A right click clears the pad."
_HINT = 18
"""The height of the line of advice under a picture."""
_REST_MS = 800
"""How long the ink stays after a stroke before the evidence covers it, so that a second stroke can be aimed."""


class DrawPad(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._ink = state, Ink()
        self._holder: str | None = None
        """What is drawing the stroke under way. Anything else is ignored meanwhile, as a resting palm must be."""
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self.setObjectName("draw_pad")
        described(self, "Drawing pad", _TIP)
        self.setMinimumSize(120, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_AcceptTouchEvents)
        reasons = state.handwriting.reasons
        reasons.changed.connect(self._turn_to_evidence)
        for signal in (state.inputs.changed, state.passed, state.theme_changed, reasons.found, self._rest.timeout):
            signal.connect(self.update)

    def sizeHint(self) -> QSize:
        return QSize(228, 228)

    @property
    def square(self) -> QRectF:
        """Where (0, 0) to (1, 1) of a drawing lies. The ink may run past it, to the widget's edges."""
        side = min(self.width(), self.height())
        return QRectF((self.width() - side) / 2, (self.height() - side) / 2, side, side)

    @property
    def character_boxes(self) -> list[QRectF]:
        """Where a click picks each character of a picture that shows several."""
        picture = self._state.inputs.picture
        return character_boxes(picture, self._picture_place) if picture else []

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton:
            self._wipe()
        elif event.button() == Qt.MouseButton.LeftButton:
            self._press("mouse", event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move("mouse", event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._lift("mouse")

    def tabletEvent(self, event: QTabletEvent) -> None:
        event.accept()  # or Qt would send it again as the mouse's
        is_tip = event.button() == Qt.MouseButton.LeftButton
        if event.type() == QEvent.Type.TabletMove:
            self._move("pen", event.position())
        elif is_tip and event.type() == QEvent.Type.TabletRelease:
            self._lift("pen")
        elif is_tip and event.pointerType() == QPointingDevice.PointerType.Eraser:
            self._wipe()
        elif is_tip:
            if self._holder and self._holder.startswith("finger"):  # the hand came down before the pen
                self._holder = None
                self._state.inputs.undo()
            self._press("pen", event.position())

    def event(self, event: QEvent) -> bool:
        # A laptop's touch pad sends touches too, but it draws through the pointer.
        if not isinstance(event, QTouchEvent) or event.deviceType() == QInputDevice.DeviceType.TouchPad:
            return super().event(event)
        for point in event.points():
            finger = f"finger {point.id()}"
            if point.state() == QEventPoint.State.Pressed:
                self._press(finger, point.position())
            elif point.state() != QEventPoint.State.Stationary:
                self._move(finger, point.position())
            if point.state() == QEventPoint.State.Released:
                self._lift(finger)
        if event.type() == QEvent.Type.TouchCancel and self._holder and self._holder.startswith("finger"):
            self._lift(self._holder)
        event.accept()
        return True

    def hideEvent(self, _event: QEvent) -> None:
        self._holder = None

    def paintEvent(self, _event: QPaintEvent) -> None:
        state, theme = self._state, self._state.theme
        drawing, finding = state.inputs.drawing, state.handwriting.reasons.finding
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.well))
            painter.drawRoundedRect(self.rect(), RADIUS - 2, RADIUS - 2)
            if finding and self._shows_evidence:
                draw_evidence(painter, QRectF(self.rect()).adjusted(6, 6, -6, -6), finding, theme)
            elif picture := state.inputs.picture:
                draw_picture(painter, self._picture_place, picture, theme)
                self._advise(painter, "Click the digit to read" if picture.characters else "Draw here to try your own")
            elif drawing:
                self._ink.paint(painter, drawing, self, self.square, theme.text)
                if not drawing.strokes and state.timeline.signature.reads_digits:
                    middle = self.square.center()
                    write(painter, middle.x(), middle.y() - 9, "Draw a digit here", theme.muted, BODY)
                    write(painter, middle.x(), middle.y() + 10, "or drop or paste a picture", theme.faint, SMALL)
            elif state.shown.signature.is_picture:
                draw_input(painter, self._picture_place, state.shown, theme)
                if state.shown.signature.reads_digits:
                    self._advise(painter, "Draw here to try your own")
            if not state.inputs.is_prepared and state.shown.signature.reads_digits:
                self._warn(painter)

    @property
    def _shows_evidence(self) -> bool:
        return self._state.handwriting.reasons.finding is not None and not (self._holder or self._rest.isActive())

    @property
    def _picture_place(self) -> QRectF:
        return QRectF(self.rect()).adjusted(6, 6, -6, -6 - _HINT)

    def _advise(self, painter: QPainter, text: str) -> None:
        write(painter, self.width() / 2, self.height() - _HINT / 2 - 3, text, self._state.theme.muted, SMALL)

    def _warn(self, painter: QPainter) -> None:
        """While a drawing is on show, the frame is the square that is shrunk for the network."""
        theme, text = self._state.theme, "Preparation is off"
        is_ink = self._state.inputs.drawing and not self._shows_evidence
        painter.setPen(QPen(QColor(theme.danger), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        frame = self.square if is_ink else QRectF(self.rect())
        painter.drawRoundedRect(frame.adjusted(1, 1, -1, -1), RADIUS - 2, RADIUS - 2)
        width = text_width(text, SMALL, MEDIUM) + 16
        painter.setBrush(QColor(theme.danger))
        painter.drawRoundedRect(QRectF((self.width() - width) / 2, 1, width, 16), 4, 4)
        write(painter, self.width() / 2, 9, text, theme.well, SMALL, MEDIUM)

    def _turn_to_evidence(self) -> None:
        self._rest.stop()
        self.setToolTip(as_tip(MEANING if self._state.handwriting.reasons.is_on else _TIP))
        self.update()

    def _press(self, holder: str, at: QPointF) -> None:
        state = self._state
        if self._holder not in (None, "mouse", holder) or not state.timeline.signature.reads_digits:
            return
        boxes = [] if self._shows_evidence else self.character_boxes
        if boxes and self._picture_place.contains(at):  # a near miss must not scribble the picture away
            state.handwriting.pick(min(range(len(boxes)), key=lambda n: (boxes[n].center() - at).manhattanLength()))
            return
        self._holder = holder
        state.inputs.begin_stroke(self._point(at))

    def _move(self, holder: str, at: QPointF) -> None:
        if holder == self._holder:
            self._state.inputs.extend_stroke(self._point(at))

    def _lift(self, holder: str) -> None:
        if holder == self._holder:
            self._holder = None
            self._rest.start()

    def _wipe(self) -> None:
        if self._state.timeline.signature.reads_digits:
            self._holder = None
            self._state.inputs.clear()

    def _point(self, at: QPointF) -> Point:
        """A pointer that slips off the pad draws along its edge."""
        square = self.square
        x, y = min(max(at.x(), 0), self.width()), min(max(at.y(), 0), self.height())
        return (x - square.left()) / square.width(), (y - square.top()) / square.width()
