"""The two themes. One signed pair always means forward values and another gradients; all else is neutral."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor, QImage

from backscope.model.arrays import Array

_FASTEST = QImage.Format.Format_ARGB32_Premultiplied  # the one that Qt scales and blends without converting


class Pair(NamedTuple):
    """The colours of a signed quantity. They stay apart under red-green blindness."""

    negative: str
    positive: str

    def of(self, value: float) -> str:
        return self.negative if value < 0 else self.positive


@dataclass(frozen=True)
class Theme:
    name: str
    background: str
    panel: str
    well: str
    """Sunken areas: the pad, the tracks of bars, text fields."""
    control: str
    hover: str
    line: str
    node: str
    """A neuron at 0."""
    text: str
    muted: str
    faint: str
    danger: str
    forward: Pair
    gradient: Pair
    series: tuple[str, ...]
    """For things that only need telling apart: classes, layers, runs."""

    @property
    def is_dark(self) -> bool:
        return self.name == "dark"

    def text_on(self, fill: QColor) -> str:
        """The text colour that reads best on `fill`."""
        light = 0.299 * fill.redF() + 0.587 * fill.greenF() + 0.114 * fill.blueF() > 0.52
        return DARK.background if light else "#ffffff"


DARK = Theme(
    name="dark",
    background="#0c1016",
    panel="#151b24",
    well="#090c11",
    control="#252f3e",
    hover="#324054",
    line="#273140",
    node="#283242",
    text="#e8edf4",
    muted="#97a3b4",
    faint="#5d6a7d",
    danger="#ff8577",
    forward=Pair("#42a0ff", "#ffb040"),
    gradient=Pair("#6fe8a0", "#e85fe0"),
    series=(
        *("#56b4e9", "#e69f00", "#2fc495", "#e58bbd", "#f0e442"),
        *("#9b8cff", "#f2763d", "#a5d86e", "#c7ced9", "#c49a6c"),
    ),
)
LIGHT = Theme(
    name="light",
    background="#fbfcfd",
    panel="#eef1f5",
    well="#ffffff",
    control="#dbe1ea",
    hover="#c9d2df",
    line="#d3dae4",
    node="#d8dee8",
    text="#171d27",
    muted="#525e70",
    faint="#8d98a8",
    danger="#b92d1f",
    forward=Pair("#1668d6", "#d96c00"),
    gradient=Pair("#2f8f2a", "#b31fb8"),
    series=(
        *("#0072b2", "#d18a00", "#008a64", "#c2508f", "#8f8500"),
        *("#6a55e0", "#d5500a", "#5c9420", "#4d5766", "#8a5a2b"),
    ),
)
THEMES = {theme.name: theme for theme in (DARK, LIGHT)}


def faded(colour: str, alpha: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(min(max(alpha, 0.0), 1.0))
    return result


def channels(colour: str) -> Array:
    """Red, green and blue, from 0 to 255."""
    return np.array(list(bytes.fromhex(colour[1:])), np.float32)


def reach_of(values: Array) -> float:
    """The largest finite size among `values`: the end of their colour scale."""
    sizes = np.abs(values)
    return float(sizes.max(initial=0, where=np.isfinite(sizes)))


def signed_colours(values: Array, reach: float, pair: Pair, zero: str) -> Array:
    """0xAARRGGBB for each value: `zero` at 0, and the pair's full colours at ±`reach`."""
    share = np.nan_to_num(np.clip(values, -reach, reach) / (reach or 1))[..., None]
    base, full = channels(zero), np.where(share < 0, channels(pair.negative), channels(pair.positive))
    return packed(base + (full - base) * np.abs(share) ** 0.75)


def packed(rgb: Array, alpha: Array | int = 255) -> Array:
    """0xAARRGGBB from [..., 3] channels."""
    red, green, blue = np.moveaxis((rgb + 0.5).astype(np.uint32), -1, 0)
    return np.asarray(alpha).astype(np.uint32) << 24 | red << 16 | green << 8 | blue


def image_of(pixels: Array) -> QImage:
    """An image that owns a copy of 0xAARRGGBB `pixels`."""
    pixels = np.ascontiguousarray(pixels, np.uint32)
    height, width = pixels.shape
    return QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32).convertToFormat(_FASTEST)
