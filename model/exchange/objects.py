"""Networks that live in a Python session. PyTorch and scikit-learn are known by their attributes, and not imported."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.errors import BackscopeError
from backscope.model.exchange.array_files import plain_layers
from backscope.model.exchange.chain import Chain
from backscope.model.exchange.completion import complete, require_agreement, run_of, usual_data
from backscope.model.exchange.draft import FROM_TO, Answers, Arrangement, Draft
from backscope.model.exchange.matching import attach_data, data_for_draft
from backscope.model.exchange.named_arrays import draft_of_arrays
from backscope.model.exchange.record import Record
from backscope.model.network.losses import usual_loss
from backscope.model.network.model import Model
from backscope.model.network.network import Network, finite_array
from backscope.model.text import class_name
from backscope.model.training.run import Run

_TORCH_ACTIVATIONS = {"ReLU": "relu", "Tanh": "tanh", "Sigmoid": "sigmoid", "Softmax": "softmax"}
_SKLEARN_ACTIVATIONS = {
    "identity": "linear",
    "logistic": "sigmoid",
    "tanh": "tanh",
    "relu": "relu",
    "softmax": "softmax",
}


def as_run(thing: Any, answers: Answers | None = None, data: Dataset | DataSource | None = None) -> Run:
    """A Run as it is; a Model, or anything that `draft_of` takes, as a run at step 0."""
    answers = answers or Answers()
    if isinstance(thing, Run | Model):
        run = thing if isinstance(thing, Run) else _run_of_model(thing, has_data=data is not None)
        require_agreement(answers, run.model.network.architecture.activations, run.model.signature)
        if data:
            attach_data(run, data)
        return run
    draft = draft_of(thing)
    data = data_for_draft(draft, data) if isinstance(data, DataSource) else data
    if answers.input_scale is None and not (data or usual_data(draft)):
        answers = replace(answers, input_scale="raw")  # with no data, its inputs are the very numbers that it is given
    return complete(draft, answers, data)


def _run_of_model(model: Model, *, has_data: bool) -> Run:
    loss = usual_loss(model.network.architecture.activations[-1] if model.signature.task == "classify" else "linear")
    digits = None if has_data else usual_data(replace(draft_of(model.network), record=Record.of(model, loss)))
    return run_of(model, loss, digits, "Network")


def draft_of(thing: Any) -> Draft:
    """From a Network, a Sequential, an MLP or its Pipeline, a state dict, a list of matrices, or (weights, biases)."""
    if isinstance(thing, Network):
        layers = {str(number): layer for number, layer in enumerate(plain_layers(thing), 1)}
        return Draft(layers, (Arrangement(tuple(layers), FROM_TO),), thing.architecture.activations, title="Network")
    if hasattr(thing, "state_dict") and hasattr(thing, "forward"):
        return _torch(thing)
    if hasattr(thing, "hidden_layer_sizes") or hasattr(thing, "named_steps"):
        return _sklearn(thing)
    if isinstance(thing, Mapping):
        return draft_of_arrays({str(name): _array(values, name) for name, values in thing.items()}, torch_names=True)
    if isinstance(thing, list | tuple):
        return _lists(thing)
    raise BackscopeError(
        f"a {type(thing).__name__} is not a network that Backscope knows; give a Network, "
        "lists of weights and biases, a torch.nn.Sequential or a scikit-learn MLP"
    )


def _array(values: Any, what: str) -> Array:
    """A copy, so that later training of the source changes nothing here."""
    if hasattr(values, "detach"):
        tensor = values.detach().cpu()
        values = (tensor if str(tensor.dtype).endswith("float64") else tensor.float()).numpy()
    return finite_array(values, what, np.float32 if getattr(values, "dtype", None) == np.float32 else float).copy()


def _lists(thing: Sequence[Any]) -> Draft:
    is_pair = (
        len(thing) == 2 and isinstance(thing[0], list | tuple) and thing[0] and _array(thing[0][0], "weights").ndim > 1
    )
    weights, biases = thing if is_pair else (thing, None)
    if biases is not None and not (isinstance(biases, list | tuple) and len(biases) == len(weights)):
        raise BackscopeError(f"{len(weights)} layers have weights, so the biases must be a list of {len(weights)}")
    arrays = {f"W{n}": _array(matrix, f"layer {n}'s weights") for n, matrix in enumerate(weights, 1)}
    if flat := [name for name, matrix in arrays.items() if matrix.ndim != 2]:
        raise BackscopeError(f"{flat[0]} is not a matrix; give a list of matrices, or the pair (weights, biases)")
    for n, vector in enumerate(() if biases is None else biases, 1):
        if vector is not None:
            arrays[f"b{n}"] = _array(vector, f"layer {n}'s biases")
    return draft_of_arrays(arrays)


def _torch_kind(module: Any) -> str:
    """The name of the PyTorch class whose `forward` the module runs. One of the user's own can do anything."""
    owner = next(kind for kind in type(module).__mro__ if "forward" in vars(kind))
    if not owner.__module__.startswith("torch.nn"):
        raise BackscopeError(
            f"{type(module).__name__} has a forward method of its own, which Backscope cannot read; "
            "give its state_dict(), or export it with torch.onnx.export"
        )
    return next(kind.__name__ for kind in type(module).__mro__ if kind.__module__.startswith("torch.nn"))


