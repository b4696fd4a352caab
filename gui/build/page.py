"""The Build page: the data, the layers and every setting."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QScrollArea, QWidget

from backscope.gui.actions.table import Actions
from backscope.gui.build.data_choice import DataChoice
from backscope.gui.build.distortion import DistortionSlider
from backscope.gui.build.form import SettingsForm
from backscope.gui.build.layers import LayerEditor
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP, PADDING
from backscope.gui.theme.type import BODY, BOLD, SMALL
from backscope.gui.widgets.controls import STRETCH, Panel, ShortenedLabel, column, holding, label, row
from backscope.gui.widgets.fold import Fold
from backscope.model.numbers import figures
from backscope.model.training.settings import ABOUT

_LAYERS = ("hidden", "activation", "output_activation", "biases")
_COMMON = ("loss", "optimizer", "lr", "batch_size", "epochs")
_REGULARISING = ("l1", "l2", "dropout", "distortion")
_OTHERS = [name for name in ABOUT if name not in (*_LAYERS, *_COMMON, *_REGULARISING)]
"""So a new setting has a place without a change here."""


class BuildPage(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__("Edit network")
        self._state = state
        self._seen: object = None
        self.setObjectName("build_page")
        data, layers = DataChoice(state, actions), LayerEditor(state)
        common, regularising = SettingsForm(state, _COMMON), SettingsForm(state, _REGULARISING)
        live = SettingsForm(state, [name for name in _OTHERS if ABOUT[name].live])
        fixed = SettingsForm(state, [name for name in _OTHERS if not ABOUT[name].live])
        self._parts = (data, layers, common, regularising, live, fixed)
        self._distortion = DistortionSlider(state)
        self._count, self._effect = ShortenedLabel(SMALL, role="muted"), ShortenedLabel(SMALL, role="muted")
        self._count.setObjectName("parameter_count")
        self._effect.setObjectName("change_effect")
        self._rate = ShortenedLabel(SMALL, role="muted")
        self._rate.setObjectName("rate_now")
        folds = column(
            Fold("Schedule and update rule", live),
            Fold("Regularisation", holding(column(regularising, self._distortion, spacing=4))),
            Fold("Starting point", fixed),
            spacing=2,
        )
        content = column(
            _section("Data", None, data),
            _section("Layers", self._count, layers),
            _section("Training", self._effect, holding(column(common, self._rate, spacing=4))),
            folds,
            STRETCH,
            spacing=PADDING,
        )
        content.setContentsMargins(PADDING, PADDING - 2, PADDING - 2, PADDING)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(holding(content))
        self.setLayout(column(scroll, margin=2))
        state.changed.connect(self._refresh)
        state.theme_changed.connect(self._distortion.update)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        state, timeline = self._state, self._state.timeline
        if state.document.is_reader:
            self._effect.setText("a change starts a new run")
        elif timeline.step < timeline.branch.end:
            self._effect.setText("a change here starts a branch")
        else:
            self._effect.setText("changes apply without a reset")
        settings = timeline.settings
        rate = settings.rate_at(timeline.plan.epochs_at(timeline.step))
        self._rate.setText(f"The {settings.schedule} schedule makes the rate {figures(rate)} here.")
        self._rate.setVisible(settings.schedule != "constant")
        seen = (state.building.settings, timeline.plan, state.building.data)
        if seen != self._seen:
            self._seen = seen
            for part in self._parts:
                part.refresh()
            self._count.setText(f"{timeline.plan.architecture.parameter_count:,} weights and biases")
            self._distortion.setVisible(timeline.signature.is_picture)
            self._distortion.update()


def _section(title: str, remark: ShortenedLabel | None, body: QWidget) -> QLayout:
    heading = row(label(title, BODY, BOLD), remark)
    heading.setStretch(1, 1)
    if remark:
        remark.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    return column(heading, body, spacing=GAP - 2)
