"""Answers against the truth: a confusion matrix for classes, and a scatter plot for quantities."""

import numpy as np
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPen

from backscope.gui.lab.cells import Cells
from backscope.gui.lab.scatter import Scatter
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import channels, faded, packed
from backscope.gui.theme.type import SMALL, TINY, text_width
from backscope.gui.widgets.text import write
from backscope.model.analysis.decision_map import span_of
from backscope.model.arrays import Array
from backscope.model.numbers import figures, percent

_WIDEST_CELL, _TALLEST_CELL, _TOP = 84.0, 34.0, 30.0
_MOST_DOTS, _MOST_NAMED = 1500, 30


class Confusion(Cells):
    picked = Signal()

    def __init__(self, state: AppState) -> None:
        tip = "A row for each true class, and a column for each answer. Click a cell to see its samples."
        super().__init__(state, "Confusion matrix", tip)
        self.counts: Array = np.zeros((1, 1), int)
        self.cell: tuple[int, int] | None = None
        """The true class and the answer of the cell that is open."""
        self._names: tuple[str, ...] = ("",)

    @property
    def columns(self) -> int:
        return len(self.counts)

    @property
    def pitch(self) -> tuple[float, float]:
        across = min((self.width() - self.origin.x()) / self.columns, _WIDEST_CELL)
        return across, min(across if self.columns > 12 else 0.8 * across, _TALLEST_CELL)

    @property
    def chosen(self) -> int | None:
        return None if self.cell is None else self.cell[0] * self.columns + self.cell[1]

    def show_counts(self, counts: Array, names: tuple[str, ...]) -> None:
        self.counts, self._names = counts, names
        self.set_count(counts.size)

    def set_count(self, count: int) -> None:
        """Names that are too long for their columns stand on end."""
        widest = max(text_width(name, TINY) for name in self._names[:_MOST_NAMED]) * (self.columns <= _MOST_NAMED)
        self.origin = QPointF(room := 22 + min(widest, 64), _TOP)
        if self.pitch[0] - 1 < min(widest, 64):
            self.origin = QPointF(room, max(room, _TOP))
        super().set_count(count)

    def pick(self, index: int) -> None:
        self.cell = None if index == self.chosen else divmod(index, self.columns)
        self.update()
        self.picked.emit()

    def describe(self, index: int | None) -> str:
        if index is None:
            right, total = int(np.trace(self.counts)), max(int(self.counts.sum()), 1)
            return f"{right:,} of {total:,} right ({percent(right / total, 2)})"
        true, answer = divmod(index, self.columns)
        count, verdict = self.counts[true, answer], "right" if true == answer else f"taken for {self._names[answer]}"
        return f"{self._names[true]}: {count:,} of {self.counts[true].sum():,} {verdict}"

    def draw_cells(self, painter: QPainter) -> None:
        theme, counts, (across, down) = self._state.theme, self.counts, self.pitch
        # The mistakes have a scale of their own, or a good network's would all be invisible.
        is_right, base = np.eye(len(counts), dtype=bool), channels(theme.well)
        largest = np.where(is_right, counts.diagonal().max(), counts[~is_right].max(initial=0)).clip(1)
        full = np.where(is_right[..., None], channels(theme.faint), channels(theme.danger))
        colours = packed(base + (full - base) * ((counts / largest) ** 0.7)[..., None]).ravel()
        self.draw_colours(painter, colours)
        middle = self.origin + QPointF(across, down) * len(counts) / 2
        write(painter, middle.x(), 7, "answer", theme.muted, TINY)
        painter.save()
        painter.rotate(-90)
        write(painter, -middle.y(), 6, "truth", theme.muted, TINY)
        painter.restore()
        if down < 9 or self.columns > _MOST_NAMED:
            return
        for index, name in enumerate(self._names):
            centre = self.place_of(index * (self.columns + 1)).center()
            if self.origin.y() > _TOP:
                painter.rotate(-90)
                write(painter, 5 - self.origin.y(), centre.x(), name, theme.text, TINY, align="left", room=65)
                painter.rotate(90)
            else:
                write(painter, centre.x(), _TOP - 8, name, theme.text, TINY, room=across - 1)
            write(painter, self.origin.x() - 5, centre.y(), name, theme.text, TINY, align="right", room=65)
        for index in np.flatnonzero(counts).tolist():
            text, centre = str(counts.flat[index]), self.place_of(index).center()
            if size := next((size for size in (SMALL, TINY, TINY - 1) if text_width(text, size) < across - 2), 0):
                write(painter, centre.x(), centre.y(), text, theme.text_on(QColor.fromRgba(int(colours[index]))), size)


class Fit(Scatter):
    """For a regression's first output. A perfect network has every dot on the diagonal."""

    aspect = 0.75

    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Fit", "Each test sample's true value runs across, and the predicted one up.")
        self._values: Array = np.zeros((0, 2))
        self._span = (0.0, 1.0)

    def show_values(self, true: Array, predicted: Array) -> None:
        values = np.stack([true, predicted], axis=1).astype(float)
        samples = np.flatnonzero(np.isfinite(values).all(axis=1))[:_MOST_DOTS]
        self._values = values[samples]
        low, high = self._span = span_of(self._values)
        self.show_samples(samples, (self._values - low) / (high - low))

    def colours(self) -> Array:
        return np.full(len(self.samples), faded(self._state.theme.forward.positive, 0.75).rgba())

    def describe(self, index: int | None) -> str:
        if index is None:
            return f"Both axes run from {figures(self._span[0])} to {figures(self._span[1])}"
        true, predicted = self._values[index]
        return f"Sample {self.samples[index] + 1:,}: {figures(true, 4)}, predicted {figures(predicted, 4)}"

    def draw_guides(self, painter: QPainter) -> None:
        theme, plot = self._state.theme, self.plot
        painter.setPen(QPen(QColor(theme.muted), 1, Qt.PenStyle.DashLine))
        painter.drawLine(*(QPointF(x, y) for x, y in self.places(np.array([[0, 0], [1, 1]])).tolist()))
        write(painter, plot.left() + 7, plot.top() + 11, "↑ predicted", theme.muted, TINY, align="left")
        write(painter, plot.right() - 7, plot.bottom() - 11, "true →", theme.muted, TINY, align="right")
