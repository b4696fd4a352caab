"""Read the digit in each picture."""

import argparse
from pathlib import Path

from backscope.model.arrays import Array
from backscope.model.commands.console import add_json_option, progress_bar, say, say_error, say_json
from backscope.model.commands.model_option import add_model_options, chosen_model
from backscope.model.errors import BackscopeError, naming
from backscope.model.handwriting.preparation import prepare_picture
from backscope.model.handwriting.verdict import digit_side, read_digit, verdict
from backscope.model.numbers import percent
from backscope.model.text import printable


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", metavar="IMAGE", nargs="+", help="a picture of one digit")
    add_model_options(parser)
    parser.add_argument("--unprepared", action="store_true", help="only shrink the picture: no crop, scale or centre")
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    model = chosen_model(arguments).model
    with naming(arguments.model):
        side = digit_side(model)
    status = 0
    with progress_bar("Reading") as report:
        for done, name in enumerate(arguments.images):
            report(done / len(arguments.images))
            try:
                prepared = prepare_picture(Path(name), side)
            except BackscopeError as error:
                say_error(error)
                status = 1
                continue
            image = prepared.unprepared if arguments.unprepared else prepared.image
            (_print_json if arguments.json else _print)(name, None if image is None else read_digit(model, image))
    return status


def _print_json(name: str, probabilities: Array | None) -> None:
    found = None if probabilities is None else verdict(probabilities)
    digit, sure = (found.answer, found.sure) if found else (None, False)
    say_json({"file": printable(name), "digit": digit, "probabilities": probabilities, "sure": sure})


def _print(name: str, probabilities: Array | None) -> None:
    if probabilities is None:
        say(f"{name}: blank")
        return
    found = verdict(probabilities)
    first, second = (f"{digit} ({percent(probabilities[digit])})" for digit in (found.answer, found.runner_up))
    say(f"{name}: {first}" if found.sure else f"{name}: not sure; perhaps {first} or {second}")
