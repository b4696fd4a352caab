"""The record of one pass. Views, exports and commands read it and compute nothing of their own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Any

import numpy as np

from backscope.model.arrays import Array, frozen
from backscope.model.errors import BackscopeError
from backscope.model.network.losses import LOSSES, Objective, usual_loss
from backscope.model.network.network import Network, finite_array
from backscope.model.network.optimizers import UpdateRule
from backscope.model.network.passes import backward, fill_gradient, forward
from backscope.model.text import dimensions

# A trace of a diverged network shows its infinities and NaNs, and does not warn of them.
_quiet = np.errstate(all="ignore")


class EdgeQuantity(Enum):
    """What an edge can show. The value is its symbol."""

    WEIGHT = "w"
    SIGNAL = "a·w"
    ERROR = "w·δ"
    GRADIENT = "∂E/∂w"
    CHANGE = "Δw"


@dataclass(frozen=True)
class Update:
    """The optimizer's step."""

    after: "Trace"
    """The same samples through the updated network."""
    moments: tuple[Network, ...]
    """The optimizer's running averages after the step, laid out as the parameters are."""

    @property
    def network(self) -> Network:
        return self.after.source

    @property
    def loss(self) -> float:
        return self.after.loss

    @property
    def output(self) -> Array:
        return self.after.output


