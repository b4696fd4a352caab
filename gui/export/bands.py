"""What stands under the graph in a figure and on the projector: the beats of the pass, and the state of training."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from backscope.gui.state.script import Beat, Phase, span
from backscope.gui.theme.colours import Theme, faded
from backscope.gui.theme.type import BOLD, FIGURE, MEDIUM, SMALL, TINY, text_width
from backscope.gui.time.axis import TimeAxis
from backscope.gui.time.figures import Figure, figures_of
from backscope.gui.widgets.text import write
from backscope.model.training.metrics import Metric
from backscope.model.training.run import Branch, Run

BEATS_HEIGHT, TRAINING_HEIGHT = 22, 58
_FIGURE_WIDTH, _MOST_POINTS = 100, 400


def draw_beats(
    painter: QPainter, place: QRectF, beats: Sequence[Beat], position: float, limit: int, theme: Theme
) -> None:
    """A piece for each beat after the input, filled up to `position`, over the names of the phases."""
    colours = dict(zip(Phase, (theme.forward.positive, theme.gradient.positive, theme.text), strict=True))
    pitch, depth = place.width() / (len(beats) - 1), max(beat.layer for beat in beats)
    gap = min(3.0, pitch / 5)
    painter.setPen(Qt.PenStyle.NoPen)
    for index, beat in enumerate(beats[1:]):
        colour = colours[beat.phase]
        for share, fill in ((1.0, faded(colour, 0.25) if index < limit else theme.line), (position - index, colour)):
            if share > 0:
                painter.setBrush(QColor(fill))
                piece = QRectF(place.left() + index * pitch + gap / 2, place.top(), (pitch - gap) * min(share, 1), 5)
                painter.drawRoundedRect(piece, 2.5, 2.5)
    for phase in dict.fromkeys(beat.phase for beat in beats):
        is_current = beats[math.ceil(position)].phase is phase
        middle = min(place.left() + sum(span(phase, depth)) / 2 * pitch, place.right() - 19)
        write(painter, middle, place.top() + 14, phase.value, colours[phase] if is_current else theme.faint, SMALL)


@dataclass(frozen=True)
class TrainingBand:
    """The epoch, then the test loss and the test accuracy, each beside its curve."""

    place: QRectF
    run: Run
    branch: Branch
    axis: TimeAxis
    step: int
    metric: Metric | None
    values_hidden: bool

    @property
    def charts(self) -> list[tuple[Figure, QRectF]]:
        place, shown = self.place, figures_of(self.branch)
        width, top = (place.width() - _FIGURE_WIDTH) / len(shown), place.top() + 7
        lefts = (place.left() + 2 * _FIGURE_WIDTH + number * width for number in range(len(shown)))
        across = max(width - _FIGURE_WIDTH - 30, 10)
        return [(each, QRectF(x, top, across, place.height() - 24)) for each, x in zip(shown, lefts, strict=True)]

    def draw(self, painter: QPainter, theme: Theme) -> None:
        epochs = self.branch.epochs_at(self.step)
        text = f"{epochs:,.0f}" if float(epochs).is_integer() else f"{epochs:,.{3 if epochs < 0.1 else 2}f}"
        self._draw_figure(painter, self.place.left(), "Epoch", text, theme)
        for figure, chart in self.charts:
            text = figure.test_text(None if self.values_hidden else self.metric)
            self._draw_figure(painter, chart.left() - _FIGURE_WIDTH, figure.test_title(self.run), text, theme)
            self._draw_axis(painter, chart, theme)
            if not self.values_hidden:
                self._draw_curve(painter, figure, chart, epochs, theme)

    def _draw_figure(self, painter: QPainter, x: float, name: str, text: str, theme: Theme) -> None:
        y, room = self.place.center().y(), _FIGURE_WIDTH - 16
        size = min(FIGURE, math.floor(FIGURE * room / text_width(text, FIGURE, BOLD)))
        write(painter, x, y - 14, name, theme.muted, SMALL + 1, MEDIUM, align="left")
        write(painter, x, y + 8, text, theme.text, size, BOLD, align="left")

    def _draw_axis(self, painter: QPainter, chart: QRectF, theme: Theme) -> None:
        painter.setPen(QPen(QColor(theme.hover), 1))
        painter.drawLine(chart.bottomLeft(), chart.bottomRight())
        for share, text in self.axis.ticks(chart.width()):
            write(painter, chart.left() + share * chart.width(), chart.bottom() + 9, text, theme.muted, TINY)

    def _draw_curve(self, painter: QPainter, figure: Figure, chart: QRectF, epochs: float, theme: Theme) -> None:
        """Bright up to the step on show, and faint beyond. The loss is on a logarithmic scale."""
        metrics = self.branch.metrics
        metrics = metrics[: -1 : max(1, len(metrics) // _MOST_POINTS)] + metrics[-1:]
        metrics = sorted([*metrics, self.metric], key=lambda each: each.step) if self.metric else metrics
        times, values = np.array([[each.epoch, figure.test(each)] for each in metrics], float).reshape(-1, 2).T
        if figure.is_logarithmic:
            values = np.log10(np.where(values > 0, values, np.nan))
        times, values = times[np.isfinite(values)], values[np.isfinite(values)]
        if not len(values):
            return
        if figure.is_logarithmic:
            write(painter, chart.right(), chart.top() + 2, "log scale", theme.faint, TINY - 1, align="right")
        low, high = (values.min(), values.max()) if figure.is_logarithmic else (0, 1)
        xs = chart.left() + self.axis.share(times) * chart.width()
        ys = chart.bottom() - ((values - low) / (high - low) if high > low else values * 0 + 0.5) * chart.height()
        points = [QPointF(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]
        done = max(int(np.count_nonzero(times <= epochs)), 1)
        for part, colour in ((points[done - 1 :], theme.faint), (points[:done], theme.text)):
            painter.setPen(QPen(QColor(colour), 1.6, j=Qt.PenJoinStyle.RoundJoin))
            painter.drawPolyline(QPolygonF(part))
        painter.setBrush(QColor(theme.text))
        painter.drawEllipse(points[done - 1], 2.6, 2.6)
