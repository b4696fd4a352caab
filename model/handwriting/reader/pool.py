"""The reader's training samples. The pool grows as it trains, and leans to what the reader still gets wrong."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from backscope.model.arrays import Array
from backscope.model.handwriting.reader.corpus import Source, draw
from backscope.model.handwriting.reader.student import COMPONENTS, Basis
from backscope.model.handwriting.reader.teacher import Teacher
from backscope.model.network.activations import softmax

_CHUNK = 10_000
_HARD = 0.65  # the share of draws that go by difficulty; the others treat all samples alike
_QUEUE = 4_000_000


class Pool:
    """Distorted samples as principal components, each with the teacher's logits and the original it came from."""

    def __init__(self, sources: Sequence[Source], teacher: Teacher, basis: Basis, capacity: int) -> None:
        self._sources, self._teacher, self._basis = list(sources), teacher, basis
        self._components = np.empty((capacity, COMPONENTS), np.float16)  # half precision halves the memory
        self._logits = np.empty((capacity, 10), np.float32)
        self._origins = np.empty((capacity, 2), np.int32)
        self._queue = np.empty(0, np.intp)
        self.size = 0

    def grow(self, size: int, rng: np.random.Generator) -> None:
        """Fill it up to `size` samples."""
        while self.size < size:
            images, origins = (part[: size - self.size] for part in draw(self._sources, min(size, _CHUNK), rng))
            rows = slice(self.size, self.size + len(images))
            self._components[rows], self._logits[rows] = self._basis.project(images), self._teacher(images)
            self._origins[rows], self.size = origins, rows.stop

    def batch(self, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """The components and the teacher's logits of `count` samples."""
        queued = len(self._queue)
        rows = self._queue[rng.integers(queued, size=count)] if queued else rng.integers(self.size, size=count)
        return self._components.take(rows, axis=0).astype(np.float32), self._logits.take(rows, axis=0)

    def review(self, student: Callable[[Array], Array], rng: np.random.Generator) -> None:
        """From now on, favour the samples on which `student` departs from the teacher, and their originals."""
        parts = [slice(at, min(at + 2000, self.size)) for at in range(0, self.size, 2000)]
        gaps = [
            np.abs(softmax(student(self._components[rows].astype(np.float32))) - softmax(self._logits[rows])).sum(
                axis=1
            )
            for rows in parts
        ]
        difficulty, queue = np.sqrt(np.concatenate(gaps), dtype=np.float64) + 1e-9, []
        for number, source in enumerate(self._sources):  # each source keeps its share
            rows = np.flatnonzero(self._origins[: self.size, 0] == number)
            count = round(min(_QUEUE, 4 * self.size) * source.share)
            queue.append(np.repeat(rows, rng.multinomial(count, _chances(difficulty[rows]))))
            originals, known = self._origins[rows, 1], len(source.samples.labels)
            total = np.bincount(originals, difficulty[rows], known) + difficulty[rows].mean()
            chances = _chances(total / (np.bincount(originals, minlength=known) + 1))
            self._sources[number] = replace(source, chances=chances)
        self._queue = np.concatenate(queue)


def _chances(difficulty: Array) -> Array:
    return _HARD * difficulty / difficulty.sum() + (1 - _HARD) / len(difficulty)
