"""A scene: a pass, laid out in a size and a theme, with the costly parts of its pictures kept once they are made."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from backscope.gui.graph.edge_drawing import draw_field
from backscope.gui.graph.edge_field import EdgeField, are_apart, edge_field
from backscope.gui.graph.layout import Camera, Layout
from backscope.gui.graph.names import in_notation
from backscope.gui.state.passing import Pass
from backscope.gui.state.script import Beat, Move, Phase, script
from backscope.gui.state.selection import Neuron, Part
from backscope.gui.theme.colours import Pair, Theme
from backscope.gui.theme.type import TINY, text_width
from backscope.model.analysis.decision_map import plane_of
from backscope.model.arrays import Array
from backscope.model.network.trace import EdgeQuantity, Trace

T = TypeVar("T")
HINTS = QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
_UNREACHED = 0.26
"""The opacity of edges that the phase has not come to."""


@dataclass(frozen=True, eq=False)
class Scene:
    shown: Pass
    width: float
    height: float
    theme: Theme
    scale: float = 1.0
    """Device pixels for each unit of the layout."""
    camera: Camera = field(default_factory=Camera)
    focus: Part | None = None
    """What is lit while the rest is dimmed."""
    marked: frozenset[Neuron] = frozenset()
    """Neurons that are ringed as well, such as the dead ones."""
    values_hidden: bool = False
    notation: str = "column"
    is_asking: bool = False
    """Whether the backward pass is waiting for a target."""
    _fields: dict[Hashable, Any] = field(default_factory=dict)
    _rasters: dict[Hashable, Any] = field(default_factory=dict)

    def changed(self, **changes: Any) -> "Scene":
        """This scene with some things changed, keeping the work that still holds. It is itself if nothing differs."""
        differ = {name for name, value in changes.items() if getattr(self, name) != value}
        if not differ:
            return self
        fields, rasters = self._fields, self._rasters
        if differ & {"shown", "width", "height"}:
            fields, rasters = {}, {}
        elif differ & {"theme", "scale", "camera", "values_hidden"}:
            rasters = {}
        return replace(self, **changes, _fields=fields, _rasters=rasters)

    @property
    def trace(self) -> Trace:
        return self.shown.trace

    @property
    def beats(self) -> tuple[Beat, ...]:
        return script(self.trace.depth)

    @cached_property
    def fitted(self) -> Layout:
        named = self.shown.signature.input_names
        names = text_width(max(named, key=len), TINY) if 0 < len(named) <= self.height / 12 else 0
        signature, data = self.shown.signature, self.shown.data
        layout = Layout.fitted(self.trace.network.sizes, signature.input_shape, self.width, self.height, names)
        # A worked problem keeps its circles, and the numbers on them.
        return layout.with_maps() if plane_of(signature, data) and not (data and data.is_carried) else layout

    @cached_property
    def layout(self) -> Layout:
        return self.fitted.seen_through(self.camera)

    @cached_property
    def stills(self) -> dict[int, QImage]:
        """The pictures of the last few whole positions, which the painter keeps here."""
        return {}

    def worded(self, text: str) -> str:
        """`text`, which holds only the graph's own words and numbers, in the chosen notation."""
        return in_notation(text, self.notation)

    def pair(self, quantity: EdgeQuantity | str | None) -> Pair:
        if self.values_hidden and quantity not in (EdgeQuantity.WEIGHT, None):
            return Pair(self.theme.faint, self.theme.faint)  # a colour would give the sign away
        is_forward = quantity in (EdgeQuantity.WEIGHT, EdgeQuantity.SIGNAL, "a", None)
        return self.theme.forward if is_forward else self.theme.gradient

    def trace_at(self, beat: Beat) -> Trace:
        """The trace whose neurons show: after the update, that of the new weights."""
        return self.trace.update.after if beat.move is Move.UPDATE else self.trace

    def node_values(self, beat: Beat, layer: int) -> Array | None:
        symbol = None if self.shown.is_blank else beat.nodes_show(layer)
        if symbol is None:
            return None
        if self.values_hidden and (layer, symbol) != (0, "a"):
            return np.ones(self.trace.network.sizes[layer])
        return (self.trace.delta if symbol == "δ" else self.trace_at(beat).a)[layer][self.shown.sample]

    def drawn(self, quantity: EdgeQuantity) -> EdgeQuantity:
        """What sets the strength of edges that stand for `quantity`: while values are hidden, only what is given."""
        return EdgeQuantity.WEIGHT if self.values_hidden else quantity

    def edges(self, quantity: EdgeQuantity, layer: int) -> EdgeField:
        columns, quantity = self.fitted.columns[layer - 1 : layer + 1], self.drawn(quantity)
        return self.kept(
            (quantity, layer), lambda: edge_field(self.trace, quantity, layer, self.shown.sample, *columns)
        )

    def edge_image(self, quantity: EdgeQuantity, layer: int) -> tuple[QRectF, QImage]:
        """The edges into `layer`, drawn once, and where that picture goes."""

        def draw() -> tuple[QRectF, QImage]:
            place = self.on_pixels(self.layout.gap(layer))
            image = self.blank_image(place.width(), place.height(), QImage.Format.Format_ARGB32_Premultiplied)
            image.fill(Qt.GlobalColor.transparent)
            with QPainter(image) as painter:
                painter.setRenderHints(HINTS)
                painter.translate(-place.topLeft())
                self.draw_edges(painter, quantity, layer)
            return place, image

        return self.kept((quantity, layer), draw, of_view=True)

    def draw_edges(self, painter: QPainter, quantity: EdgeQuantity, layer: int) -> None:
        draw_field(painter, self.edges(quantity, layer), self.layout, layer, self.pair(quantity), self.theme)

    def draws_apart(self, layer: int) -> bool:
        return are_apart(*self.fitted.columns[layer - 1 : layer + 1])

    def edge_opacity(self, beat: Beat, layer: int) -> float:
        """Each layer has its own colour scale, so a tiny gradient shows. Beside a larger one it also looks faint."""
        if self.shown.is_blank:
            return 0.6
        least = 0.2 if self.draws_apart(layer) else 0.0  # a few thin lines vanish sooner than a mesh
        if not beat.has_reached(layer):
            return least + _UNREACHED
        return min(1.0, least + self.gradient_emphasis(layer)) if beat.phase is Phase.BACKWARD else 1.0

    @property
    def gradient_sizes(self) -> list[float]:
        """‖∂E/∂W‖ of each layer, for the sample on show."""
        layers = range(1, self.trace.depth + 1)
        return self.kept("sizes", lambda: [self.trace.gradient_size(layer, self.shown.sample) for layer in layers])

    def gradient_emphasis(self, layer: int) -> float:
        """1 within a factor of 10 of the largest gradient, and ever fainter below."""
        if self.values_hidden:
            return 1.0
        size, largest = self.gradient_sizes[layer - 1], max(self.gradient_sizes)
        return max(0.14, min(1.0, 10 * size / largest) ** 0.5) if 0 < largest < math.inf and size == size else 1.0

    def kept(self, key: Hashable, make: Callable[[], T], *, of_view: bool = False) -> T:
        """What `make` gives, made once for this pass and size; with `of_view`, also for this camera and theme."""
        store = self._rasters if of_view else self._fields
        if key not in store:
            store[key] = make()
        return store[key]

    def on_pixels(self, rect: QRectF) -> QRectF:
        """`rect` grown to whole device pixels, so that an image there is copied and not resampled."""
        left, top = (math.floor(edge * self.scale) / self.scale for edge in (rect.left(), rect.top()))
        right, bottom = (math.ceil(edge * self.scale) / self.scale for edge in (rect.right(), rect.bottom()))
        return QRectF(left, top, right - left, bottom - top)

    def blank_image(self, width: float, height: float, kind: QImage.Format) -> QImage:
        across, down = (max(1, math.ceil(side * self.scale - 1e-6)) for side in (width, height))
        image = QImage(across, down, kind)
        image.setDevicePixelRatio(self.scale)
        return image
