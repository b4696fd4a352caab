"""The window as a guest in someone's own Python process: a script, or IPython."""

import atexit
import signal
import sys
import threading
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, Qt, QThread
from PySide6.QtWidgets import QApplication

from backscope.gui.application import make_window
from backscope.gui.state.collector import Collector
from backscope.gui.state.document import Document
from backscope.gui.state.script import Phase
from backscope.gui.window import MainWindow
from backscope.model.api import load
from backscope.model.errors import BackscopeError
from backscope.model.files.manifest import View
from backscope.model.network.network import finite_array
from backscope.model.training.run import Run

_windows: list[MainWindow] = []
"""Those that `show` has returned from, which nothing else would keep alive."""


def show(source: Any, data: Any, inputs: Any, block: bool | None, answers: dict[str, Any]) -> None:
    if threading.current_thread() is not threading.main_thread():
        raise BackscopeError("a window can only be shown from the main thread")
    # The window trains and edits what it is given, so it gets a copy.
    source = source.snapshot() if isinstance(source, Run) else source
    run = None if source is None else load(source, data, **answers)
    view = View() if run is None or inputs is None else _view(run, inputs)
    window = make_window(None)
    if run:
        window.state.files.show(Document.brought(run, view))
        window.state.playback.play(Phase.FORWARD)
    window.show()
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    has_loop = str(getattr(shell, "active_eventloop", "")).startswith("qt") or QThread.currentThread().loopLevel() > 0
    if block or (block is None and not has_loop):
        _wait_for(window)
    else:
        _leave_open(window, shell)


def _view(run: Run, inputs: Any) -> View:
    rows = run.model.rows(finite_array(inputs, "the inputs", np.float64))
    if len(rows) != 1:
        raise BackscopeError(f"the inputs must be one sample, not {len(rows)}")
    return View(inputs=tuple(rows[0].tolist()))


def _wait_for(window: MainWindow) -> None:
    loop, interrupted = QEventLoop(), threading.Event()
    window.closed.connect(loop.quit)

    def interrupt(*_: object) -> None:
        interrupted.set()  # raised here, Qt would print it and carry on
        window.leave_soon()

    handler = signal.signal(signal.SIGINT, interrupt)
    try:
        loop.exec()
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL if handler is None else handler)
        window.state.close()
        window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        QApplication.processEvents()  # no loop follows, so the window would otherwise stay on the screen
    if interrupted.is_set():
        raise KeyboardInterrupt


def _leave_open(window: MainWindow, shell: Any) -> None:
    window.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _windows.append(window)
    close = window.state.close
    atexit.register(close)
    # The window stands still while a cell runs, so the cell can have its garbage collection and BLAS threads.
    hooks = [("pre_execute", lambda: Collector.let_go()), ("post_execute", lambda: Collector.hold())] * bool(shell)
    for hook in hooks:
        shell.events.register(*hook)
    if shell:
        Collector.let_go()

    def forget() -> None:
        _windows.remove(window)
        atexit.unregister(close)
        for hook in hooks:
            shell.events.unregister(*hook)

    window.closed.connect(forget, Qt.ConnectionType.SingleShotConnection)
