"""Which of a data set's samples a model is scored on."""

import numpy as np

from backscope.model.data.dataset import Dataset, Split
from backscope.model.exchange.subject import Subject

ROWS = ("test", "train", "all")


def usual_rows(subject: Subject, data: Dataset) -> str:
    """Holding rows out of a file is for training on it. To any other network, every row is a test."""
    is_new = data.held_out and not subject.learnt_from(data)
    return "all" if is_new or data.test is data.train else "test"


def samples_of(data: Dataset, rows: str) -> Split:
    train, test = data.train, data.test
    if rows != "all" or data.test is data.train or train.targets is None or test.targets is None:
        return train if rows == "train" else test
    return Split(np.concatenate([train.inputs, test.inputs]), np.concatenate([train.targets, test.targets]))
