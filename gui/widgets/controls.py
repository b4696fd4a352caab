"""Labels, buttons and boxes as Backscope makes them: plain text, a tooltip, an accessible name, a keyboard route."""

import html
from collections.abc import Callable, Mapping
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from backscope.gui.theme.measures import CONTROL_HEIGHT, GAP, ICON, PADDING
from backscope.gui.theme.type import BODY, MEDIUM, REGULAR, font

T = TypeVar("T")
W = TypeVar("W", bound=QWidget)
STRETCH = None
"""In `row` and `column`, room that grows."""


def described(widget: W, name: str, tip: str = "") -> W:
    widget.setAccessibleName(name)
    widget.setToolTip(as_tip(tip or name))
    return widget


def as_tip(text: str) -> str:
    """A tooltip that shows `text` as it is. Qt would read any markup in it."""
    return f"<p style='white-space: {'pre' if len(text) < 70 else 'pre-wrap'}'>{html.escape(text)}</p>"


def as_menu_text(text: str) -> str:
    """Text for a menu or a button, where a lone & would vanish."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    """Pick one of the variants in theme/style.py."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def label(
    text: str = "", size: int = BODY, weight: QFont.Weight = REGULAR, role: str = "", *, wrap: bool = False
) -> QLabel:
    result = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    result.setFont(font(size, weight))
    result.setProperty("role", role)
    return result


class ShortenedLabel(QLabel):
    """One line that ends in … where it has no room, and never pushes its neighbours about."""

    def __init__(self, size: int = BODY, weight: QFont.Weight = REGULAR, role: str = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._shorter: tuple[str, ...] = ()
        self.setFont(font(size, weight))
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def setText(self, text: str) -> None:
        self.show_longest(text)

    def show_longest(self, text: str, *shorter: str) -> None:
        """Show `text`, or where that has no room, the first of `shorter` that has."""
        self._shorter = shorter
        if text != self.text():
            super().setText(text)
            self.setToolTip(as_tip(text) if text else "")

    def paintEvent(self, _event: QPaintEvent) -> None:
        place, metrics = self.rect().adjusted(max(self.indent(), 0), 0, 0, 0), self.fontMetrics()
        texts = (self.text(), *self._shorter)
        text = next((text for text in texts if metrics.horizontalAdvance(text) <= place.width()), texts[-1])
        with QPainter(self) as painter:
            painter.drawText(
                place, self.alignment(), metrics.elidedText(text, Qt.TextElideMode.ElideRight, place.width())
            )


def button(action: QAction, role: str = "", *, icon_only: bool = False, wide: bool = False) -> QToolButton:
    """A button that stands for an action of the table."""
    result = _tool_button(role or ("icon" if icon_only else ""))
    result.setDefaultAction(action)
    result.setAccessibleName(action.text())
    style = Qt.ToolButtonStyle
    result.setToolButtonStyle(style.ToolButtonIconOnly if icon_only else style.ToolButtonTextOnly)
    if wide:
        result.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return result


def plain_button(text: str, tip: str, clicked: Callable[[], object], role: str = "") -> QToolButton:
    """A button for something that belongs to one panel, and has no place in the menus."""
    result = described(_tool_button(role), text, tip)
    result.setText(as_menu_text(text))
    result.clicked.connect(lambda: clicked())
    return result


def dialog_button(text: str, tip: str, clicked: Callable[[], object], *, is_default: bool = False) -> QPushButton:
    result = described(QPushButton(as_menu_text(text), default=is_default), text, tip)
    result.clicked.connect(lambda: clicked())
    return result


def menu_button(name: str, tip: str, role: str = "menu") -> tuple[QToolButton, QMenu]:
    result = described(_tool_button(role), name, tip)
    menu = QMenu(result, toolTipsVisible=True)
    result.setMenu(menu)
    result.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return result, menu


def add_heading(menu: QMenu, text: str) -> None:
    menu.addSeparator()
    menu.addAction(text).setEnabled(False)


def add_choice(menu: QMenu, text: str, chosen: Callable[[], object], *, is_ticked: bool, tip: str = "") -> None:
    entry = menu.addAction(as_menu_text(text), chosen)
    entry.setCheckable(True)
    entry.setChecked(is_ticked)
    if tip:
        entry.setToolTip(as_tip(tip))


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip(" ,:") + "…"


def combo_box(name: str, tip: str) -> QComboBox:
    box = described(QComboBox(), name, tip)
    box.setItemDelegate(QStyledItemDelegate(box))  # Qt replaces its own at each switch of theme, and frees none
    return box


def choice_box(name: str, tip: str, choices: Mapping[str, T], chosen: Callable[[T], object]) -> QComboBox:
    """A box of `choices` by title. `chosen` is called only when the user picks one."""
    box, values = combo_box(name, tip), list(choices.values())
    box.addItems(list(choices))
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    box.setMaxVisibleItems(20)
    box.activated.connect(lambda index: chosen(values[index]))
    return box


def row(*items: QWidget | QLayout | None, spacing: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margin)


def column(*items: QWidget | QLayout | None, spacing: int = GAP, margin: int = 0) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margin)


def holding(layout: QLayout) -> QWidget:
    """A bare widget around a layout, so that it can be hidden as one."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class Panel(QFrame):
    """A rounded region of the window."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.setAccessibleName(name)

    def fill(self, layout: QLayout) -> None:
        layout.setContentsMargins(PADDING, PADDING - 2, PADDING, PADDING)
        self.setLayout(layout)


def _tool_button(role: str) -> QToolButton:
    result = QToolButton()
    result.setProperty("role", role)
    result.setFont(font(BODY, MEDIUM))
    result.setIconSize(QSize(ICON, ICON))
    result.setMaximumHeight(CONTROL_HEIGHT)  # Qt would make some 3 px taller than the boxes beside them
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click must not leave Space aimed at the button
    return result


def _filled(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...], spacing: int, margin: int) -> QBoxLayout:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        if item is STRETCH:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        elif item is not None:
            layout.addWidget(item)
    return layout
