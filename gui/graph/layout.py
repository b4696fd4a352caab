"""Where each neuron is. This knows nothing of values or colours."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from backscope.model.arrays import Array

HEADER, FOOTER = 54.0, 50.0
LEFT, RIGHT = 14.0, 118.0
"""The room beside the input, and beside the outputs for their values and the target."""
MAX_RADIUS = 38.0
MIN_CIRCLE = 2.6
"""The radius under which neurons are drawn as bars."""
_TAG_REACH = 27.0
BAR = 7.0
"""Half the width of a bar."""


@dataclass(frozen=True)
class Camera:
    """screen = zoom · fitted + (x, y)"""

    zoom: float = 1.0
    x: float = 0.0
    y: float = 0.0

    def zoomed(self, zoom: float, about: QPointF) -> "Camera":
        factor = zoom / self.zoom
        return Camera(zoom, about.x() + (self.x - about.x()) * factor, about.y() + (self.y - about.y()) * factor)


@dataclass(frozen=True)
class Column:
    """A layer's neurons, evenly spaced from `top` down.

    An input picture is drawn as a picture to the left of `x`. Its edges leave from that side, pixel after pixel in
    reading order, so each leaves at the height of its row.
    """

    x: float
    top: float
    height: float
    count: int
    picture: tuple[int, int] | None = None
    most_radius: float = MAX_RADIUS
    has_maps: bool = False
    """Whether its neurons are drawn as maps where they fit, with tags that labels must keep clear of."""

    @property
    def pitch(self) -> float:
        return self.height / self.count

    @cached_property
    def radius(self) -> float:
        return min(0.41 * self.pitch, max(0.3 * self.pitch, 17), self.most_radius)

    @property
    def half_width(self) -> float:
        return self.radius if self.radius >= MIN_CIRCLE else min(BAR, self.most_radius)

    @property
    def clearance(self) -> float:
        return max(self.half_width, _TAG_REACH * self.has_maps)

    @property
    def rect(self) -> QRectF:
        if self.picture:
            width = self.height * self.picture[1] / self.picture[0]
            return QRectF(self.x - width, self.top, width, self.height)
        return QRectF(self.x - self.half_width, self.top, 2 * self.half_width, self.height)

    def ys(self, indices: Array) -> Array:
        return self.top + (indices + 0.5) * self.pitch

    def centre(self, index: int) -> QPointF:
        if self.picture:
            (row, column), side = divmod(index, self.picture[1]), self.height / self.picture[0]
            return self.rect.topLeft() + QPointF(column + 0.5, row + 0.5) * side
        return QPointF(self.x, self.top + (index + 0.5) * self.pitch)

    def between(self, top: float, bottom: float) -> range:
        """The neurons that show between two heights."""
        first, last = ((y - self.top) / self.pitch for y in (top, bottom))
        return range(max(0, math.floor(first)), min(self.count, math.ceil(last)))

    def neuron_at(self, point: QPointF) -> int | None:
        rect = self.rect if self.picture else self.rect.adjusted(-3, 0, 3, 0)
        if not rect.contains(point):
            return None
        down = min((point.y() - self.top) / self.height, 1 - 1e-9)
        if self.picture:
            rows, columns = self.picture
            return int(down * rows) * columns + min(
                int((point.x() - rect.left()) / rect.width() * columns), columns - 1
            )
        index = int(down * self.count)
        return index if abs(self.centre(index).y() - point.y()) <= self.radius + 4 else None


@dataclass(frozen=True)
class Layout:
    width: float
    height: float
    columns: tuple[Column, ...]

    @classmethod
    def fitted(
        cls, sizes: tuple[int, ...], input_shape: tuple[int, ...], width: float, height: float, names: float = 0
    ) -> Self:
        """`names` is the width of the longest name of an input."""
        room = max(height - HEADER - FOOTER - 8, 20.0)
        middle = HEADER + 4 + room / 2
        picture = (input_shape[0], input_shape[1]) if len(input_shape) == 2 else None
        gaps = len(sizes) - 1
        radius = min(MAX_RADIUS, max(1.5, (width - LEFT - RIGHT) / (gaps + 1) / 6))
        if picture:
            side = min(0.4 * room, 0.19 * width, 0.9 * width / (gaps + 1))
            across, down = (side * length / max(picture) for length in picture[::-1])
            first = Column(LEFT + across, middle - down / 2, down, sizes[0], picture)
            columns = [first]
        else:
            columns = []
        # Layers grow taller with their neurons until they fill the stage. Among wide layers, narrow ones stay shorter.
        widest = max(sizes[len(columns) :])
        for size in sizes[len(columns) :]:
            tall = min(size * 5.5 * MAX_RADIUS, room * (size / widest) ** (0.5 if widest < 10 else 0.08))
            columns.append(Column(0, middle - tall / 2, tall, size, most_radius=radius))
        left = columns[0].x if picture else LEFT + min(max(names, 20), 0.2 * width) + columns[0].half_width
        right = max(width - RIGHT - columns[-1].half_width, left + gaps)
        placed = (replace(column, x=left + (right - left) * number / gaps) for number, column in enumerate(columns))
        return cls(width, height, tuple(placed))

    def with_maps(self) -> "Layout":
        first, *hidden, last = self.columns
        return replace(self, columns=(first, *(replace(column, has_maps=True) for column in hidden), last))

    def seen_through(self, camera: Camera) -> "Layout":
        zoom = camera.zoom
        columns = (
            replace(
                column,
                x=column.x * zoom + camera.x,
                top=column.top * zoom + camera.y,
                height=column.height * zoom,
                most_radius=min(column.most_radius * zoom, 1.5 * MAX_RADIUS),
            )
            for column in self.columns
        )
        return Layout(self.width, self.height, tuple(columns))

    @property
    def stage(self) -> QRectF:
        """The part between the headings and the legends."""
        return QRectF(0, HEADER, self.width, max(self.height - HEADER - FOOTER, 1))

    @property
    def most_zoom(self) -> float:
        """Enough to print the values on the densest layer's neurons."""
        return max(3.0, *(56 / column.pitch for column in self.columns if not column.picture))

    def gap(self, layer: int) -> QRectF:
        """The part of the stage that the edges into `layer` cross."""
        left, right = self.columns[layer - 1].x, self.columns[layer].x
        return QRectF(left, HEADER, right - left, self.stage.height()).intersected(self.stage)

    def ends(self, layer: int, sources: Array, targets: Array) -> Array:
        """x₁, y₁, x₂, y₂ for each of some edges into `layer`."""
        before, after = self.columns[layer - 1], self.columns[layer]
        ends = np.empty((len(sources), 4))
        ends[:, 0], ends[:, 1], ends[:, 2], ends[:, 3] = before.x, before.ys(sources), after.x, after.ys(targets)
        return ends

    def held_in_view(self, camera: Camera) -> Camera:
        """`camera`, moved as little as it takes to keep the network on the stage."""
        stage, slack = self.stage, min(camera.zoom - 1, 0.45)

        def held(offset: float, low: float, high: float) -> float:
            spare = (high - low) * slack
            return min(max(offset, high * (1 - camera.zoom) - spare), low * (1 - camera.zoom) + spare)

        return Camera(camera.zoom, held(camera.x, 0, self.width), held(camera.y, stage.top(), stage.bottom()))
