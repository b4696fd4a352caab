"""With two inputs: the network's answer over the whole plane, with the samples on it. A click picks the input."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen, QShowEvent
from PySide6.QtWidgets import QSizePolicy

from backscope.gui.graph.names import input_name, output_name
from backscope.gui.input.plane_picture import (
    LINE,
    class_picture,
    draw_class_legend,
    draw_quantity_legend,
    legend_places,
    quantity_picture,
)
from backscope.gui.state.inputs import Given, Sample
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import MEDIUM, TINY
from backscope.gui.widgets.dots import class_colours, clear_image, draw_dots, draw_marker, nearest_dot, quantity_colours
from backscope.gui.widgets.picker import Picker
from backscope.gui.widgets.text import write
from backscope.model.analysis.decision_map import Extent, decision_map, plane_of, span_of
from backscope.model.arrays import Array, Report
from backscope.model.data.dataset import Split
from backscope.model.numbers import figures

_MOST_DOTS, _FEW = 600, 80
_AXIS = 15
_KEY_STEPS = 40
_TIP = (
    "The network's answer for every pair of inputs; stronger is surer. Training samples are solid, and test "
    "samples hollow. Click or drag to pick the input. Arrow keys move it, and Enter takes the nearest test sample."
)


class Field(NamedTuple):
    picture: QImage
    span: tuple[float, float]
    """For a regression, the values at the two ends of the colour scale."""


class DecisionMap(Picker):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Decision map", _TIP)
        self.field: Field | None = None
        self._asked: object = None
        self._dots: tuple[object, QImage] | None = None
        self._pressed: QPointF | None = None
        self.setMinimumHeight(150)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        state.passed.connect(self._refresh)
        state.theme_changed.connect(self._refresh)
        state.opened.connect(self._forget)

    @staticmethod
    def suits(state: AppState) -> bool:
        return plane_of(state.shown.signature, state.shown.data) is not None

    def sizeHint(self) -> QSize:
        return QSize(240, 260)

    @property
    def plot(self) -> QRectF:
        signature = self._state.shown.signature
        places = legend_places(signature.output_names, self.width())
        lines = places[-1][1] + 1 if signature.task == "classify" else 1
        return QRectF(_AXIS, 0, self.width() - _AXIS, self.height() - _AXIS - 2 - lines * LINE)

    def places(self, raw: Array) -> Array:
        """Where rows of raw inputs are in the widget."""
        plot, shares = self.plot, self._extent.shares(raw)
        return shares * (plot.width(), -plot.height()) + (plot.left(), plot.bottom())

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def hideEvent(self, _event: QEvent) -> None:
        self._pressed = None  # a hidden widget is not told of the release

    def draw(self, painter: QPainter) -> None:
        state, plot = self._state, self.plot
        if not self.suits(state):
            return
        shown, theme, field = state.shown, state.theme, self.field
        painter.fillRect(plot, QColor(theme.well))
        if field and not state.values_hidden:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(plot, field.picture)
        painter.drawImage(0, 0, self._dot_picture())
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(QColor(theme.muted if self.hasFocus() else theme.line), 1))
        painter.drawRect(plot.adjusted(0.5, 0.5, -0.5, -0.5))
        self._draw_axes(painter)
        legend = QRectF(0, plot.bottom() + _AXIS + 2, self.width(), LINE)
        if shown.signature.task == "classify":
            draw_class_legend(painter, legend, shown.signature.output_names, theme)
        elif field:
            name = output_name(shown.signature, len(shown.prediction), 0)
            draw_quantity_legend(painter, legend, name, field.span, theme)
        if not shown.is_blank and plot.adjusted(-1, -1, 1, 1).contains(here := QPointF(*self.places(shown.raw))):
            painter.setPen(QPen(faded(theme.text, 0.3), 1))
            painter.drawLine(QPointF(plot.left(), here.y()), QPointF(plot.right(), here.y()))
            painter.drawLine(QPointF(here.x(), plot.top()), QPointF(here.x(), plot.bottom()))
            draw_marker(painter, here, theme, self._radius + 4)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.plot.contains(event.position()):
            self._pressed = event.position()
            if not self._pick_sample(event.position()):
                self._pick_point(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._pressed is None:
            self.setCursor(Qt.CursorShape.CrossCursor if self.plot.contains(point) else Qt.CursorShape.ArrowCursor)
        elif (point - self._pressed).manhattanLength() > 3:  # a hand that shakes must not lose the sample it clicked
            self._pressed = QPointF(-99, -99)
            self._pick_point(point)

    def mouseReleaseEvent(self, _event: QMouseEvent) -> None:
        self._pressed = None

    def move_by(self, right: int, down: int) -> None:
        self._pick_point(self._here + QPointF(right * self.plot.width(), down * self.plot.height()) / _KEY_STEPS)

    def enter(self) -> None:
        if data := self._state.shown.data:
            self._state.inputs.put(Sample(nearest_dot(self.places(data.test.inputs), self._here, np.inf) or 0))

    @property
    def _extent(self) -> Extent:
        extent = plane_of(self._state.shown.signature, self._state.shown.data)
        assert extent
        return extent

    @property
    def _here(self) -> QPointF:
        shown = self._state.shown
        return self.plot.center() if shown.is_blank else QPointF(*self.places(shown.raw))

    @property
    def _splits(self) -> tuple[Split | None, Split | None]:
        """The training samples that the run uses, unless they are the test samples, and the test samples."""
        data = self._state.shown.data
        if data is None or data.train is data.test:
            return None, data.test if data else None
        return data.train.head(min(self._state.timeline.plan.train_count, _MOST_DOTS)), data.test

    @property
    def _radius(self) -> float:
        test = self._splits[1]
        count = 0 if test is None else len(test)
        return 5.5 if count <= 20 else 3.6 if count <= _FEW else 2.6

    def _pick_sample(self, point: QPointF) -> bool:
        inputs, (train, test) = self._state.inputs, self._splits
        if test is None:
            return False
        rows = test.inputs[:_MOST_DOTS]
        both = rows if train is None else np.concatenate([rows, train.inputs])
        if (index := nearest_dot(self.places(both), point, self._radius + 1.5)) is None:
            return False
        if train is None or index < len(rows):
            inputs.put(Sample(index))
        else:
            inputs.put(Given(both[index].astype(float), f"Training sample {index - len(rows) + 1:,}"))
            if train.targets is not None and self._state.shown.signature.task == "classify":
                inputs.set_target(int(train.targets[index - len(rows)]))
        return True

    def _pick_point(self, point: QPointF) -> None:
        plot = self.plot
        raw = self._extent.point((point.x() - plot.left()) / plot.width(), (plot.bottom() - point.y()) / plot.height())
        self._state.inputs.put(Given(raw, f"Point ({raw[0]:g}, {raw[1]:g})".replace("-", "−")))

    def _forget(self) -> None:
        self.field = self._asked = None
        self._state.jobs.cancel(f"decision map {id(self)}")
        self._refresh()

    def _refresh(self) -> None:
        state = self._state
        if not (self.isVisible() and self.suits(state)):
            return
        self.update()
        model, data, theme, extent = state.shown.model, state.shown.data, state.theme, self._extent
        if self._asked == (model, theme):
            return
        self._asked = model, theme

        def work(_: Report) -> Field:
            answers = decision_map(model, extent)
            if model.signature.task == "classify":
                return Field(class_picture(answers, theme), (0, 1))
            targets = data.train.targets if data else None
            span = span_of(answers[..., 0] if targets is None else targets[:, 0])
            return Field(quantity_picture(answers[..., 0], span, theme), span)

        state.jobs.submit(f"decision map {id(self)}", work, self._show_field, streaming=True, owner=self)

    def _show_field(self, field: Field) -> None:
        self.field = field
        self.update()

    def _dot_picture(self) -> QImage:
        state, theme = self._state, self._state.theme
        key = (state.shown.data, state.timeline.plan.train_count, theme, self.plot, self.devicePixelRatioF())
        if self._dots is None or self._dots[0] != key:
            image, (train, test) = clear_image(self), self._splits
            with QPainter(image) as painter:
                is_few = train is not None and len(train) <= _FEW  # then they are the story, and go on top
                if train is not None and not is_few:
                    self._draw_split(painter, train, 2.0, faded(theme.text, 0.15))
                if test is not None and train is None:
                    self._draw_split(painter, test.head(_MOST_DOTS), self._radius, QColor(theme.well))
                elif test is not None:
                    self._draw_split(painter, hollow := test.head(_MOST_DOTS), self._radius, None)
                    holes = np.full(len(hollow), QColor(theme.well).rgba())
                    draw_dots(painter, self.places(hollow.inputs), holes, self._radius - 1.3)
                if train is not None and is_few:
                    self._draw_split(painter, train, 4.2, QColor(theme.text))
            self._dots = key, image
        return self._dots[1]

    def _draw_split(self, painter: QPainter, split: Split, radius: float, rim: QColor | None) -> None:
        shown, theme = self._state.shown, self._state.theme
        if split.targets is None or shown.data is None or shown.data.train.targets is None:
            colours = np.full(len(split), QColor(theme.muted).rgba())
        elif shown.signature.task == "classify":
            colours = class_colours(split.targets, theme)
        else:
            colours = quantity_colours(split.targets[:, 0], span_of(shown.data.train.targets[:, 0]), theme)
        draw_dots(painter, self.places(split.inputs), colours, radius, rim)

    def _draw_axes(self, painter: QPainter) -> None:
        plot, theme, extent = self.plot, self._state.theme, self._extent
        for axis, length, ends in ((0, plot.width(), extent[:2]), (1, plot.height(), extent[2:])):
            painter.save()
            painter.translate(plot.bottomLeft())
            painter.rotate(-90 * axis)
            y = (_AXIS / 2 + 1) * (-1 if axis else 1)
            used = write(painter, 0, y, figures(ends[0]), theme.muted, TINY, align="left")
            used = max(used, write(painter, length, y, figures(ends[1]), theme.muted, TINY, align="right"))
            name = input_name(self._state.shown.signature, axis)
            write(painter, length / 2, y, name, theme.text, TINY + 1, MEDIUM, room=length - 2 * used - 12)
            painter.restore()
