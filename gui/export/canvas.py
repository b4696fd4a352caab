"""A figure: the graph, with its caption or the state of training under it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

from backscope.gui.export.bands import BEATS_HEIGHT, TRAINING_HEIGHT, TrainingBand, draw_beats
from backscope.gui.export.options import FILMS, USUAL_SIZE, Options, pixels_of
from backscope.gui.export.shot import Shot
from backscope.gui.graph.captions import caption
from backscope.gui.graph.edge_labels import label_places
from backscope.gui.graph.painter import paint_graph
from backscope.gui.graph.scene import HINTS, Scene
from backscope.gui.theme.colours import THEMES, Theme
from backscope.gui.theme.measures import GAP, PADDING, RADIUS
from backscope.gui.theme.type import MEDIUM, TINY, TITLE, text_width
from backscope.gui.time.axis import TimeAxis
from backscope.gui.widgets.text import write
from backscope.model.training.metrics import measure

_CAPTION_HEIGHT, _CAPTION_SIZE = 34, TITLE + 1
_GROWTHS = (1.0, 1.2, 1.5, 2.0, 2.5, 3.0)


@dataclass(frozen=True, eq=False)
class Canvas:
    shot: Shot
    options: Options
    ending: str
    size: tuple[int, int]
    scale: float

    @classmethod
    def of(cls, shot: Shot, options: Options, ending: str) -> Self:
        """Without a given size, a still takes the smallest at which the most layers have their weights as labels."""
        growths = _GROWTHS[:1] if options.size or ending in FILMS else _GROWTHS
        width, height = options.size or USUAL_SIZE
        scale = options.scale_for(ending)
        canvases = (cls(shot, options, ending, (round(width * by), round(height * by)), scale) for by in growths)
        return max(canvases, key=lambda canvas: canvas._labelled_layers)

    @property
    def pixels(self) -> tuple[int, int]:
        return pixels_of(self.size, self.scale, self.ending)

    @property
    def theme(self) -> Theme:
        return THEMES[self.options.theme]

    @property
    def is_time_lapse(self) -> bool:
        return self.ending in FILMS and self.options.time_lapse

    @property
    def last_position(self) -> int:
        return self.shot.limit if self.shot.until is None else self.shot.until

    def image(self, position: float) -> QImage:
        """At a position in the pass."""
        return self._image(self._scene, position, None)

    def image_at_step(self, step: int) -> QImage:
        """At a step of the run."""
        shot, subject = self.shot.at_step(step), self.shot.subject
        branch, data = subject.branch, subject.run.data
        segment = branch.segment_at(step)
        metric = segment.metric_at(step)
        if metric is None and data and data.test.targets is not None:
            metric = measure(segment.plan, shot.shown.model.network, step, data)
        place = self._band.adjusted(PADDING, 0, 0, -GAP)
        band = TrainingBand(place, shot.subject.run, branch, self.axis, step, metric, shot.values_hidden)
        return self._image(self._scene_of(shot), math.ceil(shot.position), band)

    def draw_vectors(self, painter: QPainter) -> None:
        self._draw(painter, self._scene, math.ceil(self.shot.position), None, vector=True)

    @property
    def axis(self) -> TimeAxis:
        branch = self.shot.subject.branch
        return TimeAxis.spanning(branch.epochs_at(branch.end) or 1, branch.tip.plan.steps_per_epoch)

    @property
    def _band(self) -> QRectF:
        """The room under the graph."""
        height = (_CAPTION_HEIGHT + BEATS_HEIGHT * (self.ending in FILMS) + GAP // 2) * self.options.caption
        height = TRAINING_HEIGHT + GAP if self.is_time_lapse else height
        return QRectF(GAP, self.size[1] - height, self.size[0] - 2 * GAP, height)

    @cached_property
    def _scene(self) -> Scene:
        return self._scene_of(self.shot)

    def _scene_of(self, shot: Shot) -> Scene:
        scale = 1.0 if self.ending == ".svg" else self.scale
        return shot.scene(self._band.width(), self._band.top() - 2 * GAP, self.theme, scale)

    @property
    def _labelled_layers(self) -> int:
        layout = self._scene.layout
        return sum(label_places(layout, layer) is not None for layer in range(1, len(layout.columns)))

    def _image(self, scene: Scene, position: float, band: TrainingBand | None) -> QImage:
        image = QImage(*self.pixels, QImage.Format.Format_RGB32)
        image.fill(QColor(self.theme.background))
        image.setDevicePixelRatio(self.scale)
        with QPainter(image) as painter:
            self._draw(painter, scene, position, band, vector=False)
        return image

    def _draw(
        self, painter: QPainter, scene: Scene, position: float, band: TrainingBand | None, *, vector: bool
    ) -> None:
        theme, place = self.theme, self._band
        painter.setRenderHints(HINTS)
        painter.fillRect(QRectF(0, 0, *self.size), QColor(theme.background))
        painter.save()
        painter.translate(scene.on_pixels(QRectF(GAP, GAP, 1, 1)).topLeft())
        paint_graph(painter, scene, position, vector=vector)
        painter.restore()
        if band:
            painter.setPen(QColor(theme.panel))
            painter.setBrush(QColor(theme.panel))
            painter.drawRoundedRect(place.adjusted(0, 0, 0, -GAP), RADIUS, RADIUS)
            band.draw(painter, theme)
        elif self.options.caption:
            text = scene.worded(caption(scene.shown, position, values_hidden=scene.values_hidden))
            text = "The edges show the weights." if scene.shown.is_blank else text  # a reader of it cannot draw
            fitting = math.floor(_CAPTION_SIZE * 0.97 * place.width() / text_width(text, _CAPTION_SIZE, MEDIUM))
            x, y, size = place.center().x(), place.top() + 14, max(min(_CAPTION_SIZE, fitting), TINY - 2)
            write(painter, x, y, text, theme.text, size, MEDIUM, room=place.width())
            if self.ending in FILMS and (last := self.last_position):
                track = place.adjusted(place.width() / 5, _CAPTION_HEIGHT, -place.width() / 5, 0)
                draw_beats(painter, track, scene.beats[: last + 1], position, last, theme)
