"""The trainer's process. Orders come on standard input and reports go to standard output. It ends with its input."""

import os
import sys
import time
from queue import SimpleQueue
from threading import Thread
from typing import IO

from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.training.metrics import marks
from backscope.model.training.progress import train_through
from backscope.model.training.threads import blas_threads
from backscope.model.training.wire import Order, Samples, Train, Trained, receive, send

REPORT_EVERY = 0.08
"""Seconds. The window repaints for each report."""


def serve(orders_pipe: IO[bytes], reports_pipe: IO[bytes]) -> None:
    orders: SimpleQueue[Order] = SimpleQueue()
    Thread(target=_listen, args=(orders_pipe, orders), daemon=True).start()
    blas_threads()
    splits = None
    while True:
        order = orders.get()
        if isinstance(order, Samples):
            train = Split(order.train_inputs, order.train_targets)
            splits = train, train if order.test_inputs is None else Split(order.test_inputs, order.test_targets)
        elif isinstance(order, Train) and splits and orders.empty():
            _train(order, Dataset("", DataSource(""), *splits, order.plan.signature), orders, reports_pipe)


def _train(order: Train, data: Dataset, orders: "SimpleQueue[Order]", reports_pipe: IO[bytes]) -> None:
    plan, start = order.plan, order.start
    began, first = time.monotonic(), plan.epochs_at(start.step)
    for progress in train_through(plan, data, start, marks(plan, start.step, order.until), REPORT_EVERY):
        if order.epochs_per_second:
            due = began + (plan.epochs_at(progress.checkpoint.step) - first) / order.epochs_per_second
            while orders.empty() and (early := due - time.monotonic()) > 0:
                time.sleep(min(early, 0.01))
        if not orders.empty():
            return
        send(reports_pipe, Trained(order.order, progress))


def _listen(pipe: IO[bytes], orders: "SimpleQueue[Order]") -> None:
    try:
        while True:
            orders.put(receive(pipe, Order))
    finally:
        os._exit(0)  # the window has gone, and it holds all that was worth keeping


if __name__ == "__main__":
    try:
        serve(sys.stdin.buffer, sys.stdout.buffer)
    except BrokenPipeError:
        os._exit(0)
