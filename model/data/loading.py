"""From a name or a path to a data set."""

from pathlib import Path
from typing import NamedTuple

import msgspec

from backscope.model.arrays import Report, part_of, unreported
from backscope.model.data.builtin import BUILT_IN
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.data.idx import idx_samples, idx_sets, is_idx
from backscope.model.data.image_folder import folder_samples
from backscope.model.data.npz import npz_samples
from backscope.model.data.samples import build_dataset
from backscope.model.data.table import read_table
from backscope.model.data.target_choice import default_target, table_samples
from backscope.model.errors import BackscopeError, naming
from backscope.model.network.model import Signature

_SPREADSHEET = "a spreadsheet's own format is not read; save the sheet as CSV"
_IMAGE = "it is one image; give the folder that holds a folder of images for each class"
_NOT_READ = {
    **dict.fromkeys((".xlsx", ".xls", ".ods", ".numbers"), _SPREADSHEET),
    **dict.fromkeys((".png", ".jpg", ".jpeg"), _IMAGE),
    **dict.fromkeys((".backscope", ".onnx", ".safetensors"), "it holds a network, not data"),
    **dict.fromkeys((".zip", ".tar", ".tgz"), "unpack it first"),
    **dict.fromkeys((".json", ".parquet", ".npy", ".pkl", ".h5", ".mat"), "save the data as CSV or .npz"),
}


class TableColumns(NamedTuple):
    names: tuple[str, ...]
    default_target: str


def load_data(source: DataSource, report: Report = unreported, like: Signature | None = None) -> Dataset:
    """A built-in set, a table, an IDX set, an .npz archive or a folder of images.

    With `like`, a file's columns and classes are lined up with that model's by name, or it is refused.
    """
    if source.name in BUILT_IN or (source.name.lower() in BUILT_IN and not Path(source.name).exists()):
        data = BUILT_IN[source.name.lower()]()
        if source.target is not None or source.task not in (None, data.signature.task):
            raise BackscopeError(f"{source.name}: a built-in set's target cannot be chosen")
        return data
    with naming(source.name):
        path, reading = _existing(source.name), part_of(report, 0, 0.9)
        if _is_table(path):
            samples = table_samples(read_table(path, reading), source.target, like)
        elif source.target is not None:
            raise BackscopeError("it is not a table, so it has no target column to choose")
        elif path.is_dir():
            samples = (idx_samples if idx_sets(path) else folder_samples)(path, like, reading)
        else:
            samples = (npz_samples if path.suffix.lower() == ".npz" else idx_samples)(path, like, reading)
        report(0.9)
        title = path.parent.name if path.is_file() and is_idx(path) else path.name
        data = build_dataset(title, msgspec.structs.replace(source, name=str(path)), samples, like)
    report(1)
    return data


def table_columns(name: str) -> TableColumns | None:
    """A table's columns and its default target, from its first megabyte alone. None for any other kind of data."""
    if name in BUILT_IN:
        return None
    with naming(name):
        if not _is_table(path := _existing(name)):
            return None
        table = read_table(path, preview=True)
        return TableColumns(tuple(column.name for column in table.columns), default_target(table).name)


def _existing(name: str) -> Path:
    path = Path(name).expanduser() if name.startswith("~/") else Path(name)
    if not name or not path.exists():
        raise BackscopeError(f"no such file or data set; give a path, or one of {', '.join(BUILT_IN)}")
    if not (path.is_dir() or path.is_file()):
        raise BackscopeError("it is not a file or a folder")
    if path.is_file() and path.suffix.lower() in _NOT_READ:
        raise BackscopeError(_NOT_READ[path.suffix.lower()])
    # A link keeps its own name and neighbours, which tell the format and the rest of an IDX set.
    return path.resolve() if path.is_dir() else path.parent.resolve() / path.name


def _is_table(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() != ".npz" and not is_idx(path)
