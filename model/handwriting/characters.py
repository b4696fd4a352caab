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
    """Its strokes as uint8 ink on 0, without those of its neighbours."""

    def prepare(self, side: int) -> Preparation:
        prepared = prepare_picture(255 - np.pad(self.ink, max(self.ink.shape) // 3 + 1), side)
        first = Step("Picture", "The part of the picture that was chosen.", self.original)
        return replace(prepared, steps=(first, *prepared.steps[1:]))


def find_characters(source: PictureSource) -> tuple[Array, tuple[Character, ...]]:
    """A reduced RGB copy of the picture, and its characters in reading order."""
    from backscope.model.handwriting.ink import find_sheet  # scipy and Pillow are slow to import
    from backscope.model.handwriting.search import reduced, search

    picture = reduced(open_picture(source), _SEARCHED)[0]
    rows, columns = find_sheet(np.asarray(picture.convert("L"))) or np.s_[0 : picture.height, 0 : picture.width]
    ink, marks = search(picture.crop((columns.start, rows.start, columns.stop, rows.stop)))
    colours, characters = np.asarray(picture.convert("RGB")), []
    for mark in marks:
        (top, left), (height, width) = (mark.low + np.array([rows.start, columns.start])).tolist(), mark.shape.tolist()
        box = (left / picture.width, top / picture.height, width / picture.width, height / picture.height)
        original = colours[top : top + height, left : left + width]
        characters.append(Character(box, original, np.rint(255 * mark.cut_from(ink)).astype(np.uint8)))
    return colours, _in_reading_order(characters)


def _in_reading_order(characters: list[Character]) -> tuple[Character, ...]:
    lines: list[list[Character]] = []
    for character in sorted(characters, key=lambda each: each.box[1]):
        _, top, _, height = character.box
        if not lines or top + height / 2 > lines[-1][0].box[1] + lines[-1][0].box[3]:
            lines.append([])
        lines[-1].append(character)
    return tuple(character for line in lines for character in sorted(line, key=lambda each: each.box[0]))