def _torch_layers(module: Any) -> Iterator[Any]:
    if _torch_kind(module) == "Sequential":
        for child in module:  # unlike children(), this repeats an activation that is used twice
            yield from _torch_layers(child)
    else:
        yield module


def _torch(module: Any) -> Draft:
    chain = Chain()
    for layer in _torch_layers(module):
        kind = _torch_kind(layer)
        if kind in ("Softmax", "LogSoftmax") and layer.dim == 0:
            raise BackscopeError(f"its {kind} runs over the samples (dim 0), not over the classes")
        if kind == "Linear":
            chain = chain.dense(_array(layer.weight, "its weights").T)
            chain = chain if layer.bias is None else chain.plus(_array(layer.bias, "its biases"))
        elif kind in _TORCH_ACTIVATIONS:
            chain = chain.activated(_TORCH_ACTIVATIONS[kind])
        elif kind == "LogSoftmax":
            chain = chain.log_softmax()
        elif kind == "LeakyReLU":
            chain = chain.leaky(layer.negative_slope)
        elif kind == "GELU":
            chain = chain.gelu(layer.approximate)
        elif kind == "BatchNorm1d" and layer.running_mean is not None:
            parts = (layer.running_mean, layer.running_var, *((layer.weight, layer.bias) if layer.affine else (1, 0)))
            mean, variance, scale, shift = (_array(part, "its BatchNorm") for part in parts)
            chain = chain.normalised(mean, variance, layer.eps, scale, shift)
        elif kind not in ("Flatten", "Dropout", "Identity"):
            raise BackscopeError(
                f"its {kind} layer is not supported; Backscope takes Linear layers and their activations"
            )
    return chain.draft(title="PyTorch network")


def _sklearn(estimator: Any) -> Draft:
    *scalers, mlp = [step for _, step in estimator.steps] if hasattr(estimator, "named_steps") else [estimator]
    if not hasattr(mlp, "coefs_"):
        cause = "has not been fitted" if hasattr(mlp, "hidden_layer_sizes") else "is not an MLP"
        raise BackscopeError(f"the {type(mlp).__name__} {cause}")
    chain = Chain()
    for scaler in scalers:
        kind = type(scaler).__name__
        if kind == "StandardScaler":
            chain = chain.plus(-scaler.mean_) if scaler.with_mean else chain
            chain = chain.times(1 / scaler.scale_) if scaler.with_std else chain
        elif kind == "MinMaxScaler" and not scaler.clip:
            chain = chain.times(scaler.scale_).plus(scaler.min_)
        elif scaler not in (None, "passthrough"):
            raise BackscopeError(f"its pipeline has a {kind}; Backscope takes a StandardScaler or a plain MinMaxScaler")
    activations = [mlp.activation] * (len(mlp.coefs_) - 1) + [mlp.out_activation_]
    for weights, biases, name in zip(mlp.coefs_, mlp.intercepts_, activations, strict=True):
        if name not in _SKLEARN_ACTIVATIONS:
            raise BackscopeError(f"it has the activation {name}, which Backscope does not have")
        chain = chain.dense(_array(weights, "its weights")).plus(biases).activated(_SKLEARN_ACTIVATIONS[name])
    names = tuple(map(class_name, np.asarray(getattr(mlp, "classes_", ())).tolist()))
    return chain.draft(class_names=names, regresses=not names, title=type(mlp).__name__)