class Trace:
    """An immutable float64 record of one pass over a batch, often of one sample.

    Sequences are indexed by layer (0 is the input), and their arrays by [sample, neuron]. With `targets` it holds
    the backward pass, and with a `rule` too, the update. The costly parts are worked out when first asked for.
    """

    @_quiet
    def __init__(
        self,
        network: Network,
        inputs: Any,
        targets: Any | None = None,
        objective: Objective | None = None,
        rule: UpdateRule | None = None,
        dropout: Sequence[Array] = (),
    ) -> None:
        self.source = network
        """The network as it was given, in its own precision."""
        self.network = network.exact
        self.objective = objective or Objective(usual_loss(network.architecture.activations[-1]))
        self.rule = rule
        self.dropout = tuple(frozen(np.array(mask, float)) for mask in dropout)
        rows = _rows(inputs, network.sizes[0], "inputs")
        self.targets = None if targets is None else _rows(targets, network.sizes[-1], "targets")
        if self.targets is not None:
            self.objective.require_fit(network.architecture.activations[-1])
            if len(self.targets) != len(rows):
                raise BackscopeError(f"there are {len(rows)} rows of inputs but {len(self.targets)} of targets")
        self._passed = forward(self.network, rows, self.dropout)
        self.z = tuple(map(frozen, self._passed.z))
        self.f = tuple(map(frozen, self._passed.f))
        """f(z), before dropout or switching off."""
        self.a = tuple(map(frozen, self._passed.a))
        self.masks = tuple(
            None if mask is None else np.broadcast_to(mask, a.shape)
            for mask, a in zip(self._passed.masks, self.a, strict=True)
        )

    def varied(self, **changes: Any) -> "Trace":
        """The same pass with some of the constructor's arguments changed."""
        given = dict(network=self.source, inputs=self.a[0], targets=self.targets, objective=self.objective)  # noqa: C408
        arguments: dict[str, Any] = given | {"rule": self.rule, "dropout": self.dropout} | changes
        return Trace(**arguments)

    @property
    def depth(self) -> int:
        return self.network.depth

    @property
    def sample_count(self) -> int:
        return len(self.a[0])

    @property
    def output(self) -> Array:
        return self.a[-1]

    @property
    def has_backward(self) -> bool:
        return self.targets is not None

    @property
    def has_update(self) -> bool:
        return self.targets is not None and self.rule is not None

    @property
    def y(self) -> Array:
        """The targets, for code that needs them."""
        if self.targets is None:
            raise BackscopeError("the backward pass needs targets")
        return self.targets

    @cached_property
    @_quiet
    def sample_losses(self) -> Array:
        return frozen(LOSSES[self.objective.loss].value(self.z[-1], self.output, self.y))

    @cached_property
    @_quiet
    def penalty(self) -> float:
        return self.objective.penalty(self.network.all_weights)

    @property
    @_quiet
    def loss(self) -> float:
        """E: the mean of the samples' losses, plus the penalty."""
        return float(self.sample_losses.mean()) + self.penalty

    @_quiet
    def slope(self, layer: int) -> Array:
        """f′(z). For softmax, the diagonal of its derivative."""
        return self.network.layer(layer).activation.slope(self.z[layer], self.f[layer])

    @cached_property
    @_quiet
    def delta(self) -> tuple[Array, ...]:
        """Each sample's own δ = ∂E/∂z, not divided by the size of the batch. delta[0] is ∂E/∂x."""
        last = self.objective.output_delta(self.network.architecture.activations[-1], self.z[-1], self.output, self.y)
        deltas = backward(self.network, self._passed, last)
        return tuple(map(frozen, (deltas[0] @ self.network.layer(1).weights.T, *deltas)))

    @_quiet
    def arriving(self, layer: int) -> Array:
        """∂E/∂a: what reaches a layer from the right, Σ w·δ, or at the output the slope of the loss."""
        if layer == self.depth:
            return LOSSES[self.objective.loss].slope(self.output, self.y)
        return self.delta[layer + 1] @ self.network.layer(layer + 1).weights.T

    @cached_property
    @_quiet
    def gradient(self) -> Network:
        """∂E/∂W and ∂E/∂b of the whole batch, with the penalties, laid out as the network is."""
        gradient = self.network.like(np.empty_like(self.network.parameters))
        fill_gradient(gradient, self.network, self._passed, self.delta[1:], self.objective)
        return self.network.like(frozen(gradient.parameters))

    @_quiet
    def gradient_size(self, layer: int, sample: int | None = None) -> float:
        """‖∂E/∂W‖, the root of the sum of squares, for one sample's loss or (None) for the batch's."""
        if sample is None:
            return float(np.linalg.norm(self.gradient.layer(layer).weights))
        return float(np.linalg.norm(self.a[layer - 1][sample]) * np.linalg.norm(self.delta[layer][sample]))

    @cached_property
    @_quiet
    def update(self) -> Update:
        if self.rule is None:
            raise BackscopeError("the update needs a learning rate")
        parameters = self.network.parameters.copy()
        moments = tuple(moment.astype(np.float64) for moment in self.rule.moments)
        rule = replace(self.rule, moments=moments)
        rule.apply(parameters, self.gradient.parameters.copy(), self.network.weight_count)
        after = self.varied(network=self.network.like(frozen(parameters)))
        return Update(after, tuple(self.network.like(frozen(moment)) for moment in moments))

    @property
    def is_update_worked_out(self) -> bool:
        """Whether `update` answers at once. For millions of weights, working it out takes a second."""
        return "update" in vars(self)

    @_quiet
    def edges(
        self,
        quantity: EdgeQuantity,
        layer: int,
        sample: int = 0,
        sources: Any = slice(None),
        targets: Any = slice(None),
    ) -> Array:
        """A value for each edge into `layer`, as [from, to]. `sources` and `targets` pick some, by slice or indices.

        The gradient is that of the one sample's loss. The change is the optimizer's, from the whole batch.
        """

        def weights(network: Network) -> Array:
            return network.layer(layer).weights[sources][:, targets]

        match quantity:
            case EdgeQuantity.WEIGHT:
                return weights(self.network)
            case EdgeQuantity.SIGNAL:
                return self.a[layer - 1][sample, sources, None] * weights(self.network)
            case EdgeQuantity.ERROR:
                return weights(self.network) * self.delta[layer][sample, targets]
            case EdgeQuantity.GRADIENT:
                return self.a[layer - 1][sample, sources, None] * self.delta[layer][sample, targets]
            case EdgeQuantity.CHANGE:
                return weights(self.update.network) - weights(self.network)

    def live_sources(self, quantity: EdgeQuantity, layer: int, sample: int = 0) -> Array:
        """The neurons of the layer before whose edges can be other than 0. The rest need no work."""
        a = self.a[layer - 1][sample]
        return np.flatnonzero(a) if quantity in (EdgeQuantity.SIGNAL, EdgeQuantity.GRADIENT) else np.arange(len(a))


def _rows(values: Any, width: int, what: str) -> Array:
    rows = np.atleast_2d(finite_array(values, f"the {what}"))
    if rows.ndim != 2 or rows.shape[1] != width or not len(rows):
        shape = dimensions(rows.shape)
        raise BackscopeError(f"the {what} are {shape}, but the network needs rows of {width}")
    return frozen(rows.copy())
