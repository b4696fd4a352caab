"""Starting Qt, and running the window as a program."""

import signal
from pathlib import Path

from PySide6.QtWidgets import QApplication

from backscope.gui.theme.type import font
from backscope.gui.window import MainWindow


def application() -> QApplication:
    """The one application, made if there is none yet."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(["backscope"])
        app.setApplicationName("Backscope")
    if app.font() != font():
        app.setStyle("Fusion")
        app.setFont(font())
    return app


def make_window(path: Path | None) -> MainWindow:
    application()
    return MainWindow()


def run_window(path: Path | None) -> int:
    app = application()
    window = make_window(path)
    window.show()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return app.exec()
