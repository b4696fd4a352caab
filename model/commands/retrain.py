"""Train the shipped reader again, from MNIST, recorded pen strokes and synthetic ones. It needs PyTorch."""

import argparse
from pathlib import Path

from backscope.model.commands.console import add_json_option, progress_bar, say, say_json
from backscope.model.errors import BackscopeError
from backscope.model.files.atomic import require_writable
from backscope.model.files.run_file import save_run
from backscope.model.handwriting.reader.recipe import Recipe, make_reader, opening_view
from backscope.model.handwriting.reader.teacher import require_torch, train_teacher
from backscope.model.handwriting.unipen import read_unipen
from backscope.model.numbers import percent


def configure(parser: argparse.ArgumentParser) -> None:
    strokes = "pendigits-orig.tra of UCI's Pen-Based Recognition of Handwritten Digits, plain or gzipped"
    parser.add_argument("--strokes", metavar="FILE", type=Path, required=True, help=strokes)
    parser.add_argument("--out", metavar="FILE", type=Path, required=True, help="the .backscope file to write")
    parser.add_argument("--effort", metavar="X", type=float, default=1.0, help="scales every stage; 0.02 for a trial")
    parser.add_argument("--seed", metavar="N", type=int, default=0)
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    if not 0 < arguments.effort <= 4 or not 0 <= arguments.seed < 2**32:
        raise BackscopeError("--effort must be above 0 and at most 4, and --seed from 0 to 4,294,967,295")
    require_writable(arguments.out)
    digits = read_unipen(arguments.strokes)
    require_torch()
    outcome = make_reader(digits, Recipe(seed=arguments.seed).scaled(arguments.effort), train_teacher, progress_bar)
    save_run(outcome.run, arguments.out, opening_view(outcome.run))
    epoch = round(outcome.run.branches[0].tip.metrics[-1].epoch)
    mnist, strokes = outcome.digits.accuracy or 0, outcome.strokes.accuracy or 0
    if arguments.json:
        say_json({"epoch": epoch, "validation_accuracy": mnist, "validation_stroke_accuracy": strokes})
    else:
        figures = f"{percent(mnist, 2)} on MNIST, {percent(strokes, 2)} on pen strokes"
        say(f"Saved {arguments.out} at epoch {epoch}. Validation: {figures}")
    return 0
