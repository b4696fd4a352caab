"""The shipped fonts, and the sizes that text comes in."""

from functools import cache, lru_cache

from PySide6.QtGui import QFont, QFontDatabase, QFontMetricsF

from backscope.assets import ASSETS

FAMILIES = ["Inter", "DejaVu Sans"]
TINY, SMALL, BODY, TITLE, FIGURE, ANSWER = 10, 11, 13, 14, 22, 48
"""Pixel sizes."""
CAP_HEIGHT = 0.727
"""The height of Inter's capitals and figures, as a share of the size."""
REGULAR, MEDIUM, BOLD = QFont.Weight.Normal, QFont.Weight.Medium, QFont.Weight.DemiBold


@cache
def load_fonts() -> None:
    for path in sorted((ASSETS / "fonts").glob("*.?tf")):
        QFontDatabase.addApplicationFont(str(path))


def font(size: int = BODY, weight: QFont.Weight = REGULAR) -> QFont:
    """With tabular figures, so that changing numbers do not jitter."""
    return QFont(_font(size, weight))


@lru_cache(4096)
def text_width(text: str, size: int = BODY, weight: QFont.Weight = REGULAR) -> float:
    return QFontMetricsF(_font(size, weight)).horizontalAdvance(text)


@cache
def _font(size: int, weight: QFont.Weight) -> QFont:
    load_fonts()
    result = QFont(FAMILIES)
    result.setPixelSize(size)
    result.setWeight(weight)
    result.setFeature(QFont.Tag("tnum"), 1)
    result.setFeature(QFont.Tag("cv05"), 1)  # an l with a tail, which the row notation needs apart from I
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return result
