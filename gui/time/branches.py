"""The menu of branches and comparisons, and the legend of what is compared."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap, QResizeEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.state.comparing import MOST_COMPARED, Rival
from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import icon
from backscope.gui.theme.type import SMALL, font
from backscope.gui.time.figures import LOSS, figures_of
from backscope.gui.time.marks import marks_of
from backscope.gui.widgets.controls import (
    STRETCH,
    add_choice,
    add_heading,
    as_menu_text,
    described,
    menu_button,
    plain_button,
    row,
    shortened,
)
from backscope.model.training.run import Branch

_MOST_CHANGES = 25
_SWATCH = QSize(14, 3)


class BranchMenu(QWidget):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state, self._actions = state, actions
        self._button, self._menu = menu_button(
            "Branches", "Branch from this step, switch between branches, or compare runs on the charts", "icon"
        )
        self._button.setObjectName("branches")
        self._menu.aboutToShow.connect(self._list)
        # Its entries hold on to their runs, which may be closed.
        self._menu.aboutToHide.connect(self._menu.clear, Qt.ConnectionType.QueuedConnection)
        self._changes = QMenu("Go to a change", self._button)
        self.setLayout(row(self._button))
        state.theme_changed.connect(self._recolour)
        self._recolour()

    def _recolour(self) -> None:
        self._button.setIcon(icon("git-branch", self._state.theme.text))

    def _list(self) -> None:
        state, menu, timeline, comparing = self._state, self._menu, self._state.timeline, self._state.comparing
        menu.clear()
        menu.addAction(self._actions["branch_here"])
        self._changes.clear()
        for mark in marks_of(timeline.branch)[-_MOST_CHANGES:]:
            self._changes.addAction(as_menu_text(shortened(mark.text, 90)), partial(timeline.seek, mark.step))
        menu.addMenu(self._changes).setEnabled(not self._changes.isEmpty())
        if len(timeline.run.branches) > 1:
            menu.addActions([self._actions["rename_branch"], self._actions["remove_branch"]])
            add_heading(menu, "Show")
            for branch in timeline.run.branches:
                text = f"{shortened(branch.name, 40)}\t{_outcome(state, branch)}"
                add_choice(
                    menu, text, partial(comparing.show, state.document, branch), is_ticked=branch is timeline.branch
                )
        if candidates := comparing.candidates:
            add_heading(menu, "Compare with")
        for rival in candidates:
            text = f"{shortened(rival.title, 40)}\t{_outcome(state, rival.branch)}"
            is_compared, tip = (
                bool(comparing.colour_of(rival.branch)),
                comparing.difference(rival) or "The same settings",
            )
            add_choice(menu, text, partial(comparing.toggle, rival.branch), is_ticked=is_compared, tip=tip)


class Legend(QWidget):
    """One line over the charts, there only while there are several branches or something is compared."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._seen: object = None
        self.setObjectName("comparison_legend")
        self._entries = [plain_button("", "", partial(self._show, at), "quiet") for at in range(-1, MOST_COMPARED)]
        self._stop = plain_button("✕", "Stop comparing", state.comparing.clear, "quiet")
        for at, entry in enumerate([*self._entries, self._stop]):
            entry.setObjectName(f"legend_{at}")
            entry.setFont(font(SMALL))
            entry.setIconSize(_SWATCH)
            entry.setStyleSheet("min-height: 12px; padding: 0 4px")
        for entry in self._entries:
            entry.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._entries[0].setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the branch on show leads nowhere
        self.setLayout(row(*self._entries, self._stop, STRETCH, spacing=6))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        state.changed.connect(self._refresh)
        state.theme_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        state, run, branch = self._state, self._state.timeline.run, self._state.timeline.branch
        rivals = state.comparing.rivals
        is_needed = bool(rivals) or len(run.branches) > 1
        self.setVisible(is_needed)
        ends = [(rival.title, rival.branch.tip, rival.branch.end) for rival in rivals]
        seen = (
            run.title,
            branch.name,
            branch.tip,
            len(run.branches),
            ends,
            state.theme,
            state.values_hidden,
            self.width(),
        )
        if not is_needed or seen == self._seen:
            return
        self._seen = seen
        names = [run.title] * any(rival.document is not state.document for rival in rivals)
        own = " › ".join(names + [branch.name] * (len(run.branches) > 1))
        lines = [(own, state.theme.text, "The branch on show"), *map(self._line, rivals)]
        metrics, room = self._stop.fontMetrics(), self.width() - 30 - 44 * len(lines)
        # The short titles take what they need, and the long ones share the rest.
        for left, at in enumerate(sorted(range(len(lines)), key=lambda at: len(lines[at][0]))):
            (text, colour, tip), entry = lines[at], self._entries[at]
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room // (len(lines) - left))
            room -= metrics.horizontalAdvance(shown)
            swatch = QPixmap(_SWATCH)
            swatch.fill(QColor(colour))
            described(entry, text, tip).setText(as_menu_text(shown))
            entry.setIcon(QIcon(swatch))
        for at, entry in enumerate(self._entries):
            entry.setVisible(at < len(lines))
        self._stop.setVisible(bool(rivals))

    def _line(self, rival: Rival) -> tuple[str, str, str]:
        comparing = self._state.comparing
        parts = (rival.title, _outcome(self._state, rival.branch), comparing.difference(rival))
        text = " · ".join(filter(None, parts))
        return text, comparing.colour_of(rival.branch) or "", f"{text}\nClick to show it."

    def _show(self, at: int) -> None:
        if at >= 0:
            rival = self._state.comparing.rivals[at]
            self._state.comparing.show(rival.document, rival.branch)


def _outcome(state: AppState, branch: Branch) -> str:
    """Its last test figure."""
    metrics = branch.metrics
    if not metrics or state.values_hidden:
        return ""
    score = figures_of(branch)[-1]
    return "loss " * (score is LOSS) + score.test_text(metrics[-1])
