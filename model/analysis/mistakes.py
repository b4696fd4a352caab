"""The samples that a model gets most wrong. All are given as their numbers in the split that was scored."""

import numpy as np

from backscope.model.arrays import Array
from backscope.model.training.metrics import Score


def worst_mistakes(score: Score, count: int = 50) -> Array:
    """Wrong answers, the largest loss first. In a regression every sample counts."""
    return _worst_first(score, np.arange(len(score.losses)) if score.labels is None else score.mistakes)[:count]


def cell_samples(score: Score, true: int, answer: int) -> Array:
    """The samples in one cell of the confusion matrix, the largest loss first."""
    if score.labels is None:
        return np.empty(0, int)
    return _worst_first(score, np.flatnonzero((score.labels == true) & (score.answers == answer)))


def _worst_first(score: Score, samples: Array) -> Array:
    losses = score.losses[samples]
    return samples[np.argsort(-np.where(np.isnan(losses), np.inf, losses), kind="stable")]
