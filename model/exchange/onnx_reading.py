"""Opening an ONNX file: its tensors, wherever they are kept, and then its graph."""

import math
from pathlib import Path

import numpy as np
import onnx
from google.protobuf.message import DecodeError  # type: ignore[import-untyped,unused-ignore]
from onnx import helper, numpy_helper

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.exchange.draft import Draft
from backscope.model.exchange.onnx_graph import GraphWalk
from backscope.model.exchange.record import KEY, Record
from backscope.model.limits import MAX_GRAPH_NODES, MAX_PARAMETERS, require_at_most

# What protobuf, onnx and numpy raise when a file's parts do not fit each other.
_DAMAGE = (DecodeError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, AssertionError)


def read_onnx(path: Path) -> Draft:
    try:
        model = onnx.load_model_from_string(path.read_bytes())
        graph = model.graph
        if not graph.node:
            raise BackscopeError("it is not an ONNX model: it has no graph")
        require_at_most(max(len(graph.node), len(graph.initializer)), MAX_GRAPH_NODES, "nodes or tensors")
        inline = [attribute.t for node in graph.node for attribute in node.attribute if attribute.HasField("t")]
        # Twice the parameters leaves room for constants; the network itself is held to the limit later.
        numbers = sum(math.prod(map(abs, tensor.dims[:64])) for tensor in (*graph.initializer, *inline))
        require_at_most(numbers, 2 * MAX_PARAMETERS, "stored numbers")
        record = Record.parse(next((entry.value for entry in model.metadata_props if entry.key == KEY), None))
        with np.errstate(all="ignore"):
            return GraphWalk(graph, lambda tensor: _array(tensor, path.parent), record).draft()
    except BackscopeError:
        raise
    except _DAMAGE as error:
        raise BackscopeError(f"it is not an ONNX model, or it is damaged or cut short ({error})") from error


def _array(tensor: onnx.TensorProto, folder: Path) -> Array:
    if len(tensor.dims) > 8 or min(tensor.dims, default=0) < 0:
        raise BackscopeError(f"it is damaged: the shape of {tensor.name!r} is impossible")
    if tensor.data_location == onnx.TensorProto.EXTERNAL:
        tensor.raw_data = _external_bytes(tensor, folder)
        tensor.data_location = onnx.TensorProto.DEFAULT
    values = numpy_helper.to_array(tensor)
    if values.dtype.kind == "c":
        raise BackscopeError(f"its tensor {tensor.name!r} holds complex numbers")
    return values if values.dtype.kind in "biuOUS" or values.dtype == np.float64 else values.astype(np.float32)


def _external_bytes(tensor: onnx.TensorProto, folder: Path) -> bytes:
    where = {entry.key: entry.value for entry in tensor.external_data}
    name = where.get("location", "")
    path = (folder / name).resolve()
    if path.parent != folder.resolve():
        raise BackscopeError(f"it keeps weights in {name!r}; only a file beside it is read")
    if not path.is_file():
        raise BackscopeError(f"its weights are in {name!r}, which is not beside it; copy both files together")
    offset = int(where.get("offset", 0))
    length = math.prod(tensor.dims) * helper.tensor_dtype_to_np_dtype(tensor.data_type).itemsize
    if not 0 <= offset <= path.stat().st_size - length:
        raise BackscopeError(f"{name!r}, which holds its weights, is cut short")
    with path.open("rb") as file:
        file.seek(offset)
        return file.read(length)
