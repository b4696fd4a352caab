"""A seeded monkey: it fires every action and control in random order, while training runs and the pass plays."""

import random
import time
from collections import Counter
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSplitterHandle,
    QToolButton,
    QWidget,
)

from backscope.gui.graph.painter import paint_graph
from backscope.gui.graph.scene import Scene
from backscope.model.network.trace import Trace

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
KEYS = [
    Key.Key_Up,
    Key.Key_Down,
    Key.Key_Left,
    Key.Key_Right,
    Key.Key_Home,
    Key.Key_End,
    Key.Key_Return,
    Key.Key_3,
    Key.Key_Tab,
]
TEXTS = ["0", "1", "2", "3", "7", "20", "-1", "0.5", "0,01", "1e-9", "1e30", "nan", "", "<b>&x"]
SIZES = [(1280, 720), (1440, 900), (1100, 660), (1920, 1080)]
MOST_RUNS = 4
"""Every open run takes memory by design, so the monkey closes the oldest, as a person would."""


class Monkey:
    def __init__(self, window, seed, folder):
        self.window, self.state, self.folder = window, window.state, Path(folder)
        self.rng = random.Random(seed)
        self.fired = Counter()
        self.slowest = {}
        """For each kind of move, the most processor time that it took on the window's thread."""
        self._entry = ""
        """What the current move picked from a menu."""

    def play(self, moves):
        for _ in range(moves):
            name, move = self._choose()
            began = time.thread_time()
            self._entry = ""
            move()
            QApplication.processEvents()
            detail = name + self._entry
            self.slowest[detail] = max(self.slowest.get(detail, 0), time.thread_time() - began)
            self.fired[name] += 1
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if len(self.state.documents) > MOST_RUNS and not QApplication.activeModalWidget():
                self.state.close_document(self.state.documents[1])

    def check_that_nothing_is_stale(self):
        """Once at rest, the trace is of the weights on show, and the picture is what a fresh scene would give."""
        state, deadline = self.state, time.monotonic() + 120
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.close()
            QApplication.processEvents()
        view, is_at_rest = self.window.findChild(QWidget, "network_view"), False
        while not is_at_rest:
            assert time.monotonic() < deadline, "the window never came to rest"
            state.training.pause()
            state.playback.pause()
            _wait(5)
            is_at_rest = not state.jobs.is_busy() and not state.playback.is_playing and state.training.goal is None
            is_at_rest = is_at_rest and (view.is_up_to_date or not view.isVisible())
        trace = state.shown.trace
        assert state.timeline.step == state.timeline.goal
        assert np.array_equal(trace.source.parameters, state.timeline.checkpoint.parameters)
        again = Trace(state.timeline.model.network, trace.a[0], dropout=trace.dropout)
        assert np.array_equal(trace.output, again.output, equal_nan=True)
        kept = view.scene
        fresh = Scene(**{name: getattr(kept, name) for name in kept.__dataclass_fields__ if not name.startswith("_")})
        assert _picture(kept, state.playback.position) == _picture(fresh, state.playback.position)

    def _choose(self):
        rng = self.rng
        if popup := QApplication.activePopupWidget():
            return "close a popup", popup.close
        if dialog := QApplication.activeModalWidget():
            if isinstance(dialog, QFileDialog):
                return "answer a file dialog", lambda: self._pick_file(dialog)
            return ("close a dialog", dialog.close) if rng.random() < 0.1 else self._control(dialog)
        roll = rng.random()
        if roll < 0.35:
            action = rng.choice([action for action in self.window.actions() if action.objectName() != "quit"])
            return action.objectName(), action.trigger
        if roll < 0.36:
            return "resize", lambda: self.window.resize(*rng.choice(SIZES))
        if roll < 0.39:
            return "keep it moving", self._keep_moving
        if roll < 0.41:
            return self._use(self.window.findChild(QWidget, "networks"))
        if roll < 0.53:
            return self._use(self.window.findChild(QWidget, rng.choice(["network_view", "network_view", "draw_pad"])))
        return self._control(rng.choice([top for top in QApplication.topLevelWidgets() if top.isVisible()]))

    def _keep_moving(self):
        self.state.playback.play_to(self.state.playback.limit)
        if self.state.training.can_train and not self.state.training.is_running:
            self.state.training.start()
        _wait(30)

    def _control(self, top):
        def is_control(widget):
            takes_input = widget.focusPolicy() != Qt.FocusPolicy.NoFocus or widget.hasMouseTracking()
            return widget.isVisible() and widget.isEnabled() and (takes_input or isinstance(widget, QSplitterHandle))

        return self._use(
            self.rng.choice([widget for widget in top.findChildren(QWidget) if is_control(widget)] or [top])
        )

    def _use(self, widget):
        rng, name = self.rng, widget.accessibleName() or type(widget).__name__
        if not widget.isVisible():
            return "nothing", lambda: None
        if isinstance(widget, QToolButton) and widget.menu():
            return f"menu {name}", lambda: self._pick_from(widget.menu())
        if isinstance(widget, QAbstractButton):
            return f"click {name}", widget.click
        if isinstance(widget, QComboBox):
            return f"choose {name}", lambda: QTest.keyClick(
                widget, rng.choice([Key.Key_Up, Key.Key_Down, Key.Key_Home])
            )
        if isinstance(widget, QLineEdit | QAbstractSpinBox):
            return f"type {name}", lambda: self._type(widget)
        surface = widget.viewport() if hasattr(widget, "viewport") else widget
        return f"use {name}", lambda: rng.choice([self._click, self._click, self._drag, self._wheel, self._key])(
            surface
        )

    def _pick_from(self, menu):
        menu.aboutToShow.emit()
        entries = [a for a in menu.actions() if a.isEnabled() and not a.isSeparator() and a.objectName() != "quit"]
        if entries:
            entry = self.rng.choice(entries)
            self._entry = f": {entry.objectName() or entry.text()}"
            inner = [part for part in menu.findChildren(QMenu) if part.menuAction() is entry]
            self._pick_from(inner[0]) if inner else entry.trigger()

    def _pick_file(self, dialog):
        """Write to, and read from, the monkey's own folder only."""
        files = sorted(path for path in self.folder.iterdir() if path.is_file() and not path.name.startswith("."))
        if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave:
            path = self.folder / f"work{self.rng.randrange(3)}.{dialog.defaultSuffix() or 'txt'}"
        elif files and dialog.fileMode() != QFileDialog.FileMode.Directory:
            path = self.rng.choice(files)
        else:
            dialog.reject()
            return
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()

    def _type(self, field):
        field.selectAll()
        QTest.keyClicks(field, self.rng.choice(TEXTS))
        QTest.keyClick(field, Key.Key_Return)

    def _point(self, widget):
        return QPoint(self.rng.randint(0, widget.width()), self.rng.randint(0, widget.height()))

    def _click(self, widget):
        QTest.mouseMove(widget, point := self._point(widget))
        if widget.isVisible():  # a job may have ended meanwhile, and nobody can click what it has hidden
            QTest.mouseClick(widget, self.rng.choice([LEFT, LEFT, LEFT, Qt.MouseButton.RightButton]), pos=point)

    def _drag(self, widget):
        QTest.mousePress(widget, LEFT, pos=self._point(widget))
        point = self._point(widget)
        if widget.isVisible():
            QTest.mouseMove(widget, point)
        QTest.mouseRelease(widget, LEFT, pos=point)

    def _wheel(self, widget):
        at, turn = QPointF(self._point(widget)), QPoint(0, self.rng.choice([-600, -120, 120, 600]))
        none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        QApplication.sendEvent(widget, QWheelEvent(at, at, QPoint(), turn, *none, Qt.ScrollPhase.NoScrollPhase, False))

    def _key(self, widget):
        QTest.keyClick(
            widget,
            self.rng.choice(KEYS),
            self.rng.choice([Qt.KeyboardModifier.NoModifier] * 3 + [Qt.KeyboardModifier.ShiftModifier]),
        )


def _wait(milliseconds):
    """QTest.qWait would hold the interpreter's lock, and so starve the jobs."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def _picture(scene, position):
    image = scene.blank_image(scene.width, scene.height, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_graph(painter, scene, position)
    return image
