"""A run's metrics as CSV."""

import csv
import io

from backscope.model.errors import BackscopeError
from backscope.model.training.run import Run

_FIELDS = ("step", "epoch", "train_loss", "test_loss", "train_accuracy", "test_accuracy")


def metrics_csv(run: Run) -> str:
    """A row for each point on the charts, branch by branch. Every branch starts from step 0."""
    if not any(segment.metrics for segment in run.segments):
        raise BackscopeError("the run has not been trained, so it has no metrics")
    depth, text = run.model.network.depth, io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["branch", *_FIELDS, *(f"gradient_size_{layer}" for layer in range(1, depth + 1))])
    for branch in run.branches:
        for metric in branch.metrics:
            sizes = metric.gradient_sizes or [None] * depth
            writer.writerow([_as_text(branch.name), *(getattr(metric, field) for field in _FIELDS), *sizes])
    return text.getvalue()


def _as_text(name: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    return f"'{name}" if name.lstrip().startswith(("=", "+", "-", "@")) else name
