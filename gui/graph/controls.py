"""Under the graph: the caption, and the controls of the pass."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.graph.captions import caption_now
from backscope.gui.state.playback import SPEEDS
from backscope.gui.state.script import Phase, span
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import faded
from backscope.gui.theme.type import BODY, MEDIUM, TINY
from backscope.gui.widgets.controls import ShortenedLabel, button, choice_box, column, described, holding, label, row
from backscope.gui.widgets.number_field import NumberField
from backscope.gui.widgets.text import write
from backscope.gui.widgets.track import Track

_SNAP = 0.12
_ROOM_FOR_NAMES = 190


class Caption(ShortenedLabel):
    def __init__(self, state: AppState, size: int = BODY) -> None:
        super().__init__(size, MEDIUM)
        self._state = state
        self.setObjectName("caption")
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        state.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self.setText(caption_now(self._state))


class Scrubber(Track):
    """A piece for each beat, in the colour of its phase."""

    def __init__(self, state: AppState) -> None:
        super().__init__(32)
        self._state = state
        self.setObjectName("scrubber")
        described(self, "Position in the pass", "Drag to move through the pass. Left and Right step a layer.")
        for signal in (state.playback.moved, state.playback.changed, state.theme_changed):
            signal.connect(self._refresh)

    def dragged(self, share: float, *, released: bool) -> None:
        position = share * (len(self._state.playback.beats) - 1)
        self._state.playback.seek(round(position) if abs(position - round(position)) < _SNAP else position)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Right:
            self._state.playback.step_forward()
        elif event.key() == Qt.Key.Key_Left:
            self._state.playback.step_back()
        else:
            event.ignore()

    def paintEvent(self, _event: QPaintEvent) -> None:
        playback, theme = self._state.playback, self._state.theme
        count, position, y = len(playback.beats) - 1, playback.position, 10.0
        colours = dict(zip(Phase, (theme.forward.positive, theme.gradient.positive, theme.text), strict=True))
        gap = min(3.0, self.width() / count / 5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for index, beat in enumerate(playback.beats[1:]):
                rest = faded(colours[beat.phase], 0.28) if index < playback.limit else theme.line
                self.draw_bar(painter, index / count, (index + 1) / count, y, rest, gap)
                self.draw_bar(painter, index / count, min(index + 1, position) / count, y, colours[beat.phase], gap)
            for phase in Phase:
                start, end = (self.x_of(edge / count) for edge in span(phase, playback.depth))
                middle, is_current = min((start + end) / 2, self.width() - 19), playback.beat.phase is phase
                if is_current or self.width() > _ROOM_FOR_NAMES:
                    write(painter, max(middle, 21), 25, phase.value, theme.text if is_current else theme.muted, TINY)
            self.draw_handle(painter, position / count, y, theme)

    def _refresh(self) -> None:
        self.setRange(0, len(self._state.playback.beats) - 1)
        self.setValue(round(self._state.playback.position))
        self.update()


class PassControls(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state = state
        speeds = {f"{speed:g}×": speed for speed in SPEEDS}
        self._speed = choice_box("Speed", "The speed of the pass", speeds, state.playback.set_speed)
        self._rate = NumberField("Learning rate", "", state.set_rate, state.notices.refuse, digits=4)
        self._rate.setObjectName("rate")
        self._rate.setFixedWidth(64)
        self._rate_part = holding(row(label("α"), self._rate))
        steps = (button(actions[name], icon_only=True) for name in ("pass_back", "toggle_pass", "pass_forward"))
        fit = button(actions["fit"], icon_only=True)
        controls = row(row(*steps, spacing=4), Scrubber(state), self._speed, self._rate_part, fit)
        controls.setStretch(1, 1)
        self.setLayout(column(Caption(state), controls))
        state.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state = self._state
        self._speed.setCurrentIndex(SPEEDS.index(state.playback.speed))
        self._rate_part.setVisible(state.shown.trace.has_backward or state.shown.signature.task == "classify")
        self._rate.setEnabled(state.inputs.lesson_rate is None)
        if state.inputs.lesson_rate is not None:
            self._rate.show_value(state.inputs.lesson_rate)
            described(self._rate, "Learning rate", "α of the lesson: the smallest that teaches this drawing")
        elif state.document.is_reader:
            self._rate.show_value(state.plain_rate)
            described(
                self._rate, "Learning rate", "α, the size of the update's step. The reader itself is not changed."
            )
        else:
            self._rate.show_value(state.timeline.settings.lr)
            described(self._rate, "Learning rate", "α of this run from here on, before its schedule scales it")
