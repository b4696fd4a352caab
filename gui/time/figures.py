"""The two figures that a run is judged by."""

from collections.abc import Callable
from dataclasses import dataclass

from backscope.model.numbers import figures, percent
from backscope.model.training.metrics import Metric
from backscope.model.training.run import Branch, Run


@dataclass(frozen=True)
class Figure:
    title: str
    train: Callable[[Metric], float | None]
    test: Callable[[Metric], float | None]
    write: Callable[[float], str]
    is_logarithmic: bool

    def test_title(self, run: Run) -> str:
        return f"Test {self.title.lower()}" if has_test_split(run) else self.title

    def test_text(self, metric: Metric | None) -> str:
        value = self.test(metric) if metric else None
        return "–" if value is None else self.write(value)


LOSS = Figure("Loss", lambda m: m.train_loss, lambda m: m.test_loss, figures, True)
ACCURACY = Figure("Accuracy", lambda m: m.train_accuracy, lambda m: m.test_accuracy, lambda v: percent(v, 2), False)


def figures_of(branch: Branch) -> tuple[Figure, ...]:
    """Those that it has. The last one is its score."""
    return (LOSS, ACCURACY) if branch.tip.plan.signature.task == "classify" else (LOSS,)


def has_test_split(run: Run) -> bool:
    """A worked problem has none: its few samples are all trained on."""
    return run.data is None or run.data.test is not run.data.train
