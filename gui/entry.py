"""The `backscope` command. It loads only what the command at hand needs, and Qt only for the window and pictures."""

import argparse
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

COMMANDS = {
    "classify": ("backscope.model.commands.classify", "read the digit in each picture"),
    "evaluate": ("backscope.model.commands.evaluate", "measure a model on a data set"),
    "export": ("backscope.gui.export.command", "write a network in another format, a figure or an animation"),
    "train": ("backscope.model.commands.train", "train a network"),
    "trace": ("backscope.model.commands.trace", "work a problem through, step by step"),
    "problem": ("backscope.model.commands.problem", "make a problem with round numbers from a seed"),
    "retrain": ("backscope.model.commands.retrain", "train the shipped reader again from its sources"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(words: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if words is None else words
    # Set before numpy loads, this also spares it starting threads that it would not use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # Windows pipes lack δ and −
    from backscope.model.commands.console import say_error
    from backscope.model.errors import BackscopeError

    try:
        return _command(words[0], words[1:]) if words and words[0] in COMMANDS else _window(words)
    except BackscopeError as error:
        say_error(error)
        return 1
    except MemoryError:
        say_error("there is not enough memory for this network or data")
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as in `backscope train | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _command(name: str, words: Sequence[str]) -> int:
    module = importlib.import_module(COMMANDS[name][0])
    parser = _Parser(prog=f"backscope {name}", description=module.__doc__)
    module.configure(parser)
    return module.execute(parser.parse_args(words))


def _window(words: Sequence[str]) -> int:
    commands = "\n".join(f"  {name:<10} {summary}" for name, (_, summary) in COMMANDS.items())
    parser = _Parser(
        prog="backscope",
        usage="backscope [FILE] | backscope COMMAND ...",
        description="Watch a neural network think and learn. Without a command, it opens the window.",
        epilog=f"commands (each has --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", metavar="FILE", nargs="?", type=Path, help="a run, network, problem, picture or table")
    parser.add_argument("--version", action="store_true", help="print the version")
    arguments = parser.parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print("backscope", version("backscope"))
        return 0
    path = arguments.file
    if path and not path.exists():
        parser.error(f"{path}: no such file or command")
    from backscope.gui.application import run_window

    return run_window(path)
