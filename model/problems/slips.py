"""The usual slips. Each rewrites the arithmetic of the steps at which it can be made."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from backscope.model.explain.formula import (
    HALF,
    TWO,
    Formula,
    Key,
    Minus,
    Number,
    Product,
    Quantity,
    Series,
    Sum,
)
from backscope.model.explain.workings import Workings


@dataclass(frozen=True)
class Slip:
    name: str
    words: str
    """It completes "That is what you get if …"."""
    rewrite: Callable[[Workings, Key], Formula | None]
    """What the step at a key becomes, or None where the slip cannot be made."""


def _starts_backward(work: Workings, key: Key) -> bool:
    return key.layer == work.trace.depth and key.kind == ("delta" if work.is_fused(key.layer) else "arriving")


def _reversed_error(work: Workings, key: Key) -> Formula | None:
    return Minus(work.expression(key)) if _starts_backward(work, key) else None


def _ascent(work: Workings, key: Key) -> Formula | None:
    if key.kind != "updated":
        return None
    return Sum(work.q("parameter", *key[1:]), Product(work.q("rate"), work.q("gradient", *key[1:])))


def _no_rate(work: Workings, key: Key) -> Formula | None:
    return Sum(work.q("parameter", *key[1:]), Minus(work.q("gradient", *key[1:]))) if key.kind == "updated" else None


def _no_slope(work: Workings, key: Key) -> Formula | None:
    return work.q("arriving", *key[1:]) if key.kind == "delta" and not work.is_fused(key.layer) else None


def _extra_slope(work: Workings, key: Key) -> Formula | None:
    if key.kind != "delta" or not work.is_fused(key.layer):
        return None
    return Product(work.expression(key), work.expression(key._replace(kind="slope")))


def _is_samples_loss(work: Workings, key: Key) -> bool:
    return key.kind == "loss" and (key.sample is not None or work.trace.sample_count == 1)


def _scaled(loss: str, factor: Callable[[Workings], Formula]) -> Callable[[Workings, Key], Formula | None]:
    def rewrite(work: Workings, key: Key) -> Formula | None:
        applies = work.trace.objective.loss == loss and (_is_samples_loss(work, key) or _starts_backward(work, key))
        return Product(factor(work), work.expression(key)) if applies else None

    return rewrite


def _summed(work: Workings, key: Key) -> Formula | None:
    count = work.trace.sample_count
    applies = key.kind in ("loss", "gradient") and key.sample is None and count > 1
    return Product(Number(count), work.expression(key)) if applies else None


def _common_logarithm(work: Workings, key: Key) -> Formula | None:
    applies = _is_samples_loss(work, key) and work.is_fused(work.trace.depth)
    return Product(Number(math.log10(math.e)), work.expression(key)) if applies else None


def _is_square(work: Workings, layer: int) -> bool:
    sizes = work.trace.network.sizes
    return sizes[layer - 1] == sizes[layer] > 1


def _passed_back(work: Workings, key: Key, weight: Callable[[int], Quantity]) -> Formula:
    usual = work.outgoing(key.layer, key.neuron, key.sample or 0)
    return Series(usual.values, lambda k: Product(weight(k), work.q("delta", key.layer + 1, k, None, key.sample)))


def _transposed_forward(work: Workings, key: Key) -> Formula | None:
    if key.kind != "z" or not _is_square(work, key.layer):
        return None
    q, (_, layer, neuron, _, sample) = work.q, key
    usual = work.incoming(layer, neuron, sample or 0)
    turned = Series(
        usual.values, lambda j: Product(q("parameter", layer, j, neuron), q("a", layer - 1, j, None, sample))
    )
    return Sum(turned, work.bias(layer, neuron))


def _transposed_backward(work: Workings, key: Key) -> Formula | None:
    if key.kind == "arriving" and key.layer < work.trace.depth and _is_square(work, key.layer + 1):
        return _passed_back(work, key, lambda k: work.q("parameter", key.layer + 1, key.neuron, k))
    return None


def _transposed_throughout(work: Workings, key: Key) -> Formula | None:
    return _transposed_forward(work, key) or _transposed_backward(work, key)


def _transposed_gradient(work: Workings, key: Key) -> Formula | None:
    if key.kind == "gradient" and key.source is not None and _is_square(work, key.layer):
        return work.expression(key._replace(neuron=key.source, source=key.neuron))
    return None


def _updated_weights(work: Workings, key: Key) -> Formula | None:
    if key.kind == "arriving" and key.layer < work.trace.depth and work.trace.has_update:
        return _passed_back(work, key, lambda k: work.q("updated", key.layer + 1, k, key.neuron))
    return None


def _diagonal(work: Workings, key: Key) -> Formula | None:
    if key.kind != "delta" or work.activation(key.layer) != "softmax":
        return None
    if work.trace.objective.softmax_derivative == "diagonal":
        return None
    return Product(*(work.expression(key._replace(kind=kind)) for kind in ("slope", "arriving")))


def _exact(work: Workings, key: Key) -> Formula | None:
    applies = key.kind == "delta" and key.layer == work.trace.depth
    if applies and work.trace.objective.softmax_derivative == "diagonal":
        return work.through_softmax(key.neuron, key.sample or 0)
    return None


def _no_bias(work: Workings, key: Key) -> Formula | None:
    applies = key.kind == "z" and work.bias(key.layer, key.neuron)
    return work.incoming(key.layer, key.neuron, key.sample or 0) if applies else None


def _no_activation(work: Workings, key: Key) -> Formula | None:
    return work.q("z", *key[1:]) if key.kind == "a" else None


SLIPS = (
    Slip("sign", "the error is taken as y − a, which turns its sign", _reversed_error),
    Slip("sign", "α times the gradient is added, with the wrong sign", _ascent),
    Slip("missing-slope", "the factor f′ is left out of δ", _no_slope),
    Slip("lost-half", "the ½ of the loss is lost", _scaled("half-squared-error", lambda work: TWO)),
    Slip(
        "lost-two",
        "the 2 from the square is lost, as if the loss had a ½",
        _scaled("mean-squared-error", lambda work: HALF),
    ),
    Slip("forgotten-bias", "the bias is forgotten", _no_bias),
    Slip("transposed", "W is transposed on the way forward", _transposed_forward),
    Slip("transposed", "W is transposed on the way back", _transposed_backward),
    Slip("transposed", "W is transposed throughout", _transposed_throughout),
    Slip("transposed", "the gradient is transposed: from and to are swapped", _transposed_gradient),
    Slip("updated-weight", "the error goes back through weights that are already updated", _updated_weights),
    Slip("sum-for-mean", "the samples are summed where their mean is asked for", _summed),
    Slip(
        "sum-for-mean",
        "the outputs are summed where their mean is asked for",
        _scaled("mean-squared-error", lambda work: work.outputs),
    ),
    Slip("diagonal-softmax", "only the diagonal of the softmax's derivative is used", _diagonal),
    Slip("exact-softmax", "the softmax's full derivative is used, where this problem asks for its diagonal", _exact),
    Slip("extra-slope", "a − y is multiplied by f′, which this loss has already cancelled", _extra_slope),
    Slip("missing-activation", "the activation is not applied", _no_activation),
    Slip("missing-rate", "the gradient is not multiplied by α", _no_rate),
    Slip("common-logarithm", "the logarithm is taken to base 10, not e", _common_logarithm),
)
