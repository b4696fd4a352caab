"""Opening any file that holds a network."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from backscope.model.arrays import Report, unreported
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.errors import BackscopeError, naming
from backscope.model.exchange.array_files import read_npz, read_safetensors
from backscope.model.exchange.completion import complete, require_agreement
from backscope.model.exchange.draft import Answers, Draft
from backscope.model.exchange.matching import attach_data, data_for_draft
from backscope.model.files.manifest import View
from backscope.model.files.run_file import load_run
from backscope.model.limits import MAX_MODEL_FILE_BYTES, require_at_most
from backscope.model.training.run import Run


def _read_onnx(path: Path) -> Draft:
    from backscope.model.exchange.onnx_reading import read_onnx

    return read_onnx(path)


READERS: dict[str, Callable[[Path], Draft]] = {".onnx": _read_onnx, ".safetensors": read_safetensors, ".npz": read_npz}

_FROM_TORCH = "import torch, safetensors.torch as st; st.save_file(torch.load({old!r}, 'cpu'), {new!r})"
_FROM_SKLEARN = (
    "import joblib, numpy, skl2onnx; m = joblib.load({old!r}); open({new!r}, 'wb')"
    ".write(skl2onnx.to_onnx(m, numpy.zeros((1, m.n_features_in_), 'f')).SerializeToString())"
)
PICKLES = {
    **dict.fromkeys((".pt", ".pth"), ("a PyTorch state dict", ".safetensors", _FROM_TORCH)),
    **dict.fromkeys((".pkl", ".pickle", ".joblib"), ("a scikit-learn model", ".onnx", _FROM_SKLEARN)),
}
"""For each ending of a pickle, what it usually holds, what that becomes, and the line of Python that converts it."""


def read_draft(path: Path) -> Draft | None:
    """The network in another program's file. None for any other ending, which is for `load_run` to open."""
    suffix = path.suffix.lower()
    with naming(path):
        if suffix in PICKLES:
            content, ending, line = PICKLES[suffix]
            line = line.format(old=str(path), new=str(path.with_suffix(ending)))
            raise BackscopeError(
                f"it is a pickle, which can run code, so Backscope does not open it. "
                f"If it is {content} that you trust, convert it in Python: {line}"
            )
        if suffix in (".h5", ".keras", ".tflite", ".pb"):
            raise BackscopeError("TensorFlow's and Keras's own formats are not read; export the network to ONNX")
        if suffix not in READERS:
            return None
        require_at_most(path.stat().st_size, MAX_MODEL_FILE_BYTES, "bytes")
        if not path.is_file():
            raise BackscopeError("it is not a file")
        return replace(READERS[suffix](path), title=path.stem)


def open_model(
    path: Path, answers: Answers | None = None, data: Dataset | DataSource | None = None, report: Report = unreported
) -> tuple[Run, View]:
    """Any model file as a run, on `data` if that is given.

    If the file leaves questions open, the error's `__cause__` is an `UnansweredError` that lists them.
    """
    answers = answers or Answers()
    if draft := read_draft(path):
        chosen = data_for_draft(draft, data, report) if isinstance(data, DataSource) else data
        with naming(path):
            return complete(draft, answers, chosen), View()
    run, view = load_run(path, unreported if data else report)
    with naming(path):
        require_agreement(answers, run.model.network.architecture.activations, run.model.signature)
    if data:
        attach_data(run, data, report)
    return run, view
