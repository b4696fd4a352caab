"""Reading and writing the two formats that hold only named arrays: safetensors and npz."""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.exchange.draft import Draft, StoredLayer
from backscope.model.exchange.named_arrays import draft_of_arrays
from backscope.model.exchange.record import KEY, Record
from backscope.model.files.archive import open_archive, read_array
from backscope.model.limits import MAX_MODEL_ARRAYS, MAX_MODEL_FILE_BYTES, require_at_most
from backscope.model.network.network import Network

_DTYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "I64": "<i8"}


def plain_layers(network: Network) -> list[StoredLayer]:
    """Each layer as [from][to], with the weights out of a switched-off neuron set to 0, which has the same effect."""
    plain, on = [], None
    for layer in network.layers:
        plain.append(StoredLayer(layer.weights if on is None else layer.weights * on[:, None], layer.biases))
        on = layer.switched_on
    return plain


def state_dict(network: Network) -> dict[str, Array]:
    """The parameters as a `torch.nn.Sequential` of Linear layers, with an activation after each, names them."""
    state = {}
    for index, (weights, biases) in enumerate(plain_layers(network)):
        state[f"{2 * index}.weight"] = np.ascontiguousarray(weights.T)  # safetensors scrambles a transposed view
        if biases is not None:
            state[f"{2 * index}.bias"] = biases
    return state


def read_safetensors(path: Path) -> Draft:
    import safetensors

    content = path.read_bytes()
    try:
        with safetensors.safe_open(path, "np") as file:  # type: ignore[no-untyped-call,unused-ignore]
            require_at_most(len(file.keys()), MAX_MODEL_ARRAYS, "tensors")
            metadata = file.metadata() or {}
        # `deserialize` gives bytes, and so also bfloat16, for which numpy has no type.
        tensors = safetensors.deserialize(content)  # type: ignore[no-untyped-call,unused-ignore]
        arrays = {name: _tensor(name, stored) for name, stored in tensors}
    except BackscopeError:
        raise
    except (safetensors.SafetensorError, ValueError) as error:
        raise BackscopeError(f"it is not a safetensors file, or it is damaged or cut short ({error})") from error
    return draft_of_arrays(arrays, Record.parse(metadata.get(KEY)), torch_names=True)


def _tensor(name: str, stored: dict[str, Any]) -> Array:
    if stored["dtype"] == "BF16":  # the upper half of a float32
        return (np.frombuffer(stored["data"], "<u2").astype(np.uint32) << 16).view(np.float32).reshape(stored["shape"])
    if stored["dtype"] not in _DTYPES:
        raise BackscopeError(
            f"its tensor {name} holds {stored['dtype']}, not floats; quantised layers are not supported"
        )
    return np.frombuffer(stored["data"], _DTYPES[stored["dtype"]]).reshape(stored["shape"])


def write_safetensors(network: Network, record: Record, file: BinaryIO) -> None:
    from safetensors.numpy import save

    file.write(save(state_dict(network), {"format": "pt", KEY: record.text}))


def read_npz(path: Path) -> Draft:
    with open_archive(path, "an npz file", MAX_MODEL_FILE_BYTES) as archive:
        require_at_most(len(archive.namelist()), MAX_MODEL_ARRAYS, "arrays")
        arrays = {name.removesuffix(".npy"): read_array(archive, name) for name in archive.namelist()}
        text = str(arrays.pop(KEY)[()]) if KEY in arrays else None
    return draft_of_arrays(arrays, Record.parse(text))


def write_npz(network: Network, record: Record, file: BinaryIO) -> None:
    arrays: dict[str, Any] = {KEY: np.array(record.text)}
    for number, (weights, biases) in enumerate(plain_layers(network), 1):
        arrays |= {f"W{number}": weights} | ({} if biases is None else {f"b{number}": biases})
    np.savez(file, **arrays)
