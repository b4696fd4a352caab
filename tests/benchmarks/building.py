"""What building, charting and reading a large table cost the window's thread.

python -m tests.benchmarks.building

A stall is the longest turn of the event loop: by the clock, and in that thread's own processor time.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from backscope.gui import create_window
from backscope.gui.build.data_dialog import open_data
from backscope.gui.state.side import Page
from backscope.model.data.builtin import mnist
from backscope.model.data.toys import toy
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_for
from backscope.model.training.training import train_run


def watch(title, begin, is_done):
    began, turns, turn = time.perf_counter(), [], begin
    while turn is begin or not is_done():
        clock, own = time.perf_counter(), time.thread_time()
        turn()
        time.sleep(0.001)
        turns.append((time.perf_counter() - clock, time.thread_time() - own))
        turn = QApplication.processEvents
    clock, own = 1000 * np.max(turns, axis=0)
    print(f"{title}: {time.perf_counter() - began:.2f} s, stall {clock:.0f} ms ({own:.0f} ms its own)")


def write_table(path):
    words, train = np.array([str(value) for value in range(256)], object), mnist().train
    with path.open("w") as file:
        file.writelines(f"{','.join(words[row])}\n" for row in np.column_stack([train.targets, train.inputs]))


def time_charts(window):
    state, data = window.state, toy("spiral")
    run = Run.begin(data, settings_for(data).changed(epochs=2000))
    for rate in (0.01, 0.03, 0.003):
        branch = run.change(
            run.branches[0], run.segments[0].checkpoints[0], settings=run.segments[0].plan.settings.changed(lr=rate)
        )
        list(train_run(run, branch, 2000))
    state.show_run(run)
    for branch in run.branches[:2]:
        state.comparing.add(branch)
    QApplication.processEvents()
    parts = [window.findChild(QWidget, name) for name in ("loss_chart", "accuracy_chart", "timeline")]
    began = time.thread_time()
    for _ in range(50):
        state.timeline.history_changed.emit()
        for part in parts:
            part.repaint()
    print(f"both charts and the timeline, 3 runs of 2,000 epochs: {20 * (time.thread_time() - began):.1f} ms a report")


def main(folder):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["BACKSCOPE_HOME"] = str(folder)
    write_table(folder / "mnist.csv")
    window = create_window()
    window.show()
    state, view = window.state, window.findChild(QWidget, "network_view")
    state.playback.pause()
    state.side.show(Page.BUILD)
    watch("opening", QApplication.sendPostedEvents, lambda: view.is_up_to_date and not state.jobs.is_busy())
    watch("60,000 × 785 CSV", lambda: open_data(state, folder / "mnist.csv"), lambda: not state.jobs.is_busy())
    window.findChild(QWidget, "data_accept").click()
    for hidden in ((128, 96), (192, 96), (4096, 2048)):
        watch(
            f"hidden {hidden} on screen",
            lambda hidden=hidden: state.building.change(hidden=hidden),
            lambda hidden=hidden: state.shown.model.network.sizes[1:-1] == hidden and view.is_up_to_date,
        )
    time_charts(window)
    state.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
