"""The pad's ink. A pen move adds only its own piece, so a long scribble stays as quick as a short one."""

from itertools import pairwise

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QWidget

from backscope.gui.state.inputs import Drawing, Point
from backscope.model.handwriting.preparation import PAD_PEN


class Ink:
    def __init__(self) -> None:
        self._image, self._drawn = QImage(), Drawing()
        self._made_for: object = None

    def image(self, drawing: Drawing, pad: QWidget, square: QRectF, colour: str) -> QImage:
        """`drawing`, on a clear ground of the pad's size."""
        made_for = (pad.size(), pad.devicePixelRatioF(), colour)
        old, new = self._drawn.strokes, drawing.strokes
        last = len(old) - 1
        grows = 0 <= last < len(new) and new[:last] == old[:last] and new[last][: len(old[last])] == old[last]
        if made_for != self._made_for or not grows:
            self._image = QImage(pad.size() * pad.devicePixelRatioF(), QImage.Format.Format_ARGB32_Premultiplied)
            self._image.setDevicePixelRatio(pad.devicePixelRatioF())
            self._image.fill(Qt.GlobalColor.transparent)
            old = ()
        pen = QPen(QColor(colour), PAD_PEN * square.width(), c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        with QPainter(self._image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number, stroke in enumerate(new):
                done = len(old[number]) if number < len(old) else 0
                if done < len(stroke):
                    painter.strokePath(_path(stroke, done, square), pen)
        self._drawn, self._made_for = drawing, made_for
        return self._image


def _path(stroke: tuple[Point, ...], done: int, square: QRectF) -> QPainterPath:
    """The stroke after its first `done` points, as curves through the midpoints, which hide the mouse's corners."""
    points = [square.topLeft() + QPointF(*point) * square.width() for point in stroke[max(done - 2, 0) :]]
    path = QPainterPath(points[0] if done < 2 else (points[0] + points[1]) / 2)
    for point, following in pairwise(points[done >= 2 :]):
        path.quadTo(point, (point + following) / 2)
    path.lineTo(points[-1] + QPointF(0.01, 0))  # the nudge makes a single point a dot
    return path
