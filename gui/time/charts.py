"""Charts of the run's metrics, with a line at the step on show."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BOLD, SMALL, TINY, font
from backscope.gui.time.axis import TimeAxis
from backscope.gui.widgets.controls import ShortenedLabel, column, described, label, row
from backscope.model.numbers import figures, percent
from backscope.model.training.metrics import TRAIN_SAMPLES, Metric


@dataclass(frozen=True)
class Figure:
    title: str
    train: Callable[[Metric], float | None]
    test: Callable[[Metric], float | None]
    text: Callable[[float], str]
    is_logarithmic: bool


LOSS = Figure("Loss", lambda m: m.train_loss, lambda m: m.test_loss, figures, True)
ACCURACY = Figure("Accuracy", lambda m: m.train_accuracy, lambda m: m.test_accuracy, lambda v: percent(v, 2), False)


class Chart(QWidget):
    def __init__(self, state: AppState, figure: Figure) -> None:
        super().__init__()
        self._state, self._figure = state, figure
        self.setObjectName(f"{figure.title.lower()}_chart")
        tip = f"Dashed: on the first {TRAIN_SAMPLES:,} training samples. Solid: on the test samples."
        described(self, f"{figure.title} chart", tip)
        self._legend = ShortenedLabel(SMALL, role="muted")
        self._legend.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._plot = pg.PlotWidget(background=None, enableMenu=False)
        self._plot.setStyleSheet("background: transparent; border: none")
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setMinimumSize(120, 56)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.disableAutoRange()
        self._plot.setXRange(0, 1, padding=0.015)
        self._plot.getAxis("left").setWidth(38)
        self._plot.getAxis("left").setGrid(40)
        self._plot.getAxis("bottom").setHeight(15)
        for side in ("left", "bottom"):
            self._plot.getAxis(side).setStyle(tickFont=font(TINY), tickLength=0, hideOverlappingLabels=False)
        self.train_curve, self.test_curve = (pg.PlotCurveItem(antialias=True, connect="finite") for _ in range(2))
        self._cursor = pg.InfiniteLine()
        for item in (self.train_curve, self.test_curve, self._cursor):
            self._plot.addItem(item)
        heading = row(label(figure.title, SMALL + 1, BOLD), self._legend)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, self._plot, spacing=2))
        self._ticks: object = None
        state.timeline.history_changed.connect(self._redraw)
        state.timeline.moved.connect(self._move_cursor)
        state.theme_changed.connect(self._recolour)
        self._recolour()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._redraw()

    def _recolour(self) -> None:
        theme = self._state.theme
        self.train_curve.setPen(pg.mkPen(theme.muted, width=1.3, style=Qt.PenStyle.DashLine))
        self.test_curve.setPen(pg.mkPen(theme.text, width=1.6))
        self._cursor.setPen(pg.mkPen(theme.muted))
        for side in ("left", "bottom"):
            axis = self._plot.getAxis(side)
            axis.setPen(None)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
        self._redraw()

    def _redraw(self) -> None:
        figure, axis, metrics = self._figure, TimeAxis.of(self._state), self._state.timeline.branch.metrics
        shares = axis.share(np.array([metric.epoch for metric in metrics]))
        values = np.array([[figure.train(metric), figure.test(metric)] for metric in metrics], float).reshape(-1, 2)
        if figure.is_logarithmic:
            values = np.log10(np.where(values > 0, values, np.nan))
        self.train_curve.setData(shares, values[:, 0])
        self.test_curve.setData(shares, values[:, 1])
        ticks = axis.ticks(self.width() - 40, 46), self._value_ticks(values[np.isfinite(values)].tolist())
        if ticks != self._ticks:
            self._ticks = ticks
            self._plot.getAxis("bottom").setTicks([ticks[0]])
            self._plot.getAxis("left").setTicks([ticks[1]])
            self._plot.setYRange(ticks[1][0][0], ticks[1][-1][0], padding=0.09)
        self._move_cursor()

    def _value_ticks(self, values: list[float]) -> list[tuple[float, str]]:
        """They also bound the range, which so moves in whole decades and does not tremble in training."""
        if not self._figure.is_logarithmic:
            return [(0, "0%"), (0.5, "50%"), (1, "100%")]
        low, high = math.floor(min(values, default=-1)), math.ceil(max(values, default=0))
        step = max(1, math.ceil((high - low) / max(2, self._plot.height() // 22)))
        powers = range(high - step * max(1, math.ceil((high - low) / step)), high + 1, step)
        return [(power, f"{10.0**power:g}" if -3 <= power <= 3 else f"1e{power}".replace("-", "−")) for power in powers]

    def _move_cursor(self) -> None:
        timeline, figure = self._state.timeline, self._figure
        self._cursor.setValue(TimeAxis.of(self._state).share(timeline.plan.epochs_at(timeline.step)))
        metric = self._state.metric
        train, test = (figure.train(metric), figure.test(metric)) if metric else (None, None)
        train_text, test_text = ("" if value is None else f" {figure.text(value)}" for value in (train, test))
        self._legend.setText(f"╌╌ train{train_text}     ── test{test_text}")
