"""The strip along the bottom: the controls of training, where the run stands, its charts and its timeline."""

from PySide6.QtCore import Qt

from backscope.gui.actions.table import Actions
from backscope.gui.state.state import AppState
from backscope.gui.state.training import Pace, Unit
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import BOLD, FIGURE, SMALL
from backscope.gui.time.branches import BranchMenu, Legend
from backscope.gui.time.charts import SCALE_WIDTH, Chart
from backscope.gui.time.figures import ACCURACY, LOSS, figures_of
from backscope.gui.time.slider import TimelineSlider
from backscope.gui.widgets.controls import (
    STRETCH,
    Panel,
    ShortenedLabel,
    button,
    choice_box,
    column,
    holding,
    label,
    row,
)

_CONTROLS_WIDTH = 300
_NO_DATA = "This network came without data. Press Train to choose some to test it and train it on."
_PACE_TIP = (
    "Slow motion plays forward, backward and update for each batch. "
    "Normal speed keeps small runs to 60 epochs a second."
)


class TimeStrip(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__("Training")
        self._state = state
        training = state.training
        self._unit = choice_box(
            "Step size", "How far a step goes", {f"by {u.value}": u for u in Unit}, training.set_unit
        )
        self._pace = choice_box("Training speed", _PACE_TIP, {pace.value: pace for pace in Pace}, training.set_pace)
        self._epoch, self._score = ShortenedLabel(FIGURE, BOLD), ShortenedLabel(FIGURE, BOLD)
        self._epoch.setObjectName("epoch")
        self._epoch.setAccessibleName("Epoch")
        self._score.setObjectName("test_score")
        self._batch, self._score_name = ShortenedLabel(SMALL, role="muted"), ShortenedLabel(SMALL, role="muted")
        self._score_name.setObjectName("score_name")
        self._summary = label("", SMALL, role="muted", wrap=True)
        self._summary.setAlignment(Qt.AlignmentFlag.AlignBottom)
        steps = (button(actions[name], icon_only=True) for name in ("rewind", "step_back", "step_forward"))
        stepping = row(*steps, self._unit, BranchMenu(state, actions), spacing=4)
        stepping.setStretch(3, 1)
        figures = row(column(self._batch, self._epoch, spacing=0), column(self._score_name, self._score, spacing=0))
        self._standing = holding(column(figures, self._summary, spacing=4))
        controls = holding(
            column(
                row(button(actions["toggle_training"], "primary", wide=True), self._pace, spacing=4),
                stepping,
                STRETCH,
                self._standing,
                spacing=4,
            )
        )
        controls.setFixedWidth(_CONTROLS_WIDTH)
        self._accuracy = Chart(state, ACCURACY)
        charts = row(Chart(state, LOSS), self._accuracy, spacing=3 * GAP)
        for at in range(2):
            charts.setStretch(at, 1)
        self._slider = row(TimelineSlider(state))
        self._history = holding(column(Legend(state), charts, self._slider, spacing=2))
        self._lack = label(_NO_DATA, role="muted", wrap=True)
        self._lack.setObjectName("no_history")
        self._lack.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.fill(row(controls, self._history, self._lack, spacing=3 * GAP))
        state.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        state, timeline = self._state, self._state.timeline
        plan, shown = timeline.plan, figures_of(timeline.branch)
        self._unit.setCurrentIndex(list(Unit).index(state.training.unit))
        self._pace.setCurrentIndex(list(Pace).index(state.training.pace))
        epoch, offset = plan.place(timeline.step)
        batch = -(-offset // plan.batch_size)
        self._epoch.setText(f"{epoch:,} + {batch}/{plan.steps_per_epoch}" if offset else f"{epoch:,}")
        self._batch.setText("Epochs + batches" if offset else "Epoch")
        self._score_name.setText(shown[-1].test_title(timeline.run))
        self._score.setText(shown[-1].test_text(None if state.values_hidden else state.metric))
        has_history = timeline.has_history
        summary = plan.settings.summary
        if not timeline.is_exact_at(timeline.step):
            summary = f"{summary.split(' · ')[0]} · only its checkpoints can be shown"
        self._summary.setText(summary)
        self._accuracy.setVisible(ACCURACY in shown)
        self._slider.setContentsMargins(0 if ACCURACY in shown else SCALE_WIDTH, 0, 0, 0)
        self._lack.setVisible(not has_history)
        for part in (self._history, self._standing):
            part.setVisible(has_history)
        # Samples without targets cannot be trained on, and the graph has a better use for the room.
        if self.parent():
            self.setVisible(has_history or timeline.data is None)
        for box in (self._unit, self._pace):
            box.setEnabled(has_history)
