"""What the inspector is asked to explain, and the explanation. A question is immutable, so a job can answer it."""

from dataclasses import dataclass, replace
from typing import Self

from backscope.gui.graph.names import layer_name, neuron_name
from backscope.gui.state.inspecting import Tab
from backscope.gui.state.passing import Pass
from backscope.gui.state.script import Beat, Move
from backscope.gui.state.selection import Edge, Neuron, Part, WholeLayer
from backscope.gui.state.state import AppState
from backscope.model.explain.derivation import derive
from backscope.model.explain.edge import explain_edge
from backscope.model.explain.gradient_check import check_gradient, compare_rules
from backscope.model.explain.layer import explain_layer, explain_loss
from backscope.model.explain.neuron import explain_neuron
from backscope.model.explain.notation import Notation
from backscope.model.explain.overview import (
    in_brief,
    loss_in_brief,
    most_blamed_neuron,
    network_in_symbols,
    steepest_weight,
    strongest_neuron,
)
from backscope.model.explain.parts import Explanation, Note, Phase, Section, section
from backscope.model.explain.withholding import withheld

_INVITATION = "Click any neuron, edge or layer heading to see its arithmetic."
_QUICK_PRODUCTS = 50_000_000
"""In one forward pass. Past this, the loss curve of a check has fewer points."""


def sample_index_note(style: str) -> str:
    """What the extra index on a batch's values means."""
    return "The first lower index is the sample." if style == "row" else "Upper indices are (sample, layer)."


@dataclass(frozen=True)
class Question:
    shown: Pass
    part: Part | None
    tab: Tab
    style: str
    values_hidden: bool
    beat: Beat | None
    """The overview follows it."""
    title: str
    about: str

    @classmethod
    def of(cls, state: AppState, tab: Tab | None = None) -> Self:
        inspecting, run = state.inspecting, state.timeline.run
        tab = tab or inspecting.tab
        beat = state.playback.beat if tab is Tab.OVERVIEW else None
        return cls(
            state.shown, inspecting.part, tab, inspecting.notation, state.values_hidden, beat, run.title, run.about
        )

    @property
    def subject(self) -> tuple[object, ...]:
        """All of it but the numbers and the beat. An answer about another subject must not stay on show."""
        return self.part, self.tab, self.style, self.values_hidden, self.title, self.shown.trace.network.sizes

    @property
    def is_quick(self) -> bool:
        """A check runs the network forty times, and so is never done on the window's thread."""
        return self.tab is not Tab.CHECK

    @property
    def notation(self) -> Notation:
        return Notation.of(self.shown.trace, self.style, self.shown.signature)

    @property
    def heading(self) -> str:
        return self.title if self.part is None else self.name_of(self.part)

    def name_of(self, part: Part) -> str:
        trace = self.shown.trace
        match part:
            case Neuron(layer, index):
                name = neuron_name(self.shown.signature, trace.network.sizes, layer, index)
                return name.replace("Output a", "Output l") if self.style == "row" else name
            case Edge(layer, None, target):
                return f"Bias {target + 1}, layer {layer}"
            case Edge(layer, source, target):
                return f"Weight {(source or 0) + 1} → {target + 1}, layer {layer}"
        return layer_name(part.layer, trace.depth) + (" layer" if part.layer in (0, trace.depth) else "")

    @property
    def spotlight(self) -> Part | None:
        """What does most in the beat."""
        trace, sample, beat = self.shown.trace, self.shown.sample, self.beat
        if beat is None or self.shown.is_blank or self.values_hidden or beat.layer > trace.depth:
            return None
        if beat.move in (Move.INPUT, Move.SIGNAL) or not trace.has_backward:
            layer = max(beat.layer, 1)
            return Neuron(layer, strongest_neuron(trace, layer, sample))
        if beat.move in (Move.LOSS, Move.ERROR):
            layer = beat.layer - (beat.move is Move.ERROR)
            return Neuron(layer, most_blamed_neuron(trace, layer, sample))
        layer = beat.layer or trace.depth
        return Edge(layer, *steepest_weight(trace, layer, sample))

    def answer(self) -> Explanation:
        if self.tab is Tab.OVERVIEW:
            return self._overview()
        explanation = self._explain(self.part)
        if self.shown.is_blank or self.values_hidden:
            explanation = withheld(explanation)
        if missing := self._missing():
            explanation = replace(explanation, sections=(section("", Phase.FORWARD, missing), *explanation.sections))
        return explanation

    def _explain(self, part: Part | None) -> Explanation:
        trace, notation, sample = self.shown.trace, self.notation, self.shown.sample
        match part:
            case None:
                return explain_loss(trace, notation, sample)
            case Neuron(layer, index):
                return explain_neuron(trace, notation, layer, index, sample)
            case WholeLayer(layer):
                return explain_layer(trace, notation, layer, sample)
        edge = part.layer, part.source, part.target
        if self.tab is Tab.DERIVATION:
            return derive(trace, notation, *edge, sample)
        if self.tab is Tab.CHECK:
            points = 41 if trace.network.weight_count * trace.sample_count < _QUICK_PRODUCTS else 9
            checked = check_gradient(trace, notation, *edge, points).section
            return Explanation(self.heading, "backpropagation beside a finite difference", (checked,))
        if self.tab is Tab.RULES:
            compared = compare_rules(trace, notation, *edge, sample)
            return Explanation(self.heading, "three ways to its gradient", (compared,))
        return explain_edge(trace, notation, *edge, sample)

    def _missing(self) -> Note | None:
        shown = self.shown
        if self.values_hidden:
            return Note("The values are hidden while you check your answers.")
        if shown.is_blank:
            return Note(
                "Draw a digit to see the numbers." if shown.signature.reads_digits else "There is no input yet."
            )
        if shown.wants_target:
            return Note("For the loss and the gradients, click the output that is right.")
        return None

    def _overview(self) -> Explanation:
        trace, part = self.shown.trace, self.spotlight
        about = Note(self.about) if self.about else None
        indices = f" {sample_index_note(self.style)}" if trace.sample_count > 1 else ""
        sections = [section("", Phase.FORWARD, about, Note(_INVITATION + indices))]
        if part and self.beat:
            sections += self._lit(part, Phase(self.beat.phase.value))
        else:
            sections.append(network_in_symbols(trace, self.notation))
        if missing := self._missing():
            sections.append(section("Loss" if self.shown.wants_target else "", Phase.FORWARD, missing))
        elif trace.has_backward:
            sections += loss_in_brief(trace, self.notation, self.shown.sample)
        return Explanation(self.title, "overview", tuple(sections))

    def _lit(self, part: Part, phase: Phase) -> list[Section]:
        """The spotlight's arithmetic in this phase, as one section under its name."""
        items = tuple(item for own in in_brief(self._explain(part), phase) for item in own.items)
        return [Section(self.name_of(part), phase, items)] if items else []
