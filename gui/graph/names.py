"""What the graph calls layers, neurons and quantities."""

import re

from backscope.model.network.model import Signature
from backscope.model.numbers import subscript

_SYMBOL = re.compile(r"\ba(?=[·:₀-₉]| [=≈≤])|(?<=∂)E|^E(?= [=≈])")
_ROW_SYMBOLS = {"a": "l", "E": "ε"}


def layer_name(layer: int, depth: int) -> str:
    return "Input" if layer == 0 else "Output" if layer == depth else f"Layer {layer}"


def class_name(signature: Signature, index: int) -> str:
    """As in "digit 7"."""
    return f"{'digit ' if signature.reads_digits else ''}{signature.output_names[index]}"


def output_class(signature: Signature, outputs: int, neuron: int) -> int:
    """The class that an output stands for. A single output is the probability of the second of two."""
    return neuron + (len(signature.output_names) - outputs)


def output_name(signature: Signature, outputs: int, neuron: int) -> str:
    """An output's class, or what it predicts. The prediction of a bare y is ŷ."""
    name = signature.output_names[output_class(signature, outputs, neuron)]
    return f"ŷ{name[1:]}" if signature.task == "regress" and name.rstrip("₀₁₂₃₄₅₆₇₈₉") == "y" else name


def input_name(signature: Signature, index: int) -> str:
    if signature.is_picture:
        row, column = divmod(index, signature.input_shape[1])
        return f"row {row + 1}, column {column + 1}"
    return signature.input_names[index] if signature.input_names else f"x{subscript(index + 1)}"


def neuron_name(signature: Signature, sizes: tuple[int, ...], layer: int, index: int) -> str:
    if layer == 0:
        plain, own = f"x{subscript(index + 1)}", input_name(signature, index)
        return f"Input {plain}" if own == plain else f"Input {plain} ({own})"
    if layer < len(sizes) - 1:
        return f"Layer {layer}, neuron {index + 1}"
    name = output_name(signature, sizes[-1], index)
    kind = "digit " if signature.reads_digits else "class " if name.isdigit() else ""
    return f"Output a{subscript(index + 1)} ({kind}{name})"


def in_notation(text: str, notation: str) -> str:
    """`text` with the symbols of the row notation, if that is chosen: l for a, and ε for E."""
    return _SYMBOL.sub(lambda found: _ROW_SYMBOLS[found[0]], text) if notation == "row" else text
