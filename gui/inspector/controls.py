"""The inspector's heading, its tabs, and the row that edits the selection."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget
from shiboken6 import isValid

from backscope.gui.actions.table import Actions
from backscope.gui.state.inspecting import Tab
from backscope.gui.state.selection import Edge
from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import icon
from backscope.gui.theme.measures import PADDING
from backscope.gui.theme.type import BOLD, MEDIUM, SMALL, TITLE, font
from backscope.gui.widgets.controls import (
    STRETCH,
    ShortenedLabel,
    button,
    column,
    holding,
    label,
    menu_button,
    plain_button,
    row,
)
from backscope.gui.widgets.number_field import NumberField

_TABS = {
    Tab.OVERVIEW: ("Overview", "What does most in the pass, as it moves"),
    Tab.LOSS: ("Loss", "The loss, term by term, and the output's δ"),
    Tab.ARITHMETIC: ("Arithmetic", "Every number, and where it comes from"),
    Tab.DERIVATION: ("Derive", "Derive this gradient move by move (D)"),
    Tab.CHECK: ("Check", "Check this gradient against a finite difference (G)"),
    Tab.RULES: ("Diagonal", "The diagonal, exact and numerical gradients, and the terms that the diagonal drops"),
    Tab.MATRIX: ("All numbers", "Scroll through the layer's matrices"),
}
_MENU = (
    ("column_notation", "row_notation"),
    ("more_digits", "fewer_digits"),
    ("copy_arithmetic", "copy_arithmetic_latex"),
)


class Header(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state = state
        self._title, self._subtitle = label("", TITLE, BOLD, wrap=True), ShortenedLabel(SMALL, role="muted")
        self._title.setObjectName("inspector_title")
        self._title.setMinimumWidth(120)
        self._back = button(actions["inspect_back"], "quiet", icon_only=True)
        self._options, menu = menu_button("Notation, digits and copying", "Notation, digits and copying", "quiet")
        for group in _MENU:
            menu.addSeparator()
            menu.addActions([actions[name] for name in group])
        self._tabs = {tab: self._tab_button(tab) for tab in Tab}
        self._tab_row = holding(row(*self._tabs.values(), STRETCH, spacing=2))
        wide = button(actions["widen_inspector"], "quiet", icon_only=True)
        top = row(self._back, self._title, self._options, wide, spacing=2)
        top.setStretch(1, 1)
        layout = column(top, self._subtitle, self._tab_row, spacing=3)
        layout.setContentsMargins(PADDING, 0, PADDING - 4, 0)
        self.setLayout(layout)
        state.theme_changed.connect(self._retheme)
        self._retheme()

    def show_titles(self, title: str, subtitle: str) -> None:
        inspecting = self._state.inspecting
        self._title.setText(title)
        self._subtitle.setText(subtitle)
        self._subtitle.setVisible(inspecting.part is not None)
        self._back.setVisible(inspecting.part is not None)
        self._show_tabs()

    def _show_tabs(self) -> None:
        tabs, current = self._state.inspecting.tabs, self._state.inspecting.tab
        self._tab_row.setVisible(len(tabs) > 1)
        for tab, control in self._tabs.items():
            control.setVisible(tab in tabs)
            control.setChecked(tab is current)

    def _tab_button(self, tab: Tab) -> QToolButton:
        control = plain_button(*_TABS[tab], partial(self._choose, tab), "quiet")
        control.setObjectName(f"inspector_{tab.value}_tab")
        control.setFont(font(SMALL + 1, MEDIUM))
        control.setCheckable(True)  # not exclusive: Qt would let Tab reach only one of them, even a hidden one
        return control

    def _choose(self, tab: Tab) -> None:
        self._state.inspecting.show_tab(tab)
        self._show_tabs()

    def _retheme(self) -> None:
        self._options.setIcon(icon("settings-2", self._state.theme.text))


class Footer(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state, inspecting = state, state.inspecting
        self._name = label(role="muted")
        tip = "Type another value and press Enter to see its effect"
        self._field = NumberField("Weight or bias", tip, inspecting.set_value, state.notices.refuse)
        self._field.setObjectName("inspector_value")
        self._field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._field.returnPressed.connect(self._end_editing)
        self._focused_before: QWidget | None = None
        self._edited: Edge | None = None
        self._switch = button(actions["switch_neuron"], wide=True)
        self._undo = button(actions["undo_edit"], icon_only=True)
        self._editing = holding(row(self._name, self._field, self._switch, self._undo, spacing=6))
        self._move = label(role="muted")
        self._move.setObjectName("inspector_move")
        earlier, later = button(actions["previous_move"], icon_only=True), button(actions["next_move"], "primary")
        self._stepping = holding(row(self._move, STRETCH, earlier, later, spacing=6))
        layout = column(self._editing, self._stepping)
        layout.setContentsMargins(PADDING, 0, PADDING, 0)
        self.setLayout(layout)
        inspecting.edit_asked.connect(self._begin_editing)

    def refresh(self) -> None:
        inspecting = self._state.inspecting
        edge, is_deriving = inspecting.parameter, inspecting.tab is Tab.DERIVATION
        if edge != self._edited:  # what was half typed was meant for another weight
            self._edited = edge
            self._field.setModified(False)
        if edge:
            self._name.setText("Bias" if edge.source is None else "Weight")
            self._field.show_value(inspecting.value)
        if is_deriving:
            self._move.setText(f"Move {inspecting.move + 1} of {inspecting.move_count}")
        for control in (self._name, self._field):
            control.setVisible(edge is not None)
        self._switch.setVisible(inspecting.hidden_neuron is not None)
        self._stepping.setVisible(is_deriving)
        self._editing.setVisible(not is_deriving)
        self.setVisible(bool(edge or inspecting.hidden_neuron))

    def _begin_editing(self) -> None:
        self._focused_before = self.window().focusWidget()
        self._field.setFocus()
        self._field.selectAll()

    def _end_editing(self) -> None:
        """Hand the keys back, so that Ctrl+Z takes back the edit and not the typing."""
        before, self._focused_before = self._focused_before, None
        self._field.clearFocus()
        if before and before is not self._field and isValid(before):
            before.setFocus()
