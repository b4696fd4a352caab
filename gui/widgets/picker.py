"""A widget that paints itself, and in which the arrow keys move and Enter picks."""

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import described

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class Picker(QWidget):
    def __init__(self, state: AppState, name: str, tip: str) -> None:
        super().__init__()
        self._state = state
        described(self, name, tip)
        self.setObjectName(name.lower().replace(" ", "_"))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    @property
    def is_pointing(self) -> bool:
        """Whether it is showing what the pointer is on, which a tooltip would cover."""
        return False

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def move_by(self, right: int, down: int) -> None:
        raise NotImplementedError

    def enter(self) -> None:
        """Nothing, where moving already picks."""

    def draw_well(self, painter: QPainter, place: QRectF) -> None:
        theme = self._state.theme
        painter.setPen(QPen(QColor(theme.muted), 1) if self.hasFocus() else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(theme.well))
        painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)

    def event(self, event: QEvent) -> bool:
        # While it has the focus, these keys are its own and not the window's shortcuts.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and _is_own(event):
            event.accept()
            return True
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.is_pointing:
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _is_own(event):
            super().keyPressEvent(event)
        elif event.key() in _ARROWS:
            self.move_by(*_ARROWS[event.key()])
        else:
            self.enter()


def _is_own(event: QKeyEvent) -> bool:
    return event.key() in (*_ARROWS, *_ENTER) and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
