"""What a picture is of: a pass, a position in it and what is lit. It is immutable, so any thread can paint it."""

from dataclasses import dataclass, replace
from typing import Self

from backscope.gui.graph.scene import Scene
from backscope.gui.state.document import Document
from backscope.gui.state.inputs import Sample, Source
from backscope.gui.state.passing import Pass, PassRequest
from backscope.gui.state.script import Phase, span
from backscope.gui.state.selection import Neuron, Part
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import Theme
from backscope.model.errors import BackscopeError
from backscope.model.exchange.subject import Subject
from backscope.model.training.run import model_at


@dataclass(frozen=True, eq=False)
class Shot:
    subject: Subject
    shown: Pass
    source: Source
    position: float
    plain_rate: float | None = None
    focus: Part | None = None
    marked: frozenset[Neuron] = frozenset()
    values_hidden: bool = False
    until: int | None = None
    """Where an animation of the pass ends, if that is before its last beat."""

    @classmethod
    def on_screen(cls, state: AppState) -> Self:
        return cls(
            Subject(state.timeline.run.snapshot(), state.view()),
            state.shown,
            state.inputs.source,
            state.playback.position,
            state.plain_rate if state.document.is_reader else None,
            state.selection.part,
            state.lab.marked,
            state.values_hidden,
        )

    @classmethod
    def of(cls, subject: Subject, sample: int | None = None, plain_rate: float | None = None) -> Self:
        """At the end of the forward pass, on a test sample (from 0) or else on the input that the run opens with."""
        source, target = Document(subject.run, subject.view).source, subject.view.target
        if sample is not None:
            count = len(subject.run.require_data().test)
            if not 0 <= sample < count:
                raise BackscopeError(f"there are test samples 1 to {count:,}, not {sample + 1:,}")
            source, target = Sample(sample), None
        shown = _pass_at(subject, subject.step, source, target, plain_rate)
        return cls(subject, shown, source, 0 if shown.is_blank else shown.trace.depth, plain_rate)

    @property
    def limit(self) -> int:
        """The furthest position that the pass has numbers for."""
        last = self.shown.last_phase
        return span(last, self.shown.trace.depth)[1] if last else 0

    def at(self, position: float) -> Self:
        if not 0 <= position <= self.limit:
            trace = self.shown.trace
            lack = "input" if self.shown.is_blank else "learning rate" if trace.has_backward else "target"
            reason = "" if position < 0 or self.limit == span(Phase.UPDATE, trace.depth)[1] else f"with no {lack}, "
            raise BackscopeError(f"{reason}the pass has positions 0 to {self.limit}, not {position:g}")
        return replace(self, position=position)

    def at_step(self, step: int) -> "Shot":
        """The same input and position, with the weights of another step of the branch."""
        target = None if self.shown.target == self.shown.label else self.shown.target
        shown = _pass_at(self.subject, step, self.source, target, self.plain_rate, self.shown.is_prepared)
        shot = replace(self, shown=shown)
        return shot.at(min(self.position, shot.limit))

    def scene(self, width: float, height: float, theme: Theme, scale: float) -> Scene:
        lit = {"focus": self.focus, "marked": self.marked, "values_hidden": self.values_hidden}
        return Scene(self.shown, width, height, theme, scale, notation=self.subject.run.notation).changed(**lit)


def _pass_at(
    subject: Subject, step: int, source: Source, target: int | None, plain_rate: float | None, is_prepared: bool = True
) -> Pass:
    plan, checkpoint = subject.branch.segment_at(step).plan, subject.run.checkpoint_at(subject.branch, step)
    place = (model_at(plan, checkpoint), plan, checkpoint, subject.run.data)
    return PassRequest(*place, source, target, None, plain_rate, is_prepared).work_out()
