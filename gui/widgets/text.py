"""Text for widgets that paint themselves. It is always plain text."""

from typing import Literal

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter

from backscope.gui.theme.type import CAP_HEIGHT, REGULAR, SMALL, font, text_width


def write(
    painter: QPainter,
    x: float,
    y: float,
    text: str,
    colour: str | QColor,
    size: int = SMALL,
    weight: QFont.Weight = REGULAR,
    *,
    align: Literal["left", "centre", "right"] = "centre",
    room: float | None = None,
) -> float:
    """Write one line with its middle at height `y`, cut short to fit `room`. Returns its width."""
    face, width = font(size, weight), text_width(text, size, weight)
    if room is not None and width > room:
        text = QFontMetricsF(face).elidedText(text, Qt.TextElideMode.ElideRight, room)
        width = text_width(text, size, weight)
    painter.setFont(face)
    painter.setPen(QColor(colour))
    left = x - {"left": 0, "centre": width / 2, "right": width}[align]
    painter.drawText(QPointF(left, y + size * CAP_HEIGHT / 2), text)
    return width
