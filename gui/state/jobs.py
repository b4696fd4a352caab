"""Slow work, off the window's thread. Of the requests under one key, the newest wins."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from backscope.model.arrays import Report, unreported
from backscope.model.errors import BackscopeError

T = TypeVar("T")
_SHOW_AFTER = 0.3
"""Seconds before a job with a title shows its progress."""


class _CancelledError(BaseException):
    """Not an Exception, so that no reader mistakes it for a damaged file."""


@dataclass(eq=False)
class Job:
    key: str
    work: Callable[[Report], Any]
    done: Callable[[Any], None]
    failed: Callable[[BackscopeError], None] | None
    title: str
    owner: QObject | None
    share: float = 0.0
    cancelled: bool = False
    began: float = field(default_factory=time.monotonic)

    def report(self, share: float) -> None:
        if self.cancelled:
            raise _CancelledError
        self.share = share


class Jobs(QObject):
    """`work` runs on a worker and must touch no widget. `done` and `failed` run on the window's thread."""

    refused = Signal(str)
    """Bad input stopped a job that has no `failed` of its own."""
    progressed = Signal()
    cancelled = Signal(str)
    """The user cancelled the job under this key."""
    _finished = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._pool = ThreadPoolExecutor(4, "job")
        self._running: dict[str, Job] = {}
        self._waiting: dict[str, Job] = {}
        self._closed = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self.progressed)

    def submit(
        self,
        key: str,
        work: Callable[[Report], T],
        done: Callable[[T], None],
        *,
        failed: Callable[[BackscopeError], None] | None = None,
        title: str = "",
        inline: bool = False,
        streaming: bool = False,
        owner: QObject | None = None,
    ) -> None:
        """Run `work`, and drop what came before under `key`.

        A `title` shows progress with a way to cancel. `inline` runs it here and now, for work known to be quick.
        With `streaming`, a job already under way still delivers, so that a steady flow of requests gets answers.
        If its `owner` is deleted meanwhile, the answer is dropped.
        """
        if self._closed:
            return
        if inline or not streaming:
            self.cancel(key)
        if inline:
            done(work(unreported))
        elif key in self._running:
            self._waiting[key] = Job(key, work, done, failed, title, owner)
        else:
            self._start(Job(key, work, done, failed, title, owner))

    def cancel(self, key: str) -> None:
        self._waiting.pop(key, None)
        if key in self._running:
            self._running[key].cancelled = True

    def cancel_shown(self) -> None:
        if job := self.shown:
            self.cancel(job.key)
            self.cancelled.emit(job.key)
            self.progressed.emit()

    def is_busy(self, key: str | None = None) -> bool:
        """Whether an answer is still to come under `key`, or (None) whether any job is under way."""
        if key is None:
            return bool(self._running)
        return key in self._waiting or (key in self._running and not self._running[key].cancelled)

    @property
    def shown(self) -> Job | None:
        """The job whose progress the window shows."""
        due = time.monotonic() - _SHOW_AFTER
        return next((j for j in self._running.values() if j.title and not j.cancelled and j.began < due), None)

    def close(self) -> None:
        self._closed = True
        for key in list(self._running):
            self.cancel(key)
        self._pool.shutdown()

    def _start(self, job: Job) -> None:
        self._running[job.key] = job
        self._pool.submit(job.work, job.report).add_done_callback(lambda future: self._announce(job, future))
        if job.title:
            self._ticker.start()

    def _announce(self, job: Job, future: Future[Any]) -> None:
        if not self._closed:
            self._finished.emit(job, future)

    def _deliver(self, job: Job, future: Future[Any]) -> None:
        if self._closed:
            return
        del self._running[job.key]
        if job.key in self._waiting:
            self._start(self._waiting.pop(job.key))
        if job.title:
            if not any(other.title for other in self._running.values()):
                self._ticker.stop()
            self.progressed.emit()
        if job.cancelled or (job.owner is not None and not isValid(job.owner)):
            return
        try:
            result = future.result()
        except BackscopeError as error:
            if job.failed:
                job.failed(error)
            else:
                self.refused.emit(str(error))
        else:
            job.done(result)
