"""From a draft and the user's answers to a run. What is neither recorded nor answered is never assumed."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import msgspec
import numpy as np

from backscope.model.arrays import Array, Report, unreported
from backscope.model.data.builtin import BUILT_IN
from backscope.model.data.dataset import INPUT_SCALES, Dataset, Split, scaling_named
from backscope.model.errors import BackscopeError
from backscope.model.exchange.draft import LAYOUTS, Answers, Arrangement, Draft, Question, UnansweredError, items
from backscope.model.exchange.matching import matched
from backscope.model.network.activations import HIDDEN_ACTIVATIONS
from backscope.model.network.losses import Objective, usual_loss
from backscope.model.network.model import Model, Scaling, Signature, Task
from backscope.model.network.network import Network
from backscope.model.training.metrics import score
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_of

_DIGIT_SETS = {(784, 10): "mnist", (64, 10): "digits8"}
TRIAL_SAMPLES = 1000
"""A trial is scored on at most this many of the test samples, the first ones."""


class Trial(NamedTuple):
    answers: Answers
    accuracy: float | None
    """None for a regression."""
    loss: float
    samples: int


def usual_data(draft: Draft) -> Dataset | None:
    """The built-in digits that a network of this shape is made for, if nothing in it says otherwise."""
    names = {_DIGIT_SETS[ends] for ends in map(draft.ends, draft.arrangements) if ends in _DIGIT_SETS}
    if len(names) != 1 or draft.regresses:
        return None
    data = BUILT_IN[names.pop()]()
    if draft.record:
        ours = msgspec.structs.replace(draft.record.signature, scaling=data.signature.scaling)
        return data if ours == data.signature else None
    return data if draft.class_names in ((), data.signature.output_names) else None


def questions(draft: Draft, answers: Answers, data: Dataset | None = None) -> list[Question]:
    """What is still open. One answer can settle another question too, as an order often settles the layout."""
    data = data or usual_data(draft)
    arrangements, asked = _arrangements(draft, answers, data), []
    if len(orders := dict.fromkeys(",".join(order) for order, _ in arrangements)) > 1:
        asked.append(Question("order", "the order of its layers", tuple(orders)))
    if len({layout for _, layout in arrangements}) > 1:
        asked.append(Question("layout", "which way round its matrices are", LAYOUTS))
    if draft.activations is None:
        given = items(answers.activation) if answers.activation else ()
        if len(draft.layers) > 1 and not given:
            asked.append(Question("activation", "its activations", HIDDEN_ACTIVATIONS))
        if data is None and not answers.output_activation and not len(given) == len(draft.layers) > 1:
            asked.append(Question("output_activation", "its output's activation", ("softmax", "sigmoid", "linear")))
    if draft.record is None and answers.input_scale is None:
        about = "what its own normalisation is fed" if draft.entry else "how its inputs are scaled"
        asked.append(Question("input_scale", about, INPUT_SCALES if data else ("raw",)))
    return asked


def complete(draft: Draft, answers: Answers, data: Dataset | None = None) -> Run:
    """A run at step 0, on `data` or else on `usual_data`. Its `about` says what was done on the way."""
    if asked := questions(draft, answers, data):
        raise UnansweredError(asked)
    return _run(draft, answers, data, {})


def trials(draft: Draft, answers: Answers, data: Dataset | None = None, report: Report = unreported) -> list[Trial]:
    """How each way to answer the open questions does on the test samples, best first. Empty without data."""
    data = data or usual_data(draft)
    if data is None or data.test.targets is None:
        return []
    ways, results = list(_ways(draft, answers, data)), []
    scalings: dict[str, Scaling] = {}
    for done, way in enumerate(ways):
        report(done / len(ways))
        run = _run(draft, way, data, scalings)
        samples = run.require_data().test.head(TRIAL_SAMPLES)
        result = score(run.model, samples, run.branches[0].tip.plan.settings.loss)
        results.append(Trial(way, result.accuracy, result.loss, len(samples)))
    return sorted(results, key=lambda trial: (-(trial.accuracy or 0), np.nan_to_num(trial.loss, nan=np.inf)))


def require_agreement(answers: Answers, activations: tuple[str, ...] | None, signature: Signature | None) -> None:
    """Refuse an answer that contradicts what the source records."""
    if activations and _answered_activations(answers, activations) != activations:
        raise BackscopeError(f"it records other activations ({', '.join(activations)}); leave yours out")
    if signature and answers.input_scale not in (None, signature.scaling.name):
        raise BackscopeError(f"it records another input scale ({signature.scaling.name}); leave yours out")


def _ways(draft: Draft, answers: Answers, data: Dataset) -> Iterator[Answers]:
    if not (asked := questions(draft, answers, data)):
        yield answers
        return
    for choice in asked[0].choices:
        yield from _ways(draft, replace(answers, **{asked[0].name: choice}), data)


def _arrangements(draft: Draft, answers: Answers, data: Dataset | None) -> list[Arrangement]:
    if answers.layout not in (None, *LAYOUTS):
        raise BackscopeError(f"unknown layout {answers.layout!r}; choose from {', '.join(LAYOUTS)}")
    found = [arrangement for arrangement in draft.arrangements if answers.layout in (None, arrangement.layout)]
    if not found:
        raise BackscopeError(f"its matrices fit together as {draft.arrangements[0].layout}, not as {answers.layout}")
    if answers.order:
        order = items(answers.order)
        if sorted(order) != sorted(draft.layers):
            raise BackscopeError(f"the order must name each of its layers once: {','.join(draft.layers)}")
        known = [arrangement for arrangement in found if arrangement.order == order]
        found = known or [Arrangement(order, layout) for layout in dict.fromkeys(layout for _, layout in found)]
    fitting = [each for each in found if data and draft.ends(each)[0] == data.signature.input_size]
    return fitting or found


def _answered_activations(answers: Answers, others: tuple[str, ...]) -> tuple[str, ...]:
    """`others`, one for each layer, with those that `answers` names put in their places."""
    hidden, output = others[:-1], others[-1]
    if answers.activation:
        given = items(answers.activation)
        if len(given) == 1:
            hidden = given * len(hidden)
        elif len(given) == len(hidden):
            hidden = given
        elif len(given) == len(others):
            hidden, output = given[:-1], given[-1]
        else:
            raise BackscopeError(f"it has {len(hidden)} hidden layers, but {len(given)} activations were given")
    return (*hidden, answers.output_activation or output)


def _run(draft: Draft, answers: Answers, given: Dataset | None, scalings: dict[str, Scaling]) -> Run:
    data, notes = given or usual_data(draft), list(draft.notes)
    arrangement = _arrangements(draft, answers, data)[0]
    inputs, outputs = draft.ends(arrangement)
    if data and inputs != data.signature.input_size:
        raise BackscopeError(f"it takes {inputs} inputs, but {data.title} has {data.signature.input_size}")
    if draft.record:
        require_agreement(answers, draft.record.activations, draft.record.signature)
        activations, signature, loss = draft.record.activations, draft.record.signature, draft.record.loss
    else:
        activations = _activations(draft, answers, outputs, data, notes)
        signature = _meaning(draft, inputs, outputs, activations[-1], data, notes)
        name = answers.input_scale or ""
        if name not in scalings:  # the statistics of a large data set are slow to take
            scalings[name] = _scaling(name, data, draft.entry)
        signature = msgspec.structs.replace(signature, scaling=scalings[name])
        loss = usual_loss(activations[-1] if signature.task == "classify" else "linear")
        if data and not given:
            notes.append(f"With {inputs} inputs and {outputs} outputs, it is taken to read digits like {data.title}.")
    layers = [draft.layers[name] for name in arrangement.order]
    precision = "float64" if any(layer.weights.dtype == np.float64 for layer in layers) else "float32"
    weights = [layer.laid_out(arrangement.layout) for layer in layers]
    network = Network.from_layers(weights, [layer.biases for layer in layers], activations, precision)
    run = run_of(Model(network, signature), loss, data, draft.title)
    run.about = " ".join(notes)
    run.branches[0].tip.fingerprint = draft.record.fingerprint if draft.record else ""
    return run


def run_of(model: Model, loss: str, data: Dataset | None, title: str) -> Run:
    """A run that starts from a finished model."""
    precision = "float64" if model.network.parameters.dtype == np.float64 else "float32"
    settings = settings_of(model.network.architecture, Objective(loss), precision=precision)
    run = Run.of_model(model, settings, None, title)
    if data:
        run.attach(matched(data, model.signature))
    return run


def _activations(
    draft: Draft, answers: Answers, outputs: int, data: Dataset | None, notes: list[str]
) -> tuple[str, ...]:
    recorded = draft.activations or ("linear",) * len(draft.layers)
    # Bare sums stay open to an answer, since they are as often logits as values.
    *hidden, output = _answered_activations(answers, (*recorded[:-1], "" if recorded[-1] == "linear" else recorded[-1]))
    if draft.activations:
        require_agreement(answers, (*recorded[:-1], output if recorded[-1] == "linear" else recorded[-1]), None)
    if output in ("", "linear") and not draft.regresses and data and data.signature.task == "classify":
        output = "sigmoid" if outputs == 1 else "softmax"
        notes.append(f"Its last sums are read as logits, so a {output} follows them.")
    return (*hidden, output or "linear")


def _meaning(draft: Draft, inputs: int, outputs: int, last: str, data: Dataset | None, notes: list[str]) -> Signature:
    """The signature, but for the input scale. An imported network predicts values in their own units."""
    numbers = tuple(map(str, range(max(outputs, 2))))
    if data is None:
        task: Task = "classify" if last in ("softmax", "sigmoid") and not draft.regresses else "regress"
        values = tuple(f"y{number + 1}" for number in range(outputs))
        return Signature((inputs,), task, (draft.class_names or numbers) if task == "classify" else values)
    names = data.signature.output_names
    if data.signature.task == "classify":
        if draft.regresses:
            raise BackscopeError(f"it predicts values, but {data.title} has classes")
        own = draft.class_names or numbers
        if set(names) <= set(own) or own != numbers:
            names = own
        elif len(names) == len(own):
            notes.append(f"It does not name its classes, so they are taken in this order: {', '.join(names)}.")
    elif draft.class_names:
        raise BackscopeError(f"it predicts classes, but {data.title} has values to predict")
    return msgspec.structs.replace(data.signature, output_names=names, target_scaling=Scaling())


def _scaling(name: str, data: Dataset | None, entry: tuple[Array, Array] | None) -> Scaling:
    if data is None and name in INPUT_SCALES and name != "raw":
        raise BackscopeError(f"the input scale {name} is worked out from data, so give the data too, or choose raw")
    signature = data.signature if data else Signature((1,), "regress", ("y",))
    scaling = scaling_named(name, signature, data.train if data else Split(np.empty((0, 1)), None))
    if entry is None:
        return scaling
    with np.errstate(all="ignore"):
        factor = np.array(scaling.factor) * entry[0]
        shift = np.array(scaling.shift) - entry[1] / factor
    if not (np.isfinite(factor).all() and np.isfinite(shift).all()):
        raise BackscopeError("its own normalisation of the inputs multiplies by zero or is not finite")
    return Scaling(f"{name}, then its own", tuple(shift.tolist()), tuple(factor.tolist()))
