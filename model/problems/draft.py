"""A problem while it is being typed. Cells are text, and those that a smaller size hides are kept."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple, Self

import numpy as np

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_DRAFT_LAYERS, MAX_DRAFT_SAMPLES, MAX_DRAFT_WIDTH, require_at_most
from backscope.model.problems.pasted import parse_matrix
from backscope.model.problems.problem import Problem
from backscope.model.problems.seeded import seeded_problem
from backscope.model.problems.typed_number import parse_number

GOALS = {"forward": "Forward pass only", "gradient": "Loss and gradient", "update": "Gradient and update"}
_UNDO_DEPTH = 50


class Grid(NamedTuple):
    letter: str
    """x, y, W or b."""
    layer: int = 0

    @property
    def title(self) -> str:
        names = {"x": "the inputs", "y": "the targets", "W": "layer {}'s weights", "b": "layer {}'s biases"}
        return names[self.letter].format(self.layer)


class CellError(BackscopeError):
    def __init__(self, grid: Grid, row: int, column: int, cause: str) -> None:
        super().__init__(f"{grid.title}, row {row + 1}, column {column + 1}: {cause}")
        self.grid, self.row, self.column = grid, row, column


Cells = dict[Grid, dict[tuple[int, int], str]]


@dataclass(eq=False)
class Draft:
    title: str = ""
    sizes: tuple[int, ...] = (2, 2, 1)
    samples: int = 1
    hidden_activations: dict[int, str] = field(default_factory=dict)
    output_activation: str = "sigmoid"
    without_biases: set[int] = field(default_factory=set)
    layout: str | None = None
    """One of `problem.LAYOUTS`. There is no default: nothing goes into W until it is chosen."""
    goal: str = "update"
    loss: str = "half-squared-error"
    softmax_derivative: str = "exact"
    rate: str = "0.5"
    update_biases: bool = True
    _cells: Cells = field(default_factory=dict)
    """Weights are kept [from][to], so that a change of layout turns the grid and keeps the network."""
    _history: list[Cells] = field(default_factory=list)

    @classmethod
    def of(cls, problem: Problem, layout: str) -> Self:
        architecture = problem.network.architecture
        _require_typeable(architecture.sizes, len(problem.inputs))
        draft = cls(
            problem.title,
            architecture.sizes,
            len(problem.inputs),
            dict(enumerate(architecture.activations[:-1], 1)),
            architecture.activations[-1],
            {layer for layer, has_biases in enumerate(architecture.biases, 1) if not has_biases},
            layout,
            "forward" if problem.targets is None else "gradient" if problem.rate is None else "update",
            problem.objective.loss,
            problem.objective.softmax_derivative,
            update_biases=problem.update_biases,
        )
        draft._take_numbers(problem)
        return draft

    @property
    def layers(self) -> range:
        return range(1, len(self.sizes))

    @property
    def has_softmax_choice(self) -> bool:
        """Whether the softmax's derivative is taken by itself, so that it may be exact or diagonal."""
        return self.goal != "forward" and self.output_activation == "softmax" and "squared" in self.loss

    def activation(self, layer: int) -> str:
        return self.output_activation if layer == self.layers[-1] else self.hidden_activations.get(layer, "sigmoid")

    def set_activation(self, layer: int, name: str) -> None:
        if layer == self.layers[-1]:
            self.output_activation = name
        else:
            self.hidden_activations[layer] = name

    def set_sizes(self, text: str) -> None:
        """From text such as `2 3 1`, `2-3-1` or `[2, 3, 1]`."""
        parts = [part for part in re.split(r"[\s,;x×·→>\[\]()–-]+", text) if part]
        if len(parts) < 2 or not all(re.fullmatch("0*[1-9][0-9]{0,8}", part) for part in parts):
            raise BackscopeError("the sizes are whole numbers from the input to the output, such as 2 3 1")
        sizes = tuple(map(int, parts))
        _require_typeable(sizes, self.samples)
        self.sizes = sizes

    def shape(self, grid: Grid) -> tuple[int, int]:
        """As it is shown."""
        if grid.letter in "xy":
            return self.samples, self.sizes[0 if grid.letter == "x" else -1]
        before = self.sizes[grid.layer - 1] if grid.letter == "W" else 1
        return self._turned(grid, before, self.sizes[grid.layer])

    def text(self, grid: Grid, row: int, column: int) -> str:
        return self._cells.get(grid, {}).get(self._turned(grid, row, column), "")

    def write(self, grid: Grid, texts: dict[tuple[int, int], str]) -> None:
        """Change some cells, as one thing to undo."""
        self._remember()
        self._cells.setdefault(grid, {}).update({self._turned(grid, *at): text.strip() for at, text in texts.items()})

    def paste(self, grid: Grid, text: str, row: int = 0, column: int = 0) -> None:
        """A whole grid; or a row, a column or a number, at the given cell. More samples than there are add rows."""
        shape = self.shape(grid)
        try:
            values, row, column = parse_matrix(text, shape, grid.title), 0, 0
        except BackscopeError as error:
            values = self._part(grid, text, error)
            if values.shape[1] == shape[1]:
                column = 0
            if len(values) > 1:
                row = 0
            if grid.letter in "xy" and len(values) > 1:
                _require_typeable(self.sizes, len(values))
                self.samples = len(values)
        self.write(grid, {(row + down, column + across): text for (down, across), text in _texts(values)})

    def transpose(self, grid: Grid) -> None:
        """Turn a square matrix that was entered the other way round."""
        places = product(*map(range, self.shape(grid)))
        self.write(grid, {(row, column): self.text(grid, column, row) for row, column in places})

    def fill(self, seed: str) -> None:
        """Round numbers in every grid: those that `backscope problem` gives for this seed and this network."""
        problem = seeded_problem(
            seed,
            self.sizes,
            self.hidden_activations.get(1, "sigmoid"),
            self.output_activation,
            None if self.goal == "forward" else self.loss,
            samples=self.samples,
            biases=not self.without_biases.issuperset(self.layers),
            softmax_derivative=self.softmax_derivative if self.has_softmax_choice else "exact",
        )
        self._remember()
        self._take_numbers(problem)
        self.layout = self.layout or "from-to"
        if not self.title or self.title.startswith("Problem "):
            self.title = problem.title

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def undo(self) -> None:
        """Take back the last change to the cells."""
        if self._history:
            self._cells = self._history.pop()

    def problem(self) -> Problem:
        if self.layout is None:
            raise BackscopeError("choose how W is laid out, then fill in the weights")
        inputs = self._numbers(Grid("x"))
        targets = None if self.goal == "forward" else self._numbers(Grid("y"))
        weights, biases = [], []
        for layer in self.layers:
            weights.append(self._numbers(Grid("W", layer)))
            biases.append(None if layer in self.without_biases else self._numbers(Grid("b", layer)))
        try:
            rate = parse_number(self.rate).value if self.goal == "update" else None
        except BackscopeError as error:
            raise BackscopeError(f"the learning rate: {error}") from error
        return Problem.build(
            inputs,
            weights,
            [self.activation(layer) for layer in self.layers],
            biases,
            targets,
            None if targets is None else self.loss,
            rate,
            layout=self.layout,
            update_biases=self.update_biases,
            softmax_derivative=self.softmax_derivative if self.has_softmax_choice else "exact",
            title=self.title.strip(),
        )

    def _turned(self, grid: Grid, first: int, second: int) -> tuple[int, int]:
        return (second, first) if grid.letter == "W" and self.layout == "to-from" else (first, second)

    def _part(self, grid: Grid, text: str, misfit: BackscopeError) -> Array:
        """Pasted numbers that are not the whole grid, if they have a place in it."""
        with suppress(BackscopeError):
            return np.array([[parse_number(text).value]])
        try:
            values = parse_matrix(text)
        except BackscopeError as error:
            raise BackscopeError(f"{grid.title}: {error}") from error
        rows, columns = self.shape(grid)
        if values.shape in ((1, columns), (rows, 1)) or (grid.letter in "xy" and values.shape[1] == columns):
            return values
        if grid.letter == "W" and values.shape == (columns, rows):
            raise BackscopeError(f"{misfit}; they would fit the other layout of W")
        raise misfit

    def _numbers(self, grid: Grid) -> Array:
        values = np.empty(self.shape(grid))
        for row, column in product(*map(range, values.shape)):
            text = self.text(grid, row, column)
            try:
                values[row, column] = parse_number(text).value
            except BackscopeError as error:
                raise CellError(grid, row, column, str(error) if text else "the cell is empty") from error
        return values

    def _take_numbers(self, problem: Problem) -> None:
        grids = {Grid("x"): problem.inputs, Grid("y"): problem.targets}
        for number, layer in enumerate(problem.network.layers, 1):
            grids |= {Grid("W", number): layer.weights, Grid("b", number): layer.biases}
        self._cells |= {grid: dict(_texts(values)) for grid, values in grids.items() if values is not None}
        if problem.rate is not None:
            self.rate = _text(problem.rate)

    def _remember(self) -> None:
        self._history = [*self._history[-_UNDO_DEPTH:], {grid: dict(cells) for grid, cells in self._cells.items()}]


def _text(value: float) -> str:
    """The shortest text that reads back as the very same number."""
    return repr(value + 0.0).removesuffix(".0")


def _texts(values: Array) -> Iterator[tuple[tuple[int, int], str]]:
    for row, numbers in enumerate(np.atleast_2d(values).tolist()):
        yield from (((row, column), _text(value)) for column, value in enumerate(numbers))


def _require_typeable(sizes: tuple[int, ...], samples: int) -> None:
    require_at_most(len(sizes) - 1, MAX_DRAFT_LAYERS, "layers")
    require_at_most(max(sizes), MAX_DRAFT_WIDTH, "neurons in a layer")
    require_at_most(samples, MAX_DRAFT_SAMPLES, "samples")
