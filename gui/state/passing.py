"""From the input and the model on show to the trace that every view reads."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from backscope.gui.state.inputs import Drawing, Given, Picture, Sample, Source
from backscope.gui.state.script import Phase
from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset
from backscope.model.handwriting.preparation import PAD_PEN, shrink_strokes
from backscope.model.handwriting.strokes import render_strokes
from backscope.model.network.model import Model, Signature
from backscope.model.network.optimizers import UpdateRule
from backscope.model.network.trace import Trace
from backscope.model.training.learner import Checkpoint, next_rule, trace_next_batch
from backscope.model.training.plan import Plan


@dataclass(frozen=True, eq=False)
class Pass:
    """The trace on show, and which of its samples the graph draws."""

    model: Model
    trace: Trace
    sample: int = 0
    title: str = ""
    """What the input is, as in "Test sample 12"."""
    label: int | None = None
    """The true class, where the data gives it."""
    is_blank: bool = False
    """There is no input. The trace is then of zeros, and only its weights are to be shown."""
    is_real_step: bool = False
    """Whether its update is the very one that the run makes next, and not a demonstration."""
    data: Dataset | None = None
    """The run's data, whose range the maps of a network with two inputs cover."""
    is_prepared: bool = True
    """Whether a drawing or a picture was cropped, scaled and centred."""

    @property
    def signature(self) -> Signature:
        return self.model.signature

    @cached_property
    def raw(self) -> Array:
        """The sample's inputs before scaling, in the shape that the model takes."""
        return self.signature.scaling.undo(self.trace.a[0][self.sample]).reshape(self.signature.input_shape)

    @cached_property
    def prediction(self) -> Array:
        """The class probabilities, or the predicted values in their own units."""
        with np.errstate(all="ignore"):
            return self.model.read_output(self.trace.output)[self.sample]

    @property
    def answer(self) -> int | None:
        if self.is_blank or self.signature.task != "classify" or not np.isfinite(self.prediction).all():
            return None
        return int(self.prediction.argmax())

    @property
    def target(self) -> int | None:
        """The class that the loss is taken against."""
        if self.trace.targets is None or self.signature.task != "classify":
            return None
        row = self.trace.targets[self.sample]
        return int(row.argmax() if len(row) > 1 else row[0] > 0.5)

    @property
    def last_phase(self) -> Phase | None:
        """The furthest phase that it has numbers for."""
        if self.is_blank:
            return None
        return Phase.UPDATE if self.trace.has_update else Phase.BACKWARD if self.trace.has_backward else Phase.FORWARD

    @property
    def wants_target(self) -> bool:
        return not self.is_blank and not self.trace.has_backward and self.signature.task == "classify"


@dataclass(frozen=True, eq=False)
class PassRequest:
    """All that decides a `Pass`. It is immutable, so `work_out` can run on any thread."""

    model: Model
    plan: Plan
    checkpoint: Checkpoint
    data: Dataset | None
    source: Source
    target: int | None
    batch_sample: int | None
    plain_rate: float | None
    """α, if the update is to be plain gradient descent and not the run's optimizer."""
    is_prepared: bool = True
    is_lesson: bool = False
    """Whether the update is about to be applied."""

    def work_out(self) -> Pass:
        shown = self._of_source()
        is_real_step = shown.is_real_step or self.is_lesson
        return replace(shown, data=self.data, is_real_step=is_real_step, is_prepared=self.is_prepared)

    def _of_source(self) -> Pass:
        if self.batch_sample is not None and self.data is not None:
            return self._of_batch(self.data, self.batch_sample)
        signature = self.model.signature
        match self.source:
            case Sample(index) if self.data is not None:
                return self._of_sample(self.data, index % len(self.data.test))
            case Picture(title=title, preparation=preparation):
                return self._of_image(preparation.image if self.is_prepared else preparation.unprepared, title)
            case Given(raw, title):
                return Pass(self.model, self._trace(raw[None], None), title=title)
            case Drawing(strokes) if strokes and signature.reads_digits:
                lines, side = self.source.arrays, signature.input_shape[0]
                image = render_strokes(lines, side, dot=PAD_PEN) if self.is_prepared else shrink_strokes(lines, side)
                return self._of_image(image, "Your drawing")
        return self._of_image(None, "")

    def _of_image(self, image: Array | None, title: str) -> Pass:
        signature = self.model.signature
        raw = np.zeros(signature.input_size) if image is None else signature.raw_pixels(image)
        return Pass(self.model, self._trace(raw[None], None), title=title, is_blank=image is None)

    def _of_sample(self, data: Dataset, index: int) -> Pass:
        # A handful of samples that are trained on together are traced together, as a worked problem is.
        together = data.is_carried and data.test is data.train and self.plan.batch_size == len(data.train)
        together = together and self.target is None
        rows, targets = slice(None) if together else slice(index, index + 1), data.test.targets
        trace = self._trace(data.test.inputs[rows], None if targets is None else targets[rows])
        label = int(targets[index]) if targets is not None and data.signature.task == "classify" else None
        title = f"{'Sample' if data.test is data.train else 'Test sample'} {index + 1:,}"
        shown = Pass(self.model, trace, index if together else 0, title, label)
        return replace(shown, is_real_step=together and not self.plan.settings.dropout)

    def _of_batch(self, data: Dataset, sample: int) -> Pass:
        trace, numbers = trace_next_batch(self.plan, data.train, self.checkpoint)
        sample = min(sample, len(numbers) - 1)
        shown = Pass(self.model, trace, sample, f"Batch: {sample + 1} of {len(numbers)}", is_real_step=True)
        return replace(shown, label=shown.target)

    def _trace(self, raw: Array, targets: Array | None) -> Trace:
        signature, network = self.model.signature, self.model.network
        if self.target is not None:
            targets = np.array([self.target])
        y = None if targets is None else signature.target_rows(targets, network.sizes[-1])
        rule = next_rule(self.plan, self.checkpoint) if self.plain_rate is None else UpdateRule(self.plain_rate)
        inputs = signature.scaling.apply(raw.reshape(len(raw), -1))
        return Trace(network, inputs, y, self.plan.settings.objective, rule if rule.rate else None)
