"""Measure a model on a data set: its accuracy, its loss and which classes it confuses."""

import argparse

import numpy as np

from backscope.model.arrays import Array
from backscope.model.commands.console import add_json_option, say, say_json
from backscope.model.commands.model_option import (
    add_data_options,
    add_model_options,
    chosen_model,
    require_own_data,
    say_import_notes,
)
from backscope.model.data.builtin import BUILT_IN
from backscope.model.data.dataset import Dataset
from backscope.model.errors import BackscopeError, naming
from backscope.model.exchange.scored_rows import ROWS, samples_of, usual_rows
from backscope.model.exchange.subject import Subject
from backscope.model.numbers import figures, percent
from backscope.model.text import counted
from backscope.model.training.metrics import score

_WIDEST_TABLE = 40


def configure(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    add_data_options(parser, "what to score it on, if not its own data")
    parser.add_argument(
        "--rows",
        type=str.lower,
        choices=ROWS,
        help="which rows to score; by default the test split, but all of a file that this run was not trained on",
    )
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    subject = chosen_model(arguments)
    require_own_data(subject.run, arguments.model)
    data = subject.run.require_data()
    rows = arguments.rows or usual_rows(subject, data)
    samples = samples_of(data, rows)
    result = score(subject.model, samples, subject.settings.loss)
    with naming(arguments.model):
        if not np.isfinite(result.predictions).all():
            raise BackscopeError(f"its outputs on {data.title} overflow, so it cannot be scored")
    names = subject.model.signature.output_names
    if arguments.json:
        classes = None if result.accuracy is None else names
        fields = {"accuracy": result.accuracy, "confusion": result.confusion, "loss": result.loss}
        say_json(fields | {"classes": classes, "rows": rows, "samples": len(samples)})
        return 0
    say_import_notes(arguments, subject)
    for note in data.notes:
        if rows != "all" or "held out" not in note:
            say(note)
    loss = f"loss {figures(result.loss, 4)}"
    if result.accuracy is None:
        error = float(np.sqrt(np.mean((result.predictions - samples.targets) ** 2)))
        found = f"{loss}, root mean squared error {figures(error, 4)} in the target's own units"
    else:
        found = f"accuracy {percent(result.accuracy, 2)}, {loss}"
    say(f"{data.title}, {_described(subject, data, rows, len(samples))}: {found}")
    if len(names) <= _WIDEST_TABLE and result.confusion is not None:
        say(_table(result.confusion, names))
    return 0


def _described(subject: Subject, data: Dataset, rows: str, count: int) -> str:
    if rows == "all":
        return f"all {count:,} samples" if count > 1 else "its one sample"
    chosen = counted(count, "test sample" if rows == "test" else "training sample")
    if data.source.name in BUILT_IN:
        return chosen
    held = ", held out of training" if rows == "test" and subject.learnt_from(data) else ""
    return f"{chosen} of its {len(data.train) + len(data.test):,}{held} (--rows all scores every one)"


def _table(confusion: Array, names: tuple[str, ...]) -> str:
    rows = [["true \\ read", *names], *([name, *map(str, row)] for name, row in zip(names, confusion, strict=True))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)
