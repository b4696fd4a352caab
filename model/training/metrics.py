"""How well a model does, and the steps at which a run measures that."""

from collections.abc import Iterator
from dataclasses import dataclass

import msgspec
import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset, Split
from backscope.model.errors import BackscopeError
from backscope.model.network.losses import LOSSES
from backscope.model.network.model import Model
from backscope.model.network.network import Network
from backscope.model.network.passes import backward, fill_gradient, forward
from backscope.model.training.plan import Plan

TRAIN_SAMPLES = 5000
"""The training figures are measured on at most this many of the training samples, the first ones."""
GRADIENT_SAMPLES = 256


@dataclass(frozen=True, eq=False)
class Score:
    """A model's answers on a split. Losses are without penalties, so that runs can be compared."""

    predictions: Array
    """What `Model.predict` gives."""
    losses: Array
    labels: Array | None
    """The true classes; None for a regression."""

    @property
    def loss(self) -> float:
        return float(self.losses.mean(dtype=float))

    @property
    def answers(self) -> Array:
        return self.predictions.argmax(axis=1)

    @property
    def accuracy(self) -> float | None:
        return None if self.labels is None else float((self.answers == self.labels).mean())

    @property
    def mistakes(self) -> Array:
        """The numbers of the samples that it gets wrong."""
        return np.empty(0, int) if self.labels is None else np.flatnonzero(self.answers != self.labels)

    @property
    def confusion(self) -> Array | None:
        """Counts, with a row for each true class and a column for each answer."""
        if self.labels is None:
            return None
        classes = self.predictions.shape[1]
        return np.bincount(self.labels.astype(int) * classes + self.answers, minlength=classes**2).reshape(classes, -1)


def score(model: Model, split: Split, loss: str) -> Score:
    if split.targets is None:
        raise BackscopeError("these samples have no targets to score against")
    z, a = model.last_layer(split.inputs)
    with np.errstate(all="ignore"):
        losses = LOSSES[loss].value(z, a, model.signature.target_rows(split.targets, a.shape[1], a.dtype))
        return Score(model.read_output(a), losses, split.targets if model.signature.task == "classify" else None)


class Metric(msgspec.Struct, frozen=True):
    """One point on the charts."""

    step: int
    epoch: float
    train_loss: float
    test_loss: float
    train_accuracy: float | None
    test_accuracy: float | None
    gradient_sizes: tuple[float, ...] = ()
    """‖∂E/∂W‖ of each layer, for the mean loss of the first `GRADIENT_SAMPLES` training samples."""

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite([self.train_loss, self.test_loss, *self.gradient_sizes]).all())


def measure(plan: Plan, network: Network, step: int, data: Dataset) -> Metric:
    model, loss = Model(network, plan.signature), plan.settings.loss
    train = score(model, data.train.head(min(plan.train_count, TRAIN_SAMPLES)), loss)
    test = train if data.test is data.train and len(data.test) == len(train.losses) else score(model, data.test, loss)
    sizes = gradient_sizes(plan, network, data.train.head(min(plan.train_count, GRADIENT_SAMPLES)))
    return Metric(step, plan.epochs_at(step), train.loss, test.loss, train.accuracy, test.accuracy, sizes)


def gradient_sizes(plan: Plan, network: Network, samples: Split) -> tuple[float, ...]:
    assert samples.targets is not None
    dtype, objective = network.parameters.dtype, plan.settings.objective
    gradient = network.like(np.empty_like(network.parameters))
    with np.errstate(all="ignore"):
        passed = forward(network, plan.signature.scaling.apply(samples.inputs, dtype))
        targets = plan.signature.target_rows(samples.targets, network.sizes[-1], dtype)
        delta = objective.output_delta(plan.architecture.activations[-1], passed.z[-1], passed.a[-1], targets)
        fill_gradient(gradient, network, passed, backward(network, passed, delta), objective)
        return tuple(float(np.linalg.norm(layer.weights.astype(float))) for layer in gradient.layers)


def marks(plan: Plan, after: int, until: int, *, early: bool = True, every_epoch: bool = False) -> Iterator[int]:
    """The steps in (after, until] at which to measure, ending with `until`.

    With `early` they are dense at the start, where the learning happens: steps 1, 2, 5, 10... of the first epoch and
    the middle of the next few. Then comes each epoch's end; without `every_epoch` those thin out past 200 epochs, to
    100 or so for each doubling, which bounds the metrics of any run.
    """
    step = after
    while step < until:
        epoch, _ = plan.place(step)
        stride = 1 if every_epoch else 1 << (epoch // 200).bit_length()
        candidates = [until, plan.step_of_epoch((epoch // stride + 1) * stride)]
        if early and epoch == 0:
            power = 10 ** (len(str(step)) - 1)
            candidates += [power, 2 * power, 5 * power, 10 * power]
        elif early and epoch < 5:
            candidates.append(plan.step_of_epoch(epoch + 0.5))
        step = min(candidate for candidate in candidates if candidate > step)
        yield step
