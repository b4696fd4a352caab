"""The separate characters in a picture that shows several, so that each can be read alone."""

from dataclasses import dataclass, replace

import numpy as np

from backscope.model.arrays import Array
from backscope.model.handwriting.pictures import PictureSource, open_picture
from backscope.model.handwriting.preparation import Preparation, Step, prepare_picture

_SEARCHED = 960  # the longer side at which the picture is searched


@dataclass(frozen=True, eq=False)
class Character:
    box: tuple[float, float, float, float]
    """Left, top, width and height, as shares of the picture's."""
    original: Array
    """Its part of the picture, (h, w, 3) uint8."""
    ink: Array
    """The same part as uint8 ink on 0, without the strokes of its neighbours."""

    def prepare(self, side: int) -> Preparation:
        prepared = prepare_picture(255 - np.pad(self.ink, max(self.ink.shape) // 3 + 1), side)
        first = Step("Picture", "The part of the picture that was chosen.", self.original)
        return replace(prepared, steps=(first, *prepared.steps[1:]))


def find_characters(source: PictureSource) -> tuple[Array, tuple[Character, ...]]:
    """A reduced RGB copy of the picture, and its characters in reading order."""
    from scipy import ndimage

    from backscope.model.handwriting.ink import find_ink, find_sheet
    from backscope.model.handwriting.marks import find_marks
    from backscope.model.handwriting.ruling import without_ruling

    picture = open_picture(source)
    picture = picture.reduce(-(-max(picture.size) // _SEARCHED))
    sheet = find_sheet(np.asarray(picture.convert("L"))) or (slice(0, None), slice(0, None))
    ink, grain = find_ink(np.asarray(picture)[sheet])
    ink, colours = without_ruling(ink, grain), np.asarray(picture.convert("RGB"))
    characters = []
    for mark in find_marks(ink, grain):
        (top, left), (height, width) = mark.low.tolist(), mark.shape.tolist()
        own = np.zeros((height, width), bool)
        own[tuple((mark.pixels - mark.low).T)] = True
        part = np.s_[top : top + height, left : left + width]
        alone = ink[part] * ndimage.maximum_filter(own, 3)  # one more pixel all round keeps the strokes' soft edges
        left, top = left + sheet[1].start, top + sheet[0].start
        box = (left / picture.width, top / picture.height, width / picture.width, height / picture.height)
        characters.append(Character(box, colours[sheet][part], np.rint(255 * alone / alone.max()).astype(np.uint8)))
    return colours, _in_reading_order(characters)


def _in_reading_order(characters: list[Character]) -> tuple[Character, ...]:
    lines: list[list[Character]] = []
    for character in sorted(characters, key=lambda each: each.box[1]):
        _, top, _, height = character.box
        if not lines or top + height / 2 > lines[-1][0].box[1] + lines[-1][0].box[3]:
            lines.append([])
        lines[-1].append(character)
    return tuple(character for line in lines for character in sorted(line, key=lambda each: each.box[0]))
