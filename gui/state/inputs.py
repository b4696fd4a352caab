"""What goes into the network: a drawing, a test sample, other given values, or a sample of the next batch."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal

from backscope.model.arrays import Array
from backscope.model.handwriting.preparation import Preparation

if TYPE_CHECKING:
    from backscope.model.handwriting.characters import Character

Point = tuple[float, float]


@dataclass(frozen=True)
class Drawing:
    strokes: tuple[tuple[Point, ...], ...] = ()
    """From (0, 0) at the pad's top left to (1, 1)."""

    @property
    def arrays(self) -> list[Array]:
        return [np.array(stroke) for stroke in self.strokes]


@dataclass(frozen=True)
class Sample:
    index: int
    """Its number in the test split."""


@dataclass(frozen=True, eq=False)
class Given:
    """Raw inputs from elsewhere: a picture, a point on the decision map."""

    raw: Array
    title: str


@dataclass(frozen=True, eq=False)
class Picture(Given):
    """`raw` is its prepared digit, and is empty if it is blank or none of its characters is chosen yet."""

    original: Array
    """A reduced copy, (h, w, 3) uint8."""
    preparation: Preparation
    characters: "tuple[Character, ...]" = ()
    """Where it shows several."""
    chosen: int | None = None


Source = Drawing | Sample | Given
_UNDO_DEPTH = 200


class Inputs(QObject):
    changed = Signal()
    replaced = Signal()
    """The user has put something else in. It comes after `changed`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.source: Source = Drawing()
        self.target: int | None = None
        """The class that the user chose. Without one, a sample's target is its label."""
        self.batch_sample: int | None = None
        """While set, the graph shows the next training batch in place of `source`, and this sample of it."""
        self.is_prepared = True
        """Whether drawings and pictures are cropped, scaled and centred. It is never saved."""
        self.lesson_rate: float | None = None
        """While a lesson plays, its α. Any change of the input or the target ends that."""
        self._undo: list[tuple[int, Source, int | None]] = []

    @property
    def drawing(self) -> Drawing | None:
        """The drawing on show, which may be blank."""
        return self.source if isinstance(self.source, Drawing) and self.batch_sample is None else None

    @property
    def picture(self) -> Picture | None:
        """The picture on show."""
        return self.source if isinstance(self.source, Picture) and self.batch_sample is None else None

    def reset(self, source: Source, target: int | None) -> None:
        """Start afresh for another run, without telling anyone."""
        self.source, self.target, self.batch_sample = source, target, None
        self.lesson_rate = None
        self._undo.clear()

    def keep_only_drawings(self) -> None:
        """For a run on other data: a drawing suits any digit network, but what else `undo` holds may not."""
        self._undo = [entry for entry in self._undo if isinstance(entry[1], Drawing)]

    def put(self, source: Source) -> None:
        """Replace the input. A drawing or a picture that this displaces comes back with `undo`."""
        if isinstance(self.source, Picture) or (isinstance(self.source, Drawing) and self.source.strokes):
            self._remember()
        self._replace(source, None)

    def clear(self) -> None:
        if self.source != Drawing():
            self._remember()
        self._replace(Drawing(), None)

    def begin_stroke(self, point: Point) -> None:
        self._remember()
        if (drawing := self.drawing) and drawing.strokes:
            self._replace(Drawing((*drawing.strokes, (point,))), self.target)
        else:
            self._replace(Drawing(((point,),)), None)

    def extend_stroke(self, *points: Point) -> None:
        if isinstance(self.source, Drawing) and self.source.strokes:
            *earlier, last = self.source.strokes
            if points != last[-1:]:  # a pen that rests keeps reporting its place
                self._replace(Drawing((*earlier, (*last, *points))), self.target)

    @property
    def last_undoable(self) -> int | None:
        """When the newest thing that `undo` would take back was done."""
        return self._undo[-1][0] if self._undo else None

    def undo(self) -> None:
        if self._undo:
            self._replace(*self._undo.pop()[1:])

    def set_target(self, target: int | None) -> None:
        self.target, self.lesson_rate = target, None
        self.changed.emit()

    def set_prepared(self, is_prepared: bool) -> None:
        self.is_prepared, self.lesson_rate = is_prepared, None
        self.changed.emit()

    def trace_lesson(self, rate: float) -> None:
        self.lesson_rate = rate
        self.changed.emit()

    def show_batch(self, sample: int | None) -> None:
        if sample != self.batch_sample:
            self.batch_sample, self.lesson_rate = sample, None
            self.changed.emit()

    def turn_to_sample(self, sample: int) -> None:
        """Show another of the samples that are traced together: a problem's own, or those of the next batch."""
        if self.batch_sample is None:
            self.put(Sample(sample))
        else:
            self.show_batch(sample)

    def _remember(self) -> None:
        self._undo = [*self._undo[-_UNDO_DEPTH:], (time.monotonic_ns(), self.source, self.target)]

    def _replace(self, source: Source, target: int | None) -> None:
        self.source, self.target, self.batch_sample = source, target, None
        self.lesson_rate = None
        self.changed.emit()
        self.replaced.emit()
