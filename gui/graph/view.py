"""The widget that shows the graph, and takes the pointer and the keys."""

import math

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.graph.focus import part_at
from backscope.gui.graph.hover_card import describe, draw_card
from backscope.gui.graph.layout import Camera
from backscope.gui.graph.names import output_class
from backscope.gui.graph.painter import paint_graph, still, stills_needed
from backscope.gui.graph.scene import Scene
from backscope.gui.graph.walking import KEYS, walked
from backscope.gui.state.selection import Neuron, Part, exists
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import RADIUS
from backscope.model.arrays import Report

_QUICK_PIXELS = 2_200_000
"""Past this many device pixels, as past a number of weights, pictures are made off the window's thread."""
_DRAG = 4


class NetworkView(QWidget):
    def __init__(self, state: AppState, magnification: float = 1.0) -> None:
        super().__init__()
        self._state, self.magnification = state, magnification
        self._camera = Camera()
        self._scene = Scene(state.shown, 1, 1, state.theme)
        self._painted: tuple[Scene, float] | None = None
        """What was last painted, which stands in while a large picture is being made."""
        self._asked: tuple[Scene, set[int]] | None = None
        self._pointer: QPointF | None = None
        self._pressed: QPointF | None = None
        self._is_dragging = self._is_tabbed_to = False
        self.setObjectName("network_view")
        self.setAccessibleName("The network")
        self.setAccessibleDescription(KEYS)
        self.setMinimumSize(420, 260)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        for signal in (state.changed, state.playback.moved, state.selection.hover_changed, state.theme_changed):
            signal.connect(self.update)
        state.opened.connect(self.fit)
        state.selection.zoom_asked.connect(self._zoom_by_key)

    @property
    def scene(self) -> Scene:
        """The scene for the state and the size as they are now."""
        state, selection = self._state, self._state.selection
        focus = selection.hovered or selection.part
        self._scene = self._scene.changed(
            shown=state.shown,
            width=self.width() / self.magnification,
            height=self.height() / self.magnification,
            theme=state.theme,
            scale=self.devicePixelRatioF() * self.magnification,
            focus=focus if focus and exists(focus, state.shown.trace.network.architecture) else None,
            marked=state.lab.marked,
            values_hidden=state.values_hidden,
            notation=state.inspecting.notation,
            is_asking=state.playback.awaited is not None,
        )
        self._camera = self._scene.fitted.held_in_view(self._camera)
        self._scene = self._scene.changed(camera=self._camera)
        return self._scene

    @property
    def is_up_to_date(self) -> bool:
        return self._painted == (self.scene, self._state.playback.position)

    def point_of(self, neuron: Neuron) -> QPointF:
        return self.scene.layout.columns[neuron.layer].centre(neuron.index) * self.magnification

    def fit(self) -> None:
        self._camera = Camera()
        self.update()

    def zoom(self, factor: float, about: QPointF) -> None:
        zoom = min(max(self._camera.zoom * factor, 1.0), self.scene.fitted.most_zoom)
        self._camera = self._camera.zoomed(zoom, about)
        self.update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() != Qt.FocusReason.ActiveWindowFocusReason:
            self._is_tabbed_to = event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
        super().focusInEvent(event)

    def paintEvent(self, _event: QPaintEvent) -> None:
        self._paint()
        if self._is_tabbed_to and self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(self._state.theme.muted))
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)

    def _paint(self) -> None:
        scene, position = self.scene, self._state.playback.position
        is_large = self._state.is_large or scene.width * scene.height * scene.scale**2 > _QUICK_PIXELS
        if not is_large or self._prepare(scene, position):
            self._painted = scene, position
        with QPainter(self) as painter:
            painter.scale(self.magnification, self.magnification)
            if self._painted is None or self._painted[0] is not scene:
                painter.fillRect(QRectF(0, 0, scene.width + 1, scene.height + 1), QColor(scene.theme.background))
            if self._painted is None:
                return
            old, at = self._painted
            if is_large and not stills_needed(at) <= old.stills.keys():
                return
            if old.camera != scene.camera:  # move the old picture at once; the sharp one follows
                painter.translate(scene.camera.x, scene.camera.y)
                painter.scale(*[scene.camera.zoom / old.camera.zoom] * 2)
                painter.translate(-old.camera.x, -old.camera.y)
            paint_graph(painter, old, at)
            if old is scene and self._pointer and self._state.selection.hovered and scene.focus:
                draw_card(painter, scene, describe(scene, scene.beats[math.ceil(at)], scene.focus), self._pointer)

    def _prepare(self, scene: Scene, position: float) -> bool:
        """Have the stills for `position`, and the next one, made by a job. Returns whether it can be painted now."""
        needed, playback = stills_needed(position), self._state.playback
        is_ready = needed <= scene.stills.keys()
        wanted = needed | {min(max(needed) + 1, playback.limit)} if is_ready and playback.is_playing else needed
        if not wanted <= scene.stills.keys() and self._asked != (scene, wanted):
            self._asked = scene, wanted

            def make(report: Report) -> None:
                for index in sorted(wanted):
                    report(0)
                    still(scene, index)

            def show(_: None) -> None:
                if not is_ready:  # even if it is already outdated, it is newer than what is on screen
                    self._painted = scene, position
                self._asked = None
                self.update()

            self._state.jobs.submit(f"picture {id(self)}", make, show, streaming=True, owner=self)
        return is_ready

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._is_dragging, self._is_tabbed_to = event.position(), False, False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self._pointer = event.position() / self.magnification
            part = self._part_at(self._pointer, any_edge=False)
            self.setCursor(Qt.CursorShape.PointingHandCursor if part else Qt.CursorShape.ArrowCursor)
            self._state.selection.hover(part)
            if part:
                self.update()
        elif self._is_dragging or (event.position() - self._pressed).manhattanLength() > _DRAG:
            moved, camera = (event.position() - self._pressed) / self.magnification, self._camera
            self._camera = Camera(camera.zoom, camera.x + moved.x(), camera.y + moved.y())
            self._pressed, self._is_dragging = event.position(), True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self._state.selection.hover(None)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click, self._pressed = self._pressed is not None and not self._is_dragging, None
        self.unsetCursor()
        if was_click:
            part = self._part_at(event.position() / self.magnification, any_edge=True)
            if event.button() == Qt.MouseButton.LeftButton and self._make_target(part):
                return
            self._state.selection.select(None if part == self._state.selection.part else part)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not isinstance(self._part_at(event.position() / self.magnification, any_edge=False), Neuron):
            self._state.selection.select(None)
            self.fit()

    def leaveEvent(self, _event: QEvent) -> None:
        self._pointer = None
        self._state.selection.hover(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._state.selection.hover(None)
        self.zoom(1.25 ** (event.angleDelta().y() / 120), event.position() / self.magnification)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture:
            self.zoom(1 + event.value(), event.position() / self.magnification)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        selection = self._state.selection
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self._make_target(selection.part):
            return
        if (part := walked(self._state.shown, selection.part, event)) is None:
            super().keyPressEvent(event)
            return
        selection.select(part)
        if isinstance(part, Neuron):
            point, stage, camera = self.point_of(part) / self.magnification, self.scene.layout.stage, self._camera
            if not stage.contains(point):
                moved = stage.center() - point
                self._camera = Camera(camera.zoom, camera.x + moved.x(), camera.y + moved.y())

    def _zoom_by_key(self, factor: float) -> None:
        part, scene = self._state.selection.part, self.scene
        if isinstance(part, Neuron):
            self.zoom(factor, scene.layout.columns[part.layer].centre(part.index))
        else:
            self.zoom(factor, scene.layout.stage.center())

    def _part_at(self, point: QPointF, *, any_edge: bool) -> Part | None:
        """What is at `point` in the picture that is on screen."""
        if self._painted is None or self._painted[0].trace.network.sizes != self._state.shown.trace.network.sizes:
            return None
        scene, position = self._painted
        return part_at(scene, scene.beats[math.ceil(position)], point, any_edge=any_edge)

    def _make_target(self, part: Part | None) -> bool:
        """If `part` is an output that is not the target, make it so. Returns whether it did."""
        shown = self._state.shown
        outputs = shown.trace.network.sizes[-1]
        if not (isinstance(part, Neuron) and part.layer == shown.trace.depth and self._state.can_choose_target):
            return False
        target = 1 - (shown.target or 0) if outputs == 1 else output_class(shown.signature, outputs, part.index)
        if target == shown.target:
            return False
        self._state.choose_target(target)
        self._state.selection.hover(None)  # so that the pass that may follow is not dimmed
        return True
