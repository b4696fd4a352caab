"""A function with a point on it, and the tangent there."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from backscope.gui.inspector.blocks import Block, Look
from backscope.gui.inspector.typesetting import typeset
from backscope.gui.state.selection import Part
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import SMALL, TINY, text_width
from backscope.gui.widgets.text import write
from backscope.model.explain.parts import Curve, Phase
from backscope.model.numbers import figures, stated


class Plot(Block):
    def __init__(self, curve: Curve, look: Look) -> None:
        self._curve, self._look = curve, look
        self.height = 116 if look.phase is Phase.FORWARD else 170

    def paint(self, painter: QPainter, _seen: QRectF, _hovered: Part | None) -> None:
        curve, look, theme = self._curve, self._look, self._look.theme
        frame = QRectF(0, 0, min(look.width, 440), self.height)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.well))
        painter.drawRoundedRect(frame, 6, 6)
        (at, value), first, last = curve.point, float(curve.x[0]), float(curve.x[-1])
        low, high = float(curve.y.min()), float(curve.y.max())
        if not all(map(math.isfinite, (high - low, last - first, at, value, curve.slope))) or last <= first:
            write(painter, frame.center().x(), frame.center().y(), "Not finite, so there is no curve", theme.muted)
            return
        digits = next((count + 1 for count in range(2, 8) if figures(low, count) != figures(high, count)), 3)
        ends = {level: figures(level, digits) for level in (low, high)}
        plot = frame.adjusted(max(text_width(text, TINY) for text in ends.values()) + 13, 27, -12, -21)
        span = high - low

        def place(x: float, y: float) -> QPointF:
            share = min(max((y - low) / span, -1e3), 1e3) if span else 0.5
            return QPointF(
                plot.left() + (x - first) / (last - first) * plot.width(), plot.bottom() - share * plot.height()
            )

        typeset(curve.y_label, look.digits, SMALL).draw(painter, 8, 16, theme.muted)
        name = typeset(curve.x_label, look.digits, SMALL)
        name.draw(painter, plot.center().x() - name.width / 2, frame.bottom() - 7, theme.muted)
        slope = stated("slope", curve.slope, look.digits)
        write(painter, frame.right() - 8, 12, slope, theme.gradient.positive, align="right")
        for level, text in ends.items():
            write(painter, plot.left() - 6, place(first, level).y(), text, theme.muted, TINY, align="right")
        write(painter, plot.left(), frame.bottom() - 10, figures(first, 3), theme.muted, TINY, align="left")
        write(painter, plot.right(), frame.bottom() - 10, figures(last, 3), theme.muted, TINY, align="right")

        painter.setClipRect(plot.adjusted(-5, -6, 6, 6), Qt.ClipOperation.IntersectClip)
        painter.setPen(QPen(QColor(theme.line), 1))
        painter.drawLine(QLineF(place(first, 0), place(last, 0)))
        if first < 0 < last:
            painter.drawLine(QLineF(place(0, 0).x(), plot.top(), place(0, 0).x(), plot.bottom()))
        point = place(at, value)
        painter.setPen(QPen(faded(theme.muted, 0.6), 1, Qt.PenStyle.DotLine))
        painter.drawPolyline([QPointF(plot.left(), point.y()), point, QPointF(point.x(), plot.bottom())])
        painter.setPen(QPen(QColor(theme.muted), 1.6))
        painter.drawPolyline([place(x, y) for x, y in np.column_stack([curve.x, curve.y]).tolist()])
        run = (last - first) * 1e-4
        tangent = QLineF(point, place(at + run, value + curve.slope * run)).unitVector()
        arm = QPointF(tangent.dx(), tangent.dy()) * 46
        painter.setPen(QPen(QColor(theme.gradient.positive), 1.8, c=Qt.PenCapStyle.RoundCap))
        painter.drawLine(QLineF(point - arm, point + arm))
        painter.setPen(QPen(QColor(theme.well), 1.5))
        painter.setBrush(QColor(theme.forward.positive))
        painter.drawEllipse(point, 4.5, 4.5)
