"""Exports from the window: their time, their size, and the longest that the window's thread had to wait."""

import os
import resource
import tempfile
import time
from pathlib import Path

os.environ |= {"QT_QPA_PLATFORM": "offscreen", "OPENBLAS_NUM_THREADS": "1"}

from PySide6.QtWidgets import QApplication, QWidget

from backscope.gui import create_window
from backscope.gui.export.dialog import ExportDialog
from backscope.gui.export.kinds import KINDS


def longest_wait(state):
    longest, last = 0.0, time.perf_counter()
    while state.jobs.is_busy():
        QApplication.processEvents()
        time.sleep(0.002)
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    return longest


def main(folder):
    os.environ["BACKSCOPE_HOME"] = str(folder)
    window = create_window()
    window.show()
    window.state.playback.seek(window.state.playback.depth)
    for number, kind in enumerate(KINDS):
        if kind.is_picture:
            dialog, path = ExportDialog(window.state), folder / f"{number}{kind.ending}"
            dialog.findChild(QWidget, "export_kind").setCurrentRow(number)
            longest_wait(window.state)
            began = time.process_time()
            dialog.write(path)
            wait, memory = longest_wait(window.state), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
            print(
                f"{kind.title:<30} {time.process_time() - began:5.1f} s of CPU  {path.stat().st_size / 1e6:4.1f} MB  "
                f"longest wait {wait * 1e3:3.0f} ms  peak memory so far {memory:.0f} MB"
            )
    window.leave()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
