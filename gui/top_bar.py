"""The bar along the top: the menu, the run on show, the three phases, and long work in progress."""

from functools import partial

from PySide6.QtWidgets import QFrame, QProgressBar

from backscope.gui.actions.table import Actions
from backscope.gui.state.script import Phase
from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import icon
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import BODY, SMALL
from backscope.gui.widgets.controls import (
    STRETCH,
    ShortenedLabel,
    as_menu_text,
    as_tip,
    button,
    column,
    holding,
    menu_button,
    plain_button,
    row,
)
from backscope.model.network.activations import ACTIVATIONS
from backscope.model.network.losses import LOSSES
from backscope.model.presets.catalogue import PRESETS


class TopBar(QFrame):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state, self._actions = state, actions
        self.setProperty("role", "bar")
        self._menu_button, menu = menu_button("Menu", "Everything that Backscope can do (F10)", "icon")
        self._menu_button.setShortcut("F10")
        actions.fill_menu(menu)
        self._runs_button, self._runs = menu_button(
            "Networks", "Switch to another open run, or start a preset (Ctrl+K)"
        )
        self._runs_button.setObjectName("networks")
        self._runs_button.setMinimumWidth(130)
        self._runs.aboutToShow.connect(self._list_runs)
        self._reader = button(actions["show_reader"])
        self._description = ShortenedLabel(BODY, role="muted")
        self._description.setIndent(6)
        self._job_title, self._job_bar = ShortenedLabel(SMALL, role="muted"), QProgressBar(textVisible=False)
        self._job_bar.setAccessibleName("Progress")
        cancel = plain_button("✕", "Cancel (Esc)", state.jobs.cancel_shown, "quiet")
        self._job = holding(row(column(self._job_title, self._job_bar, spacing=2), cancel, spacing=2))
        self._job.setFixedWidth(170)
        phases = [button(actions[f"play_{phase.value}"], phase.value) for phase in Phase]
        for phase in phases:
            phase.setMinimumWidth(88)
        left = row(self._menu_button, self._runs_button, self._reader, self._description, self._job, spacing=6)
        left.setStretch(3, 1)
        self._buttons = [button(actions[spec.name]) for spec in actions.specs.values() if spec.on_bar]
        right = row(STRETCH, *self._buttons, spacing=4)
        layout = row(left, row(*phases, spacing=4), right)
        layout.setStretch(0, 1)
        layout.setStretch(2, 1)
        layout.setContentsMargins(GAP, 6, GAP, 6)
        self.setLayout(layout)
        state.changed.connect(self._refresh)
        state.jobs.progressed.connect(self._show_job)
        state.theme_changed.connect(self._recolour)
        self._recolour()
        self._refresh()
        self._show_job()

    def _recolour(self) -> None:
        self._menu_button.setIcon(icon("menu", self._state.theme.text))

    def _refresh(self) -> None:
        document, plan = self._state.document, self._state.timeline.plan
        title = document.run.title + " (changed)" * (document.is_reader and bool(document.changes))
        title = as_menu_text(title if len(title) < 26 else title[:24].rstrip(" ,:") + "…")
        if title != self._runs_button.text():
            self._runs_button.setText(title)
            self._runs_button.setShortcut("Ctrl+K")  # setting the text clears it
        self._reader.setVisible(not document.is_reader)
        for each in self._buttons:
            each.setVisible(each.isEnabled())
        sizes = plan.architecture.sizes
        shape = " · ".join(map(str, sizes)) if len(sizes) <= 7 else f"{len(sizes) - 1} layers"
        is_diagonal = plan.settings.softmax_derivative == "diagonal"
        parts = [ACTIVATIONS[name].title for name in dict.fromkeys(plan.architecture.activations)]
        parts += [LOSSES[plan.settings.loss].title] * self._state.timeline.has_targets
        gist = "diagonal approximation" if is_diagonal else shape
        whole = f"{shape}    {', '.join(parts + [gist] * is_diagonal)}"
        self._description.show_longest(whole, f"{shape}    {gist}" if is_diagonal else shape, gist)

    def _show_job(self) -> None:
        job = self._state.jobs.shown
        self._job.setVisible(job is not None)
        if job:
            self._job_title.setText(job.title)
            self._job_bar.setMaximum(100 if job.share else 0)
            self._job_bar.setValue(round(100 * job.share))

    def _list_runs(self) -> None:
        state, menu = self._state, self._runs
        menu.clear()
        for document in state.documents:
            entry = menu.addAction(as_menu_text(document.run.title), partial(state.show_document, document))
            entry.setCheckable(True)
            entry.setChecked(document is state.document)
        menu.addAction(self._actions["new_run"])
        group = None
        for preset in PRESETS.values():
            if preset.group != group:
                menu.addSeparator()
                menu.addAction(group := preset.group).setEnabled(False)
            menu.addAction(as_menu_text(preset.title), partial(state.open_preset, preset)).setToolTip(
                as_tip(preset.about)
            )
