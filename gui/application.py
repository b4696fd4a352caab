"""Starting Qt, and running the window as a program."""

import locale
import os
import signal
import sys
import time
from pathlib import Path

from PySide6.QtCore import qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from backscope.gui.files.mishaps import Mishaps
from backscope.gui.theme.type import font
from backscope.gui.window import MainWindow
from backscope.model.errors import BackscopeError

_NO_SCREEN = "minimal"
"""The Qt platform that always starts. Without it as the last resort, Qt aborts the process when none does."""


def application() -> QApplication:
    """The one application, made if there is none yet."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        before = locale.setlocale(locale.LC_ALL)
        try:
            app = _on_a_display() if sys.platform == "linux" else QApplication(["backscope"])
        finally:
            locale.setlocale(locale.LC_ALL, before)  # Qt sets it for the whole process
        app.setApplicationName("Backscope")
    if app.font() != font():
        app.setStyle("Fusion")
        app.setFont(font())
    return app


def _on_a_display() -> QApplication:
    usual = "wayland;xcb" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    wanted = os.environ.get("QT_QPA_PLATFORM") or usual
    complaints: list[str] = []
    handler = qInstallMessageHandler(lambda _kind, _place, text: complaints.append(text))
    try:
        app = QApplication(["backscope", "-platform", f"{wanted};{_NO_SCREEN}"])
    finally:
        qInstallMessageHandler(handler)
    if app.platformName() == _NO_SCREEN != wanted:
        app.shutdown()
        if complaints and any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
            raise BackscopeError(f"the window cannot open on this display ({' '.join(complaints[0].split())})")
        raise BackscopeError("there is no display to open the window on; the commands (backscope --help) need none")
    return app


def make_window(path: Path | None) -> MainWindow:
    app = application()
    window = MainWindow()
    if path:
        # Nothing is on screen yet, so waiting stalls nobody, and the reader is not seen to flash by.
        state = window.state
        shown = state.shown
        state.files.open(path)
        while state.jobs.is_busy() and state.shown is shown:
            time.sleep(0.001)
            app.sendPostedEvents(state.jobs)
    return window


def run_window(path: Path | None) -> int:
    app = application()
    window = make_window(path)
    Mishaps(window.state).install()
    window.closed.connect(app.exit)
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda *_: window.leave_soon())
    window.show()
    try:
        return app.exec()
    finally:
        window.state.close()  # however the loop ends, unsaved work gets its copy
