"""Which of a data set's samples a model is scored on."""

import numpy as np

from backscope.model.data.dataset import Dataset, Split
from backscope.model.exchange.subject import Subject

ROWS = ("test", "train", "all")


def usual_rows(subject: Subject, data: Dataset) -> str:
    """Holding rows out of a file is for training on it. To any other network, every row is a test."""
    is_new = data.held_out and not subject.learnt_from(data)
    return "all" if is_new or _is_unsplit(data) else "test"


def samples_of(data: Dataset, rows: str) -> Split:
    train, test = data.train, data.test
    if rows != "all" or _is_unsplit(data) or train.targets is None or test.targets is None:
        return train if rows == "train" else test
    return Split(np.concatenate([train.inputs, test.inputs]), np.concatenate([train.targets, test.targets]))


def _is_unsplit(data: Dataset) -> bool:
    """Whether a handful of samples serve both to train and to test."""
    return len(data.train) == len(data.test) and np.array_equal(data.train.inputs, data.test.inputs)
