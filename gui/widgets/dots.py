"""Samples as dots, in the colours of their classes or their quantities."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtWidgets import QWidget

from backscope.gui.theme.colours import Theme, signed_colours
from backscope.model.arrays import Array


def series_colour(theme: Theme, index: int) -> str:
    """The theme's series, and past its end hues a golden angle apart, so that no two classes share one."""
    if index < len(theme.series):
        return theme.series[index]
    return QColor.fromHslF(index * 0.381966 % 1, 0.65, (0.68 if theme.is_dark else 0.4) - 0.1 * (index % 2)).name()


def class_colours(labels: Array, theme: Theme) -> Array:
    """0xAARRGGBB for each class number."""
    return np.array([QColor(series_colour(theme, n)).rgba() for n in range(int(labels.max(initial=0)) + 1)])[labels]


def quantity_colours(values: Array, span: tuple[float, float], theme: Theme) -> Array:
    """0xAARRGGBB for each value, from the forward pair's one end at the bottom of `span` to its other at the top."""
    low, high = span
    return signed_colours(values - (low + high) / 2, (high - low) / 2, theme.forward, theme.node)


def clear_image(widget: QWidget) -> QImage:
    """A transparent picture of the widget's size, to keep dots in: a thousand are too slow to draw in each frame."""
    scale = widget.devicePixelRatioF()
    image = QImage(widget.size() * scale, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(scale)
    image.fill(Qt.GlobalColor.transparent)
    return image


def draw_dots(painter: QPainter, places: Array, colours: Array, radius: float, rim: str | QColor | None = None) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(Qt.PenStyle.NoPen) if rim is None else QPen(QColor(rim), 1))
    for (x, y), colour in zip(places.tolist(), colours.tolist(), strict=True):
        painter.setBrush(QColor.fromRgba(colour))
        painter.drawEllipse(QPointF(x, y), radius, radius)


def draw_marker(painter: QPainter, place: QPointF, theme: Theme, radius: float = 7) -> None:
    """The ring that stands for the input on show. It reads on any colour."""
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((theme.well, 0.65 * radius), (theme.text, 0.3 * radius)):
        painter.setPen(QPen(QColor(colour), width))
        painter.drawEllipse(place, radius, radius)


def nearest_dot(places: Array, point: QPointF, within: float) -> int | None:
    distances = np.hypot(*(places - (point.x(), point.y())).T)
    return int(distances.argmin()) if len(places) and distances.min() <= within else None
