"""`--model` and the options that say what its file does not record, for every command that takes a model."""

import argparse
from dataclasses import fields
from pathlib import Path

import msgspec

from backscope.assets import READER
from backscope.model.commands.console import progress_bar, say
from backscope.model.data.dataset import INPUT_SCALES, DataSource
from backscope.model.errors import BackscopeError
from backscope.model.exchange.draft import LAYOUTS, Answers, UnansweredError
from backscope.model.exchange.matching import attach_own_data
from backscope.model.exchange.opening import READERS, open_model
from backscope.model.exchange.subject import Subject
from backscope.model.network.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS
from backscope.model.training.run import Run


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="FILE",
        type=Path,
        default=READER,
        help="a .backscope, .onnx, .safetensors or .npz file; the shipped reader if left out",
    )
    group = parser.add_argument_group("imported networks", "Give what the file does not record.")
    group.add_argument(
        "--activation",
        metavar="NAME",
        type=str.lower,
        help=f"for all hidden layers, or one for each with commas between: {', '.join(HIDDEN_ACTIVATIONS)}",
    )
    group.add_argument(
        "--input-scale",
        metavar="NAME",
        type=str.lower,
        choices=INPUT_SCALES,
        help="what the network is fed: unit (0 to 1), raw, symmetric (−1 to 1) or standard",
    )
    group.add_argument(
        "--output-activation", metavar="NAME", type=str.lower, choices=ACTIVATIONS, help="follows the data if left out"
    )
    group.add_argument("--order", metavar="A,B,...", help="the layers' names, from the input to the output")
    group.add_argument("--layout", type=str.lower, choices=LAYOUTS, help="matrices as in x @ W, or as in W @ x")


def add_data_options(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("--data", help=f"{about}: mnist, digits8, a toy set's name, or a path")
    parser.add_argument("--target", metavar="COLUMN", help="the column of a table to predict")


def chosen_model(arguments: argparse.Namespace) -> Subject:
    """The end of the branch that the run was saved on, with the data that `--data` names, if the command has it."""
    answers = Answers(**{field.name: getattr(arguments, field.name) for field in fields(Answers)})
    data, target = getattr(arguments, "data", None), getattr(arguments, "target", None)
    if data is None and target is not None:
        raise BackscopeError("--target describes the file that --data names")
    source = None if data is None else DataSource(data, target)
    try:
        with progress_bar("Reading") as report:
            run, view = open_model(arguments.model, answers, source, report)
    except BackscopeError as error:
        if isinstance(error.__cause__, UnansweredError):
            asking = error.__cause__.asking(lambda name: f"--{name.replace('_', '-')}")
            raise BackscopeError(f"{arguments.model}: {asking}") from error
        raise
    return Subject(run, msgspec.structs.replace(view, step=None))


def require_own_data(run: Run, path: Path) -> None:
    """Read the data of the run that was opened from `path`, unless it has some, or else ask for `--data`."""
    with progress_bar("Reading") as report:
        if not attach_own_data(run, report):
            missing = f"its data is no longer at {run.source.name}" if run.source else "it has no data"
            raise BackscopeError(f"{path}: {missing}; give it with --data")


def say_import_notes(arguments: argparse.Namespace, subject: Subject) -> None:
    """Say what was done to read another program's network."""
    if arguments.model.suffix.lower() in READERS and subject.run.about:
        say(f"{arguments.model}: {subject.run.about}")
