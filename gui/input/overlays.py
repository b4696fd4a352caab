"""What the pad shows in place of ink: a picture as it came, and the pixels for and against a class."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter, QPen

from backscope.gui.input.pictures import colour_image, draw_fitted
from backscope.gui.state.inputs import Picture
from backscope.gui.state.reasons import Finding
from backscope.gui.theme.colours import Theme, channels, image_of, packed, reach_of
from backscope.gui.theme.type import MEDIUM, SMALL, TINY
from backscope.gui.widgets.text import write
from backscope.model.numbers import figures

_LEGEND = 34
_PLAIN_INK = 0.22
"""How strongly ink that speaks neither way is drawn."""


def character_boxes(picture: Picture, place: QRectF) -> list[QRectF]:
    """Where the characters of a picture drawn in `place` lie."""
    height, width = picture.original.shape[:2]
    size = QSizeF(width, height).scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio)
    width, height = size.width(), size.height()
    corner = place.center() - QPointF(width, height) / 2
    return [
        QRectF(x * width, y * height, across * width, down * height).translated(corner).adjusted(-3, -3, 3, 3)
        for x, y, across, down in (character.box for character in picture.characters)
    ]


def draw_picture(painter: QPainter, place: QRectF, picture: Picture, theme: Theme) -> None:
    # A tiny picture keeps its square pixels; a photograph is smoothed.
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, max(picture.original.shape) > 64)
    draw_fitted(painter, place, colour_image(picture.original))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for number, box in enumerate(character_boxes(picture, place)):
        if number == picture.chosen:
            painter.setPen(QPen(QColor(theme.forward.positive), 2.5))
        else:
            painter.setPen(QPen(QColor(theme.faint), 1.2, Qt.PenStyle.DashLine))
        painter.drawRoundedRect(box, 3, 3)


def draw_evidence(painter: QPainter, place: QRectF, finding: Finding, theme: Theme) -> None:
    """The pixels that the network receives, tinted by their evidence, above a legend."""
    signature, values, pair = finding.shown.signature, finding.evidence.values, theme.forward
    reach, well = reach_of(values), channels(theme.well)
    ink = (finding.shown.raw / signature.full_ink).clip(0, 1)[..., None]
    plain = well + (channels(theme.text) - well) * _PLAIN_INK * ink
    share = np.nan_to_num(values / (reach or 1)).clip(-1, 1)[..., None]
    full = np.where(share < 0, channels(pair.negative), channels(pair.positive))
    tinted = packed(plain + (full - plain) * np.abs(share) ** 0.75)
    draw_fitted(painter, place.adjusted(0, 0, 0, -_LEGEND), image_of(tinted))

    name, middle = signature.output_names[finding.chosen], place.center().x()
    left, right, upper, lower = place.left() + 4, place.right() - 4, place.bottom() - 21, place.bottom() - 6
    room = place.width() / 2 - 42
    write(painter, left, upper, f"against {name}", pair.negative, SMALL, MEDIUM, align="left", room=room)
    write(painter, right, upper, f"for {name}", pair.positive, SMALL, MEDIUM, align="right", room=room)
    write(painter, left, lower, figures(-reach, 2), theme.muted, TINY, align="left")
    write(painter, right, lower, figures(reach, 2, signed=True), theme.muted, TINY, align="right")
    write(painter, middle, lower, "log-odds from each pixel", theme.muted, TINY, room=place.width() - 80)
    ramp = QLinearGradient(middle - 34, 0, middle + 34, 0)
    for at, colour in ((0, pair.negative), (0.5, theme.node), (1, pair.positive)):
        ramp.setColorAt(at, QColor(colour))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ramp)
    painter.drawRoundedRect(QRectF(middle - 34, upper - 3, 68, 6), 3, 3)
