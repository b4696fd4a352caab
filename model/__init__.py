"""The network, its passes, training, data and files. Nothing here imports Qt.

The names below are the Python API (docs/python.md). Each is imported on first use, so that the command starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from backscope.model.api import evaluate, export, load, load_data, resume, save, train
    from backscope.model.data.dataset import Dataset
    from backscope.model.errors import BackscopeError
    from backscope.model.network.losses import Objective
    from backscope.model.network.model import Model
    from backscope.model.network.network import Network
    from backscope.model.network.optimizers import UpdateRule
    from backscope.model.network.trace import Trace
    from backscope.model.training.run import Run
    from backscope.model.training.settings import Settings

__all__ = [
    "BackscopeError",
    "Dataset",
    "Model",
    "Network",
    "Objective",
    "Run",
    "Settings",
    "Trace",
    "UpdateRule",
    "evaluate",
    "export",
    "load",
    "load_data",
    "resume",
    "save",
    "train",
]

_CLASSES = {
    "BackscopeError": "errors",
    "Dataset": "data.dataset",
    "Model": "network.model",
    "Network": "network.network",
    "Objective": "network.losses",
    "Run": "training.run",
    "Settings": "training.settings",
    "Trace": "network.trace",
    "UpdateRule": "network.optimizers",
}


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_CLASSES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
