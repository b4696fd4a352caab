"""A sum term by term, each with its symbols, its numbers and a bar. Only the rows in view are typeset."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from backscope.gui.inspector.blocks import Block, Look, Spot, draw_chevron
from backscope.gui.inspector.typesetting import TERMS, Box, draw_lines, lines_height, text_box, typeset, typeset_lines
from backscope.gui.state.inspecting import part_of
from backscope.gui.state.selection import Edge, Neuron, Part
from backscope.gui.theme.colours import faded, reach_of
from backscope.gui.theme.type import BODY, SMALL
from backscope.model.explain.formula import Equation, Key, Quantity, Valued
from backscope.model.explain.parts import Term, Terms
from backscope.model.numbers import figures

FIRST = 5
_GAP, _LEAST_BAR = 8, 34


class Bars(Block):
    """The largest terms, a row that unfolds the rest, and the terms that always show. Their total may follow."""

    def __init__(
        self, terms: Terms, look: Look, unfold: Callable[[], object] | None, *, is_open: bool, with_total: bool
    ) -> None:
        self.item, self._terms, self._look, self._unfold, self._is_open = terms, terms, look, unfold, is_open
        self._order, values = terms.series.largest(), terms.series.values
        self._first = terms.count if terms.count <= TERMS else max(1, min(FIRST, int((values != 0).sum())))
        self._rest_count, self._rest = terms.rest(self._first)
        self._listed = self._first + (1 + self._rest_count * is_open if self._rest_count else 0)
        self._count = self._listed + len(terms.always)
        self._reach = max([reach_of(values), *(abs(term.value) for term in terms.always)]) or 1
        self._set: dict[int, tuple[Box, Box]] = {}

        measured = [*range(self._first), *range(self._listed, self._count)]
        boxes = [self._boxes(row) for row in measured] or [(Box(), Box())]
        sums = [self._rest, *(term.value for row in measured if (term := self._term(row)))]
        self._symbols, numbers = (max(box.width for box in side) for side in zip(*boxes, strict=True))
        self._bar_end = look.width - max(self._figure(value).width for value in sums) - _GAP
        room = self._bar_end - _LEAST_BAR - _GAP
        self._is_stacked = self._symbols + _GAP + numbers > room
        self._is_long = numbers > room
        """Whether the numbers need lines of their own, under the bar."""
        beside = self._symbols if self._is_long else max(self._symbols, numbers)
        self._words = min(max(beside if self._is_stacked else self._symbols + _GAP + numbers, 84), room)
        self._up, self._down = max(box.up for box, _ in boxes) + 2, max(box.down for box, _ in boxes) + 2
        below = max(lines_height(self._under(row), look.width) for row in measured) + 4 if self._is_stacked else 0
        self._pitch = max(math.ceil(self._up + self._down + below), 20)
        total = Equation(terms.total, Valued(terms.total))
        self._total = typeset_lines(total, look.digits, look.width, BODY + 1) if with_total else []
        self.height = self._pitch * self._count + (8 + lines_height(self._total, look.width) if with_total else 2)

    def paint(self, painter: QPainter, seen: QRectF, hovered: Part | None) -> None:
        look, pitch, end = self._look, self._pitch, self._pitch * self._count
        for row in range(max(int(seen.top() // pitch), 0), min(int(seen.bottom() // pitch) + 1, self._count)):
            self._paint_row(painter, row, hovered)
        painter.setPen(QColor(look.theme.line))
        painter.drawLine(QLineF(0, end + 2.5, look.width, end + 2.5))
        draw_lines(painter, self._total, 0, end + 8, look.theme.text, look.width)

    def spot_at(self, point: QPointF) -> Spot | None:
        row = int(point.y() // self._pitch)
        if not 0 <= row < self._count:
            return None
        rect, term = QRectF(0, row * self._pitch, self._look.width, self._pitch), self._term(row)
        if term is None:
            return Spot(rect, "Fold these terms away" if self._is_open else "Show every term", run=self._unfold)
        return Spot(rect, f"{figures(term.value, 15)}. Click to go to it", term.key) if term.key else None

    def stops(self) -> Sequence[QPointF]:
        return [QPointF(1, (row + 0.5) * self._pitch) for row in range(self._count)]

    def _term(self, row: int) -> Term | None:
        """None for the row that stands for the rest."""
        if row >= self._listed:
            return self._terms.always[row - self._listed]
        if row == self._first:
            return None
        index, series = self._order[row - (row > self._first)], self._terms.series
        return Term(series.term(index), float(series.values[index]), self._terms.key_of(index))

    def _boxes(self, row: int) -> tuple[Box, Box]:
        if row not in self._set and (term := self._term(row)):
            digits, is_bias = self._look.digits, row >= self._listed and isinstance(term.formula, Quantity)
            numbers = text_box("bias", SMALL) if is_bias else typeset(Valued(term.formula), digits, SMALL)
            self._set[row] = typeset(term.formula, digits, SMALL + 1), numbers
        return self._set[row]

    def _under(self, row: int) -> list[Box]:
        term, numbers, look = self._term(row), self._boxes(row)[1], self._look
        if term and numbers.width > 1.15 * look.width:
            return typeset_lines(Valued(term.formula), look.digits, look.width, SMALL)
        return [numbers]

    def _figure(self, value: float) -> Box:
        return text_box(figures(value, self._look.digits, signed=True), SMALL)

    def _paint_row(self, painter: QPainter, row: int, hovered: Part | None) -> None:
        look, theme, term, top = self._look, self._look.theme, self._term(row), row * self._pitch
        middle, value = top + self._pitch / 2, term.value if term else self._rest
        if term and term.key and _touches(term.key, hovered):
            painter.fillRect(QRectF(-3, top, look.width + 6, self._pitch), faded(theme.text, 0.07))
        if term is None:
            draw_chevron(painter, 4, middle, theme.muted, is_open=self._is_open)
            text_box(f"{self._rest_count:,} more", SMALL).draw(painter, 14, middle + 4, theme.muted)
        elif self._is_stacked:
            self._boxes(row)[0].draw(painter, 0, top + self._up, theme.text, self._words)
            room = look.width if self._is_long else self._words
            draw_lines(painter, self._under(row), 0, top + self._up + self._down, theme.muted, room)
            middle = top + self._up - 4 if self._is_long else middle
        else:
            symbols, numbers = self._boxes(row)
            left = self._symbols + _GAP
            symbols.draw(painter, 0, top + self._up, theme.text, left - 2)
            numbers.draw(painter, left, top + self._up, theme.muted, self._words - left + _GAP - 2)
        figure = self._figure(value)
        left = max(look.width - figure.width, self._bar_end + 2)
        figure.draw(painter, left, middle + 4, theme.text, look.width - left)
        if term and value and math.isfinite(value):
            start = self._words + _GAP
            length = max(abs(value) / self._reach * (self._bar_end - start), 1)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(look.pair.of(value)))
            painter.drawRoundedRect(QRectF(start, middle - 4, length, 8), 2, 2)


def _touches(key: Key, hovered: Part | None) -> bool:
    """Whether the term's edge is the one pointed at, or ends in it."""
    part = None if key.kind == "gradient" else part_of(key)  # each sample's gradient is of one and the same edge
    if isinstance(part, Edge) and isinstance(hovered, Neuron):
        return (hovered.layer, hovered.index) in ((part.layer - 1, part.source), (part.layer, part.target))
    return part is not None and part == hovered
