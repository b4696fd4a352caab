"""Whether a classifier's probabilities mean what they say."""

import numpy as np

from backscope.model.arrays import Array
from backscope.model.handwriting.verdict import SURE


def calibration_error(probabilities: Array, labels: Array, bins: int = 15) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy, over equal bins of confidence."""
    confidence = probabilities.max(axis=1)
    right = probabilities.argmax(axis=1) == labels
    which = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidence - right)).sum() / len(labels))


def flagged(probabilities: Array) -> Array:
    """For each row, whether its verdict is "not sure"."""
    return probabilities.max(axis=1) < SURE
