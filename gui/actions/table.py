"""The table of actions as QActions of a window, kept up to date with the state."""

from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from backscope.gui.actions.spec import MENUS, Action
from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import icon
from backscope.gui.widgets.controls import as_menu_text, as_tip


class Actions(QObject):
    def __init__(self, state: AppState, specs: Iterable[Action]) -> None:
        super().__init__(state.window)
        self._state = state
        self.specs = {spec.name: spec for spec in specs}
        self._actions = {name: self._make(spec) for name, spec in self.specs.items()}
        self._looks: dict[str, tuple[str, str, str]] = {}
        state.window.addActions(list(self._actions.values()))
        state.changed.connect(self._refresh)
        state.theme_changed.connect(self._refresh)
        self._refresh()

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def list_in(self, menu: QMenu) -> None:
        """Fill a menu with every action, under its heading."""
        for title in MENUS:
            if specs := [spec for spec in self.specs.values() if spec.menu == title]:
                part = menu.addMenu(title)
                part.setToolTipsVisible(True)
                for spec in specs:
                    if spec.starts_group:
                        part.addSeparator()
                    part.addAction(self[spec.name])

    def _make(self, spec: Action) -> QAction:
        action = QAction(self)
        action.setObjectName(spec.name)
        action.setShortcuts([QKeySequence(key) for key in spec.keys])
        action.setCheckable(spec.checked is not None)
        action.setIconVisibleInMenu(False)
        keys = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})" if spec.keys else ""
        action.setToolTip(as_tip(spec.tip + keys))
        action.triggered.connect(self._run)
        return action

    def _run(self) -> None:
        with self._state.notices.refusing():
            self.specs[self.sender().objectName()].run(self._state)
        self._refresh()  # Qt has toggled a checkable action, whatever the state says

    def _refresh(self) -> None:
        state = self._state

        def now(value: str | Callable[[AppState], str]) -> str:
            return value if isinstance(value, str) else value(state)

        for name, spec in self.specs.items():
            action = self._actions[name]
            action.setEnabled(bool(spec.enabled(state)))
            if spec.checked:
                action.setChecked(spec.checked(state))
            title, picture, _ = look = (now(spec.title), now(spec.icon), state.theme.name)
            if look != self._looks.get(name):
                self._looks[name] = look
                action.setText(as_menu_text(title))
                action.setIconText(spec.short or title.removesuffix("…"))
                if picture:
                    action.setIcon(icon(picture, state.theme.text, state.theme.faint))
