"""Charts of the run's metrics, and of those it is compared with, with lines at each change and at the step on show."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QPen, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGraphicsItem, QWidget

from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BOLD, SMALL, TINY, font
from backscope.gui.time.axis import TimeAxis, decades
from backscope.gui.time.figures import Figure, figures_of, has_test_split
from backscope.gui.time.marks import explain_mark
from backscope.gui.widgets.controls import ShortenedLabel, as_tip, column, described, label, row
from backscope.gui.widgets.track import INSET
from backscope.model.arrays import Array
from backscope.model.training.metrics import TRAIN_SAMPLES
from backscope.model.training.run import Branch

Points = tuple[Array, Array]
"""Places along the axis, and for each a row of figures that ends with the test figure."""
SCALE_WIDTH = 38
_SPLIT_TIP = f"Dashed: on the first {TRAIN_SAMPLES:,} training samples. Solid: on the test samples. Dotted: a change."
_WHOLE_TIP = "On all the samples, as none is held out to test. Dotted: a change."


class Chart(QWidget):
    def __init__(self, state: AppState, figure: Figure) -> None:
        super().__init__()
        self._state, self._figure = state, figure
        self.setObjectName(f"{figure.title.lower()}_chart")
        described(self, f"{figure.title} chart", _SPLIT_TIP)
        self._legend = ShortenedLabel(SMALL, role="muted")
        self._legend.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._plot = pg.PlotWidget(background=None, enableMenu=False)
        self._plot.setStyleSheet("background: transparent; border: none")
        self._plot.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._plot.setMinimumSize(120, 56)
        self._plot.setMouseEnabled(False, False)
        self._plot.hideButtons()
        self._plot.disableAutoRange()
        self._plot.getAxis("left").setWidth(SCALE_WIDTH)
        self._plot.getAxis("left").setGrid(40)
        self._plot.getPlotItem().layout.setContentsMargins(0, 1, 0, 1)
        for side in ("left", "bottom"):
            self._plot.getAxis(side).setStyle(tickFont=font(TINY), tickLength=0, hideOverlappingLabels=False)
        self.train_curve, self.test_curve = _curve(), _curve()
        self.rival_curves: list[pg.PlotCurveItem] = []
        self._rival_values: list[Points] = []
        self._rivals_seen: object = None
        self.marks = pg.PlotCurveItem(connect="pairs")
        self._cursor = pg.InfiniteLine()
        for item in (self.marks, self.train_curve, self.test_curve, self._cursor):
            self._plot.addItem(item)
        self._prompt = label("Press Train to draw the curve.", SMALL, role="muted")
        self._prompt.setObjectName(f"{figure.title.lower()}_prompt")
        self._prompt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._plot.setLayout(column(self._prompt))
        heading = row(label(figure.title, SMALL + 1, BOLD), self._legend)
        heading.setStretch(1, 1)
        self.setLayout(column(heading, self._plot, spacing=2))
        self._scales: object = None
        state.timeline.history_changed.connect(self._redraw)
        state.comparing.changed.connect(self._redraw)
        state.timeline.moved.connect(self._move_cursor)
        state.training.changed.connect(self._show_prompt)
        state.passed.connect(self._write_figures)
        self._plot.viewport().installEventFilter(self)
        state.theme_changed.connect(self._recolour)
        self._recolour()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        return explain_mark(self, event, self._state.timeline.branch, self.x_of_epoch)

    def showEvent(self, _event: QShowEvent) -> None:
        self._redraw()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._redraw()

    def _recolour(self) -> None:
        theme = self._state.theme
        self.train_curve.setPen(self._pen(theme.muted, 1.3, Qt.PenStyle.DashLine))
        self.test_curve.setPen(self._pen(theme.text, 1.6))
        self.marks.setPen(self._pen(theme.muted, 1, Qt.PenStyle.DotLine))
        self._cursor.setPen(self._pen(theme.muted, 1))
        for side in ("left", "bottom"):
            axis = self._plot.getAxis(side)
            axis.setPen(None)
            axis.setTickPen(theme.muted)
            axis.setTextPen(theme.muted)
        self._redraw()

    def _pen(self, colour: str | None, width: float, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
        # pyqtgraph's pens are cosmetic, and so count the device's pixels.
        return pg.mkPen(colour, width=width * self.devicePixelRatioF(), style=style)

    def _redraw(self) -> None:
        if not self.isVisible():
            return
        state, branch = self._state, self._state.timeline.branch
        axis, is_alone, is_split = TimeAxis.of(state), len(figures_of(branch)) == 1, has_test_split(state.timeline.run)
        self.setToolTip(as_tip(_SPLIT_TIP if is_split else _WHOLE_TIP))
        self.train_curve.setVisible(is_split)
        shares, values = self._points(branch, axis)
        self.train_curve.setData(shares, values[:, 0])
        self.test_curve.setData(shares, values[:, 1])
        drawn = [(shares, values), *self._draw_rivals(axis)]
        self._show_prompt()
        ticks = self._value_ticks(drawn)
        places = axis.share(np.array([branch.epochs_at(step) for step in branch.changes]))
        self.marks.setData(places.repeat(2), np.tile([ticks[0][0], ticks[-1][0]], len(places)))
        # A lone chart stands right above the timeline, and reads its epochs from that.
        self._set_scales(axis, ticks, has_epochs=not is_alone)
        self._move_cursor()

    def _show_prompt(self) -> None:
        state = self._state
        is_blank = not (state.timeline.branch.end or self.rival_curves)
        self._prompt.setVisible(is_blank and state.training.can_train and not state.training.is_running)

    def _set_scales(self, axis: TimeAxis, values: list[tuple[float, str]], *, has_epochs: bool) -> None:
        if (scales := (axis, values, has_epochs, self.size())) == self._scales:
            return
        self._scales = scales
        right = max(INSET, axis.overhang + 2) if has_epochs else INSET
        length = max(self.width() - SCALE_WIDTH - INSET - right, 1)
        self._plot.getAxis("bottom").setHeight(15 if has_epochs else 1)
        self._plot.getAxis("bottom").setTicks([axis.ticks(length) if has_epochs else []])
        self._plot.getAxis("left").setTicks([values])
        self._plot.setXRange(-INSET / length, 1 + right / length, padding=0)
        self._plot.setYRange(values[0][0], values[-1][0], padding=7 / max(self._plot.height() - 30, 20))

    def _points(self, branch: Branch, axis: TimeAxis) -> Points:
        figure, metrics = self._figure, branch.metrics
        values = np.array([[figure.train(metric), figure.test(metric)] for metric in metrics], float).reshape(-1, 2)
        if figure.is_logarithmic:
            values = np.log10(np.where(values > 0, values, np.nan))
        return axis.share(np.array([metric.epoch for metric in metrics])), values

    def _draw_rivals(self, axis: TimeAxis) -> list[Points]:
        """Their test figures only, as more dashed lines could not be told apart. They change rarely."""
        comparing = self._state.comparing
        rivals = [(rival.branch, comparing.colour_of(rival.branch)) for rival in comparing.rivals]
        seen = (axis, [(branch.tip, len(branch.tip.metrics), colour) for branch, colour in rivals])
        if seen != self._rivals_seen:
            self._rivals_seen, self._rival_values = seen, []
            for curve in self.rival_curves:
                self._plot.removeItem(curve)
            self.rival_curves = []
            for branch, colour in rivals:
                shares, values = self._points(branch, axis)
                curve = _curve()
                curve.setData(shares, values[:, 1], pen=self._pen(colour, 1.4))
                curve.setZValue(-1)
                curve.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
                self._plot.addItem(curve)
                self.rival_curves.append(curve)
                self._rival_values.append((shares, values[:, 1:]))
        return self._rival_values

    def x_of_epoch(self, epoch: float) -> float:
        place = self._plot.getViewBox().mapViewToScene(QPointF(TimeAxis.of(self._state).share(epoch), 0))
        return self._plot.mapFromScene(place).x()

    def _value_ticks(self, drawn: list[Points]) -> list[tuple[float, str]]:
        """They also bound the range, which so moves in whole decades and does not tremble in training."""
        if not self._figure.is_logarithmic:
            # Runs that are compared differ by little, so the scale then leaves out what they pass in the first tenth.
            worst = min((np.interp([0.1, 1], at, each[:, -1]).min() for at, each in drawn if len(at)), default=0)
            floor = next((low for low in (0.9, 0.8, 0.5) if len(drawn) > 1 and worst > low), 0)
            return [(share, f"{share:.0%}") for share in (floor, (floor + 1) / 2, 1)]
        values = np.concatenate([each[np.isfinite(each)] for _, each in drawn])
        if not len(values):
            return decades(-1, 0, 1)
        # A training loss that dives toward 0 leaves the chart, or it would flatten the test loss's turn upward.
        tests = np.concatenate([each[:, -1] for _, each in drawn])
        least_test = tests[np.isfinite(tests)].min(initial=values.max())
        low, high, own = max(values.min(), math.floor(least_test) - 1), values.max(), drawn[0][1]
        if np.isfinite(own).any():  # and so does a compared run that has blown up
            high = min(high, math.ceil(own[np.isfinite(own)].max()) + 1)
        return decades(low, high, max(2, self._plot.height() // 22))

    def _move_cursor(self) -> None:
        timeline = self._state.timeline
        self._cursor.setValue(TimeAxis.of(self._state).share(timeline.plan.epochs_at(timeline.step)))
        self._write_figures()

    def _write_figures(self) -> None:
        self._plot.getPlotItem().setOpacity(float(not self._state.values_hidden))  # even its axis tells the loss's size
        figure, metric = self._figure, None if self._state.values_hidden else self._state.metric
        train, test = (figure.train(metric), figure.test(metric)) if metric else (None, None)
        train_text, test_text = ("" if value is None else f" {figure.write(value)}" for value in (train, test))
        is_split = has_test_split(self._state.timeline.run)
        self._legend.setText(f"╌╌ train{train_text}     ── test{test_text}" if is_split else "")


def _curve() -> pg.PlotCurveItem:
    return pg.PlotCurveItem(antialias=True, connect="finite")
