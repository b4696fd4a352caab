"""What goes into the network: a drawing, a test sample, other given values, or a sample of the next batch."""

import time
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QObject, Signal

from backscope.model.arrays import Array

Point = tuple[float, float]


@dataclass(frozen=True)
class Drawing:
    strokes: tuple[tuple[Point, ...], ...] = ()
    """From (0, 0) at the pad's top left to (1, 1)."""


@dataclass(frozen=True)
class Sample:
    index: int
    """Its number in the test split."""


@dataclass(frozen=True, eq=False)
class Given:
    """Raw inputs from elsewhere: a picture, a point on the decision map."""

    raw: Array
    title: str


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
        self._undo: list[tuple[int, Source, int | None]] = []

    def reset(self, source: Source, target: int | None) -> None:
        """Start afresh for another run, without telling anyone."""
        self.source, self.target, self.batch_sample = source, target, None
        self._undo.clear()

    def put(self, source: Source) -> None:
        """Replace the input. A drawing that this displaces comes back with `undo`."""
        if isinstance(self.source, Drawing) and self.source.strokes:
            self._remember()
        self._replace(source, None)

    def clear(self) -> None:
        if self.source != Drawing():
            self._remember()
        self._replace(Drawing(), None)

    def begin_stroke(self, point: Point) -> None:
        self._remember()
        if isinstance(self.source, Drawing) and self.source.strokes and self.batch_sample is None:
            self._replace(Drawing((*self.source.strokes, (point,))), self.target)
        else:
            self._replace(Drawing(((point,),)), None)

    def extend_stroke(self, *points: Point) -> None:
        if isinstance(self.source, Drawing) and self.source.strokes:
            *earlier, last = self.source.strokes
            self._replace(Drawing((*earlier, (*last, *points))), self.target)

    @property
    def last_undoable(self) -> int | None:
        """When the newest thing that `undo` would take back was done."""
        return self._undo[-1][0] if self._undo else None

    def undo(self) -> None:
        if self._undo:
            self._replace(*self._undo.pop()[1:])

    def set_target(self, target: int | None) -> None:
        self.target = target
        self.changed.emit()

    def show_batch(self, sample: int | None) -> None:
        if sample != self.batch_sample:
            self.batch_sample = sample
            self.changed.emit()

    def _remember(self) -> None:
        self._undo = [*self._undo[-_UNDO_DEPTH:], (time.monotonic_ns(), self.source, self.target)]

    def _replace(self, source: Source, target: int | None) -> None:
        self.source, self.target, self.batch_sample = source, target, None
        self.changed.emit()
        self.replaced.emit()


def stroke_arrays(drawing: Drawing) -> list[Array]:
    return [np.array(stroke) for stroke in drawing.strokes]
