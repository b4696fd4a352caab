import threading
import time
from functools import cache

import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from backscope.gui import create_window
from backscope.gui.state.script import Phase
from backscope.model.files.run_file import load_run
from backscope.model.presets.catalogue import preset_named

SHARED_THREADS = {"tqdm_monitor", "second half_0"}  # they belong to the process, and not to a window
LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


class Person:
    """Uses a window through mouse and key events, and reads what it shows."""

    def __init__(self, window):
        self.window, self.state = window, window.state

    def widget(self, name):
        found = self.window.findChild(QWidget, name)
        assert found is not None, f"no widget is called {name}"
        return found

    def text(self, name):
        return self.widget(name).text()

    def action(self, name):
        return self.window.findChild(QAction, name)

    def press(self, name):
        """Click the button of an action."""
        action = self.action(name)
        buttons = [b for b in action.associatedObjects() if isinstance(b, QAbstractButton) and b.isVisible()]
        assert buttons and buttons[0].isEnabled(), f"no button for {name} can be pressed"
        QTest.mouseClick(buttons[0], LEFT)

    def key(self, key, modifiers=NO_KEYS):
        QTest.keyClick(QApplication.focusWidget() or self.window, key, modifiers)

    def type_into(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, text)
        QTest.keyClick(field, Qt.Key.Key_Return)

    def drag(self, widget, points, release=True):
        points = [QPoint(round(x), round(y)) for x, y in points]
        QTest.mousePress(widget, LEFT, NO_KEYS, points[0])
        for point in points[1:]:
            QTest.mouseMove(widget, point)
        if release:
            QTest.mouseRelease(widget, LEFT, NO_KEYS, points[-1])

    def draw(self, *strokes, size=0.7, left=0.15, top=0.15, release=True):
        """Draw strokes whose points run from 0 to 1, in a square of the pad."""
        pad = self.widget("draw_pad")
        for stroke in strokes:
            places = (
                pad.square.topLeft() + QPointF(left + x * size, top + y * size) * pad.square.width() for x, y in stroke
            )
            self.drag(pad, [(place.x(), place.y()) for place in places], release)

    def click_neuron(self, neuron, button=LEFT):
        self.settle()
        view = self.widget("network_view")
        QTest.mouseClick(view, button, NO_KEYS, view.point_of(neuron).toPoint())

    def open_preset(self, name, **changes):
        self.state.show_run(preset_named(name).begin(**changes))
        self.settle()

    def wait_until(self, holds, seconds=60):
        deadline = time.monotonic() + seconds
        while not holds():
            assert time.monotonic() < deadline, "waited in vain"
            QApplication.processEvents()
            time.sleep(0.002)

    def settle(self):
        """Wait for jobs and single training steps, and for the graph to catch up."""
        view, state = self.widget("network_view"), self.state

        def is_settled():
            is_painted = state.playback.is_playing or not view.isVisible() or view.is_up_to_date
            return (
                is_painted and not state.jobs.is_busy() and (state.training.goal is None or state.training.is_running)
            )

        QApplication.processEvents()
        self.wait_until(is_settled)

    def watch(self):
        """Wait for the pass to play out."""
        self.wait_until(lambda: not self.state.playback.is_playing)
        self.settle()


read_once = cache(load_run)


@pytest.fixture(autouse=True)
def quick_reader(monkeypatch):
    """Each window gets a copy of the reader, and not a fresh read of its file."""
    monkeypatch.setattr(
        "backscope.gui.state.state.load_run", lambda path: (read_once(path)[0].snapshot(), read_once(path)[1])
    )


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Preferences and recovery files go to a folder of the test's own."""
    monkeypatch.setenv("BACKSCOPE_HOME", str(tmp_path / "home"))
    monkeypatch.setattr("backscope.gui.state.playback.BEAT_SECONDS", 0.04)
    return tmp_path / "home"


@pytest.fixture
def launch(qtbot):
    """Opens windows, and fails a test that leaves a thread or a window behind."""
    threads, windows = set(threading.enumerate()), []

    def open_window(path=None, size=(1440, 900), preset=None):
        window = create_window(path)
        windows.append(window)
        if preset:  # before it shows, which saves painting the reader
            window.state.show_run(preset_named(preset).begin())
        window.state.playback.show(Phase.FORWARD)  # without waiting for the opening pass
        window.resize(*size)
        window.show()
        window.activateWindow()
        qtbot.waitExposed(window)
        QTest.qWaitForWindowActive(window)
        person = Person(window)
        person.watch()
        return person

    yield open_window
    for window in windows:
        window.state.close()
        window.hide()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread.name for thread in set(threading.enumerate()) - threads if thread.name not in SHARED_THREADS]
    assert not [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


@pytest.fixture
def person(launch):
    return launch()
