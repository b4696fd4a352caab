"""A flat map of test samples as one layer sees them, with the input on show moving in it."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QShowEvent

from backscope.gui.graph.names import layer_name
from backscope.gui.lab.scatter import Scatter, truth_of
from backscope.gui.lab.section import Section
from backscope.gui.state.inputs import Drawing
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import BOLD, SMALL, TINY, text_width
from backscope.gui.widgets.controls import choice_box, column, combo_box, row
from backscope.gui.widgets.dots import class_colours, draw_marker, quantity_colours, series_colour
from backscope.gui.widgets.text import write
from backscope.model.analysis.decision_map import span_of
from backscope.model.analysis.moment import Moment
from backscope.model.analysis.sample_map import Method, SampleMap, sample_map
from backscope.model.arrays import Array
from backscope.model.numbers import figures, percent

_TRAIL = 24
_NAMES_ROOM = 600
"""Class names that are wider than this in all would bury the dots, and are left to the pointer."""
_FEWEST_SAMPLES = 3


class MapView(Scatter):
    def __init__(self, state: AppState) -> None:
        super().__init__(
            state, "Sample map", "Samples that the layer takes for alike lie together. The ring is the input."
        )
        self.map: SampleMap | None = None
        self.trail: list[Array] = []
        """The input's point, last, after those that a drawing had on its way there."""
        self._trail_of: SampleMap | None = None
        state.passed.connect(self._place_input)
        state.opened.connect(self._forget)

    def show_map(self, new: SampleMap) -> None:
        self.map, self.trail = new, self.trail[-1:]
        self.show_samples(new.samples, self._shares_of(new.points))
        self._place_input()

    def showEvent(self, _event: QShowEvent) -> None:
        self._place_input()

    def colours(self) -> Array:
        theme, targets = self._state.theme, self.map.targets if self.map else None
        if targets is None:
            return np.full(len(self.samples), QColor(theme.muted).rgba())
        if self._state.timeline.signature.task == "classify":
            return class_colours(targets, theme) & 0xD0FFFFFF
        return quantity_colours(targets[:, 0], span_of(targets[:, 0]), theme)

    def describe(self, index: int | None) -> str:
        assert self.map
        if index is not None:
            return f"Test sample {self.samples[index] + 1:,}: {truth_of(self._state, int(self.samples[index]))}"
        if not np.ptp(self.map.points, axis=0).any():
            return "This layer gives the same for every sample"
        text, targets = f"{len(self.samples):,} samples", self.map.targets
        if targets is not None and self._state.timeline.signature.task == "regress":
            low, high = span_of(targets[:, 0])
            text = f"Blue {figures(low)} to orange {figures(high)}"
        return text if self.map.shown is None else f"{text} · {percent(self.map.shown, 0)} of the variance"

    def draw_guides(self, painter: QPainter) -> None:
        """Each class's name amid its samples, moved aside where it would cover most of them or another name."""
        theme, signature = self._state.theme, self._state.timeline.signature
        targets = self.map.targets if self.map else None
        widths = [min(max(text_width(name, SMALL, BOLD) + 8, 16), 90) for name in signature.output_names]
        if targets is None or signature.task != "classify" or sum(widths) > _NAMES_ROOM:
            return
        taken: list[QRectF] = []
        for label in np.unique(targets).tolist():
            name, tag, dots = (
                signature.output_names[label],
                QRectF(0, 0, widths[label], 16),
                self.dots[targets == label],
            )
            tag.moveCenter(QPointF(*np.median(dots, axis=0)))
            if (np.abs(dots - tag.center().toTuple()) < (tag.width() / 2, 8)).all(axis=1).mean() > 0.4:
                tag.translate(0, 18 if tag.top() < 20 else -18)
            tag.moveLeft(min(max(tag.left(), 2), self.width() - tag.width() - 2))
            way = 1 if tag.center().y() < self.plot.center().y() else -1
            while any(tag.intersects(other) for other in taken):
                tag.translate(0, 6 * way)
            taken.append(tag)
            painter.setPen(QPen(QColor(series_colour(theme, label)), 1.2))
            painter.setBrush(faded(theme.well, 0.88))
            painter.drawRoundedRect(tag, 8, 8)
            write(painter, tag.center().x(), tag.center().y(), name, theme.text, SMALL, BOLD, room=tag.width() - 6)

    def draw_input(self, painter: QPainter) -> None:
        if not self.trail:
            return
        theme = self._state.theme
        points = [QPointF(x, y) for x, y in self.places(self._shares_of(np.array(self.trail)).clip(0, 1)).tolist()]
        for age, (start, end) in enumerate(zip(points[::-1], points[-2::-1], strict=False)):
            painter.setPen(QPen(faded(theme.text, 0.6 * (1 - age / _TRAIL)), 1.4, c=Qt.PenCapStyle.RoundCap))
            painter.drawLine(start, end)
        draw_marker(painter, here := points[-1], theme)
        if isinstance(self._state.inputs.source, Drawing) and self._state.inputs.batch_sample is None:
            tag = QRectF(0, here.y() + (11 if here.y() < 30 else -26), text_width("Your drawing", TINY, BOLD) + 10, 15)
            tag.moveLeft(min(max(here.x() - tag.width() / 2, 2), self.width() - tag.width() - 2))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.text))
            painter.drawRoundedRect(tag, 4, 4)
            write(painter, tag.center().x(), tag.center().y(), "Your drawing", theme.background, TINY, BOLD)

    def _shares_of(self, points: Array) -> Array:
        """Both axes have one scale, so that the map is not stretched."""
        assert self.map
        low, high = self.map.points.min(axis=0), self.map.points.max(axis=0)
        shape = np.array([1, self.aspect])
        return 0.5 + (points - (low + high) / 2) / (shape * (float(((high - low) / shape).max()) or 1))

    def _forget(self) -> None:
        self._state.jobs.cancel("map place")
        self.map, self.trail = None, []
        self.show_samples(np.zeros(0, int), np.zeros((0, 2)))

    def _place_input(self) -> None:
        shown, known = self._state.shown, self.map
        if known is None or not self.isVisible():
            return
        if shown.is_blank:
            self._state.jobs.cancel("map place")
            self.trail = []
        else:
            raw = shown.raw
            self._state.jobs.submit("map place", lambda _: known.place(raw), partial(self._move, known), streaming=True)

    def _move(self, known: SampleMap, point: Array) -> None:
        if known is self.map:
            is_drawn = isinstance(self._state.inputs.source, Drawing) and not self._state.training.is_running
            keeps_trail = is_drawn and self._trail_of is known
            self.trail = [*self.trail[-_TRAIL:], point] if keeps_trail else [point]
            self._trail_of = known if is_drawn else None
            self.update()


