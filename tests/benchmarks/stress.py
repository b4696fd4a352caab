"""The monkey's long run, watching for exceptions, Qt warnings, stale pictures, growth and stray processes."""

import faulthandler
import os
import statistics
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


def by_fifths(sizes):
    fifth = max(1, len(sizes) // 5)
    medians = (statistics.median(sizes[at : at + fifth]) for at in range(0, len(sizes) - fifth + 1, fifth))
    return ", ".join(f"{size / 1e6:.0f}" for size in medians) + " MB"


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
        monkey, resident, allocated = Monkey(window, seed, folder), [], []
        for _ in range(moves // ROUND):
            try:
                monkey.play(ROUND)
                monkey.check_that_nothing_is_stale()
            except Exception:
                note(traceback.format_exc())
            resident.append(psutil.Process().memory_info().rss)
            heap = psutil.heap_info()
            allocated.append(heap.heap_used + heap.mmap_used)
        window.state.close()
    slow = sorted(
        ((seconds, name) for name, seconds in monkey.slowest.items() if name != "keep it moving"), reverse=True
    )
    print("Slowest:", ", ".join(f"{name} {seconds * 1000:.0f} ms" for seconds, name in slow[:25]), file=sys.stderr)
    yield f"Monkey, {monkey.fired.total():,} moves: exceptions, Qt warnings, stale pictures", str(faults.total()), "0"
    yield "Allocated memory, the median in each fifth of the run", by_fifths(allocated), "no growth"
    yield "Resident memory, the same", by_fifths(resident), "no growth"
    yield "Processes left behind", str(len(psutil.Process().children(recursive=True))), "0"


if __name__ == "__main__":
    for line in measure(*map(int, sys.argv[1:])):
        print(*line, sep=" | ")
