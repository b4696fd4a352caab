"""Measure a model on a data set's test split."""

import argparse
from pathlib import Path

from backscope.assets import READER
from backscope.model.arrays import Array
from backscope.model.commands.console import add_json_option, progress_bar, say, say_json
from backscope.model.data.dataset import DataSource
from backscope.model.data.loading import load_data
from backscope.model.files.run_file import load_run
from backscope.model.numbers import figures, percent
from backscope.model.training.metrics import score


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", metavar="FILE", type=Path, default=READER, help="the shipped reader if left out")
    parser.add_argument("--data", required=True, help="mnist, digits8, a toy set's name, or a path")
    parser.add_argument("--target", metavar="COLUMN", help="the column of a table to predict")
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    run, _ = load_run(arguments.model)
    with progress_bar("Reading") as report:
        data = load_data(DataSource(arguments.data, arguments.target), report)
    run.attach(data)
    result = score(run.model, data.test, run.branches[-1].tip.plan.settings.loss)
    if arguments.json:
        say_json({"accuracy": result.accuracy, "confusion": result.confusion, "loss": result.loss})
        return 0
    accuracy = "" if result.accuracy is None else f"accuracy {percent(result.accuracy, 2)}, "
    say(f"{data.title}, {len(data.test):,} test samples: {accuracy}loss {figures(result.loss, 4)}")
    if result.confusion is not None:
        say(_table(result.confusion, run.model.signature.output_names))
    return 0


def _table(confusion: Array, names: tuple[str, ...]) -> str:
    rows = [["true \\ read", *names], *([name, *map(str, row)] for name, row in zip(names, confusion, strict=True))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(cell.rjust(width) for cell, width in zip(row, widths, strict=True)) for row in rows)
