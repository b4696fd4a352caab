"""Each command from its start to its exit, and the same work in a Python that is already running."""

import contextlib
import io
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from backscope.gui.entry import main
from backscope.model.problems.problem_file import save_problem
from backscope.model.problems.seeded import seeded_problem
from tests.benchmarks.timing import duration, seconds, write_photo, write_table

HEADINGS = ("Command (inside Python)", "Usual size", "Ten times that")
SIZES = [((128, 64), 6000, 1300, (3, 4, 2)), ((1000, 300), 60_000, 4000, (10, 14, 5))]


def commands(folder, hidden, rows, photo, problem):
    run = folder / "run.backscope"
    save_problem(seeded_problem(1, problem), folder / "problem.json")
    yield "`train`, one epoch of MNIST, saved", ["train", "--epochs", 1, "--hidden", *hidden, "--out", run]
    yield "`evaluate` on MNIST", ["evaluate", "--model", run, "--data", "mnist"]
    yield "`evaluate` on a CSV", ["evaluate", "--model", run, "--data", write_table(folder / "table.csv", rows)]
    yield "`classify` a photo", ["classify", write_photo(folder / "photo.jpg", photo)]
    yield "`trace`", ["trace", folder / "problem.json"]
    for ending in (".onnx", ".safetensors", ".png"):
        yield f"`export` {ending}", ["export", "--model", run, folder / f"out{ending}"]


def outside(words):
    subprocess.run([Path(sys.executable).with_name("backscope"), *words], check=True, capture_output=True)


def inside(words):
    with contextlib.redirect_stdout(io.StringIO()):
        assert main(words) == 0


def measure():
    cells = {}
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for title, words in commands(Path(folder), *size):
                times = (
                    statistics.median(seconds(way, [*map(str, words)]) for _ in range(3)) for way in (outside, inside)
                )
                cells.setdefault(title, []).append("{} ({})".format(*map(duration, times)))
    for title, row in cells.items():
        yield title, *row
