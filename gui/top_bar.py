"""The bar along the top: the menu, the run on show, the three phases, and long work in progress."""

from PySide6.QtWidgets import QFrame, QProgressBar

from backscope.gui.actions.table import Actions
from backscope.gui.runs_button import RunsButton
from backscope.gui.state.script import Phase
from backscope.gui.state.state import AppState
from backscope.gui.theme.icons import icon
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import BODY, SMALL
from backscope.gui.widgets.controls import (
    STRETCH,
    ShortenedLabel,
    button,
    column,
    described,
    holding,
    menu_button,
    plain_button,
    row,
)
from backscope.model.network.activations import ACTIVATIONS
from backscope.model.network.losses import LOSSES

_HEIGHT = 42


class TopBar(QFrame):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__()
        self._state = state
        self.setProperty("role", "bar")
        self.setFixedHeight(_HEIGHT)  # or a button whose text changes would move the whole window down a little
        self._menu_button, menu = menu_button("Menu", "Everything that Backscope can do (F10)", "icon")
        self._menu_button.setShortcut("F10")
        actions.list_in(menu)
        self._reader = button(actions["show_reader"])
        self._description = ShortenedLabel(BODY, role="muted")
        self._description.setIndent(6)
        self._job_title, self._job_bar = ShortenedLabel(SMALL, role="muted"), QProgressBar(textVisible=False)
        described(self._job_bar, "Progress")
        cancel = plain_button("✕", "Cancel (Esc)", state.jobs.cancel_shown, "quiet")
        self._job = holding(row(column(self._job_title, self._job_bar, spacing=2), cancel, spacing=2))
        self._job.setFixedWidth(170)
        phases = [button(actions[f"play_{phase.value}"], phase.value) for phase in Phase]
        for phase in phases:
            phase.setMinimumWidth(88)
        left = row(self._menu_button, RunsButton(state, actions), self._reader, self._description, self._job, spacing=6)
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
