"""Each feature through the window: the time until it is done and painted, and the longest that the window was held."""

import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from backscope.gui import create_window
from backscope.gui.build.data_dialog import open_data
from backscope.gui.export.dialog import ExportDialog
from backscope.gui.export.kinds import KINDS
from backscope.gui.state.inputs import Drawing
from backscope.gui.state.inspecting import Tab
from backscope.gui.state.script import Phase
from backscope.gui.state.selection import Edge, Neuron, WholeLayer
from backscope.model.problems.seeded import seeded_problem
from tests.benchmarks.timing import duration, write_photo, write_table

USUAL = {"hidden": (128, 64), "rows": 6000, "photo": 1300, "problem": (3, 4, 2), "window": (1440, 900), "scale": 1}
CASES = {
    "Usual size": USUAL,
    "Ten times that": USUAL | {"hidden": (1000, 300), "rows": 60_000, "photo": 4000, "problem": (10, 14, 5)},
    "Usual, 4K at 200%": USUAL | {"window": (1920, 1080), "scale": 2},
}
HEADINGS = ("Done in (longest hold)", *CASES)
SEVEN = Drawing((((0.3, 0.2), (0.7, 0.2), (0.45, 0.8)),))


def features(window, case, folder):
    state = window.state
    timeline, select = state.timeline, state.selection.select
    table, photo = write_table(folder / "table.csv", case["rows"]), write_photo(folder / "photo.jpg", case["photo"])
    problem = seeded_problem(1, case["problem"])

    def act(name):
        return window.actions_table[name].trigger

    def export(ending):
        dialog = ExportDialog(state)
        dialog.findChild(QWidget, "export_kind").setCurrentRow([kind.ending for kind in KINDS].index(ending))
        dialog.write(folder / f"out{ending}")

    def dismiss():
        while dialog := QApplication.activeModalWidget():
            dialog.close()

    yield "Open the Build page", act("edit_network")
    yield None, act("new_run")
    yield "Build a network", lambda: state.building.change(hidden=case["hidden"], seed=1)
    yield "Train an epoch", act("step_forward")
    yield "Seek to a step between checkpoints", lambda: timeline.seek(timeline.branch.end * 2 // 3)
    yield "Drag to a checkpoint", lambda: timeline.seek(timeline.branch.end)
    yield "Next sample", act("next_sample")
    yield "Show a mistake", act("show_mistake")
    yield "Jump to the gradient", lambda: state.playback.show(Phase.BACKWARD)
    yield "Jump to the update", lambda: state.playback.show(Phase.UPDATE)
    yield "Zoom", act("zoom_in")
    yield None, act("fit")
    yield None, lambda: state.playback.show(Phase.FORWARD)
    yield "Inspect a neuron", lambda: select(Neuron(1, 5))
    yield "Inspect a weight", lambda: select(Edge(1, 400, 5))
    yield "Check its gradient", lambda: state.inspecting.show_tab(Tab.CHECK)
    yield "Inspect a layer", lambda: select(WholeLayer(1))
    yield "Show its whole matrix", lambda: state.inspecting.show_tab(Tab.MATRIX)
    yield None, lambda: select(None)
    yield "Edit a weight", lambda: timeline.change("edit", network=timeline.model.network.with_parameter(5, 1.0))
    yield "Undo", act("undo")
    yield "Read a drawing", lambda: state.inputs.put(SEVEN)
    yield "Read a photo", lambda: state.files.open(photo)
    yield "Open the Lab", act("show_lab")
    yield None, act("show_lab")
    yield "Save the run", lambda: state.files.saving.save_to(state.document, folder / "run.backscope")
    yield None, lambda: state.close_document(state.document)
    yield "Open it", lambda: state.files.open(folder / "run.backscope")
    for ending in (".onnx", ".png", ".gif"):
        yield f"Export {ending}", lambda ending=ending: export(ending)
    yield "Import .onnx", lambda: state.files.open(folder / "out.onnx")
    yield "Present", act("present")
    yield "Leave the presentation", act("present")
    yield "Switch theme", act("theme_light")
    yield "Read a CSV of 785 columns", lambda: open_data(state, table)
    yield None, dismiss
    yield "Open the problem dialog", act("new_problem")
    yield None, dismiss
    yield "Open a problem", lambda: state.homework.show_problem(problem)
    yield "Go to a step", lambda: state.homework.go_to(len(state.homework.solution) // 2)


def watch(window, begin):
    """Run the event loop until all is at rest. A timer that should tick each millisecond shows how long it is held."""
    state, loop, timer = window.state, QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    view, ticks, busy = window.findChild(QWidget, "network_view"), [time.perf_counter()], [0]

    def tick():
        ticks.append(time.perf_counter())
        is_painted = state.playback.is_playing or not view.isVisible() or view.is_up_to_date
        if state.jobs.is_busy() or state.training.goal is not None or not is_painted or len(ticks) <= 3:
            busy.append(len(ticks) - 1)
        elif ticks[-1] - ticks[busy[-1]] > 0.3:  # long enough for work that waits on a timer to begin
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, begin)
    loop.exec()
    return ticks[max(busy[-1], 1)] - ticks[0], max(b - a for a, b in pairwise(ticks))


def run_case(case):
    window = create_window()
    window.resize(*case["window"])
    window.show()
    window.state.playback.show(Phase.FORWARD)
    watch(window, window.update)
    with tempfile.TemporaryDirectory() as folder:
        times = {title: watch(window, begin) for title, begin in features(window, case, Path(folder))}
        window.state.close()
    return {title: both for title, both in times.items() if title}


def measure():
    def in_own_process(name):
        with tempfile.TemporaryDirectory() as home:
            environment = os.environ | {"QT_SCALE_FACTOR": str(CASES[name]["scale"]), "BACKSCOPE_HOME": home}
            return json.loads(subprocess.check_output([sys.executable, "-m", __name__, name], env=environment))

    results = [in_own_process(name) for name in CASES]
    for title in results[0]:
        yield title, *(f"{duration(each[title][0])} ({each[title][1] * 1000:.0f} ms)" for each in results)


if __name__ == "__main__":
    print(json.dumps(run_case(CASES[sys.argv[1]])))
