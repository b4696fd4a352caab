"""The layers: a row for each, with its width, its activation and its biases."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from backscope.gui.build.fields import Field
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BODY, SMALL
from backscope.gui.widgets.controls import column, label, plain_button, row
from backscope.model.limits import MAX_LAYERS
from backscope.model.network.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS
from backscope.model.training.editing import next_width, with_layer_added

_NUMBER, _STEP, _WIDTH, _BIAS, _REMOVE, _SPACING = 16, 24, 54, 24, 22, 3
"""The widths of the columns."""
_SIZING = 2 * _STEP + _WIDTH + 2 * _SPACING


class LayerRow(QWidget):
    def __init__(self, state: AppState, index: int) -> None:
        """`index` is -1 for the output."""
        super().__init__()
        self._state, self._index = state, index
        name, key = ("Output layer", "output") if index < 0 else (f"Layer {index + 1}", f"layer_{index + 1}")
        choices = {ACTIVATIONS[each].title: each for each in (ACTIVATIONS if index < 0 else HIDDEN_ACTIVATIONS)}
        self._activation = Field(
            state, f"{name} activation", f"{name}'s activation", choices, partial(self._set, "activation")
        )
        self._biases = Field(
            state,
            f"{name} biases",
            f"Whether {name.lower()} has biases (a new run)",
            bool,
            partial(self._set, "biases"),
        )
        self._width = Field(state, f"{name} neurons", "How many neurons (a new run)", int, partial(self._set, "width"))
        self._outputs = label(role="muted")
        self._fewer = plain_button("−", f"Fewer neurons in {name.lower()}", partial(self._resize, wider=False), "icon")
        more = plain_button("+", f"More neurons in {name.lower()}", partial(self._resize, wider=True), "icon")
        remove = plain_button("✕", f"Remove {name.lower()}", self._remove, "quiet")
        number = label(str(index + 1), SMALL, role="muted")
        parts: dict[str, tuple[QWidget, int]] = {
            "number": (number, _NUMBER),
            "fewer": (self._fewer, _STEP),
            "width": (self._width.widget, _WIDTH),
            "more": (more, _STEP),
            "size": (self._outputs, _NUMBER + _SPACING + _SIZING),
            "activation": (self._activation.widget, 0),
            "biases": (self._biases.widget, _BIAS - 6),
            "remove": (remove, _REMOVE),
        }
        layout = row(spacing=_SPACING)
        self.setLayout(layout)
        for part, (widget, width) in parts.items():
            widget.setObjectName(f"{key}_{part}")
            if width:
                widget.setFixedWidth(width)
            if part == "biases":
                layout.addSpacing(6)
            layout.addWidget(widget, stretch=0 if width else 1)
        for control, what in ((self._fewer, "Fewer neurons in"), (more, "More neurons in"), (remove, "Remove")):
            control.setAccessibleName(f"{what} {name.lower()}")
        for part in ("number", "fewer", "width", "more", "remove") if index < 0 else ("size",):
            parts[part][0].hide()
        if index < 0:
            layout.addSpacing(_REMOVE + _SPACING)

    def show_layer(self, width: int, activation: str, biases: bool) -> None:
        self._width.show_value(width)
        self._outputs.setText(f"Output, {width:,}")
        self._fewer.setEnabled(width > 1)
        self._activation.show_value(activation)
        self._biases.show_value(biases)

    def _set(self, part: str, value: Any) -> None:
        building = self._state.building
        layers = building.layers
        layers[self._index] = layers[self._index]._replace(**{part: value})
        building.set_layers(layers)

    def _resize(self, *, wider: bool) -> None:
        with self._state.notices.refusing():
            self._set("width", next_width(self._state.building.layers[self._index].width, wider=wider))

    def _remove(self) -> None:
        layers = self._state.building.layers
        del layers[self._index]
        with self._state.notices.refusing():
            self._state.building.set_layers(layers)


class LayerEditor(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._rows = [LayerRow(state, 0)]
        self._hidden, self._output = column(*self._rows, spacing=4), LayerRow(state, -1)
        self._add = plain_button("+  Add a layer", "Add a hidden layer before the output", self._add_layer)
        self._add.setObjectName("add_layer")
        self._add.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        heads = [label(text, SMALL, role="muted") for text in ("Neurons", "Activation", "Bias")]
        heads[0].setFixedWidth(_SIZING)
        heads[0].setAlignment(Qt.AlignmentFlag.AlignCenter)
        heads[1].setIndent(BODY - 4)
        heads[2].setFixedWidth(_BIAS + _SPACING + _REMOVE - 2)
        heading = row(*heads, spacing=_SPACING)
        heading.insertSpacing(0, _NUMBER + _SPACING)
        self.setLayout(column(heading, self._hidden, self._output, self._add, spacing=4))

    def refresh(self) -> None:
        *hidden, output = self._state.building.layers
        while len(self._rows) < len(hidden):
            self._rows.append(LayerRow(self._state, len(self._rows)))
            self._hidden.addWidget(self._rows[-1])
        # Spare rows are hidden, not deleted: one of them may be in the middle of its own click.
        for index, layer_row in enumerate(self._rows):
            layer_row.setVisible(index < len(hidden))
            if index < len(hidden):
                layer_row.show_layer(*hidden[index])
        self._output.show_layer(*output)
        self._add.setEnabled(len(hidden) + 1 < MAX_LAYERS)

    def _add_layer(self) -> None:
        building = self._state.building
        with self._state.notices.refusing():
            building.set_layers(with_layer_added(self._state.timeline.plan, building.layers))
