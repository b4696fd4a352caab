"""Walking an ONNX graph. Every node on the way from the input to the output is understood, or named in an error."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import helper

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.exchange.chain import Affine, Chain
from backscope.model.exchange.draft import Draft
from backscope.model.exchange.record import EDGE, Record
from backscope.model.limits import MAX_WIDTH, require_at_most
from backscope.model.text import class_name

_ACTIVATIONS = {"Relu": "relu", "Tanh": "tanh", "Sigmoid": "sigmoid"}
# These keep the order of a sample's values. A layer that then takes only a part of them is refused by `Chain.dense`.
_RESHAPING = ("Flatten", "Reshape", "Squeeze", "Unsqueeze")
_FLOATS = (onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE)
_PLUMBING = (*_RESHAPING, "Identity", "Cast", "Gather", "Concat", "Slice", "Mul", "Div", "ReduceProd", "ZipMap")


class _Shape:
    """A value worked out from a shape, for a Reshape. It cannot change the numbers."""


class _Answer(NamedTuple):
    """The class that is picked from the output of `chain`."""

    chain: Chain


class _Erf(NamedTuple):
    """erf(inner) · scale + shift: half of a GELU, as opsets before 20 spell it."""

    inner: Chain
    outer: Chain


class GraphWalk:
    def __init__(self, graph: onnx.GraphProto, read: Callable[[onnx.TensorProto], Array], record: Record | None):
        self._graph, self._read, self._record = graph, read, record
        self._values: dict[str, Any] = {tensor.name: read(tensor) for tensor in graph.initializer}
        self._class_names: tuple[str, ...] = ()
        inputs = [value for value in graph.input if value.name not in self._values]
        if len(inputs) != 1:
            raise BackscopeError(f"it has {len(inputs)} inputs, and Backscope takes a network with one")
        dims = [dim.dim_value for dim in inputs[0].type.tensor_type.shape.dim][:8]
        self._is_batched = len(dims) != 1
        self._is_grouped = False
        """Whether a Reshape has split each sample into several rows."""
        sample = dims[1:] if self._is_batched else dims
        self._sample = tuple(sample) if sample and min(sample) > 0 else None
        """The shape of one sample, until the graph reshapes it."""
        width = math.prod(self._sample) if self._sample else None
        require_at_most(width or 0, MAX_WIDTH, "inputs")
        self._values[inputs[0].name] = Chain(width)

    def draft(self) -> Draft:
        for node in self._graph.node:
            given = [self._values[name] if name else None for name in node.input]
            self._values[node.output[0]] = self._step(node, given)
        outputs = [self._values.get(output.name) for output in self._graph.output]
        chains = [value for value in outputs if isinstance(value, Chain)]
        chains += [value.chain for value in outputs if isinstance(value, _Answer)]
        if not chains:
            raise BackscopeError("its output does not come from its input through fully connected layers")
        longest = max(chains, key=lambda chain: (len(chain.layers), not chain.is_open))
        for chain in chains:
            if any(a.weights is not b.weights for a, b in zip(chain.layers, longest.layers, strict=False)):
                raise BackscopeError("it has several heads, and Backscope takes a network with one output layer")
        # skl2onnx gives a regressor's output this name.
        regresses = [output.name for output in self._graph.output] == ["variable"]
        return longest.draft(class_names=self._class_names, regresses=regresses, record=self._record)

    def _step(self, node: onnx.NodeProto, given: list[Any]) -> Any:
        kind = node.op_type
        settings = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        computed = [value for value in given if isinstance(value, Chain | _Erf)]
        if node.domain not in ("", "ai.onnx", "ai.onnx.ml"):
            result = None
        elif self._record and node.name.startswith(EDGE):
            result = computed[0]
        elif not computed:
            result = self._aside(kind, given, settings)
        elif kind in ("Add", "Sub", "Mul", "Div"):
            result = self._arithmetic(kind, *given)
        elif kind == "Concat":
            result = _second_class(given)
        elif len(computed) == 1 and isinstance(given[0], Chain):
            result = self._layer(kind, given[0], given[1:], settings)
        else:
            result = None
        if result is None:
            raise BackscopeError(
                f"its {kind!s:.60} node ({node.name or node.output[0]!s:.60}) is not supported; "
                "Backscope takes fully connected layers and their activations"
            )
        return result

    def _aside(self, kind: str, given: list[Any], settings: dict[str, Any]) -> Any:
        """A node beside the network: one that makes constants or shapes, or turns the answer into a label."""
        if kind == "Constant":
            (value,) = settings.values()
            return self._read(value) if isinstance(value, onnx.TensorProto) else np.array(value)
        if kind == "ArrayFeatureExtractor" and isinstance(given[1], _Answer):
            self._class_names = _names(given[0].ravel().tolist())
            return given[1]
        if marks := [value for value in given if isinstance(value, _Shape | _Answer)]:
            return marks[0] if kind in _PLUMBING else None
        if kind == "Identity" or (kind == "Cast" and settings["to"] in _FLOATS):
            return given[0]
        if kind == "Transpose":
            return given[0].transpose(settings.get("perm"))
        return _Shape() if kind in _PLUMBING and given[0].dtype.kind == "i" else None

    def _layer(self, kind: str, chain: Chain, constants: list[Any], settings: dict[str, Any]) -> Any:
        match kind:
            case "Gemm" if not settings.get("transA"):
                weights, biases, *_ = *constants, None
                chain = chain.dense(weights.T if settings.get("transB") else weights)
                chain = chain.times(np.array(settings.get("alpha", 1.0)))
                return chain if biases is None else chain.plus(biases * settings.get("beta", 1.0))
            case "MatMul":
                return chain.dense(constants[0])
            case _ if kind in _ACTIVATIONS:
                return chain.activated(_ACTIVATIONS[kind])
            case "LeakyRelu":
                return chain.leaky(settings.get("alpha", 0.01))
            case "Gelu":
                return chain.gelu(settings.get("approximate", b"none").decode())
            case "Erf":
                return _Erf(chain, Chain(chain.width))
            case "Softmax" | "LogSoftmax":
                if settings.get("axis") == 0 and self._is_batched:
                    raise BackscopeError(f"its {kind} runs over the samples (axis 0), not over the classes")
                if self._is_grouped:
                    raise BackscopeError(f"its {kind} runs over groups of its outputs, not over all of them")
                return chain.activated("softmax") if kind == "Softmax" else chain.log_softmax()
            case "Log" if chain.layers and chain.layers[-1].activation == "softmax" and not chain.pending.changes:
                return chain.noting("Its output is shown as probabilities, not their logs.")
            case "BatchNormalization" if not settings.get("training_mode"):
                scale, shift, mean, variance = constants
                return chain.normalised(mean, variance, settings.get("epsilon", 1e-5), scale, shift)
            case "Scaler":
                return chain.plus(-np.array(settings.get("offset", 0))).times(np.array(settings.get("scale", 1)))
            case _ if kind in _RESHAPING:
                self._sample = None
                if kind == "Reshape" and isinstance(constants[0], np.ndarray):
                    self._is_grouped = bool((constants[0][1:] != 1).sum() > 1)
                self._is_grouped &= kind != "Flatten"
                return chain
            case "Identity" | "Dropout":
                return chain
            case "Cast" if settings["to"] in _FLOATS:
                return chain
            case "ZipMap":
                self._class_names = _names(settings.get("classlabels_strings") or settings["classlabels_int64s"])
                return chain
            case "ArgMax" | "Binarizer":
                return _Answer(chain)
            case "Shape":
                return _Shape()
        return None

    def _arithmetic(self, kind: str, left: Any, right: Any) -> Chain | _Erf | None:
        value, constant = (right, left) if isinstance(left, np.ndarray) else (left, right)
        if not isinstance(constant, np.ndarray):
            if kind == "Mul" and (gelu := _gelu(left, right) or _gelu(right, left)):
                return gelu
            example = "a skip connection" if kind in ("Add", "Sub") else "SiLU, a gate or GELU's tanh approximation"
            raise BackscopeError(f"its {kind} joins two computed values, as in {example}, which Backscope cannot show")
        chain = value.outer if isinstance(value, _Erf) else value
        constant = constant.astype(float)
        if self._sample and not chain.layers and constant.size > 1:
            constant = np.broadcast_to(constant, (1, *self._sample))  # as with a mean for each colour
        elif constant.size > 1 and chain.layers and constant.shape[-1] != constant.size:
            return None
        if kind == "Add":
            chain = chain.plus(constant)
        elif kind == "Mul":
            chain = chain.times(constant)
        elif kind == "Sub":
            chain = chain.plus(-constant) if value is left else chain.times(np.array(-1)).plus(constant)
        elif value is left:
            chain = chain.times(1 / constant)
        else:
            return None
        return _Erf(value.inner, chain) if isinstance(value, _Erf) else chain


def _gelu(plain: Any, erf: Any) -> Chain | None:
    """c·u · s·(1 + erf u) is √2·c·s · GELU(√2·u), wherever the exporter has put the ½."""
    if not (isinstance(plain, Chain) and isinstance(erf, _Erf) and plain.layers is erf.inner.layers):
        return None
    inner, outer = erf.inner.pending, erf.outer.pending
    c = plain.pending.scale.flat[0] / inner.scale.flat[0]
    if not (_same(plain.pending, Affine(c * inner.scale, c * inner.offset)) and np.allclose(outer.scale, outer.offset)):
        return None
    # The file's √2 is rounded to float32, and that rounding must not leak into the weights.
    root = np.sqrt(2) / c
    chain = plain.times(_snapped(root)).activated("gelu")
    return chain.times(_snapped(np.sqrt(2) * c * outer.scale))


def _snapped(values: Array) -> Array:
    return np.where(np.isclose(values, np.round(values), rtol=1e-6, atol=0), np.round(values), values)


def _second_class(parts: list[Any]) -> Chain | None:
    """p, from the two columns (1 − p, p) that scikit-learn makes of a two-class network's one output."""
    if len(parts) != 2 or not all(isinstance(part, Chain) for part in parts):
        return None
    first, second = parts
    fits = first.layers is second.layers and second.width == 1 and not second.pending.changes
    return second if fits and _same(first.pending, Affine(-np.ones(1), np.ones(1))) else None


def _same(a: Affine, b: Affine) -> bool:
    return np.allclose(a.scale, b.scale, atol=0) and np.allclose(a.offset, b.offset, atol=0)


def _names(labels: list[Any]) -> tuple[str, ...]:
    return tuple(label.decode() if isinstance(label, bytes) else class_name(label) for label in labels)
