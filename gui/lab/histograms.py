"""How each layer's weights and activations are spread."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from backscope.gui.graph.names import layer_name
from backscope.gui.lab.section import Section
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import MEDIUM, SMALL, TINY
from backscope.gui.widgets.controls import column, described
from backscope.gui.widgets.text import write
from backscope.model.analysis.layers import Histogram, activation_histograms, weight_histograms
from backscope.model.analysis.moment import Moment
from backscope.model.numbers import figures, percent

_ROW, _TITLE, _BARS, _BETWEEN = 76, 17, 38, 14


class Histograms(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.setObjectName("histograms")
        tip = "Weights leave out the biases. Activations are on training samples. σ is the standard deviation."
        described(self, "Histograms", tip)
        self.setMouseTracking(True)
        self.columns: list[list[Histogram]] = [[]]
        """Those of the weights and, where there is data, those of the activations."""
        self._pointed: tuple[int, int, float] | None = None

    def show_columns(self, columns: list[list[Histogram]]) -> None:
        self.columns = columns
        self.setFixedHeight(_ROW * len(columns[0]))
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, y = event.position().x(), event.position().y()
        side, layer = int(x * len(self.columns) / self.width()), int(y / _ROW)
        place = self._place(side, layer)
        self._pointed = side, layer, (x - place.left()) / place.width()
        self.update()

    def leaveEvent(self, _event: QEvent) -> None:
        self._pointed = None
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for side, histograms in enumerate(self.columns):
                for layer, histogram in enumerate(histograms):
                    if event.rect().top() < (layer + 1) * _ROW and event.rect().bottom() > layer * _ROW:
                        self._draw(painter, side, layer, histogram)

    def _place(self, side: int, layer: int) -> QRectF:
        width = (self.width() + _BETWEEN) / len(self.columns) - _BETWEEN
        return QRectF(side * (width + _BETWEEN), layer * _ROW + _TITLE, width, _BARS)

    def _draw(self, painter: QPainter, side: int, layer: int, histogram: Histogram) -> None:
        theme, place, edges = self._state.theme, self._place(side, layer), histogram.edges
        counts, total = histogram.counts.copy(), int(histogram.counts.sum()) + histogram.overflowed
        note = f"σ {figures(histogram.deviation, 2)}"
        if histogram.overflowed:
            note = f"{percent(histogram.overflowed / total, 0)} ∞ or NaN"
        elif edges[0] == 0 and histogram.zeros > total / 10:  # a ReLU's zeros would dwarf the rest
            counts[0] -= histogram.zeros
            note = f"{percent(histogram.zeros / total, 0)} are 0"
        width, lit = place.width() / len(counts), None
        if self._pointed and self._pointed[:2] == (side, layer) and 0 <= self._pointed[2] < 1:
            lit = int(self._pointed[2] * len(counts))
        painter.fillRect(place, QColor(theme.well))
        heights = np.ceil(counts / max(counts.max(), 1) * (_BARS - 3))
        for index in np.flatnonzero(counts).tolist():
            start, end = (round(place.left() + at * width) for at in (index, index + 1))
            middle = edges[index] / 2 + edges[index + 1] / 2
            colour = theme.muted if edges[index] < 0 < edges[index + 1] else theme.forward.of(middle)
            bar = QRectF(start, place.bottom() - heights[index], max(end - start, 1), heights[index])
            painter.fillRect(bar, QColor(theme.text if index == lit else colour))
        title = f"{layer_name(layer + 1, len(self.columns[0]))} {('weights', 'activations')[side]}"
        write(
            painter, place.left(), place.top() - 9, title, theme.text, SMALL, MEDIUM, align="left", room=place.width()
        )
        y = place.bottom() + 9
        if lit is not None:
            text = f"{percent(counts[lit] / total)} in {figures(edges[lit], 2)} to {figures(edges[lit + 1], 2)}"
            write(painter, place.center().x(), y, text, theme.text, TINY, room=place.width())
            return
        left = write(painter, place.left(), y, figures(edges[0], 2), theme.muted, TINY, align="left")
        right = write(painter, place.right(), y, figures(edges[-1], 2), theme.muted, TINY, align="right")
        room = place.width() - left - right - 6
        write(painter, place.left() + left + 3 + room / 2, y, note, theme.text, TINY, room=room)


class HistogramSection(Section):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Weights and activations", "A histogram of each layer's weights and activations")
        self._histograms = Histograms(state)
        self.fill(column(self._histograms))

    def suits(self, moment: Moment) -> bool:
        return True

    def compute(self, moment: Moment) -> list[list[Histogram]]:
        weights = weight_histograms(moment.model.network)
        return [weights, activation_histograms(moment.train)] if moment.data else [weights]

    def display(self, figures: list[list[Histogram]], moment: Moment) -> None:
        self._histograms.show_columns(figures)
