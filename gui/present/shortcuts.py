"""The sheet of shortcuts. It is made from the table of actions, so it cannot fall behind."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QScrollArea, QWidget

from backscope.gui.actions.spec import MENUS
from backscope.gui.actions.table import Actions
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import BOLD, MEDIUM, SMALL, TITLE
from backscope.gui.widgets.controls import STRETCH, as_tip, column, holding, label, row

Row = tuple[str, list[str], str]
"""What it does, its keys, and a longer tip."""
_COLUMNS = (
    ("File", "Edit", "Input"),
    ("Pass", "Training", "Problem"),
    ("View", "Help"),
    ("In the graph", "With the mouse"),
)
_LONGEST = 34
_OF_WIDGETS = {
    "View": {"Open the menu": ["F10"], "Switch network, or start a preset": ["Ctrl+K"]},
    "In the graph": {
        "Move between neurons": ["←", "↑", "↓", "→"],
        "Go through a neuron's weights": ["Shift+↑", "Shift+↓"],
        "Select the layer": ["Home"],
        "Make the output the target": ["Enter"],
        "Make a digit the target": ["0 to 9"],
    },
    "With the mouse": {
        "Select a neuron, edge or layer": ["Click"],
        "Make an output the target": ["Click"],
        "Zoom": ["Wheel", "Pinch"],
        "Pan": ["Drag"],
        "Fit the network": ["Double click"],
        "Clear the pad": ["Right click"],
    },
}
"""Keys and gestures that widgets take themselves."""


def shortcut_groups(actions: Actions) -> dict[str, list[Row]]:
    groups: dict[str, list[Row]] = {menu: [] for menu in MENUS}
    for name, spec in actions.specs.items():
        keys = [key.toString(QKeySequence.SequenceFormat.NativeText) for key in actions[name].shortcuts()]
        if keys:
            # A title that changes with the state tells only half of what the key does.
            title = spec.tip if callable(spec.title) and len(spec.tip) <= _LONGEST else actions[name].text()
            groups[spec.menu].append((title.removesuffix("…"), keys, spec.tip))
    for group, rows in _OF_WIDGETS.items():
        groups.setdefault(group, []).extend((title, keys, title) for title, keys in rows.items())
    return {group: rows for group, rows in groups.items() if rows}


class ShortcutSheet(QDialog):
    def __init__(self, state: AppState) -> None:
        super().__init__(state.window)
        self._theme, actions = state.theme, state.window.findChild(Actions)
        assert actions
        self.setObjectName("shortcuts")
        self.setWindowTitle("Shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        groups = shortcut_groups(actions)
        columns = [[self._group(title, groups[title]) for title in titles] for titles in _COLUMNS]
        sheet = holding(row(*(column(*each, STRETCH, spacing=2 * GAP) for each in columns), spacing=28, margin=20))
        scroller = QScrollArea(widgetResizable=True)
        scroller.setAccessibleName("Shortcuts")
        scroller.setWidget(sheet)
        self.setLayout(column(scroller))
        sheet.ensurePolished()
        self.resize((sheet.sizeHint() * 1.02).boundedTo(self.screen().availableSize() * 0.94))
        closing = self.addAction("Close")
        closing.setShortcuts(actions["show_shortcuts"].shortcuts())
        closing.triggered.connect(self.close)

    def _group(self, title: str, rows: list[Row]) -> QWidget:
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(GAP)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(label(title, TITLE, BOLD), 0, 0)
        for number, (text, keys, tip) in enumerate(rows, 1):
            grid.addWidget(name := label(text, SMALL + 1, role="muted"), number, 0)
            name.setToolTip(as_tip(tip))
            grid.addLayout(row(STRETCH, *map(self._cap, keys), spacing=3), number, 1)
        return holding(grid)

    def _cap(self, key: str) -> QLabel:
        cap = label(key, SMALL, MEDIUM)
        cap.setStyleSheet(f"background: {self._theme.control}; border-radius: 4px; padding: 2px 3px; min-width: 10px")
        cap.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return cap
