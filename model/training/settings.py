"""The settings of a run, defined once. The window's form, the `train` command and the Python API all read this."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec
import numpy as np

from backscope.model.data.dataset import INPUT_SCALES, Dataset
from backscope.model.errors import BackscopeError
from backscope.model.network.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS
from backscope.model.network.losses import LOSSES, SOFTMAX_DERIVATIVES, Objective, usual_loss
from backscope.model.network.model import Signature
from backscope.model.network.network import Architecture
from backscope.model.network.optimizers import OPTIMIZERS
from backscope.model.training.initial_weights import INITIALISERS
from backscope.model.training.schedules import SCHEDULES


@dataclass(frozen=True)
class About:
    """What a form or a command line needs to know of a setting."""

    title: str
    help: str
    kind: type
    """int, float, str or bool: the type of the value, or of each of its items."""
    choices: Collection[str] = ()
    least: float = 0
    most: float = 1e9
    live: bool = True
    """Whether it can change in mid-run."""
    per_layer: bool = False
    """Whether it is a tuple, with an item for each layer (a single one stands for all)."""


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The defaults suit MNIST, and were chosen on a validation split. `settings_for` suits them to other data."""

    hidden: Annotated[
        tuple[int, ...],
        About("Hidden layers", "the width of each hidden layer", int, least=1, live=False, per_layer=True),
    ] = (128, 64)
    activation: Annotated[
        tuple[str, ...],
        About("Activation", "for all hidden layers, or one for each", str, HIDDEN_ACTIVATIONS, per_layer=True),
    ] = ("relu",)
    output_activation: Annotated[str, About("Output", "the output layer's activation", str, ACTIVATIONS)] = "softmax"
    biases: Annotated[
        tuple[bool, ...],
        About("Biases", "whether layers have biases: for all, or one for each", bool, live=False, per_layer=True),
    ] = (True,)
    init: Annotated[str, About("Initial weights", "how the first weights are drawn", str, INITIALISERS, live=False)] = (
        "he"
    )
    init_range: Annotated[float, About("Range", "uniform initial weights lie within ± this", float, live=False)] = 1.0
    input_scale: Annotated[
        str | None, About("Input scale", "how raw inputs are scaled", str, INPUT_SCALES, live=False)
    ] = None
    loss: Annotated[str, About("Loss", "what training makes small", str, LOSSES)] = "cross-entropy"
    softmax_derivative: Annotated[
        str, About("Softmax derivative", "diagonal is an approximation, for squared errors", str, SOFTMAX_DERIVATIVES)
    ] = "exact"
    optimizer: Annotated[str, About("Optimizer", "how a gradient becomes an update", str, OPTIMIZERS)] = "adam"
    lr: Annotated[float, About("Learning rate", "α, which the schedule scales", float)] = OPTIMIZERS["adam"].usual_rate
    schedule: Annotated[str, About("Schedule", "how the rate changes over the horizon", str, SCHEDULES)] = "one-cycle"
    horizon: Annotated[int, About("Horizon", "the epochs that the schedule spans", int, least=1)] = 5
    batch_size: Annotated[int, About("Batch size", "the samples averaged in each update", int, least=1)] = 128
    epochs: Annotated[int, About("Epochs", "how many epochs to train now", int)] = 5
    l1: Annotated[float, About("L1", "adds this times Σ|w| to the loss", float)] = 0.0
    l2: Annotated[float, About("L2", "adds this times ½Σw² to the loss", float)] = 0.0
    dropout: Annotated[
        float, About("Dropout", "the share of hidden neurons dropped for each sample", float, most=0.95)
    ] = 0.0
    distortion: Annotated[
        float, About("Distortion", "how much training pictures are warped; 1 is usual", float, most=3)
    ] = 0.0
    update_biases: Annotated[bool, About("Biases learn", "whether updates change the biases", bool)] = True
    train_size: Annotated[
        int | None, About("Training samples", "train on only this many samples", int, least=1, live=False)
    ] = None
    precision: Annotated[
        str, About("Precision", "the floats that training uses", str, ("float32", "float64"), live=False)
    ] = "float32"
    seed: Annotated[
        int, About("Seed", "fixes the first weights, the batches and dropout", int, most=2**32 - 1, live=False)
    ] = 0

    def __post_init__(self) -> None:
        for name, about in ABOUT.items():
            value = getattr(self, name)
            for item in value if about.per_layer else () if value is None else (value,):
                if about.choices and item not in about.choices:
                    raise BackscopeError(f"unknown {name} {item!r}; choose from {', '.join(about.choices)}")
                if about.kind in (int, float) and not about.least <= item <= about.most:
                    raise BackscopeError(f"{name} must be from {about.least:g} to {about.most:,.10g}, not {item}")
        for name, layers in (("activation", len(self.hidden)), ("biases", len(self.hidden) + 1)):
            if len(getattr(self, name)) not in (1, layers):
                raise BackscopeError(f"{name} needs one value, or {layers} of them, not {len(getattr(self, name))}")
        self.objective.require_fit(self.output_activation)

    @property
    def objective(self) -> Objective:
        return Objective(self.loss, self.softmax_derivative, self.l1, self.l2)

    @property
    def dtype(self) -> Any:
        return np.dtype(self.precision)

    @property
    def summary(self) -> str:
        """For example "Adam · rate 0.005, one-cycle · batch 128"."""
        schedule = "" if self.schedule == "constant" else f", {self.schedule}"
        return f"{OPTIMIZERS[self.optimizer].title} · rate {self.lr:g}{schedule} · batch {self.batch_size}"

    def train_count(self, data: Dataset) -> int:
        """The samples in an epoch."""
        return min(len(data.train), self.train_size or len(data.train))

    def rate_at(self, epochs_done: float) -> float:
        return self.lr * SCHEDULES[self.schedule](epochs_done / self.horizon)

    def activations(self) -> tuple[str, ...]:
        """One for each layer, the output's too."""
        return (*_for_each(self.activation, len(self.hidden)), self.output_activation)

    def architecture(self, signature: Signature) -> Architecture:
        outputs = len(signature.output_names)
        if signature.task == "classify" and outputs == 2 and self.output_activation == "sigmoid":
            outputs = 1
        if outputs == 1 and self.output_activation == "softmax":
            raise BackscopeError("a softmax over one output is always 1; choose another output activation and loss")
        sizes = (signature.input_size, *self.hidden, outputs)
        return Architecture(sizes, self.activations(), _for_each(self.biases, len(sizes) - 1))

    def changed(self, **changes: Any) -> "Settings":
        """These settings with some changed, and checked. What hangs on a changed one follows it unless it is given.

        A new optimizer brings its usual rate, and a loss and an output activation each bring a fitting other.
        """
        if unknown := sorted(changes.keys() - ABOUT.keys()):
            raise BackscopeError(f"unknown setting {unknown[0]!r}; choose from {', '.join(ABOUT)}")
        values = msgspec.structs.asdict(self)
        for name, value in changes.items():
            value = value.tolist() if isinstance(value, np.generic | np.ndarray) else value
            values[name] = (value,) if ABOUT[name].per_layer and not isinstance(value, list | tuple) else value
        if len(values["hidden"]) != len(self.hidden):
            values.update({name: values[name][:1] or ("relu",) for name in {"activation", "biases"} - changes.keys()})
        try:
            settings = msgspec.convert(values | _fitting(values, changes), Settings)
        except msgspec.ValidationError as error:
            raise BackscopeError(str(error).replace("`$.", "`")) from error
        if settings.optimizer == self.optimizer or "lr" in changes:
            return settings
        return msgspec.structs.replace(settings, lr=settings.usual_rate)

    @property
    def usual_rate(self) -> float:
        rate = OPTIMIZERS[self.optimizer].usual_rate
        if self.optimizer in ("sgd", "momentum"):
            # Their steps grow with the gradient, which is noisy in a small batch and unbounded at a linear output.
            rate *= min(1, self.batch_size / 32) / (6 if self.output_activation == "linear" else 1)
        return float(f"{rate:.2g}")

    def require_fit(self, data: Dataset) -> None:
        """Refuse a loss that has no meaning on the data. A problem's own samples are used as they are given."""
        loss = LOSSES[self.loss]
        if loss.needs and data.signature.task == "regress" and not data.is_carried:
            raise BackscopeError(
                f"{loss.title} compares probabilities, but the targets of {data.title} are quantities; "
                "use a squared error"
            )

    def differences(self, other: "Settings") -> Iterator[str]:
        """The names of the settings in which `other` differs."""
        return (name for name in ABOUT if getattr(self, name) != getattr(other, name))


