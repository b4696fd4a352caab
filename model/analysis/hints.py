"""Plain hints on why a run does not learn. Each quotes the figures that it rests on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from backscope.model.analysis.examination import Examination, comparable_metrics
from backscope.model.numbers import figures, percent
from backscope.model.training.learner import Checkpoint
from backscope.model.training.run import Branch, Run, model_at

_LEARNED = 0.8
"""A network with more skill than this is working, whatever its neurons look like."""
_STUCK = 0.3


@dataclass(frozen=True)
class Hint:
    kind: str
    title: str
    text: str
    layer: int | None = None
    """The layer to look at."""
    remedy: dict[str, Any] = field(default_factory=dict)
    """Changes for `Settings.changed`, to try in a new run. A blow-up has none: `explain_divergence` finds its rate."""
    step: int | None = None
    """A step worth going back to."""


def diagnose(run: Run, branch: Branch, at: Checkpoint | None = None) -> list[Hint]:
    """What is wrong at a checkpoint of the branch (by default its end), causes before symptoms. Empty if nothing is."""
    at = at or branch.tip.checkpoints[-1]
    if run.data is None or run.data.train.targets is None:
        return []
    plan = branch.segment_at(at.step).plan
    facts = Examination(plan, model_at(plan, at), run.data, at.step, comparable_metrics(branch, at.step))
    hints: dict[str, Hint] = {}
    with np.errstate(all="ignore"):
        for check, explained_by in _CHECKS:
            if not hints.keys() & explained_by and (hint := check(facts)):
                hints[hint.kind] = hint
    return list(hints.values())


def _blow_up(facts: Examination) -> Hint | None:
    if not facts.metrics or not facts.step:
        return None
    first, peak = facts.metrics[0], max(metric.train_loss for metric in facts.metrics)
    ceiling = 10 * max(first.train_loss, facts.guessing_loss, 1e-3)
    if not facts.loss <= ceiling:
        told = f"has grown from {figures(first.train_loss)} to {figures(facts.loss)}"
    elif peak > ceiling and not facts.skill > 0.1:
        told = f"shot up from {figures(first.train_loss)} to {figures(peak)}, and the network has not recovered"
    else:
        return None
    return Hint(
        "blow-up",
        "The loss has blown up",
        f"The training loss {told}. Steps at the rate {facts.plan.settings.lr:g} overshoot the minimum and land higher "
        "than they began. Go back and lower the rate.",
    )


def _symmetric(facts: Examination) -> Hint | None:
    for number, layer in enumerate(facts.model.network.layers[:-1], 1):
        weights, size = layer.weights, float(np.abs(layer.weights).max())
        # The tolerance is for BLAS, which rounds equal columns differently.
        if weights.shape[1] < 2 or not np.ptp(weights, axis=1).max() <= 1e-3 * size:
            continue
        return Hint(
            "symmetric-weights",
            "The neurons are copies of each other",
            f"All {weights.shape[1]} neurons of layer {number} have the same weights{'' if size else ', all 0'}. They "
            "compute the same value and get the same gradient, so the layer can do no more than one neuron could. "
            "Start from random weights.",
            number,
            {"init": "glorot" if layer.activation.bounds else "he"},
        )
    return None


def _diagonal_stall(facts: Examination) -> Hint | None:
    if facts.plan.settings.softmax_derivative != "diagonal" or facts.model.signature.task != "classify":
        return None
    if facts.skill > _STUCK or facts.plan.epochs_at(facts.step) < 1:
        return None
    is_sure = np.median(facts.seen.passed.a[-1].max(axis=1)) > 0.9
    if not (is_sure or any(health.responsive.mean() < 0.5 and health.saturated.any() for health in facts.health)):
        return None
    return Hint(
        "diagonal-stall",
        "The diagonal softmax rule is stalling",
        f"Only {percent(facts.accuracy)} of the answers are right. The exact δ of a softmax adds up to 0, since moving "
        "all its sums together changes nothing. The diagonal rule's δ does not, and on large weights that useless push "
        f"drowns the useful one: the output sums now average {figures(float(facts.seen.passed.z[-1].mean()))}. "
        f"Use the exact derivative, or smaller initial weights{', or no dropout' * bool(facts.plan.settings.dropout)}.",
        facts.model.network.depth,
        {"softmax_derivative": "exact"},
    )


def _dead(facts: Examination) -> Hint | None:
    shares = [health.dead.mean() for health in facts.health]
    if not shares or max(shares) < (0.9 if facts.skill > _LEARNED else 0.6) or len(facts.seen.samples) < 20:
        return None
    number = int(np.argmax(shares)) + 1
    dead, settings = facts.health[number - 1].dead, facts.plan.settings
    if dead.sum() < 8 and dead.mean() < 0.85:  # in a narrow layer, chance alone leaves a few dead from the start
        return None
    return Hint(
        "dead-relus",
        "Neurons have died",
        f"{dead.sum()} of the {len(dead)} neurons in layer {number} give 0 for all {len(facts.seen.samples):,} "
        "training samples tried. Their slope is 0 too, so no gradient reaches their weights to bring them back. "
        + ("Too large a step usually does this: lower the rate, or use" if facts.step else "Try another seed, or")
        + " leaky ReLU.",
        number,
        {"lr": settings.lr / 10 if facts.step else settings.lr, "activation": "leaky-relu"},
    )


def _saturated(facts: Examination) -> Hint | None:
    shares = [health.saturated.mean() for health in facts.health]
    if not shares or max(shares) < 0.6 or facts.skill > _STUCK or len(facts.seen.samples) < 20:
        return None
    number = int(np.argmax(shares)) + 1
    saturated, settings = facts.health[number - 1].saturated, facts.plan.settings
    return Hint(
        "saturation",
        "Neurons are saturated",
        f"{saturated.sum()} of the {len(saturated)} neurons in layer {number} sit at an end of their range on nearly "
        "every sample, where the slope is almost 0. Their sums are too large: use smaller initial weights, scaled "
        "inputs or a lower rate.",
        number,
        {"init": "glorot", "input_scale": None, "lr": settings.lr / 10 if settings.init == "glorot" else settings.lr},
    )


def _vanishing(facts: Examination) -> Hint | None:
    if facts.model.network.depth < 3 or facts.skill > _STUCK:
        return None
    first, last = facts.gradient_sizes[0], facts.gradient_sizes[-1]
    if not first < last / 1000:
        return None
    is_sigmoid = "sigmoid" in facts.plan.architecture.activations[:-1]
    return Hint(
        "vanishing-gradients",
        "The gradient vanishes on its way back",
        f"Its size is {figures(last)} at the output layer, but {figures(first)} at layer 1, which hardly learns. Each "
        f"layer multiplies it by its weights and by the activation's slope"
        f"{', and a sigmoid’s is at most ¼' if is_sigmoid else ''}. Use ReLU with He weights, or fewer layers.",
        1,
        {"activation": "relu", "init": "he"},
    )


def _overfitting(facts: Examination) -> Hint | None:
    if len(facts.metrics) < 5:
        return None
    best = min(facts.metrics, key=lambda metric: metric.test_loss)
    now = min(facts.metrics[-3:], key=lambda metric: metric.test_loss)  # so that one bad epoch does not count
    has_risen = now.test_loss > max(1.2 * best.test_loss, best.test_loss + 0.05 * facts.guessing_loss)
    if not (has_risen and now.train_loss < min(0.7 * best.train_loss, 0.5 * now.test_loss)):
        return None
    now, right = facts.metrics[-1], ""
    if now.train_accuracy is not None and now.test_accuracy is not None:
        gap = now.train_accuracy - now.test_accuracy
        if gap < 0.04 or gap * len(facts.data.test) < 5:  # a few hard test samples prove nothing
            return None
        right = f" It gets {percent(now.train_accuracy)} of those right, but {percent(now.test_accuracy)} of new ones."
    return Hint(
        "overfitting",
        "The network is overfitting",
        f"Since epoch {figures(best.epoch)} the test loss has risen from {figures(best.test_loss)} to "
        f"{figures(now.test_loss)}, while the training loss fell to {figures(now.train_loss)}: it is learning its "
        f"{facts.plan.train_count:,} training samples by heart.{right} "
        "Stop earlier, add L2 or dropout, or use more samples.",
        remedy={"train_size": None}
        if facts.plan.train_count < len(facts.data.train)
        else {"l2": max(0.003, 3 * facts.plan.settings.l2)},
        step=best.step,
    )


_CHECKS: tuple[tuple[Callable[[Examination], Hint | None], set[str]], ...] = (
    (_blow_up, set()),
    (_symmetric, {"blow-up"}),
    (_diagonal_stall, set()),
    (_dead, {"symmetric-weights"}),
    (_saturated, {"blow-up", "symmetric-weights", "diagonal-stall"}),
    (_vanishing, {"blow-up", "symmetric-weights", "diagonal-stall", "dead-relus", "saturation"}),
    (_overfitting, {"blow-up"}),
)
"""Each with the hints that would explain its symptom, and so silence it."""
