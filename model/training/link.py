"""The window's end of the trainer's process. No call here waits for the trainer."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, Queue, SimpleQueue
from threading import Thread
from typing import IO

from backscope.model.data.dataset import Dataset
from backscope.model.training.learner import Checkpoint
from backscope.model.training.plan import Plan
from backscope.model.training.progress import Progress
from backscope.model.training.wire import Order, Samples, Stop, Train, Trained, receive, send


class TrainerLink:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            # -P keeps the current folder off the path, where a student's own random.py or numpy.py may lie.
            [sys.executable, "-P", "-m", "backscope.model.training.trainer"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            # Outside the terminal's process group, so that Ctrl+C reaches only the window.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._orders: SimpleQueue[Callable[[], Order] | None] = SimpleQueue()
        # Bounded, so that a busy window holds the trainer back and does not pile up its checkpoints.
        self._reports: Queue[Trained] = Queue(maxsize=32)
        self._order = 0
        self._data: Dataset | None = None
        self._threads = [
            Thread(target=self._write, args=(self._process.stdin,), name="trainer orders", daemon=True),
            Thread(target=self._read, args=(self._process.stdout,), name="trainer reports", daemon=True),
        ]
        for thread in self._threads:
            thread.start()

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def use(self, data: Dataset) -> None:
        """Hand the data over, if the trainer does not have it yet."""
        if data is not self._data:
            self._data = data
            self._orders.put(lambda: _samples(data))  # read on the writing thread, as it may be slow

    def train(self, plan: Plan, start: Checkpoint, until: int, epochs_per_second: float | None = None) -> None:
        self._order += 1
        order = Train(self._order, plan, start, until, epochs_per_second)
        self._orders.put(lambda: order)

    def stop(self) -> None:
        """Stop training. Reports that are still on their way are dropped."""
        self._order += 1
        self._orders.put(Stop)

    def reports(self) -> list[Progress]:
        """What has come in for the current order since the last call."""
        arrived = []
        with suppress(Empty):
            for _ in range(self._reports.maxsize):
                arrived.append(self._reports.get_nowait())
        return [report.progress for report in arrived if report.order == self._order]

    def close(self) -> None:
        self._orders.put(None)
        self._process.kill()
        self._process.wait()
        for thread in self._threads:
            while thread.is_alive():
                self.reports()  # makes room, should the reading thread be waiting for some
                thread.join(0.01)

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while order := self._orders.get():
                send(pipe, order())

    def _read(self, pipe: IO[bytes]) -> None:
        with suppress(EOFError), pipe:
            while True:
                self._reports.put(receive(pipe, Trained))


def _samples(data: Dataset) -> Samples:
    test = (None, None) if data.test is data.train else (data.test.inputs, data.test.targets)
    return Samples(data.train.inputs, data.train.targets, *test)
