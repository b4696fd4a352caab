"""The rows of the sample table. Only those in view are sent through the network."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor

from backscope.gui.state.state import AppState
from backscope.gui.widgets.controls import as_tip
from backscope.gui.widgets.flat_table import FlatTable, Index
from backscope.model.arrays import Array
from backscope.model.data.dataset import Dataset
from backscope.model.numbers import figures, percent, subscript

_BLOCK = 32
_MOST_IN_ORDER = 6
"""With more columns than these, ŷ and y come first, so that they stay in view."""
_ALIGNED = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MEANINGS = {"x": "input", "ŷ": "the network's output", "y": "target"}


class _Column(NamedTuple):
    letter: str
    number: int
    title: str


class SampleRows(FlatTable):
    def __init__(self, state: AppState, parent: QObject) -> None:
        super().__init__(parent)
        self._state = state
        self._data: Dataset | None = None
        self._model = state.shown.model
        self._columns: list[_Column] = []
        self._blocks: dict[int, Array | None] = {}
        self.is_upright = False
        """A lone sample stands on end: x, ŷ and y are then a column each."""

    def refresh(self) -> bool:
        """Follow the state. Returns whether the samples are others."""
        data, model = self._state.timeline.data, self._state.shown.model
        if model is not self._model:
            self._model, self._blocks = model, {}
        if data is None or data is self._data:
            self.tell_cells_changed()
            return False
        self.beginResetModel()
        self._data, self._columns, self._blocks = data, _columns(data), {}
        self.is_upright = len(data.test) == 1 and data.signature.task == "regress" and len(self._columns) > 4
        if self.is_upright:
            self._columns = [
                _Column(letter, 0, letter + "ᵢ") for letter in "xŷy"[: 2 + (data.test.targets is not None)]
            ]
        longest = max(data.signature.input_size, len(data.signature.output_names))
        self.shape = (longest if self.is_upright else len(data.test), len(self._columns))
        self.endResetModel()
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return "i = " * self.is_upright + f"{section + 1:,}" if role == Qt.ItemDataRole.DisplayRole else None
        if section >= len(self._columns):
            return None
        column = self._columns[section]
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tip(f"{column.title}: {_MEANINGS[column.letter]}")
        return column.title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return self._text(index.row(), index.column())
            case Qt.ItemDataRole.ToolTipRole:
                return as_tip(self._text(index.row(), index.column(), in_full=True))
            case Qt.ItemDataRole.TextAlignmentRole:
                return _ALIGNED
            case Qt.ItemDataRole.ForegroundRole if self._columns[index.column()].letter == "ŷ":
                theme = self._state.theme
                return QColor(theme.danger if self._is_mistake(index.row()) else theme.forward.positive)
        return None

    def widest(self, at: int) -> Iterator[str]:
        """Texts that a column must have room for."""
        column = self._columns[at]
        yield column.title
        if column.letter != "x" and self._shows_classes(column):
            yield from self._model.signature.output_names[:_BLOCK]
            return
        if column.letter == "ŷ":
            yield "0.00000"
        yield from (self._text(row, at) for row in range(min(self.shape[0], _BLOCK)))

    def _shows_classes(self, column: _Column) -> bool:
        """A small classifier with one output shows that output, as a worked example does."""
        is_bare = self._data is not None and self._data.is_carried and self._model.network.sizes[-1] == 1
        return self._model.signature.task == "classify" and not (is_bare and column.letter == "ŷ")

    def _text(self, row: int, at: int, *, in_full: bool = False) -> str:
        assert self._data is not None
        column, split, names = self._columns[at], self._data.test, self._model.signature.output_names
        sample, number = (0, row) if self.is_upright else (row, column.number)
        if column.letter != "x" and number >= len(names):
            return ""
        if column.letter == "x":
            values = split.inputs[sample]
        elif column.letter == "y" and split.targets is not None:
            values = split.targets[sample]
            if self._shows_classes(column):
                return names[int(values)]
        elif self._state.values_hidden:
            return "?"
        elif (prediction := self._prediction(sample)) is None:
            return "…"
        elif not self._shows_classes(column):
            values = prediction[-1:] if self._model.signature.task == "classify" else prediction
        elif (sureness := prediction.max()) != sureness:
            return "NaN"
        else:
            return names[int(prediction.argmax())] + f", {percent(sureness)} sure" * in_full
        return figures(float(values[number]), 7 if in_full else 4) if number < len(values) else ""

    def _is_mistake(self, sample: int) -> bool:
        targets = self._data.test.targets if self._data else None
        if targets is None or self._model.signature.task != "classify" or self._state.values_hidden:
            return False
        prediction = self._prediction(sample)
        return prediction is not None and prediction.argmax() != targets[sample]

    def _prediction(self, sample: int) -> Array | None:
        """None while a large network works it out."""
        assert self._data is not None
        (number, place), blocks, model = divmod(sample, _BLOCK), self._blocks, self._model
        if number not in blocks:
            rows = self._data.test.inputs[number * _BLOCK :][:_BLOCK]
            blocks[number] = None if self._state.is_large else model.predict(rows)
            if blocks[number] is None:
                self._work_out(number, rows)
        return None if (block := blocks[number]) is None else block[place]

    def _work_out(self, number: int, rows: Array) -> None:
        blocks, model = self._blocks, self._model

        def keep(block: Array) -> None:
            blocks[number] = block
            self.tell_cells_changed()

        # Three keys cover what is in view. A request that a newer one drops is made again if its rows come back.
        for other in [other for other, block in blocks.items() if block is None and other % 3 == number % 3]:
            if other != number:
                del blocks[other]
        key = f"samples {number % 3} of {id(self)}"
        self._state.jobs.submit(key, lambda _: model.predict(rows), keep, streaming=True, owner=self)


def _columns(data: Dataset) -> list[_Column]:
    signature = data.signature
    names = signature.input_names or ["x" + subscript(number + 1) for number in range(signature.input_size)]
    inputs = [_Column("x", number, name) for number, name in enumerate(names)]
    count = len(signature.output_names) if signature.task == "regress" else 1
    outputs = [
        _Column(letter, number, letter + subscript(number + 1) * (count > 1))
        for number in range(count)
        for letter in ("ŷ" if data.test.targets is None else "ŷy")
    ]
    is_short = len(inputs) + len(outputs) <= _MOST_IN_ORDER and all(len(name) <= 3 for name in names)
    return inputs + outputs if is_short else outputs + inputs
