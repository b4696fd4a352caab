"""The formats that a run is exported in, by the ending of the file's name."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from backscope.model.arrays import Report, unreported
from backscope.model.errors import BackscopeError, naming
from backscope.model.exchange.array_files import write_npz, write_safetensors
from backscope.model.exchange.interface import Interface
from backscope.model.exchange.metrics_table import metrics_csv
from backscope.model.exchange.subject import Subject
from backscope.model.exchange.torch_script import torch_script
from backscope.model.files.atomic import atomic_write
from backscope.model.files.run_file import SUFFIX, require_not_data, write_run
from backscope.model.network.model import Model
from backscope.model.network.network import finite_array


class Format(NamedTuple):
    title: str
    write: Callable[[Subject, BinaryIO, Report], object]
    remark: Callable[[Subject], str] | None = None
    """What to tell the user of the file once it is written."""


def _in_float32(subject: Subject) -> Model:
    finite_array(subject.model.network.parameters, "as float32, the weights", np.float32)
    return subject.model


def _onnx(subject: Subject, file: BinaryIO, _report: Report) -> None:
    from backscope.model.exchange.onnx_writing import write_onnx

    write_onnx(_in_float32(subject), subject.record, file)


def _script(subject: Subject, file: BinaryIO, _report: Report) -> None:
    file.write(torch_script(_in_float32(subject), subject.settings).encode())


def _takes(subject: Subject) -> str:
    interface = Interface.of(subject.model)
    return f"Each input row: {interface.takes}. Each output row: {interface.gives}."


FORMATS: dict[str, Format] = {
    ".onnx": Format("ONNX model", _onnx, _takes),
    ".safetensors": Format("PyTorch state dict", lambda s, file, _: write_safetensors(s.model.network, s.record, file)),
    ".npz": Format("NumPy arrays", lambda s, file, _: write_npz(s.model.network, s.record, file)),
    ".py": Format("PyTorch script", _script, _takes),
    ".csv": Format("Metrics", lambda s, file, _: file.write(metrics_csv(s.run).encode())),
    SUFFIX: Format("Backscope run", lambda s, file, report: write_run(s.run, file, s.view, report)),
}


def format_of(path: Path, formats: Mapping[str, Format] = FORMATS) -> Format:
    with naming(path):
        if path.suffix.lower() not in formats:
            raise BackscopeError(f"the name's ending chooses the format, and must be one of {', '.join(formats)}")
    return formats[path.suffix.lower()]


def require_run_name(path: Path) -> None:
    """Refuse to save a whole run under an ending that promises another format."""
    if path.suffix.lower() in FORMATS.keys() - {SUFFIX}:
        raise BackscopeError(f"{path}: a run is saved as {SUFFIX}; `backscope export` turns that into {path.suffix}")


def export(subject: Subject, path: Path, report: Report = unreported, formats: Mapping[str, Format] = FORMATS) -> None:
    """Write the file whole or, on an error or a cancellation, leave what was there."""
    write = format_of(path, formats).write
    require_not_data(subject.run, path)
    with atomic_write(path) as file:
        write(subject, file, report)
