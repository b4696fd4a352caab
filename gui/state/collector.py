"""How the process is set up while a window is open. Above all, garbage is collected on the window's thread only.

Python collects on whichever thread happens to allocate, and a QObject destroyed on a worker can crash Qt. So while a
window is open, automatic collection is off and a timer does the same work. BLAS has one thread for as long.
"""

import ctypes
import gc
import platform
import sys
from contextlib import ExitStack

from PySide6.QtCore import QObject, QTimer

from backscope.model.training.threads import blas_threads

_TRIM_EVERY = 20
_TURN = 0.0005
"""Seconds that a busy job may keep the interpreter. A repaint asks for it dozens of times, and would wait each time."""


class Collector(QObject):
    _open = 0
    _held: ExitStack | None = None

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._ticks = 0
        Collector._open += 1
        Collector.hold()
        timer = QTimer(self, interval=250)
        timer.timeout.connect(self._collect)
        timer.start()

    @staticmethod
    def release() -> None:
        Collector._open -= 1
        if not Collector._open:
            Collector.let_go()

    @staticmethod
    def hold() -> None:
        """Set the process up for its windows, if it has any."""
        if Collector._open and Collector._held is None:
            Collector._held = held = ExitStack()
            held.callback(blas_threads().restore_original_limits)
            held.callback(sys.setswitchinterval, sys.getswitchinterval())
            sys.setswitchinterval(_TURN)
            if gc.isenabled():
                gc.disable()
                held.callback(gc.enable)

    @staticmethod
    def let_go() -> None:
        """Put the process back as it was."""
        held, Collector._held = Collector._held, None
        if held:
            held.close()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 2000:
            gc.collect(2 if old > 20 else 1 if middle > 5 else 0)
        self._ticks += 1
        # glibc keeps freed arrays and images for reuse, and over a long sitting that comes to hundreds of megabytes.
        if self._ticks % _TRIM_EVERY == 0 and sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)
