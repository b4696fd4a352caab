"""Changing settings one at a time, as a form does: what must follow a change, and whether the run can go on."""

from typing import Any, NamedTuple

from backscope.model.data.dataset import Dataset
from backscope.model.network.losses import LOSSES
from backscope.model.network.network import Architecture
from backscope.model.training.plan import Plan
from backscope.model.training.settings import ABOUT, Settings, settings_for

_WIDTHS = (*range(1, 13), *(base << power for power in range(13) for base in (16, 24)))
"""The widths that growing and shrinking go through: one by one while single neurons can be told apart."""
_FIRST_WIDTH = {False: 4, True: 32}
"""Of a first hidden layer, by whether the inputs are many."""


class LayerShape(NamedTuple):
    width: int
    activation: str
    biases: bool


def layers_of(built: Architecture) -> list[LayerShape]:
    """Every layer, the output last."""
    return [LayerShape(*layer) for layer in zip(built.sizes[1:], built.activations, built.biases, strict=True)]


def layer_changes(settings: Settings, layers: list[LayerShape]) -> dict[str, Any]:
    """The changes that give `settings` these layers. The output's width follows from the data."""
    *hidden, output = layers
    wanted = {
        "hidden": tuple(layer.width for layer in hidden),
        "activation": _shortest([layer.activation for layer in hidden] or [*settings.activation[:1]] or ["relu"]),
        "output_activation": output.activation,
        "biases": _shortest([layer.biases for layer in layers]),
    }
    if len(hidden) != len(settings.hidden):
        return wanted
    now = {"activation": _shortest([*settings.activation]), "biases": _shortest([*settings.biases])}
    return {name: value for name, value in wanted.items() if value != now.get(name, getattr(settings, name))}


def with_layer_added(plan: Plan, layers: list[LayerShape]) -> list[LayerShape]:
    """One more hidden layer, before the output, like the last one."""
    *hidden, output = layers
    first = LayerShape(
        _FIRST_WIDTH[plan.signature.input_size > 16], (*plan.settings.activation, "relu")[0], output.biases
    )
    return [*hidden, hidden[-1] if hidden else first, output]


def next_width(width: int, *, wider: bool) -> int:
    if wider:
        return next((other for other in _WIDTHS if other > width), width)
    return next((other for other in _WIDTHS[::-1] if other < width), width)


def mended(settings: Settings, data: Dataset | None, changes: dict[str, Any]) -> Settings:
    """`settings` with `changes`, and with whatever else must change to fit them. What cannot fit is refused."""
    changes = dict(changes)
    if changes.get("softmax_derivative") == "diagonal":
        changes.setdefault("output_activation", "softmax")
        if LOSSES[settings.loss].needs:
            changes.setdefault("loss", "half-squared-error")
    if data and changes.get("train_size") and changes["train_size"] >= len(data.train):
        changes["train_size"] = None
    if data and "batch_size" in changes:
        changes["batch_size"] = min(changes["batch_size"], len(data.train))
    result = settings.changed(**changes)
    if data and result.loss != settings.loss:
        result.require_fit(data)
    return result


def needs_new_run(plan: Plan, settings: Settings) -> bool:
    """Whether a run under `plan` must start again to have `settings`. It refuses a network that cannot be built."""
    changed = list(plan.settings.differences(settings))
    if any(not ABOUT[name].live for name in changed):
        settings.architecture(plan.signature)
        return True
    # Two classes share one sigmoid output, but need two of any other kind.
    return "output_activation" in changed and settings.architecture(plan.signature).sizes != plan.architecture.sizes


def settings_on(data: Dataset, settings: Settings, before: Dataset | None) -> Settings:
    """Settings for a move from `before` to `data`: the same for data of the same kind, or else ones that suit it."""
    if before is None or before.is_carried:
        return settings_for(data)
    ours, theirs = before.signature, data.signature
    alike = (ours.input_shape, ours.task) == (theirs.input_shape, theirs.task)
    alike = alike and 0.5 <= len(data.train) / len(before.train) <= 2
    alike = alike and (ours.task == "classify" or len(ours.output_names) == len(theirs.output_names))
    return settings if alike else settings_for(data)


def _shortest(values: list[Any]) -> tuple[Any, ...]:
    return tuple(values[:1] if len(set(values)) == 1 else values)
