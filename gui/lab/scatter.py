"""Test samples as dots. A click, or the arrow keys, put one in the graph."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QCursor, QImage, QMouseEvent, QPainter, QResizeEvent

from backscope.gui.graph.names import class_name
from backscope.gui.input.pictures import draw_fitted, ink_image
from backscope.gui.lab.cells import READOUT
from backscope.gui.state.inputs import Sample
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import SMALL
from backscope.gui.widgets.dots import clear_image, draw_dots, draw_marker, nearest_dot
from backscope.gui.widgets.picker import Picker
from backscope.gui.widgets.text import write
from backscope.model.arrays import Array
from backscope.model.numbers import figures

_NEAR, _INSET, _THUMBNAIL = 12.0, 12.0, 44.0


def truth_of(state: AppState, sample: int) -> str:
    """A test sample's class or quantity."""
    data = state.timeline.data
    if data is None or data.test.targets is None:
        return "no target"
    target = data.test.targets[sample]
    return class_name(data.signature, int(target)) if data.signature.task == "classify" else figures(target[0], 4)


def draw_sample(painter: QPainter, place: QRectF, state: AppState, sample: int) -> None:
    data, signature = state.timeline.data, state.timeline.signature
    if data and signature.is_picture:
        pixels = data.test.inputs[sample].reshape(signature.input_shape)
        draw_fitted(painter, place, ink_image(pixels, signature.full_ink, state.theme))


class Scatter(Picker):
    """Subclasses colour the dots, and may draw under and over them."""

    aspect = 0.85

    def __init__(self, state: AppState, name: str, tip: str) -> None:
        super().__init__(state, name, f"{tip} Click a dot, or use the arrow keys, to put its sample in the graph.")
        self.samples: Array = np.zeros(0, int)
        self._shares: Array = np.zeros((0, 2))
        self._pointed: int | None = None
        self._dots: tuple[object, QImage] | None = None
        state.passed.connect(self.update)

    @property
    def plot(self) -> QRectF:
        return QRectF(0, 0, self.width(), self.height() - READOUT)

    @property
    def is_pointing(self) -> bool:
        return self.plot.contains(self.mapFromGlobal(QCursor.pos()))

    @property
    def dots(self) -> Array:
        return self.places(self._shares)

    def places(self, shares: Array) -> Array:
        """From shares across and up to places in the widget."""
        inner = self.plot.adjusted(_INSET, _INSET, -_INSET, -_INSET)
        return shares * (inner.width(), -inner.height()) + (inner.left(), inner.bottom())

    def show_samples(self, samples: Array, shares: Array) -> None:
        if len(samples) != len(self.samples):
            self._pointed = None
        self.samples, self._shares, self._dots = samples, shares, None
        self.update()

    def colours(self) -> Array:
        raise NotImplementedError

    def describe(self, index: int | None) -> str:
        raise NotImplementedError

    def draw_guides(self, painter: QPainter) -> None:
        """What goes over the dots, and changes only with them."""

    def draw_input(self, painter: QPainter) -> None:
        if (index := self._on_show) is not None:
            draw_marker(painter, QPointF(*self.dots[index]), self._state.theme)

    def draw(self, painter: QPainter) -> None:
        theme, plot = self._state.theme, self.plot
        self.draw_well(painter, plot)
        if not len(self.samples):
            return
        key = (theme, self.size(), self.devicePixelRatioF())
        if not self._dots or self._dots[0] != key:
            self._dots = key, clear_image(self)
            with QPainter(self._dots[1]) as dots:
                draw_dots(dots, self.dots, self.colours(), min(4.5, max(2.0, 40 / len(self.samples) ** 0.5)))
                self.draw_guides(dots)
        painter.drawImage(0, 0, self._dots[1])
        self.draw_input(painter)
        if self._pointed is not None:
            dot = QPointF(*self.dots[self._pointed])
            draw_marker(painter, dot, theme, 4.5)
            left = dot.x() + 10 if dot.x() + 10 + _THUMBNAIL < plot.right() else dot.x() - 10 - _THUMBNAIL
            place = QRectF(left, max(dot.y() - _THUMBNAIL - 4, 2), _THUMBNAIL, _THUMBNAIL)
            draw_sample(painter, place, self._state, int(self.samples[self._pointed]))
        colour, text = theme.muted if self._pointed is None else theme.text, self.describe(self._pointed)
        write(painter, 0, self.height() - READOUT / 2 + 1, text, colour, SMALL, align="left", room=self.width())

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.setFixedHeight(min(round(self.aspect * self.width()), 420) + READOUT)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if (index := nearest_dot(self.dots, event.position(), _NEAR)) != self._pointed:
            self._pointed = index
            self.setCursor(Qt.CursorShape.ArrowCursor if index is None else Qt.CursorShape.PointingHandCursor)
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (index := nearest_dot(self.dots, event.position(), _NEAR)) is not None:
            self._put(index)

    def leaveEvent(self, _event: QEvent) -> None:
        self._pointed = None
        self.update()

    def move_by(self, right: int, down: int) -> None:
        here = self._on_show
        offsets = self.dots - (self.plot.center().toTuple() if here is None else self.dots[here])
        along, aside = offsets @ (right, down), np.abs(offsets @ (down, right))
        if len(ahead := np.flatnonzero(along > 0)):
            self._put(int(ahead[(along + 2 * aside)[ahead].argmin()]))

    @property
    def _on_show(self) -> int | None:
        inputs = self._state.inputs
        if not isinstance(inputs.source, Sample) or inputs.batch_sample is not None:
            return None
        return next(iter(np.flatnonzero(self.samples == inputs.source.index).tolist()), None)

    def _put(self, index: int) -> None:
        self.setAccessibleDescription(self.describe(index))
        self._state.inputs.put(Sample(int(self.samples[index])))
