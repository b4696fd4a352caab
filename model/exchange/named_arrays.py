"""From named arrays, such as a state dict, to layers: which belong together, in what order, and which way round."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, islice

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.exchange.draft import LAYOUTS, TO_FROM, Arrangement, Draft, StoredLayer
from backscope.model.exchange.record import Record
from backscope.model.limits import MAX_LAYERS, MAX_MODEL_ARRAYS, MAX_PARAMETERS, require_at_most
from backscope.model.text import dimensions, natural_order

_WEIGHTS = re.compile(r"(?<![a-z])(weights?|kernel|coefs?|theta|w)(?![a-z])|^w", re.IGNORECASE)
_BIASES = re.compile(r"(?<![a-z])(bias(es)?|intercepts?|b)(?![a-z])|^b(?=[a-z]{1,2}$)", re.IGNORECASE)
_MOST_ORDERS = 24
_MOST_TRIES = 20_000


def draft_of_arrays(arrays: Mapping[str, Array], record: Record | None = None, *, torch_names: bool = False) -> Draft:
    """With `torch_names`, matrices that are all called `….weight` are taken to be laid out as PyTorch's are."""
    require_at_most(len(arrays), MAX_MODEL_ARRAYS, "arrays")
    require_at_most(sum(values.size for values in arrays.values()), MAX_PARAMETERS, "weights and biases")
    names = sorted(arrays, key=natural_order)
    for name in names:
        if "running_" in name or "num_batches" in name or "moving_" in name:
            raise BackscopeError(f"{name} belongs to a BatchNorm, whose place is not recorded; export to ONNX instead")
    for name in names:
        _require_dense(name, arrays[name])
    vectors = [name for name in names if arrays[name].ndim < 2 or _is_column(name, arrays[name])]
    matrices = [name for name in names if name not in vectors]
    if not matrices:
        raise BackscopeError("it holds no matrix of weights")
    require_at_most(len(matrices), MAX_LAYERS, "layers")
    biases = _paired(matrices, vectors, names)
    labels = [re.sub(r"\.(weight|kernel)$", "", name) for name in matrices]
    layers = {
        label: StoredLayer(arrays[name], arrays[biases[name]].ravel() if name in biases else None)
        for label, name in zip(labels if len(set(labels)) == len(labels) else matrices, matrices, strict=True)
    }
    is_torch = torch_names and all(name.split(".")[-1] == "weight" for name in matrices)
    layouts = (TO_FROM,) if is_torch else LAYOUTS[:1] if record else LAYOUTS
    return Draft(layers, _arrangements(layers, layouts), record.activations if record else None, record=record)


def _require_dense(name: str, values: Array) -> None:
    if values.dtype.kind not in "iuf" or not values.size:
        raise BackscopeError(f"its array {name} holds no numbers, so it is not a layer's weights or biases")
    if values.ndim > 2:
        raise BackscopeError(
            f"{name} has the shape {values.shape}, as a convolution (Conv) has; Backscope takes fully connected layers"
        )
    if values.ndim == 1 and name.endswith(".weight"):
        raise BackscopeError(f"{name} is not a matrix: it belongs to a layer such as LayerNorm, which is not supported")


def _is_column(name: str, values: Array) -> bool:
    """Whether these are biases, stored as a matrix with one row or one column."""
    last = name.split(".")[-1]
    return 1 in values.shape and bool(_BIASES.search(last)) and not _WEIGHTS.search(last)


def _paired(matrices: list[str], vectors: list[str], names: list[str]) -> dict[str, str]:
    """The name of each matrix's biases: by name (W1 and b1, fc.weight and fc.bias), or else by place (arr_0, arr_1)."""
    owners = {_without(_WEIGHTS, name): name for name in matrices}
    pairs = {owners[key]: name for name in vectors if (key := _without(_BIASES, name)) in owners}
    if len(pairs) == len(vectors) and (len(owners) == len(matrices) or not vectors):
        return pairs
    if len({_series(name) for name in names}) == 1 and len(vectors) == len(matrices):
        return dict(zip(matrices, vectors, strict=True))
    stray = next((name for name in vectors if name not in pairs.values()), vectors[0])
    raise BackscopeError(f"its array {stray} belongs to no matrix of weights; name them in pairs, such as W1 and b1")


def _without(role: re.Pattern[str], name: str) -> str:
    """The name without its last word for the role, as in `b.bias`, where the first b is the layer's name."""
    found = list(role.finditer(name))
    rest = name[: found[-1].start()] + name[found[-1].end() :] if found else name
    return rest.strip("._/").lower()


def _series(name: str) -> str:
    return re.sub(r"\d+", "#", name)


def _arrangements(layers: Mapping[str, StoredLayer], layouts: Sequence[str]) -> tuple[Arrangement, ...]:
    """Every way to chain the layers that keeps to their numbering or, if none does, every way at all."""
    for numbered in (True, False):
        found = tuple(
            Arrangement(order, layout)
            for layout in layouts
            for order in islice(_orders(layers, layout, numbered=numbered), _MOST_ORDERS)
        )
        if found:
            return found
    shapes = ", ".join(
        f"{name} {dimensions(weights.shape)}" + ("" if biases is None else f" with {biases.size} biases")
        for name, (weights, biases) in islice(layers.items(), 12)
    )
    raise BackscopeError(f"its layers do not fit together into one chain: {shapes}")


def _orders(layers: Mapping[str, StoredLayer], layout: str, *, numbered: bool) -> Iterator[tuple[str, ...]]:
    shapes = {name: layer.laid_out(layout).shape for name, layer in layers.items()}
    if any(layer.biases is not None and layer.biases.size != shapes[name][1] for name, layer in layers.items()):
        return
    series = {name: _series(name) if numbered else name for name in layers}
    tries = count()

    def extended(order: tuple[str, ...], rest: list[str]) -> Iterator[tuple[str, ...]]:
        if next(tries) > _MOST_TRIES:
            raise BackscopeError(
                "the order of its layers cannot be found from their shapes; number them, as in fc1, fc2"
            )
        if not rest:
            yield order
        first_of_series = {series[name]: name for name in reversed(rest)}
        for name in rest:
            if first_of_series[series[name]] == name and (not order or shapes[order[-1]][1] == shapes[name][0]):
                yield from extended((*order, name), [other for other in rest if other != name])

    yield from extended((), list(layers))
