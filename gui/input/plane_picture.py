"""The colours of a decision map, and its legend."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from backscope.gui.theme.colours import Theme, channels, image_of, packed
from backscope.gui.theme.type import TINY, text_width
from backscope.gui.widgets.dots import quantity_colours, series_colour
from backscope.gui.widgets.text import write
from backscope.model.arrays import Array
from backscope.model.numbers import figures

LINE = 15
_MOST_LINES = 2
_STRENGTH = 0.5
"""How much of a class's colour the surest region gets. Samples have all of it, and so stand out."""


def class_picture(probabilities: Array, theme: Theme) -> QImage:
    """The likeliest class's colour, fading to nothing where the second likeliest draws level. Row 0 is the bottom."""
    shares = np.nan_to_num(probabilities[::-1]).clip(0, 1)
    second, first = np.moveaxis(np.partition(shares, -2)[..., -2:], -1, 0)
    colours = np.array([channels(series_colour(theme, index)) for index in range(shares.shape[2])])
    base = channels(theme.well)
    return image_of(
        packed(base + (colours[shares.argmax(axis=2)] - base) * (_STRENGTH * (first - second) ** 0.5)[..., None])
    )


def quantity_picture(values: Array, span: tuple[float, float], theme: Theme) -> QImage:
    """On the samples' own scale, so that a sample that is predicted well melts into it."""
    return image_of(quantity_colours(values[::-1], span, theme))


def legend_places(names: tuple[str, ...], width: float) -> list[tuple[float, int]]:
    """(x, line) for as many of the classes as fit."""
    places, x, line = [], 0.0, 0
    for name in names:
        needed = min(text_width(name, TINY), 96) + 12
        if x + needed > width - 26 * (line == _MOST_LINES - 1):
            x, line = 0.0, line + 1
        if line == _MOST_LINES:
            break
        places.append((x, line))
        x += needed + 9
    return places


def draw_class_legend(painter: QPainter, place: QRectF, names: tuple[str, ...], theme: Theme) -> None:
    places = legend_places(names, place.width())
    for index, (x, line) in enumerate(places):
        y = place.top() + (line + 0.5) * LINE
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(series_colour(theme, index)))
        painter.drawEllipse(QPointF(place.left() + x + 4, y), 4, 4)
        write(painter, place.left() + x + 12, y, names[index], theme.muted, TINY, align="left", room=96)
    if len(places) < len(names):
        y = place.top() + (_MOST_LINES - 0.5) * LINE
        write(painter, place.right(), y, f"+{len(names) - len(places)}", theme.muted, TINY, align="right")


def draw_quantity_legend(painter: QPainter, place: QRectF, name: str, span: tuple[float, float], theme: Theme) -> None:
    y = place.top() + LINE / 2
    x = place.left() + write(painter, place.left(), y, name, theme.text, TINY, align="left", room=80) + 8
    x += write(painter, x, y, figures(span[0]), theme.muted, TINY, align="left") + 5
    right = place.right() - write(painter, place.right(), y, figures(span[1]), theme.muted, TINY, align="right") - 5
    scale = quantity_colours(np.linspace(*span, 65)[None], span, theme)
    painter.drawImage(QRectF(x, y - 3, max(right - x, 0), 6), image_of(scale))