class MapSection(Section):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Map of the samples", "How one layer sees the test samples, and the input among them")
        self._view = MapView(state)
        self._layer: int | None = None
        """None is the last hidden layer."""
        self._method: Method = "t-SNE"
        self._layers = combo_box("Layer of the map", "The layer whose activations are mapped")
        self._layers.setObjectName("map_layer")
        self._layers.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._layers.activated.connect(self._choose_layer)
        tip = "t-SNE keeps neighbours together, but not distances between groups. PCA is a true projection."
        methods: dict[str, Method] = {"t-SNE": "t-SNE", "PCA": "PCA"}
        self._methods = choice_box("Kind of map", tip, methods, self._choose_method)
        self._methods.setObjectName("map_method")
        self.fill(column(row(self._layers, self._methods, spacing=4), self._view, spacing=4))

    def suits(self, moment: Moment) -> bool:
        return moment.data is not None and len(moment.data.test) >= _FEWEST_SAMPLES

    def compute(self, moment: Moment) -> SampleMap:
        depth = moment.model.network.depth
        layer = depth - 1 or depth if self._layer is None else min(self._layer, depth)
        return sample_map(moment.test, layer, self._view.map, self._method)

    def display(self, figures: SampleMap, moment: Moment) -> None:
        depth = moment.model.network.depth
        if self._layers.count() != depth + 1:
            self._layers.clear()
            self._layers.addItems([layer_name(layer, depth) for layer in range(depth + 1)])
        for box, text in ((self._layers, layer_name(figures.layer, depth)), (self._methods, figures.method)):
            if self.done_for is moment and not box.view().isVisible():  # unless the user is choosing another
                box.setCurrentText(text)
        self._view.show_map(figures)

    def _choose_layer(self, layer: int) -> None:
        self._layer = layer
        self.recompute()

    def _choose_method(self, method: Method) -> None:
        self._method = method
        self.recompute()
