"""The window's speed: frames, pen moves, launch, large networks, training while animating, and memory."""

import statistics
import subprocess
import sys

import numpy as np
import psutil
from PySide6.QtCore import QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QColor, QImage, QPainter, QPen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from backscope.gui import create_window
from backscope.gui.graph.edge_drawing import draw_lines
from backscope.gui.graph.layout import Column, Layout
from backscope.gui.state.script import Phase
from backscope.model.data.builtin import mnist
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings
from backscope.model.training.training import train_run
from tests.benchmarks.timing import duration, seconds

HEADINGS = ("Work", "Backscope", "Against", "Ratio", "Target")
LAUNCH = """
from backscope.gui import create_window
from PySide6.QtTest import QTest
window = create_window()
window.resize(1440, 900)
"""
EMPTY = """
from PySide6.QtWidgets import QApplication, QMainWindow
from PySide6.QtTest import QTest
import pyqtgraph
app = QApplication([])
window = QMainWindow()
window.resize(1440, 900)
"""
SHOW = """
window.show()
QTest.qWaitForWindowExposed(window)
window.repaint()
import os
os._exit(0)
"""


def wait_until(holds):
    """Run the event loop as the program does, idle between events."""
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: holds() and loop.quit())
    timer.start()
    QApplication.processEvents()
    if not holds():
        loop.exec()


def row(work, ours, theirs, against, target, ratio=None):
    return (
        work,
        duration(ours),
        f"{duration(theirs)} ({against})",
        ratio or f"{theirs / ours:.1f}×",
        target,
    )


def all_lines(layout):
    """One batched, antialiased drawLines of every edge of `layout`, with Qt's fastest pen."""
    sizes = [column.count for column in layout.columns]
    ends = [layout.ends(n, *np.indices(sizes[n - 1 : n + 1]).reshape(2, -1)) for n in range(1, len(sizes))]
    image = QImage(round(layout.width), round(layout.height), QImage.Format.Format_ARGB32_Premultiplied)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(255, 176, 64, 40), 0))
        return statistics.median(seconds(draw_lines, painter, np.concatenate(ends)) for _ in range(5))


def frames(state):
    """The mean over a whole pass at 60 frames a second, so that drawing each beat's still is counted."""

    def frame(position):
        state.playback.seek(position)
        QApplication.processEvents()

    return statistics.mean(seconds(frame, position) for position in np.arange(0, state.playback.limit, 1 / 54))


def pen_moves(window):
    pad = window.findChild(QWidget, "draw_pad")
    turns = np.linspace(0, 2 * np.pi, 200)
    points = [
        QPoint(round(pad.width() * (0.5 + 0.28 * np.sin(2 * t))), round(pad.height() * (0.5 - 0.38 * np.cos(t))))
        for t in turns
    ]

    def move(point):
        QTest.mouseMove(pad, point)
        QApplication.processEvents()

    QTest.mousePress(pad, Qt.MouseButton.LeftButton, pos=points[0])
    times = [seconds(move, point) for point in points[1:]]
    QTest.mouseRelease(pad, Qt.MouseButton.LeftButton, pos=points[-1])
    return statistics.median(times)


def to_picture(state, view):
    """The time from a new sample, and from a zoom step, to the finished picture."""

    def settle(act):
        act()
        wait_until(lambda: not state.jobs.is_busy("trace") and view.is_up_to_date)

    state.playback.show(Phase.FORWARD)
    wait_until(lambda: not state.jobs.is_busy())
    traces = [seconds(settle, lambda: state.browsing.step(1)) for _ in range(9)]
    zooms = [seconds(settle, lambda: view.zoom(1.25, QPointF(view.rect().center()))) for _ in range(9)]
    view.fit()
    return statistics.median(traces), statistics.median(zooms)


def training(state):
    """Ten epochs with their measuring: headless, then in the window while the pass plays over and over."""
    settings = Settings(epochs=10)
    run = Run.begin(mnist(), settings)
    mnist().train.inputs.sum()
    headless = seconds(lambda: list(train_run(run, run.branches[0], 10)))
    state.building.new_run(settings)
    QTest.qWait(2000)

    def replay():
        state.playback.toggle()

    def train():
        state.training.start()
        wait_until(lambda: not state.training.is_running)

    state.playback.finished.connect(replay)
    replay()
    windowed = seconds(train)
    state.playback.finished.disconnect(replay)
    state.playback.pause()
    return windowed, headless


def launch():
    def once(script):
        return seconds(
            lambda: subprocess.run([sys.executable, "-P", "-c", script + SHOW], check=True, capture_output=True)
        )

    pairs = [(once(LAUNCH), once(EMPTY)) for _ in range(9)]
    return tuple(statistics.median(times) for times in zip(*pairs, strict=True))


def measure():
    ours, empty = launch()
    yield row(
        "Launch to a painted first screen", ours, empty, "an empty window", "within 2×", f"{ours / empty:.2f}× the time"
    )

    window = create_window()
    window.resize(1440, 900)
    window.show()
    state, view = window.state, window.findChild(QWidget, "network_view")
    wait_until(lambda: not state.playback.is_playing)
    columns = (Column(40 + 1360 * n / 3, 20, 860, size) for n, size in enumerate((784, 128, 64, 10)))
    whole, short = all_lines(Layout(1440, 900, tuple(columns))), all_lines(view.scene.layout)
    for work, ours, target in (
        ("An animation frame", frames(state), "50×"),
        ("Pen move to repaint", pen_moves(window), "15×"),
    ):
        yield row(work, ours, whole, "all edges as lines across 1440×900", target)
        yield row(work, ours, short, "the same lines, as short as the graph has them", "")
    small = to_picture(state, view)

    windowed, headless = training(state)
    yield row(
        "Ten epochs, window open and animating",
        windowed,
        headless,
        "headless",
        "80%",
        f"{headless / windowed:.0%} of its speed",
    )
    processes = [psutil.Process(), *psutil.Process().children()]
    yield (
        "Memory of both processes after that",
        f"{sum(p.memory_info().rss for p in processes) / 1e6:.0f} MB",
        "",
        "",
        "500 MB",
    )

    state.show_run(Run.begin(mnist(), Settings(hidden=(2500, 2000, 1500, 1000, 500))))
    for work, large, usual in zip(
        ("A new trace to its picture", "A zoom step"), to_picture(state, view), small, strict=True
    ):
        yield row(
            f"{work}, 12 million weights", large, usual, "the reader", "within 10×", f"{large / usual:.1f}× the time"
        )
    state.close()
