"""Write a network or a run in the format that OUT's ending names."""

import argparse
from collections.abc import Mapping
from pathlib import Path

from backscope.assets import READER
from backscope.model.commands.console import add_json_option, progress_bar, say, say_json
from backscope.model.commands.model_option import (
    add_data_options,
    add_model_options,
    chosen_model,
    say_import_notes,
)
from backscope.model.errors import BackscopeError
from backscope.model.exchange.exporting import FORMATS, Format, export, format_of
from backscope.model.exchange.subject import Subject
from backscope.model.presets.catalogue import preset_named
from backscope.model.problems.problem_file import load_problem
from backscope.model.text import printable


def configure(parser: argparse.ArgumentParser, formats: Mapping[str, Format] = FORMATS) -> None:
    endings = ", ".join(f"{ending} ({each.title})" for ending, each in formats.items())
    parser.add_argument("out", metavar="OUT", type=Path, help=f"the file to write: {endings}")
    add_model_options(parser)
    parser.add_argument("--preset", metavar="NAME", help="a preset at its first weights, in place of --model")
    add_data_options(parser, "the data that an imported network is for")
    add_json_option(parser)


def execute(arguments: argparse.Namespace, formats: Mapping[str, Format] = FORMATS) -> int:
    chosen = format_of(arguments.out, formats)
    subject = _subject(arguments)
    with progress_bar("Exporting") as report:
        export(subject, arguments.out, report, formats)
    if arguments.json:
        say_json({"file": printable(str(arguments.out)), "format": chosen.title})
        return 0
    say_import_notes(arguments, subject)
    say(f"Wrote {arguments.out} ({chosen.title})." + (f" {chosen.remark(subject)}" if chosen.remark else ""))
    return 0


def _subject(arguments: argparse.Namespace) -> Subject:
    is_problem = arguments.model.suffix.lower() == ".json"
    if arguments.preset is not None and arguments.model != READER:
        raise BackscopeError("give --preset or --model, not both")
    if arguments.preset is None and not is_problem:
        return chosen_model(arguments)
    if arguments.data is not None:
        raise BackscopeError("a preset or a problem brings its own samples, so --data does not apply")
    return Subject(load_problem(arguments.model).to_run() if is_problem else preset_named(arguments.preset).begin())
