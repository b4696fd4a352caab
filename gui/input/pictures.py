"""Raw pixels as a picture in the theme's ink."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from backscope.gui.state.passing import Pass
from backscope.gui.theme.colours import Theme, channels, image_of, packed
from backscope.model.arrays import Array


def ink_image(pixels: Array, full_ink: float, theme: Theme) -> QImage:
    share = (pixels / full_ink).clip(0, 1)[..., None]
    return image_of(packed(channels(theme.well) + (channels(theme.text) - channels(theme.well)) * share))


def colour_image(pixels: Array) -> QImage:
    """From (h, w, 3) uint8."""
    height, width, _ = pixels.shape
    return QImage(pixels.tobytes(), width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def draw_fitted(painter: QPainter, place: QRectF, image: QImage) -> QRectF:
    """Draw `image` as large as fits, in the middle of `place`. Returns where it went."""
    target = QRectF(place.topLeft(), QSizeF(image.size()).scaled(place.size(), Qt.AspectRatioMode.KeepAspectRatio))
    target.moveCenter(place.center())
    painter.drawImage(target, image)
    return target


def draw_input(painter: QPainter, place: QRectF, shown: Pass, theme: Theme) -> None:
    """The very pixels that the network receives."""
    draw_fitted(painter, place, ink_image(shown.raw, shown.signature.full_ink, theme))
