"""The one thread that writes runs. Unlike a job, a write is not dropped for a newer one or when the window closes."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress

from PySide6.QtCore import QObject, Qt, Signal

from backscope.model.errors import BackscopeError

Finished = Callable[[BackscopeError | None], object]


class Writer(QObject):
    """Writes happen in the order asked. `finished` runs on the window's thread, with what stopped the write."""

    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "writer")
        self._closed = False
        self.pending = 0
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def submit(self, write: Callable[[], object], finished: Finished | None = None) -> Future[object]:
        if self._closed:
            future: Future[object] = Future()
            with suppress(BackscopeError):  # there is nobody left to tell
                write()
            future.set_result(None)
            return future
        self.pending += 1
        future = self._thread.submit(write)
        future.add_done_callback(lambda _: None if self._closed else self._finished.emit(future, finished))
        return future

    def close(self) -> None:
        """Wait until all is on the disk. Later writes happen at once, so they work even while Python exits."""
        self._closed = True
        self._thread.shutdown()

    def _deliver(self, future: Future[object], finished: Finished | None) -> None:
        self.pending -= 1
        error = future.exception()
        told = error if error is None or isinstance(error, BackscopeError) else BackscopeError(repr(error))
        if finished and not self._closed:
            finished(told)
        if error and error is not told:
            raise error
