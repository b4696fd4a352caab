"""One column of samples: numbers or words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.cells import key
from backscope.model.text import class_name, natural_order

_ID_NAME = re.compile(r"(?i:(.*[\s_.-])?id|index|idx|no\.?|nr\.?|#|row(names|number)?|unnamed: 0)|.*[a-z]I[dD]")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Array
    """Numbers with NaN where one is missing, or for words an array of objects with "" where one is."""
    named: bool = True
    """False when the file gives it no name, and it is called "column 3"."""

    @property
    def is_text(self) -> bool:
        return self.values.dtype == object

    @cached_property
    def missing(self) -> Array:
        return self.values == "" if self.is_text else np.isnan(self.values)

    @cached_property
    def distinct(self) -> int:
        present = self.values[~self.missing]
        return len(set(_in_pieces(present)) if self.is_text else np.unique(present))

    @property
    def is_whole(self) -> bool:
        return not self.is_text and not (self.values[~self.missing] % 1).any()

    @property
    def is_identifier(self) -> bool:
        """Whether it only numbers the rows, so that a network could learn nothing true from it."""
        if _ID_NAME.fullmatch(self.name):
            return self.distinct > 0.9 * len(self.values)
        if self.named or self.is_text or len(self.values) < 10 or self.values[0] not in (0, 1):
            return False
        return bool((np.diff(self.values.astype(float)) == 1).all())

    def categories(self) -> tuple[list[str], Array]:
        """The distinct values in their natural order, and each cell's place among them (−1 where it is missing)."""
        if not self.is_text:
            numbers, places = np.unique(self.values, return_inverse=True)
            return [class_name(n) for n in numbers[~np.isnan(numbers)]], np.where(self.missing, -1, places)
        names = sorted(set(_in_pieces(self.values)) - {""}, key=natural_order)
        place = {name: at for at, name in enumerate(names)} | {"": -1}
        return names, np.fromiter(map(place.__getitem__, _in_pieces(self.values)), int, len(self.values))

    def taking(self, rows: Array) -> "Column":
        return Column(self.name, self.values[rows], self.named)


def numbered_columns(rows: Array) -> list[Column]:
    return [Column(f"column {at + 1}", values, named=False) for at, values in enumerate(rows.T)]


def one_spelling(words: Array) -> Array:
    """The words, with each written as it is most often: "Male", "male" and "male." are one value."""
    usual: dict[str, str] = {}
    spelling = {word: usual.setdefault(key(word), word) for word, _ in Counter(_in_pieces(words)).most_common()}
    return np.array([spelling[word] for word in words], object)


def _in_pieces(words: Array) -> Iterator[str]:
    """The words, one by one. A call that took millions straight from the array would hold up the window."""
    for at in range(0, len(words), 50_000):
        yield from words[at : at + 50_000].tolist()
