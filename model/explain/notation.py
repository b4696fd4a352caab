"""The two ways in which courses write a network. The numbers are the same in both."""

from dataclasses import dataclass
from typing import Self, TypeAlias

from backscope.model.errors import BackscopeError
from backscope.model.explain.formula import Formula, Power, Row, Symbol, partial
from backscope.model.network.model import Signature
from backscope.model.network.trace import Trace
from backscope.model.numbers import subscript

NOTATIONS = ("column", "row")

Index: TypeAlias = int | str | None
"""A neuron counted from 0 (and shown from 1), a letter that stands for one, or None for the whole layer."""


@dataclass(frozen=True)
class Notation:
    style: str
    activations: tuple[str, ...]
    batched: bool = False
    """Whether there are several samples, so that their values carry the sample's index."""
    signature: Signature | None = None

    def __post_init__(self) -> None:
        if self.style not in NOTATIONS:
            raise BackscopeError(f"unknown notation {self.style!r}; choose column or row")

    @classmethod
    def of(cls, trace: Trace, style: str = "column", signature: Signature | None = None) -> Self:
        return cls(style, trace.network.architecture.activations, trace.sample_count > 1, signature)

    @property
    def in_rows(self) -> bool:
        return self.style == "row"

    def of_layer(self, letter: str, layer: int, neuron: Index = None, sample: Index = None) -> Symbol:
        """z, δ, a mask or anything else that each neuron has for each sample."""
        sample = sample if self.batched else None
        if self.in_rows:
            return Symbol(letter, _indices(sample, neuron), str(layer))
        return Symbol(letter, _indices(neuron), f"({_indices(sample, str(layer))})")

    def a(self, layer: int, neuron: Index = None, sample: Index = None) -> Symbol:
        return self.of_layer("l" if self.in_rows else "a", layer, neuron, sample)

    def y(self, neuron: Index = None, sample: Index = None) -> Symbol:
        return Symbol("y", _indices(neuron), self._of_sample(sample))

    def loss(self, sample: Index = None) -> Symbol:
        return Symbol("ε" if self.in_rows else "E", sup=self._of_sample(sample))

    def weights(self, layer: int, mark: str = "") -> Symbol:
        if self.in_rows:
            return Symbol("w", sup=f"{layer - 1}{',' if layer > 9 else ''}{layer}{mark}")
        return Symbol("W", sup=f"({layer}){mark}")

    def parameter(self, layer: int, source: Index, target: Index, mark: str = "") -> Formula:
        """A weight, or the bias if `source` is None. The `mark` + means after the update."""
        if source is None:
            return Symbol("b", _indices(target), f"{layer}{mark}" if self.in_rows else f"({layer}){mark}")
        if self.in_rows:
            return Row(self.weights(layer, mark), f"[{_indices(source, target)}]")
        return Symbol("w", _indices(source, target), f"({layer}){mark}")

    def gradient(self, of: Formula, sample: Index = None) -> Formula:
        return partial(self.loss(sample), of)

    def slope(self, layer: int, neuron: Index = None, sample: Index = None) -> Formula:
        """f′(z), or the classic network's t′ and s′."""
        if (letter := self._slope_letter(layer)) != "f′":
            return Symbol(letter, _indices(sample if self.batched else None, neuron))
        return Row(Symbol("f′"), "(", self.of_layer("z", layer, neuron, sample), ")")

    def slopes(self, layer: int) -> Symbol:
        """The diagonal matrix of a layer's slopes."""
        letter = self._slope_letter(layer)
        return Symbol("D", letter, str(layer) if letter == "f′" else "")

    def output_name(self, neuron: int) -> str:
        """What an output stands for, such as "digit 7", if the data says."""
        signature = self.signature
        if signature is None:
            return ""
        names = signature.output_names
        if signature.task == "regress":
            return "" if names[neuron].rstrip("₀₁₂₃₄₅₆₇₈₉") == "y" else names[neuron]
        return f"digit {names[neuron]}" if signature.reads_digits else f"class {names[neuron]}"

    def label(self, layer: int, neuron: int, outputs: int) -> str:
        """A neuron's short name, such as "a₈ (digit 7)", in a network with `outputs` outputs."""
        name, signature = "", self.signature
        if layer == len(self.activations):
            # Two classes that share one output: it gives the probability of the second.
            name = self.output_name(-1 if outputs == 1 else neuron)
        elif layer == 0 and signature and signature.is_picture:
            row, column = divmod(neuron, signature.input_shape[1])
            name = f"row {row + 1}, column {column + 1}"
        elif layer == 0 and signature and signature.input_names:
            name = signature.input_names[neuron]
        return self.a(layer).name + subscript(neuron + 1) + (f" ({name})" if name else "")

    def _of_sample(self, sample: Index) -> str:
        return f"({_indices(sample)})" if self.batched and sample is not None else ""

    def _slope_letter(self, layer: int) -> str:
        name = self.activations[layer - 1]
        if name == "softmax":
            return "s′"
        return "t′" if self.in_rows and name == "tanh" and self.activations.count(name) == 1 else "f′"


def transposed(matrix: Formula) -> Formula:
    return Power(matrix, "T")


def _indices(*indices: Index) -> str:
    return ",".join(index if isinstance(index, str) else str(index + 1) for index in indices if index is not None)
