"""What a drawing or a picture goes through before a network sees it, as steps that can be shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.frame import BOX, SIDE, UCI_SIDE, centring_shift, shrink
from backscope.model.handwriting.pictures import PictureSource, open_picture, source_name
from backscope.model.handwriting.strokes import (
    PEN,
    draw_centred,
    points_along,
    render_strokes,
    stamp,
    unit_strokes,
)

if TYPE_CHECKING:
    from PIL.Image import Image

PAD_PEN = 0.05
"""The width of the pad's pen, as a share of the pad's side, where the caller names no other."""

_SHOWN = 112  # the longer side of a step that has more detail than the network gets
_CENTRED = "Moved so that its centre of mass is in the middle. This is what the network receives."


@dataclass(frozen=True)
class Step:
    """One stage, as a uint8 image of any size. Ink is 255 on 0, but a picture's first step is (h, w, 3) RGB."""

    name: str
    caption: str
    image: Array


@dataclass(frozen=True)
class Preparation:
    """Both images are (side, side) uint8 with ink 255 on 0, or None where there is no ink."""

    image: Array | None
    unprepared: Array | None
    """The whole pad or picture, only shrunk: what a network would get without the steps."""
    steps: tuple[Step, ...]


def prepare_strokes(strokes: Sequence[Array], side: int = SIDE, *, pen: float = PAD_PEN) -> Preparation:
    """The steps for strokes on a pad that runs from 0 to 1. `render_strokes` gives the image alone, and sooner."""
    image = render_strokes(strokes, side, dot=pen)
    if image is None:
        return Preparation(None, None, ())
    lines = unit_strokes(strokes, pen)
    drawn = _pad(strokes, _SHOWN, pen)
    rows, columns = np.nonzero(drawn)
    cropped = drawn[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] if len(rows) else drawn
    steps = (
        Step("Drawing", "The pad as drawn.", _bytes(drawn)),
        Step("Crop", "Cut down to the ink, so that its place does not matter.", _bytes(cropped)),
        Step("Scale", "Redrawn at a standard size and pen width.", _uncentred(lines, image)),
        Step("Centre", _CENTRED, image),
    )
    return Preparation(image, shrink_strokes(strokes, side, pen=pen), steps)


def _uncentred(lines: Sequence[Array], image: Array) -> Array:
    return image if len(image) == UCI_SIDE else draw_centred(lines, len(image), PEN * len(image) / SIDE, by_mass=False)


def shrink_strokes(strokes: Sequence[Array], side: int = SIDE, *, pen: float = PAD_PEN) -> Array | None:
    """The whole pad, from 0 to 1, at (side, side) with no preparation; None without strokes."""
    return shrink(_pad(strokes, 2 * side, pen), side) if any(len(stroke) for stroke in strokes) else None


def _pad(strokes: Sequence[Array], side: int, pen: float) -> Array:
    lines = [np.clip(stroke, -1, 2) * side - 0.5 for stroke in strokes if len(stroke)]
    return stamp(points_along(lines, 0.6), (side, side), pen * side)


def prepare_picture(source: PictureSource, side: int = SIDE) -> Preparation:
    """Find the digit in a picture. One that is damaged, too large or holds several raises `BackscopeError`."""
    from backscope.model.handwriting import fitting  # scipy and Pillow are slow to import

    picture = open_picture(source)
    steps = [Step("Picture", "The picture as it came.", np.asarray(_thumbnail(picture).convert("RGB")))]
    shrunk = _shrunk(picture, side)
    if picture.size == (side, side) and _is_ready(shrunk):
        steps.append(Step("Ready", "Already scaled and centred. This is what the network receives.", shrunk))
        return Preparation(shrunk, shrunk, tuple(steps))
    try:
        ink, digit = fitting.locate(picture)
    except BackscopeError as error:
        raise BackscopeError(f"{source_name(source)}: {error}") from error
    if digit is None:
        return Preparation(None, None, tuple(steps))
    scaled, centred = fitting.fit(fitting.restroke(digit), side)
    steps += [
        Step("Ink", "What stands out from the paper, less its shadows and lines.", _bytes(ink)),
        Step("Crop", "Cut down to the digit, so that its place does not matter.", _bytes(digit)),
        Step("Scale", "Brought to a standard size, with thin strokes widened.", scaled),
        Step("Centre", _CENTRED, centred),
    ]
    return Preparation(centred, shrunk, tuple(steps))


def _thumbnail(picture: "Image") -> "Image":
    return picture.reduce(max(1, max(picture.size) // (2 * _SHOWN)))


def _shrunk(picture: "Image", side: int) -> Array:
    from PIL.Image import Resampling

    grey = np.array(picture.resize((side, side), Resampling.BOX).convert("L"))
    rim = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    return 255 - grey if np.median(rim) > 127 else grey


def _is_ready(image: Array) -> bool:
    """Whether it is in a data set's own form, so that preparing it again could only blur it."""
    if image.max() < 200 or np.mean(image == 0) < 0.3:
        return False
    if len(image) == UCI_SIDE:
        return True
    extent = max(np.ptp(places) + 1 for places in np.nonzero(image))
    return bool(abs(extent - BOX * len(image) / SIDE) <= 1 and np.abs(centring_shift(image)).max() <= 0.75)


def _bytes(ink: Array) -> Array:
    return np.rint(255 * ink).astype(np.uint8)
