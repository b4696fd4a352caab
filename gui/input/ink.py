"""The pad's ink. A pen move adds only its own piece, so a long scribble stays as quick as a short one."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from backscope.gui.state.inputs import Drawing, Point
from backscope.model.handwriting.preparation import PAD_PEN


class Ink:
    """Strokes as curves through the midpoints of their points, which hide the mouse's corners."""

    def __init__(self) -> None:
        self._image, self._drawn = QImage(), Drawing()
        self._made_for: object = None

    def paint(self, painter: QPainter, drawing: Drawing, pad: QWidget, square: QRectF, colour: str) -> None:
        pen = QPen(QColor(colour), PAD_PEN * square.width(), c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        self._catch_up(drawing, pad, square, pen)
        painter.drawImage(0, 0, self._image)
        if drawing.strokes:  # the next point will bend this end, so it stays out of the image
            painter.strokePath(_end(drawing.strokes[-1], square), pen)

    def _catch_up(self, drawing: Drawing, pad: QWidget, square: QRectF, pen: QPen) -> None:
        made_for = (pad.size(), pad.devicePixelRatioF(), pen.color())
        old, new = self._drawn.strokes, drawing.strokes
        last = len(old) - 1
        grows = 0 <= last < len(new) and new[:last] == old[:last] and new[last][: len(old[last])] == old[last]
        if made_for != self._made_for or not grows:
            self._image = QImage(pad.size() * pad.devicePixelRatioF(), QImage.Format.Format_ARGB32_Premultiplied)
            self._image.setDevicePixelRatio(pad.devicePixelRatioF())
            self._image.fill(Qt.GlobalColor.transparent)
            old = ()
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in range(max(len(old) - 1, 0), len(new)):
                stroke, done = new[number], len(old[number]) if number < len(old) else 0
                if done < len(stroke):
                    painter.strokePath(_curves(stroke, done, square), pen)
                if number < len(new) - 1:
                    painter.strokePath(_end(stroke, square), pen)
        self._drawn, self._made_for = drawing, made_for


def _placed(points: tuple[Point, ...], square: QRectF) -> list[QPointF]:
    return [square.topLeft() + QPointF(*point) * square.width() for point in points]


def _curves(stroke: tuple[Point, ...], done: int, square: QRectF) -> QPainterPath:
    """What the points after the first `done` add, as far as the last midpoint."""
    points = _placed(stroke[max(done - 2, 0) :], square)
    path = QPainterPath(points[0] if done < 2 else (points[0] + points[1]) / 2)
    for point, following in pairwise(points[done >= 2 :]):
        path.quadTo(point, (point + following) / 2)
    return path


def _end(stroke: tuple[Point, ...], square: QRectF) -> QPainterPath:
    """From the last midpoint to the last point."""
    points = _placed(stroke[-2:], square)
    path = QPainterPath((points[0] + points[-1]) / 2)
    path.lineTo(points[-1] + QPointF(0.01, 0))  # the nudge makes a single point a dot
    return path
