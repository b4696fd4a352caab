"""Following a value through another program's layers, to collect the fully connected network that they amount to."""

import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.exchange.draft import FROM_TO, Arrangement, Draft, StoredLayer
from backscope.model.limits import MAX_LAYERS, MAX_PARAMETERS, MAX_WIDTH, require_at_most
from backscope.model.network.activations import LEAK


class Affine(NamedTuple):
    """x · scale + shift. Each holds one number for all neurons, or one for each. No shift is not a shift of 0."""

    scale: Array = np.ones(1)
    shift: Array | None = None

    @property
    def offset(self) -> Array:
        return np.zeros(1) if self.shift is None else self.shift

    @property
    def changes(self) -> bool:
        return bool((self.scale != 1).any() or self.offset.any())


class _Dense(NamedTuple):
    before: Affine
    weights: Array
    after: Affine = Affine()
    activation: str | None = None


@dataclass(frozen=True, eq=False)
class Chain:
    """The layers so far, and the scaling and shifting since the last of them. Each method gives a longer chain."""

    width: int | None = None
    """None for an input of unknown size."""
    layers: tuple[_Dense, ...] = ()
    pending: Affine = field(default_factory=Affine)
    notes: tuple[str, ...] = ()

    def times(self, scale: Array) -> "Chain":
        scale, shift = self._for_each(scale), self.pending.shift
        return self._then(Affine(self.pending.scale * scale, None if shift is None else shift * scale))

    def plus(self, shift: Array) -> "Chain":
        return self._then(Affine(self.pending.scale, self.pending.offset + self._for_each(shift)))

    def normalised(self, mean: Array, variance: Array, epsilon: float, scale: Array, shift: Array) -> "Chain":
        """Batch normalisation, as it acts once training is over."""
        chain = self.plus(-mean).times(1 / np.sqrt(variance.astype(float) + epsilon)).times(scale).plus(shift)
        return chain.noting("Its batch normalisation is folded into the weights.")

    def dense(self, weights: Array) -> "Chain":
        """A layer with weights as [from][to]. Its biases follow with `plus`."""
        require_at_most(len(self.layers) + 1, MAX_LAYERS, "layers")
        if weights.ndim != 2 or not weights.size or self.width not in (None, len(weights)):
            raise BackscopeError(
                f"layer {len(self.layers) + 1} has weights of shape {weights.shape}, "
                f"so it is not fully connected to the {self.width or 'input'} values before it"
            )
        require_at_most(max(weights.shape), MAX_WIDTH, "neurons in a layer")
        chain = self.activated("linear") if self.is_open else self
        return Chain(weights.shape[1], (*chain.layers, _Dense(chain.pending, weights)), notes=self.notes)

    def activated(self, name: str) -> "Chain":
        if not self.is_open:
            place = "straight after another activation" if self.layers else "before its first layer"
            raise BackscopeError(f"it has a {name} {place}, which Backscope cannot show")
        last = self.layers[-1]._replace(after=self.pending, activation=name)
        return replace(self, layers=(*self.layers[:-1], last), pending=Affine())

    def leaky(self, slope: float) -> "Chain":
        if slope and not math.isclose(slope, LEAK, rel_tol=1e-6):
            raise BackscopeError(f"its LeakyReLU has the slope {slope:g}, and Backscope has only {LEAK}")
        return self.activated("leaky-relu" if slope else "relu")

    def gelu(self, approximation: str) -> "Chain":
        if approximation != "none":
            raise BackscopeError(f"its GELU is the {approximation} approximation, and Backscope has only the exact one")
        return self.activated("gelu")

    def log_softmax(self) -> "Chain":
        return self.activated("softmax").noting("Its LogSoftmax is shown as a softmax: probabilities, not their logs.")

    def noting(self, note: str) -> "Chain":
        return self if note in self.notes else replace(self, notes=(*self.notes, note))

    @property
    def is_open(self) -> bool:
        """Whether the last layer has no activation yet."""
        return bool(self.layers) and self.layers[-1].activation is None

    def draft(self, **known: Any) -> Draft:
        """The network up to here. `known` holds other fields of the draft."""
        if not self.layers:
            raise BackscopeError("it has no fully connected layer")
        chain = self.activated("linear") if self.is_open else self
        if chain.pending.changes:
            raise BackscopeError("it rescales its output after the last activation, which Backscope cannot show")
        first, *rest = chain.layers
        require_at_most(sum(layer.weights.size for layer in chain.layers), MAX_PARAMETERS, "weights")
        layers = {str(n): _folded(layer) for n, layer in enumerate([first._replace(before=Affine()), *rest], 1)}
        if {first.before.scale.size, first.before.offset.size} - {1, len(first.weights)}:
            raise BackscopeError("its normalisation does not fit its inputs")
        return Draft(
            layers,
            (Arrangement(tuple(layers), FROM_TO),),
            tuple(layer.activation or "linear" for layer in chain.layers),
            (first.before.scale, first.before.offset) if first.before.changes else None,
            notes=self.notes,
            **known,
        )

    def _then(self, pending: Affine) -> "Chain":
        return replace(self, pending=pending)

    def _for_each(self, values: Array) -> Array:
        require_at_most(values.size, MAX_WIDTH, "neurons in a layer")
        if values.size != 1 and self.width not in (None, values.size):
            raise BackscopeError(f"a constant of shape {values.shape} does not fit a layer of {self.width}")
        return values.astype(float).ravel()


def _folded(layer: _Dense) -> StoredLayer:
    """((x·s + t) W)·u + v is x (s W u) + (t W u + v)."""
    before, weights, after, _ = layer
    dtype = np.float64 if weights.dtype == np.float64 else np.float32
    biases = None
    with np.errstate(all="ignore"):  # what overflows is refused when the network is built
        if before.offset.any() or after.shift is not None:
            biases = np.broadcast_to(before.offset, len(weights)) @ weights * after.scale + after.offset
        if (before.scale != 1).any() or (after.scale != 1).any():
            weights = weights * before.scale[:, None] * after.scale
        return StoredLayer(weights.astype(dtype, copy=False), None if biases is None else biases.astype(dtype))
