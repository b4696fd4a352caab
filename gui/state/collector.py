"""Garbage collection on the window's thread only.

Python collects on whichever thread happens to allocate, and a QObject destroyed on a worker can crash Qt. So while a
window is open, automatic collection is off and a timer does the same work.
"""

import gc

from PySide6.QtCore import QObject, QTimer


class Collector(QObject):
    _open = 0
    _was_enabled = True

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        if not Collector._open:
            Collector._was_enabled = gc.isenabled()
        Collector._open += 1
        gc.disable()
        timer = QTimer(self, interval=250)
        timer.timeout.connect(self._collect)
        timer.start()

    @staticmethod
    def release() -> None:
        Collector._open -= 1
        if not Collector._open and Collector._was_enabled:
            gc.enable()

    def _collect(self) -> None:
        young, middle, old = gc.get_count()
        if young > 2000:
            gc.collect(2 if old > 20 else 1 if middle > 5 else 0)
