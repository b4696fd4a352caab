"""A slider for the distortion, over pictures that show what it does to the input on show."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent

from backscope.gui.input.pictures import draw_fitted, ink_image
from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import described
from backscope.gui.widgets.track import Track
from backscope.model.handwriting.distortion import distort
from backscope.model.training.settings import ABOUT

_COPIES, _PICTURE, _BAR = 6, 46, 22
_MOST = ABOUT["distortion"].most


class DistortionSlider(Track):
    """The pictures follow the drag; the setting changes on letting go."""

    def __init__(self, state: AppState) -> None:
        super().__init__(_BAR + _PICTURE)
        self._state, self._held = state, 0.0
        self.setObjectName("distortion_slider")
        described(
            self, "Distortion slider", "Drag to see how training would warp the input on show, anew in each batch"
        )
        state.passed.connect(self.update)

    @property
    def strength(self) -> float:
        return self._held if self.isSliderDown() else self._state.building.settings.distortion

    def dragged(self, share: float, *, released: bool) -> None:
        self._held = round(share * _MOST, 1)
        if released:
            with self._state.notices.refusing():
                self._state.building.change(distortion=self._held)
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, float] = {Qt.Key.Key_Left: -0.1, Qt.Key.Key_Right: 0.1}
        if event.key() in steps:
            self.dragged(min(max((self.strength + steps[event.key()]) / _MOST, 0), 1), released=True)
        else:
            event.ignore()

    def paintEvent(self, _event: QPaintEvent) -> None:
        shown, theme, data = self._state.shown, self._state.theme, self._state.building.data
        if not shown.signature.is_picture:
            return
        picture = data.test.inputs[0].reshape(shown.raw.shape) if shown.is_blank and data else shown.raw
        copies = np.repeat(picture[None].astype(np.float32), _COPIES, axis=0)
        room = self.width() / _COPIES
        with QPainter(self) as painter:
            for at, warped in enumerate(distort(copies, np.random.default_rng(0), self.strength)):
                place = QRectF(at * room + 1, _BAR, room - 2, _PICTURE)
                draw_fitted(painter, place, ink_image(warped, shown.signature.full_ink, theme))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw_bar(painter, 0, 1, 10, theme.line)
            self.draw_bar(painter, 0, self.strength / _MOST, 10, theme.muted)
            self.draw_handle(painter, self.strength / _MOST, 10, theme)
