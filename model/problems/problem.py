"""A problem: a small network with its samples, and as much of a training step as is asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_PROBLEM_VALUES, require_at_most
from backscope.model.network.losses import Objective, usual_loss
from backscope.model.network.model import Model
from backscope.model.network.network import Network, finite_array
from backscope.model.network.optimizers import UpdateRule
from backscope.model.network.trace import Trace
from backscope.model.problems.samples import carried_samples
from backscope.model.text import dimensions
from backscope.model.training.run import Run
from backscope.model.training.settings import ABOUT, settings_of

LAYOUTS = {
    "from-to": "a row for each neuron of the layer before",
    "to-from": "a row for each neuron of the layer itself",
}


@dataclass(frozen=True, eq=False)
class Problem:
    """Without `targets` it is forward only, and without a `rate` it ends at the gradient."""

    network: Network
    inputs: Array
    targets: Array | None
    objective: Objective
    rate: float | None = None
    update_biases: bool = True
    title: str = ""

    def __post_init__(self) -> None:
        require_at_most(len(self.inputs) * sum(self.network.sizes), MAX_PROBLEM_VALUES, "activations")
        if self.rate is not None and self.targets is None:
            raise BackscopeError("a learning rate needs targets and a loss")
        if self.rate is not None and not 0 <= self.rate <= ABOUT["lr"].most:
            raise BackscopeError(f"the learning rate must be from 0 to {ABOUT['lr'].most:,.0f}, not {self.rate}")
        for layer, z in enumerate(self.trace.z):
            if not np.isfinite(z).all():
                raise BackscopeError(f"the sums of layer {layer} overflow")
        if self.targets is not None and not np.isfinite(self.trace.loss):
            raise BackscopeError("the loss overflows")

    @classmethod
    def build(
        cls,
        inputs: Any,
        weights: Sequence[Any],
        activations: Sequence[str],
        biases: Sequence[Any | None] | None = None,
        targets: Any | None = None,
        loss: str | None = None,
        learning_rate: float | None = None,
        *,
        layout: str,
        update_biases: bool = True,
        softmax_derivative: str = "exact",
        title: str = "",
    ) -> Self:
        """A problem from numbers as a person gives them. `layout` is one of `LAYOUTS`, for every matrix."""
        if not weights:
            raise BackscopeError("the weights need a matrix for each layer, and there is none")
        if len(activations) != len(weights):
            raise BackscopeError(f"{len(weights)} layers have weights, but {len(activations)} have an activation")
        if (targets is None) != (loss is None):
            raise BackscopeError("targets need a loss" if loss is None else "a loss needs targets")
        rows = finite_array(inputs, "the inputs")
        if rows.ndim > 2 or not rows.size:
            raise BackscopeError("the inputs must be numbers, in a row for each sample")
        rows = np.atleast_2d(rows)
        matrices: list[Array] = []
        for layer, matrix in enumerate(weights, 1):
            matrices.append(_oriented(matrix, layer, (matrices[-1] if matrices else rows).shape[1], layout))
        network = Network.from_layers(matrices, biases, [_name(name) for name in activations])
        if targets is not None:
            targets = finite_array(targets, "the targets")
            is_column = targets.ndim == 1 and network.sizes[-1] == 1
            targets = targets[:, None] if is_column else np.atleast_2d(targets)
        last = network.architecture.activations[-1]
        objective = Objective(usual_loss(last) if loss is None else _name(loss), _name(softmax_derivative))
        if loss is None and objective.softmax_derivative != "exact":
            raise BackscopeError("a softmax derivative needs targets and a loss")
        return cls(network, rows, targets, objective, learning_rate, update_biases, title)

    @classmethod
    def of_trace(cls, trace: Trace, title: str = "") -> Self:
        """The pass on screen as a problem, if it is plain gradient descent."""
        rule = trace.rule if trace.has_update else None
        extras = {
            "dropout": trace.dropout,
            "switched-off neurons": trace.network.architecture.switched_off,
            "penalties": trace.objective.penalises,
            "an optimizer other than SGD": rule and rule.optimizer != "sgd",
        }
        if extra := next((name for name, is_used in extras.items() if is_used), None):
            raise BackscopeError(f"a problem cannot hold {extra}")
        rate, update_biases = (rule.rate, rule.update_biases) if rule else (None, True)
        return cls(trace.network, trace.a[0], trace.targets, trace.objective, rate, update_biases, title)

    def to_run(self) -> Run:
        """A run that carries the samples, and whose every step is this problem's update. No rate is a rate of 0."""
        title = self.title or "Problem"
        data = carried_samples(title, self.inputs, self.targets, self.network.sizes[-1])
        settings = settings_of(
            self.network.architecture,
            self.objective,
            optimizer="sgd",
            lr=self.rate or 0.0,
            schedule="constant",
            batch_size=len(self.inputs),
            epochs=1,
            update_biases=self.update_biases,
            precision="float64",
        )
        run = Run.of_model(Model(self.network, data.signature), settings, data, title)
        run.notation = self.notation
        return run

    @property
    def notation(self) -> str:
        """The notation that suits it: the diagonal rule is taught in rows."""
        return "row" if self.objective.softmax_derivative == "diagonal" else "column"

    @cached_property
    def trace(self) -> Trace:
        rule = None if self.rate is None else UpdateRule(self.rate, update_biases=self.update_biases)
        return Trace(self.network, self.inputs, self.targets, self.objective, rule)


def _oriented(matrix: Any, layer: int, before: int, layout: str) -> Array:
    """A layer's weights as [from][to]."""
    what = f"layer {layer}'s weights"
    values = finite_array(matrix, what)
    if values.ndim != 2 or not values.size:
        raise BackscopeError(f"{what} must be a matrix: a list of rows of numbers")
    if layout not in LAYOUTS:
        raise BackscopeError(f"unknown layout {layout!r}; choose from-to or to-from")
    turned = values if layout == "from-to" else values.T
    if len(turned) != before:
        needed = (before, turned.shape[1])
        shape = dimensions(needed if layout == "from-to" else needed[::-1])
        other = next(name for name in LAYOUTS if name != layout)
        hint = f"; they would fit the layout {other}" if turned.shape[1] == before else ""
        source = f"there are {before} inputs" if layer == 1 else f"layer {layer - 1} has {before} neurons"
        raise BackscopeError(
            f"{what} are {dimensions(values.shape)}, but {source}, so they must be {shape} ({layout}){hint}"
        )
    return turned


def _name(typed: str) -> str:
    return "-".join(typed.lower().replace("_", " ").split())
