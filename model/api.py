"""The short ways to do from Python what the commands do. `backscope.model` offers these; docs/python.md shows them."""

from os import PathLike
from pathlib import Path
from typing import Any, get_args

from backscope.assets import READER
from backscope.model.data import loading
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.errors import BackscopeError
from backscope.model.exchange import exporting
from backscope.model.exchange.draft import Answers
from backscope.model.exchange.matching import attach_data, attach_own_data
from backscope.model.exchange.objects import as_run
from backscope.model.exchange.opening import open_model
from backscope.model.exchange.scored_rows import samples_of, usual_rows
from backscope.model.exchange.subject import Subject
from backscope.model.files.run_file import save_run
from backscope.model.network.model import Task
from backscope.model.training.metrics import Score, score
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_for
from backscope.model.training.training import carry_on, train_run

File = str | PathLike[str]


def load_data(data: File | Dataset, target: str | int | None = None, task: Task | None = None) -> Dataset:
    """A built-in data set by its name, or the user's own by its path. `target` is a table's column to predict."""
    source = _source(data, target, task)
    return source if isinstance(source, Dataset) else loading.load_data(source)


def train(
    data: File | Dataset = "mnist", target: str | int | None = None, task: Task | None = None, **settings: Any
) -> Run:
    """A new run, trained under the defaults that suit the data, with `settings` (see `Settings`) in their place."""
    chosen = load_data(data, target, task)
    run = Run.begin(chosen, settings_for(chosen).changed(**settings))
    return resume(run, run.branches[0].tip.plan.settings.epochs)


def resume(run: Run, epochs: int, **settings: Any) -> Run:
    """Train the run's newest branch for `epochs` more, in place. `settings` change from here on."""
    run = _run(run)
    attach_own_data(run)
    carry_on(run, run.branches[-1], settings | {"epochs": epochs})
    for _ in train_run(run, run.branches[-1], epochs):
        pass
    return run


def load(source: Any = READER, data: File | Dataset | None = None, **answers: Any) -> Run:
    """A run from a model file, or from a network in this session. With no source, the shipped digit reader.

    `answers` say what the source does not record: activation, output_activation, input_scale, order and layout.
    """
    if unknown := sorted(answers.keys() - Answers.__annotations__.keys()):
        raise BackscopeError(f"unknown option {unknown[0]!r}; choose from {', '.join(Answers.__annotations__)}")
    given = Answers(**{name: _answer(name, value) for name, value in answers.items() if value is not None})
    chosen = None if data is None else _source(data)
    if isinstance(source, str | PathLike):
        return open_model(Path(source).expanduser(), given, chosen)[0]
    return as_run(source, given, chosen)


def evaluate(run: Run, data: File | Dataset | None = None) -> Score:
    """The run's score on `data`, or on its own data: on the test split, but on all of a file that is new to it."""
    scored = _run(run).snapshot()
    if data is None:
        attach_own_data(scored)
    else:
        attach_data(scored, _source(data))
    subject, chosen = Subject(scored), scored.require_data()
    return score(subject.model, samples_of(chosen, usual_rows(subject, chosen)), subject.settings.loss)


def save(run: Run, path: File) -> None:
    """Write the whole run as a `.backscope` file."""
    exporting.require_run_name(Path(path))
    save_run(_run(run), Path(path).expanduser())


def export(run: Run, path: File) -> None:
    """Write the run, or its network, in the format that the path's ending names."""
    exporting.export(Subject(_run(run)), Path(path).expanduser())


def _run(thing: Any) -> Run:
    return thing if isinstance(thing, Run) else load(thing)


def _source(data: File | Dataset, target: str | int | None = None, task: Task | None = None) -> Dataset | DataSource:
    if isinstance(data, Dataset):
        if target is not None or task is not None:
            raise BackscopeError("a Dataset has its target and task already; give them where it is loaded")
        return data
    if not isinstance(data, str | PathLike):
        raise BackscopeError(
            f"the data must be a name, a path or a Dataset, not a {type(data).__name__}; "
            "for arrays, numpy.savez('data.npz', X=X, y=y) makes a file to give"
        )
    if task not in (None, *get_args(Task)):
        raise BackscopeError(f"unknown task {task!r}; choose classify or regress")
    return DataSource(str(data), None if target is None else str(target), task)


def _answer(name: str, value: Any) -> str:
    """As the command line gives it: with commas between items, and in lower case but for the names of layers."""
    text = ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    return text if name == "order" else text.lower()
