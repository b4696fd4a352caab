"""How the selection is being inspected, and the edits that are made to it."""

from enum import Enum
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from backscope.gui.state.selection import Edge, Neuron, Part, WholeLayer, exists
from backscope.gui.state.side import Page
from backscope.model.network.network import Network
from backscope.model.numbers import figures

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState
    from backscope.model.explain.formula import Key

DIGITS = range(2, 16)
_TRAIL = 100


class Tab(Enum):
    OVERVIEW = "overview"
    LOSS = "loss"
    ARITHMETIC = "arithmetic"
    DERIVATION = "derivation"
    CHECK = "check"
    RULES = "rules"
    MATRIX = "matrix"


def part_of(key: "Key") -> Part | None:
    """What a number belongs to in the graph."""
    if key.kind in ("parameter", "gradient", "updated"):
        return Edge(key.layer, key.source, key.neuron)
    return None if key.kind in ("loss", "rate") else Neuron(key.layer, key.neuron)


class Inspecting(QObject):
    changed = Signal()
    edit_asked = Signal()
    """The user wants to type another value for `parameter`."""

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.is_wide = False
        self.move = 0
        """The move of the derivation that has been reached."""
        self.matrix = 0
        """Which of a layer's heat maps is written out in full."""
        self._wanted: dict[type, Tab] = {}
        self._trail: list[Part | None] = [None]
        state.selection.changed.connect(self._note_selection)
        state.opened.connect(self._forget)
        state.side.changed.connect(self._give_room_back)

    @property
    def notation(self) -> str:
        """Either "column" or "row". It belongs to the run, and is saved with it."""
        return self._state.timeline.run.notation

    def set_notation(self, notation: str) -> None:
        self._state.timeline.run.notation = notation
        self.changed.emit()

    @property
    def digits(self) -> int:
        return self._state.preferences.choices.digits

    def set_digits(self, digits: int) -> None:
        if digits in DIGITS:
            self._state.preferences.choose(digits=digits)

    def toggle_width(self) -> None:
        self.is_wide = not self.is_wide
        self._state.side.show(Page.INSPECTOR)
        self.changed.emit()

    @property
    def part(self) -> Part | None:
        """The selection, if the pass on show has it."""
        part = self._state.selection.part
        return part if part and exists(part, self._state.shown.trace.network.architecture) else None

    @property
    def tabs(self) -> tuple[Tab, ...]:
        match self.part:
            case None:
                return Tab.OVERVIEW, Tab.LOSS
            case WholeLayer():
                return Tab.ARITHMETIC, Tab.MATRIX
            case Edge() if self.can_check:
                from backscope.model.explain.gradient_check import has_diagonal_rule

                has_rules = has_diagonal_rule(self._state.shown.trace)
                return Tab.ARITHMETIC, Tab.DERIVATION, Tab.CHECK, *([Tab.RULES] if has_rules else [])
        return (Tab.ARITHMETIC,)

    @property
    def tab(self) -> Tab:
        """The one last chosen for this kind of part, so that weight after weight can be checked."""
        tabs, wanted = self.tabs, self._wanted.get(type(self.part))
        return wanted if wanted and wanted in tabs else tabs[0]

    def show_tab(self, tab: Tab) -> None:
        self._wanted[type(self.part)] = tab
        self._state.side.show(Page.INSPECTOR)
        self.changed.emit()

    def show_matrix(self, index: int) -> None:
        self.matrix = index
        self.show_tab(Tab.MATRIX)

    @property
    def move_count(self) -> int:
        from backscope.model.explain.derivation import count_moves

        return count_moves(self._state.shown.trace, self.part.layer) if self.part else 0

    def step_derivation(self, by: int) -> None:
        """Go to the next move or the one before. From another tab, it first opens the derivation."""
        if self.tab is Tab.DERIVATION:
            self.move = min(max(self.move + by, 0), self.move_count - 1)
        self.show_tab(Tab.DERIVATION)

    @property
    def can_check(self) -> bool:
        state = self._state
        return state.shown.trace.has_backward and not state.shown.is_blank and not state.values_hidden

    def examine_weight(self, tab: Tab) -> None:
        """Show a tab of the selected weight. Without one, of the selection's weight that has the largest gradient."""
        from backscope.model.explain.overview import steepest_weight

        part, shown = self.part, self._state.shown
        if not isinstance(part, Edge):
            layer = max(part.layer, 1) if part else 1
            source, target = steepest_weight(shown.trace, layer, shown.sample)
            if isinstance(part, Neuron):
                source, target = (source, part.index) if part.layer else (part.index, target)
            self._state.selection.select(Edge(layer, source, target))
        self.show_tab(tab)

    def follow(self, key: "Key") -> None:
        """Go to what a term or a cell stands for: another sample, or a part of the network."""
        state = self._state
        if key.sample is not None and key.sample != state.shown.sample:
            state.inputs.turn_to_sample(key.sample)
        elif (part := part_of(key)) and exists(part, state.timeline.plan.architecture):
            state.selection.hover(None)
            state.selection.select(part)

    def go_back(self) -> None:
        """Select what was selected before."""
        if len(self._trail) > 1:
            self._trail.pop()
        self._state.selection.select(self._trail[-1])

    @property
    def parameter(self) -> Edge | None:
        """What can be edited: the selected weight or bias, or the selected neuron's bias."""
        part = self.part
        if isinstance(part, Neuron) and part.layer:
            part = Edge(part.layer, None, part.index)
        return part if isinstance(part, Edge) and exists(part, self._state.timeline.plan.architecture) else None

    @property
    def value(self) -> float:
        """That of `parameter`."""
        edge, network = self.parameter, self._state.timeline.model.network
        return float(network.parameters[network.index_of(edge.layer, edge.source, edge.target)]) if edge else 0.0

    def ask_to_edit(self) -> None:
        self.show_tab(Tab.ARITHMETIC if self.tab is Tab.DERIVATION else self.tab)
        self.edit_asked.emit()

    def set_value(self, value: float) -> None:
        edge, network = self.parameter, self._state.timeline.model.network
        if edge is None or value == self.value:
            return
        start = "Bias of" if edge.source is None else f"Weight from {edge.source + 1} to"
        note = f"{start} neuron {edge.target + 1} in layer {edge.layer} set to {figures(value, 6)}"
        self._edit(note, network.with_parameter(network.index_of(edge.layer, edge.source, edge.target), value))

    @property
    def hidden_neuron(self) -> Neuron | None:
        """The selected neuron, if it can be switched off."""
        part = self.part
        return part if isinstance(part, Neuron) and 0 < part.layer < self._state.shown.trace.depth else None

    @property
    def is_switched_off(self) -> bool:
        neuron = self.hidden_neuron
        return (
            neuron is not None and (neuron.layer, neuron.index) in self._state.timeline.plan.architecture.switched_off
        )

    def switch_neuron(self) -> None:
        if neuron := self.hidden_neuron:
            on, network = self.is_switched_off, self._state.timeline.model.network
            note = f"Neuron {neuron.index + 1} in layer {neuron.layer} switched {'on' if on else 'off'}"
            self._edit(note, network.with_neuron(neuron.layer, neuron.index, on=on))

    def undo_edit(self) -> None:
        self._state.notices.dismiss()
        self._state.timeline.undo()

    def _edit(self, note: str, network: Network) -> None:
        state, effect = self._state, ""
        before = state.shown
        state.timeline.change(note, network=network)
        if self.can_check and state.shown is not before:  # a large network's pass is still on its way
            old, new = (figures(shown.trace.loss, self.digits) for shown in (before, state.shown))
            effect = f" The loss stays at {old}." if old == new else f" The loss goes from {old} to {new}."
        state.notices.tell(f"{note}.{effect}")

    def _note_selection(self) -> None:
        part = self._state.selection.part
        if part is None:
            self._trail = [None]
        elif part != self._trail[-1]:
            self._trail = [None, *self._trail[1:][-_TRAIL:], part]
        self.move = min(self.move, max(self.move_count - 1, 0)) if self.move else 0

    def _give_room_back(self) -> None:
        if self.is_wide and self._state.side.page is not Page.INSPECTOR:
            self.is_wide = False
            self.changed.emit()

    def _forget(self) -> None:
        self._trail, self.move = [None], 0
        self._note_selection()
