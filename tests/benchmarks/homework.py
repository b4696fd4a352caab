"""Time the steps, the problem dialog and the sample table, with the repainting that follows. Run it with Python."""

import os
import statistics
import tempfile
import time

import numpy as np
from PySide6.QtWidgets import QApplication, QWidget

from backscope.gui import create_window
from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.network.model import Signature
from backscope.model.problems.seeded import seeded_problem
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_for


def table_run(rows, columns):
    random = np.random.default_rng(0)
    split = Split(random.random((rows, columns), np.float32), random.integers(3, size=rows))
    data = Dataset(
        "Table", DataSource("/table.csv"), split.head(200), split, Signature((columns,), "classify", tuple("abc"))
    )
    return Run.begin(data, settings_for(data).changed(hidden=(16,)))


def main():
    window = create_window()
    window.resize(1440, 900)
    window.show()
    state, homework = window.state, window.state.homework

    def show(title, work, count=30):
        """Processor time on the window's thread, which other programs do not lengthen."""
        times = []
        for turn in range(count):
            while state.playback.is_playing or state.jobs.is_busy():
                QApplication.processEvents()
            began = time.thread_time()
            work(turn)
            QApplication.processEvents()
            times.append(1000 * (time.thread_time() - began))
        print(f"{title:<52}median {statistics.median(times):5.1f} ms   worst {max(times):5.1f} ms")

    show("open the problem dialog", lambda _: window.actions_table["new_problem"].trigger(), 1)
    window.findChild(QWidget, "problem_dialog").reject()
    for sizes, samples in (((2, 2, 2), 1), ((50, 60, 10), 40)):
        problem, name = seeded_problem(1, sizes, samples=samples), f"{'-'.join(map(str, sizes))}, batch of {samples}"
        show(f"{name}: open", lambda _, problem=problem: homework.show_problem(problem), 1)
        show(f"{name}: go to a step", lambda turn: homework.go_to(turn * len(homework.solution) // 30))
        homework.check(True)
        show(
            f"{name}: go to a step, answer wrongly",
            lambda turn: (homework.go_to(turn * len(homework.solution) // 30), homework.answer("7.7")),
        )
        homework.check(False)
    for rows, columns in ((400_000, 50), (1_000, 20_000)):
        run, name = table_run(rows, columns), f"table of {rows:,} × {columns:,}"
        show(f"{name}: open", lambda _, run=run: state.show_run(run), 1)
        bar = window.findChild(QWidget, "sample_table").verticalScrollBar()
        show(f"{name}: scroll", lambda turn, bar=bar: bar.setValue(bar.maximum() * turn // 30))
        show(f"{name}: pick a row", lambda _: state.browse(31))
    state.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["BACKSCOPE_HOME"] = home
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        main()
