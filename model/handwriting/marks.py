"""Grouping a picture's ink into characters, and leaving out specks and whatever strays in at the edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from backscope.model.arrays import Array
from backscope.model.handwriting.ink import peak

_MOST_PIECES = 150  # the heaviest; a picture with more is grain or a page of writing


@dataclass(frozen=True)
class Mark:
    """Pixels that belong together: their (n, 2) rows and columns, and their total ink."""

    pixels: Array
    mass: float

    @cached_property
    def low(self) -> Array:
        return self.pixels.min(axis=0)

    @cached_property
    def shape(self) -> Array:
        return np.ptp(self.pixels, axis=0) + 1

    def cut_from(self, ink: Array) -> Array:
        """Its own part of the ink, from 0 to 1, with a margin of two pixels."""
        own = np.zeros(self.shape + 4, np.float32)
        own[tuple((self.pixels - self.low + 2).T)] = 1
        top, left = self.low
        # One more pixel all round keeps the strokes' soft edges, which say where within a pixel they lie.
        alone = ndimage.maximum_filter(own, 3) * np.pad(ink, 2)[top : top + len(own), left : left + own.shape[1]]
        return alone / alone.max()


def find_marks(ink: Array, grain: float) -> list[Mark]:
    """The characters in the ink, the heaviest first."""
    pieces = find_pieces(ink, grain)
    # A digit cropped close may itself keep to the edges, as a 0 does, or have a loose stroke there.
    outer = [piece for piece in pieces if strays_in(piece, ink.shape)]
    inner = [piece for piece in pieces if not strays_in(piece, ink.shape)]
    rings = [piece for piece in outer if (piece.shape > 0.8 * np.array(ink.shape)).all()]
    if sum(piece.mass for piece in inner) < 0.1 * sum(piece.mass for piece in rings):
        pieces = rings
    elif not inner or (inner[0].shape / ink.shape).max() < 0.8:
        pieces = inner
    marks: list[Mark] = []
    while pieces:
        mark, pieces = _gather(pieces[0], pieces[1:])
        marks.append(mark)
    marks.sort(key=lambda mark: -mark.mass * mark.shape.max())
    if not marks or marks[0].shape.max() < max(4, 0.012 * max(ink.shape)):
        return []
    main = marks[0]
    return [main, *(mark for mark in marks[1:] if mark.shape[0] > 0.5 * main.shape[0] and mark.mass > 0.15 * main.mass)]


def find_pieces(ink: Array, grain: float) -> list[Mark]:
    """Connected ink, the heaviest first. Faint ink counts where it continues firm ink."""
    strength = peak(ink)
    if strength < grain:
        return []
    faint, firm = max(0.27 * strength, 0.55 * grain), 0.5 * strength
    labels, count = ndimage.label(ink > faint, np.ones((3, 3)))
    masses = np.bincount(labels.ravel(), ink.ravel(), count + 1)
    kept = np.unique(labels[ink > max(firm, faint)])
    boxes = ndimage.find_objects(labels)
    pieces = []
    for label in kept[np.argsort(-masses[kept])][:_MOST_PIECES]:
        box = boxes[label - 1]
        pieces.append(Mark(np.argwhere(labels[box] == label) + [part.start for part in box], float(masses[label])))
    return pieces


def strays_in(piece: Mark, shape: tuple[int, ...]) -> bool:
    """Whether it touches the picture's edge and keeps to the outskirts, as a desk, a thumb or a neighbour does."""
    places = (piece.pixels + 0.5) / shape - 0.5
    touches = np.minimum(piece.low, shape - piece.low - piece.shape).min() <= 0.008 * max(shape)
    if piece.shape.max() < 0.3 * max(shape) and piece.shape.max() < 4 * piece.shape.min():
        # It may be a small digit written in a corner, unless it is a solid blot or a wedge.
        touches = touches and len(piece.pixels) > 0.42 * piece.shape.prod()
    return bool(touches and np.abs(places).max(axis=1).min() > 0.36)


def _gather(mark: Mark, pieces: list[Mark]) -> tuple[Mark, list[Mark]]:
    """The mark with every piece that is part of the same character, and the pieces left."""
    while True:
        joins = [_belongs(piece, mark) for piece in pieces]
        if not any(joins):
            return mark, pieces
        parts = [mark, *(piece for piece, joined in zip(pieces, joins, strict=True) if joined)]
        pieces = [piece for piece, joined in zip(pieces, joins, strict=True) if not joined]
        mark = Mark(np.concatenate([part.pixels for part in parts]), sum(part.mass for part in parts))


def _belongs(piece: Mark, mark: Mark) -> bool:
    ours, theirs = mark.shape, piece.shape
    size = max(ours.max(), theirs.max())
    overlap = np.minimum(mark.low + ours, piece.low + theirs) - np.maximum(mark.low, piece.low)
    if overlap.min() < -0.45 * size:
        return False
    some, others = (part.pixels[:: len(part.pixels) // 300 + 1] @ (1, 1j) for part in (mark, piece))
    gap = np.abs(some[:, None] - others).min() / size
    if theirs.max() < 0.15 * size:  # a speck, unless it is a crumb of a broken stroke
        return bool(gap < 0.1)
    if min(ours[0], theirs[0]) < 0.62 * max(ours[0], theirs[0]):  # too short for a digit: a bar, a flag, a foot
        return bool(gap < 0.4)
    if overlap[1] > 0.5 * min(ours[1], theirs[1]) and overlap[0] < 0.5 * min(ours[0], theirs[0]):  # one above the other
        return bool(gap < 0.22)
    # Side by side and as tall as each other: two digits, unless together they are as narrow as one and nearly touch.
    height, width = ours + theirs - overlap
    return bool(gap < 0.13 and width < 0.85 * height)
