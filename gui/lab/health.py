"""Dead and saturated neurons."""

import math

import numpy as np
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QWidget

from backscope.gui.lab.cells import NeuronCells
from backscope.gui.lab.section import Section
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import channels, packed
from backscope.gui.theme.type import SMALL, font
from backscope.gui.widgets.controls import ShortenedLabel, column, label, plain_button, row
from backscope.model.analysis.layers import Health, neuron_health
from backscope.model.analysis.moment import Moment
from backscope.model.numbers import percent

_CELL, _MOST_AREA = 15.0, 26_000


class HealthCells(NeuronCells):
    readout = 0

    def __init__(self, state: AppState, layer: int, caption: ShortenedLabel) -> None:
        super().__init__(state, f"Neurons of layer {layer}", "A cell for each neuron.", layer)
        self._caption = caption
        self.health = Health(np.zeros(0, bool), np.zeros(0, bool), np.zeros(0))

    @property
    def columns(self) -> int:
        return max(1, int(self.width() / min(_CELL, math.sqrt(_MOST_AREA / max(self.count, 1)))))

    def show_health(self, health: Health) -> None:
        self.health = health
        self.set_count(len(health.dead))
        self._caption.setText(self.describe(self.pointed))

    def draw_cells(self, painter: QPainter) -> None:
        theme, health = self._state.theme, self.health
        low, high = channels(theme.node), channels(theme.muted)
        colours = packed(low + (high - low) * health.responsive[:, None])
        self.draw_colours(painter, np.where(health.dead | health.saturated, QColor(theme.danger).rgba(), colours))
        self._caption.setText(self.describe(self.pointed))

    def describe(self, index: int | None) -> str:
        health = self.health
        if index is not None:
            state = "dead, " if health.dead[index] else "saturated, " if health.saturated[index] else ""
            return f"Neuron {index + 1}: {state}responds to {percent(health.responsive[index], 0)}"
        word, count = ("saturated", health.saturated.sum()) if health.saturated.any() else ("dead", health.dead.sum())
        return f"Layer {self.layer}: " + (
            f"{count:,} of {self.count:,} {word}" if count else f"all {self.count:,} respond"
        )


class LayerHealth(QWidget):
    def __init__(self, state: AppState, layer: int) -> None:
        super().__init__()
        self._state = state
        caption = ShortenedLabel(SMALL)
        caption.setObjectName(f"health_{layer}")
        caption.setFixedHeight(26)
        self._cells = HealthCells(state, layer, caption)
        self._select = plain_button(
            "Select them", "Ring them all in the graph, and select the first", self._mark, "quiet"
        )
        self._select.setObjectName(f"select_stuck_{layer}")
        self._select.setFont(font(SMALL))
        heading = row(caption, self._select, spacing=0)
        heading.setStretch(0, 1)
        self.setLayout(column(heading, self._cells, spacing=0))

    def show_health(self, health: Health) -> None:
        self._cells.show_health(health)
        self._select.setVisible(bool((health.dead | health.saturated).any()))

    def _mark(self) -> None:
        health = self._cells.health
        self._state.lab.mark(self._cells.layer, np.flatnonzero(health.dead | health.saturated).tolist())


class HealthSection(Section):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Dead and saturated neurons", "Neurons through which no gradient can pass")
        self._layers: list[LayerHealth] = []
        self._column = column(spacing=2)
        self._note = label("", SMALL, role="muted", wrap=True)
        self.fill(column(self._column, self._note, spacing=6))

    def suits(self, moment: Moment) -> bool:
        return moment.data is not None and moment.model.network.depth > 1

    def compute(self, moment: Moment) -> list[Health]:
        return neuron_health(moment.train)

    def display(self, figures: list[Health], moment: Moment) -> None:
        while len(self._layers) < len(figures):
            self._layers.append(LayerHealth(self._state, len(self._layers) + 1))
            self._column.addWidget(self._layers[-1])
        for number, layer in enumerate(self._layers):
            layer.setVisible(number < len(figures))
        for layer, health in zip(self._layers, figures, strict=False):
            layer.show_health(health)
        count = len(moment.train.samples)
        self._note.setText(
            f"Red: dead or saturated. The stronger the grey, the more of {count:,} training "
            f"sample{'s' * (count > 1)} a neuron responds to."
        )
