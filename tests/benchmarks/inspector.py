"""Time the inspector on the reader: from a selection to its painted panel, and scrolling. Run it with Python."""

import os
import statistics
import tempfile
import time

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication, QWidget

from backscope.gui import create_window
from backscope.gui.state.inspecting import Tab
from backscope.gui.state.selection import Edge, Neuron, WholeLayer


def show(title, work, painted, count=40):
    """Processor time on the window's thread, which other programs do not lengthen."""
    times = []
    for turn in range(count):
        began = time.thread_time()
        work(turn)
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        painted.repaint()
        times.append(1000 * (time.thread_time() - began))
        QApplication.processEvents()
    print(f"{title:<44}median {statistics.median(times):5.1f} ms   worst {max(times):5.1f} ms")


def main():
    window = create_window()
    window.resize(1440, 900)
    window.show()
    state, select = window.state, window.state.selection.select
    state.choose_target(3)
    while state.playback.is_playing or state.jobs.is_busy():
        QApplication.processEvents()
    panel, grid = window.findChild(QWidget, "inspector"), window.findChild(QWidget, "inspector_matrix")
    show("a neuron of layer 1", lambda turn: select(Neuron(1, turn)), panel)
    show("an output", lambda turn: select(Neuron(3, turn % 10)), panel)
    show("an edge", lambda turn: select(Edge(1, 400 + turn, turn)), panel)
    show("a layer", lambda turn: select(WholeLayer(1 + turn % 3)), panel)
    show("nothing, or a neuron", lambda turn: select(Neuron(2, turn) if turn % 2 else None), panel)
    select(WholeLayer(1))
    sheet = window.findChild(QWidget, "inspector_sheet")
    show("scrolling the layer", lambda turn: sheet.verticalScrollBar().setValue(72 * turn), panel)
    state.inspecting.show_tab(Tab.MATRIX)
    state.inspecting.toggle_width()
    QApplication.processEvents()
    show("scrolling 784 × 128, wide", lambda turn: grid.verticalScrollBar().setValue(66 * turn), grid.viewport(), 200)
    state.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["BACKSCOPE_HOME"] = home
        main()
