"""The monkey's long run, watching for exceptions, Qt warnings, stale pictures, growth and stray processes."""

import faulthandler
import os
import sys
import tempfile
import traceback
from collections import Counter

import psutil
from PySide6.QtCore import qInstallMessageHandler

from backscope.gui import create_window
from tests.gui.monkey import Monkey

HEADINGS = ("Check", "Result", "Target")
ROUND = 250
OFFSCREEN = "This plugin does not support"
"""What Qt says of its offscreen platform, and not of Backscope."""


def measure(moves=50_000, seed=0):
    faults = Counter()

    def note(text):
        if not faults[text]:
            print(text, file=sys.stderr, flush=True)
        faults[text] += 1

    faulthandler.enable()
    sys.excepthook = lambda *error: note("".join(traceback.format_exception(*error)))
    qInstallMessageHandler(lambda _kind, _where, text: text.startswith(OFFSCREEN) or note(f"Qt: {text}"))
    with tempfile.TemporaryDirectory() as folder:
        os.environ["BACKSCOPE_HOME"] = f"{folder}/home"
        window = create_window()
        window.resize(1440, 900)
        window.show()
        monkey, sizes = Monkey(window, seed, folder), []
        for _ in range(moves // ROUND):
            try:
                monkey.play(ROUND)
                monkey.check_that_nothing_is_stale()
            except Exception:
                note(traceback.format_exc())
            sizes.append(psutil.Process().memory_info().rss / 1e6)
        window.state.close()
    fifth = max(1, len(sizes) // 5)
    memory = ", ".join(
        f"{sorted(sizes[at : at + fifth])[fifth // 2]:.0f}" for at in range(0, len(sizes) - fifth + 1, fifth)
    )
    slow = sorted(
        ((seconds, name) for name, seconds in monkey.slowest.items() if name != "keep it moving"), reverse=True
    )
    print("Slowest:", ", ".join(f"{name} {seconds * 1000:.0f} ms" for seconds, name in slow[:25]), file=sys.stderr)
    yield f"Monkey, {monkey.fired.total():,} moves: exceptions, Qt warnings, stale pictures", str(faults.total()), "0"
    yield "Its median memory in each fifth of the run", f"{memory} MB", "no growth"
    yield "Processes left behind", str(len(psutil.Process().children(recursive=True))), "0"


if __name__ == "__main__":
    for line in measure(*map(int, sys.argv[1:])):
        print(*line, sep=" | ")