ABOUT: dict[str, About] = {name: hint.__metadata__[0] for name, hint in Settings.__annotations__.items()}


def settings_for(data: Dataset) -> Settings:
    """Settings under which a network learns `data` well."""
    settings, signature, count = Settings(), data.signature, len(data.train)
    if signature.task == "regress":
        settings = settings.changed(output_activation="linear", loss="mean-squared-error")
    if count >= 20_000:
        return settings
    if signature.is_picture:
        return settings.changed(batch_size=32, epochs=30, horizon=30)
    if signature.input_size <= 2:
        shape: dict[str, Any] = {"hidden": (8, 8), "activation": "tanh", "init": "glorot"}
        return settings.changed(**shape, lr=0.01, schedule="constant", batch_size=32, epochs=300, horizon=300)
    return settings.changed(hidden=(16, 8), lr=0.01, schedule="cosine", batch_size=32, epochs=100, horizon=100)


def settings_of(architecture: Architecture, objective: Objective, **others: Any) -> Settings:
    """Settings that describe a network that was made elsewhere."""
    return Settings().changed(
        hidden=architecture.sizes[1:-1],
        activation=architecture.activations[:-1] or ("relu",),
        output_activation=architecture.activations[-1],
        biases=architecture.biases,
        loss=objective.loss,
        softmax_derivative=objective.softmax_derivative,
        **others,
    )


def _fitting(values: dict[str, Any], given: Collection[str]) -> dict[str, Any]:
    """The loss, output activation and softmax derivative that must go with those `given`."""
    loss, output = LOSSES.get(str(values["loss"])), values["output_activation"]
    needs = loss.needs if loss else None
    following: dict[str, Any] = {}
    if "loss" in given and needs:
        following = {"output_activation": needs, "softmax_derivative": "exact"}
    elif needs not in (None, output):
        following["loss"] = usual_loss(output)
    if output != "softmax":
        following["softmax_derivative"] = "exact"
    return {name: value for name, value in following.items() if name not in given}


def _for_each(values: tuple[Any, ...], count: int) -> tuple[Any, ...]:
    return values * count if len(values) == 1 else values
