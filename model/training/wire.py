"""The messages between the window and its trainer, and how they cross a pipe."""

import struct
from typing import IO, Any

import msgspec
import numpy as np

from backscope.model.arrays import Array, frozen
from backscope.model.training.learner import Checkpoint
from backscope.model.training.plan import Plan
from backscope.model.training.progress import Progress


class Samples(msgspec.Struct, tag=True):
    """The data for the orders that follow. Without test samples, the training samples serve as both."""

    train_inputs: Array
    train_targets: Array | None
    test_inputs: Array | None
    test_targets: Array | None


class Train(msgspec.Struct, tag=True):
    """An order to train. Any later message ends it."""

    order: int
    plan: Plan
    start: Checkpoint
    until: int
    epochs_per_second: float | None
    """A limit on the speed, so that a small network can be watched."""


class Stop(msgspec.Struct, tag=True):
    pass


class Trained(msgspec.Struct):
    order: int
    progress: Progress


Order = Samples | Train | Stop
_LENGTH = struct.Struct("<Q")


def send(pipe: IO[bytes], message: msgspec.Struct) -> None:
    """Write the message as MessagePack, and its arrays after it as they lie in memory, so they are never copied."""
    arrays: list[Array] = []

    def stand_in(array: Array) -> tuple[str, tuple[int, ...]]:
        arrays.append(np.ascontiguousarray(array))
        return array.dtype.str, array.shape

    head = msgspec.msgpack.encode(message, enc_hook=stand_in)
    pipe.write(_LENGTH.pack(len(head)) + head)
    for array in arrays:
        pipe.write(array.reshape(-1).view(np.uint8).data)
    pipe.flush()


def receive(pipe: IO[bytes], kind: Any) -> Any:
    """The next message. Raises EOFError once the other side has gone."""

    def take(count: int) -> bytes:
        if len(part := pipe.read(count)) < count:
            raise EOFError
        return part

    def array(_kind: type, stand_in: tuple[str, list[int]]) -> Array:
        dtype, shape = np.dtype(stand_in[0]), stand_in[1]
        return frozen(np.frombuffer(take(dtype.itemsize * int(np.prod(shape))), dtype).reshape(shape))

    return msgspec.msgpack.decode(take(*_LENGTH.unpack(take(_LENGTH.size))), type=kind, dec_hook=array)
