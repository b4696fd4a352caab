"""A form for settings, made from their one definition."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from backscope.gui.build.fields import Field
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP
from backscope.gui.widgets.controls import label
from backscope.model.network.losses import LOSSES
from backscope.model.network.optimizers import OPTIMIZERS
from backscope.model.training.settings import ABOUT, Settings

_LABEL_WIDTH = 116
_TITLES = {
    **{name: loss.title for name, loss in LOSSES.items()},
    **{name: optimizer.title for name, optimizer in OPTIMIZERS.items()},
    "he": "He",
    "glorot": "Glorot",
}


class SettingsForm(QWidget):
    def __init__(self, state: AppState, names: Iterable[str]) -> None:
        super().__init__()
        self._state = state
        self._rows: dict[str, tuple[QWidget, Field]] = {}
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(4)
        grid.setColumnMinimumWidth(0, _LABEL_WIDTH)
        grid.setColumnStretch(1, 1)
        for at, name in enumerate(names):
            about = ABOUT[name]
            when = "It can change in mid-run." if about.live else "Changing it starts a new run."
            tip = f"{about.title}: {about.help}. {when}"
            field = Field(state, about.title, tip, _kind_of(name), partial(self._change, name))
            field.widget.setObjectName(f"setting_{name}")
            title = label(about.title)
            title.setToolTip(field.widget.toolTip())
            title.setBuddy(field.widget)
            title.setMinimumHeight(28)
            grid.addWidget(title, at, 0)
            grid.addWidget(field.widget, at, 1)
            self._rows[name] = title, field

    def refresh(self) -> None:
        building, plan = self._state.building, self._state.timeline.plan
        settings, data = building.settings, building.data
        has_no_effect = {
            "horizon": settings.schedule == "constant",
            "init_range": settings.init != "uniform",
            "dropout": not settings.hidden,
            "distortion": not plan.signature.is_picture,
        }
        for name, (title, field) in self._rows.items():
            value = getattr(settings, name)
            if name == "train_size":
                value = value or (len(data.train) if data else plan.train_count)
            field.show_value(value)
            for widget in (title, field.widget):
                widget.setEnabled(not has_no_effect.get(name))

    def _change(self, name: str, value: Any) -> None:
        self._state.building.change(**{name: value})


def _kind_of(name: str) -> type | Mapping[str, Any]:
    about = ABOUT[name]
    if not about.choices:
        return about.kind
    own: dict[str, Any] = {"the data's own": None} if getattr(Settings(), name) is None else {}
    return own | {_TITLES.get(choice, choice): choice for choice in about.choices}
