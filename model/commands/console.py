"""What the commands share: printing for people or as JSON, errors, and the progress bar."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from backscope.model.arrays import Report, unreported


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line")


def say(text: str) -> None:
    """Print a line, above the progress bar if there is one."""
    if sys.stderr.isatty():
        from tqdm import tqdm

        tqdm.write(text)
    else:
        print(text, flush=True)


def say_json(fields: dict[str, Any]) -> None:
    """Print one JSON object. Arrays become lists, and what is not finite becomes null."""
    say(msgspec.json.encode(fields, enc_hook=lambda values: values.tolist()).decode())


def say_error(error: object) -> None:
    print("backscope:", " ".join(str(error).splitlines()), file=sys.stderr)


@contextmanager
def progress_bar(title: str) -> Iterator[Report]:
    """A bar on the terminal, which appears once the work has taken half a second."""
    if not sys.stderr.isatty():
        yield unreported
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}%|{bar}| {remaining}"
    with tqdm(total=1000, desc=title, delay=0.5, leave=False, bar_format=layout) as bar:

        def report(share: float) -> None:
            bar.update(round(share * 1000) - bar.n)

        yield report
