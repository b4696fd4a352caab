"""The size of each layer's gradient over the run."""

import math
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QResizeEvent

from backscope.gui.graph.names import layer_name
from backscope.gui.lab.section import Section
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import SMALL, TINY
from backscope.gui.time.axis import TimeAxis, decades
from backscope.gui.widgets.controls import column
from backscope.gui.widgets.dots import series_colour
from backscope.gui.widgets.picker import Picker
from backscope.gui.widgets.text import write
from backscope.model.analysis.moment import Moment
from backscope.model.numbers import figures
from backscope.model.training.metrics import GRADIENT_SAMPLES, Metric

_LEFT, _PLOT, _AXIS, _LINE = 36, 124, 20, 16
_MOST_POINTS = 150
_TIP = (
    f"‖∂E/∂W‖ of each layer, for the mean loss of the first {GRADIENT_SAMPLES} training samples, by epoch. "
    "A gradient of exactly 0 leaves a gap. Click, or use the arrow keys, to go to a step."
)


class GradientChart(Picker):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Gradient chart", _TIP)
        self.metrics: list[Metric] = []
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def plot(self) -> QRectF:
        return QRectF(_LEFT, 4, self.width() - _LEFT - 1, _PLOT)

    @property
    def legend(self) -> list[tuple[str, str]]:
        """Each layer's name and its size at the step on show, or at the last one measured before it."""
        depth, step = self._state.timeline.model.network.depth, self._state.timeline.step
        now = self._state.timeline.metric or next(
            (metric for metric in self.metrics[::-1] if metric.step <= step), None
        )
        sizes = [figures(size) for size in now.gradient_sizes] if now and now.gradient_sizes else ["–"] * depth
        return [(layer_name(number, depth), size) for number, size in enumerate(sizes, 1)]

    def refresh(self) -> None:
        timeline = self._state.timeline
        depth = timeline.model.network.depth
        self.metrics = [metric for metric in timeline.branch.metrics if len(metric.gradient_sizes) == depth]
        self.setFixedHeight(4 + _PLOT + _AXIS + _LINE * math.ceil(depth / self._across))
        self.update()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.refresh()

    def draw(self, painter: QPainter) -> None:
        theme, plot, timeline, axis = self._state.theme, self.plot, self._state.timeline, TimeAxis.of(self._state)
        self.draw_well(painter, plot)
        for share, text in axis.ticks(plot.width()):
            x = min(self._x(share), self.width() - axis.overhang - 1)
            write(painter, x, plot.bottom() + 9, text, theme.muted, TINY)
        write(painter, 0, plot.bottom() + 9, "epoch", theme.muted, TINY, align="left")
        x = self._x(min(axis.share(timeline.plan.epochs_at(timeline.step)), 1))
        painter.setPen(QPen(QColor(theme.muted), 1))
        painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
        if self.metrics:
            self._draw_curves(painter, axis)
        width = self.width() / self._across
        for index, (name, size) in enumerate(self.legend):
            line, place = divmod(index, self._across)
            x, y = place * width, plot.bottom() + _AXIS + (line + 0.5) * _LINE
            painter.fillRect(QRectF(x, y - 1.5, 12, 3), QColor(series_colour(theme, index)))
            write(painter, x + 17, y, name, theme.muted, SMALL, align="left")
            write(painter, x + width - 14, y, size, theme.text, SMALL, align="right")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.metrics and self.plot.contains(event.position()):
            axis, x = TimeAxis.of(self._state), event.position().x()
            self._state.timeline.seek(min(self.metrics, key=lambda m: abs(self._x(axis.share(m.epoch)) - x)).step)

    def move_by(self, right: int, down: int) -> None:
        here = self._state.timeline.goal
        if steps := [metric.step for metric in self.metrics if (metric.step - here) * right > 0]:
            self._state.timeline.seek(steps[0 if right > 0 else -1])

    @property
    def _across(self) -> int:
        return max(1, self.width() // 130)

    def _x(self, share: float) -> float:
        return self.plot.left() + 5 + share * (self.plot.width() - 10)

    def _draw_curves(self, painter: QPainter, axis: TimeAxis) -> None:
        theme, plot = self._state.theme, self.plot
        shares = axis.share(np.array([metric.epoch for metric in self.metrics]))
        sizes = np.array([metric.gradient_sizes for metric in self.metrics])
        powers = np.log10(np.where(sizes > 0, sizes, np.nan))
        if not (finite := powers[np.isfinite(powers)]).size:
            write(painter, plot.center().x(), plot.center().y(), "Every gradient is 0", theme.muted)
            return
        ticks = decades(finite.min(), finite.max(), 5)
        low, high = ticks[0][0], ticks[-1][0]
        scale = (plot.height() - 12) / (high - low)
        for power, text in ticks:
            y = plot.top() + 6 + (high - power) * scale
            painter.setPen(QPen(faded(theme.faint, 0.3), 1))
            painter.drawLine(QPointF(plot.left(), y), QPointF(plot.right(), y))
            write(painter, _LEFT - 4, y, text, theme.muted, TINY, align="right")
        # The last point of each sliver of the width, so that a long run costs no more to draw than a short one.
        kept = np.flatnonzero(np.diff(np.ceil(shares * _MOST_POINTS), append=np.inf))
        xs = [self._x(share) for share in shares[kept].tolist()]
        for layer, ys in enumerate((plot.top() + 6 + (high - powers[kept].T) * scale).tolist()):
            stretches: list[list[QPointF]] = [[]]
            for x, y in zip(xs, ys, strict=True):
                if math.isfinite(y):
                    stretches[-1].append(QPointF(x, y))
                elif stretches[-1]:
                    stretches.append([])
            colour = QColor(series_colour(theme, layer))
            for points in filter(None, stretches):
                painter.setPen(QPen(colour, 1.4))
                # A wide antialiased polyline that zigzags is far slower to fill than its pieces.
                painter.drawLines([QLineF(*ends) for ends in pairwise(points)])
                painter.setBrush(colour)
                painter.drawEllipse(points[-1], 1.8, 1.8)


class GradientSection(Section):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Gradient size", "How large each layer's gradient is, over the whole run")
        self._chart = GradientChart(state)
        self.fill(column(self._chart))
        state.timeline.history_changed.connect(self._follow)

    def suits(self, moment: Moment) -> bool:
        return self._state.timeline.has_targets or any(m.gradient_sizes for m in self._state.timeline.branch.metrics)

    def compute(self, moment: Moment) -> None:
        """The trainer has measured it all."""

    def display(self, figures: None, moment: Moment) -> None:
        self._chart.refresh()

    def _follow(self) -> None:
        if not self._state.training.is_running:  # while it runs, the page computes it often enough
            self.recompute()
