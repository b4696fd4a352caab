"""Formulas set as on paper: indices above one another, built-up fractions, bracketed matrices, lines broken at signs.

Qt's rich text can do none of these inside a line that wraps.
"""

from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QStaticText, QTransform

from backscope.gui.theme.type import BODY, BOLD, REGULAR, font
from backscope.model.explain.formula import Formula, Symbol, Words
from backscope.model.explain.layout import Digits, Grid, Mark, Marks, Raised, Root, Stack, lay_out

TERMS = 6
"""A longer sum shows its largest terms, and the rest as one."""
Style = Literal["upright", "italic", "bold"]
_RELATIONS = (" = ", " ≈ ")
_BREAKS = (" + ", " − ", " · ", " ", " ⊗ ", " ⊙ ", " ← ")
_AXIS = 0.32
"""The height of a minus sign, as a share of the type size. Fractions and matrices are centred on it."""
_LEADING = 5
_SQUEEZE = 1.3
"""A line may be this much too wide, and be shrunk, rather than leave a symbol alone on it."""


@dataclass(slots=True)
class Box:
    """Text and rules about a baseline at y = 0."""

    width: float = 0.0
    up: float = 0.0
    down: float = 0.0
    runs: list[tuple[float, float, QStaticText, QFont]] = field(default_factory=list)
    rules: list[QLineF] = field(default_factory=list)

    @property
    def height(self) -> float:
        return self.up + self.down

    def put(self, other: "Box", x: float, y: float = 0.0) -> "Box":
        self.runs += [(left + x, top + y, text, face) for left, top, text, face in other.runs]
        if other.rules:
            self.rules += [rule.translated(x, y) for rule in other.rules]
        self.width = max(self.width, x + other.width)
        self.up, self.down = max(self.up, other.up - y), max(self.down, other.down + y)
        return self

    def add(self, other: "Box") -> "Box":
        return self.put(other, self.width)

    def shrinkage(self, room: float) -> float:
        return min(1.0, max(room, 1) / self.width) if self.width else 1.0

    def draw(self, painter: QPainter, x: float, baseline: float, colour: str, room: float = 1e9) -> None:
        """It is made smaller, never cut, where it is wider than `room`."""
        painter.save()
        painter.translate(x, round(baseline))
        painter.scale(*[self.shrinkage(room)] * 2)
        painter.setPen(QPen(QColor(colour), 0.9))
        current = None
        for left, top, text, face in self.runs:
            if face is not current:
                painter.setFont(current := face)
            painter.drawStaticText(QPointF(left, top), text)
        if self.rules:
            painter.drawLines(self.rules)
        painter.restore()


def typeset(formula: Formula, digits: int, size: int = BODY) -> Box:
    """On one line."""
    return _row(lay_out(formula, digits, TERMS), size)


def typeset_lines(formula: Formula, digits: int, width: float, size: int = BODY) -> list[Box]:
    """Broken to fit `width`: before = where it can be, and else before an operator. The result is bold."""
    marks = lay_out(formula, digits, TERMS)
    sides: list[list[Box]] = [[Box()]]
    for at, mark in enumerate(marks):
        if mark in _RELATIONS:
            sides.append([Box()])
        elif _may_break(marks, at):
            sides[-1].append(Box())
        is_result = at == len(marks) - 1 > 0 and isinstance(mark, Digits) and marks[at - 1] in _RELATIONS
        sides[-1][-1].add(
            text_box(mark.text, size, "bold") if is_result and isinstance(mark, Digits) else _set(mark, size)
        )
    widths = [sum(piece.width for piece in side) for side in sides]
    hangs = len(sides) > 1 and (widths[0] < width / 6 or widths[0] + max(widths[1:]) <= width)
    indent = widths[0] if hangs else min(widths[0], size)
    lines = [Box()]
    for number, (side, needs) in enumerate(zip(sides, widths, strict=True)):
        is_first = number == 1 and widths[0] < width / 3 and widths[0] + side[0].width < width * _SQUEEZE
        if number and lines[-1].width + needs > width and not is_first:
            lines.append(Box(indent if indent + side[0].width <= width else 0))
        for place, piece in enumerate(side):
            if place and lines[-1].width + piece.width > width:
                lines.append(Box(indent + size if piece.width + indent + size <= width else 0))
            lines[-1].add(piece)
    return lines


def lines_height(lines: list[Box], width: float) -> float:
    return sum(line.height * line.shrinkage(width) + _LEADING for line in lines) - _LEADING


def draw_lines(painter: QPainter, lines: list[Box], x: float, top: float, colour: str, width: float) -> None:
    for line in lines:
        scale = line.shrinkage(width)
        line.draw(painter, x, top + line.up * scale, colour, width)
        top += line.height * scale + _LEADING


@lru_cache(maxsize=1536)
def text_box(text: str, size: int, style: Style = "upright") -> Box:
    """It is shared: put it into other boxes, and never add to it."""
    face, metrics = _face(size, style)
    shaped = QStaticText(text)
    shaped.setTextFormat(Qt.TextFormat.PlainText)
    shaped.prepare(QTransform(), face)
    ascent = metrics.ascent()
    return Box(metrics.horizontalAdvance(text), 0.85 * size, 0.25 * size, [(0, -ascent, shaped, face)])


@cache
def _face(size: int, style: Style) -> tuple[QFont, QFontMetricsF]:
    face = font(size, BOLD if style == "bold" else REGULAR)
    face.setItalic(style == "italic")
    face.setFeature(QFont.Tag("cv05"), style == "italic")  # an l with a tail, which is not taken for I or /
    return face, QFontMetricsF(face)


def _may_break(marks: Marks, at: int) -> bool:
    """Whether a line may end before the mark at `at`: not after a Σ, nor inside a short bracket or a short term."""
    mark, before = marks[at], marks[at - 1]
    if mark not in _BREAKS or (isinstance(before, Symbol) and before.name == "Σ"):
        return False
    if "(" in marks[max(at - 2, 0) : at] and ")" in marks[at + 1 : at + 3] and before != ")":
        return False
    return mark != " · " or not any(near in (" + ", " − ") for near in marks[max(at - 4, 0) : at + 5])


def _row(marks: Marks, size: int) -> Box:
    box = Box()
    for mark in marks:
        box.add(_set(mark, size))
    return box


def _smaller(size: int) -> int:
    return max(8, round(size * 0.7))


def _set(mark: Mark, size: int) -> Box:
    match mark:
        case str():
            return text_box(mark, size)
        case Words(text) | Digits(text):
            return text_box(text, size)
        case Symbol():
            return _symbol(mark, size)
        case Raised(inner):
            return Box().put(_row(inner, _smaller(size)), 0.5, -0.42 * size)
        case Root(inner):
            return _root(_row(inner, size), size)
        case Stack():
            return _fraction(_row(mark.above, size), _row(mark.below, size), size)
        case Grid(rows):
            return _matrix([[_row(cell, size - 2) for cell in row] for row in rows], size)


@lru_cache(maxsize=512)
def _symbol(symbol: Symbol, size: int) -> Box:
    if symbol.name == "Σ":
        box = Box().put(text_box("Σ", round(size * 1.35)), 0, round(0.1 * size))
    else:
        box = Box().add(text_box(symbol.name, size, "italic"))
    edge = box.width
    if symbol.sup:
        box.put(text_box(symbol.sup, _smaller(size)), edge + 0.09 * size, -round(0.44 * size))
    if symbol.sub:
        box.put(text_box(symbol.sub, _smaller(size)), edge + 0.3, round(0.3 * size))
    box.width += 0.06 * size
    return box


def _fraction(above: Box, below: Box, size: int) -> Box:
    width, axis = max(above.width, below.width) + 4, -round(_AXIS * size) - 0.5
    box = Box(width + 2, rules=[QLineF(1, axis, width + 1, axis)])
    box.put(above, 1 + (width - above.width) / 2, round(axis - 1.5 - above.down))
    return box.put(below, 1 + (width - below.width) / 2, round(axis + 2 + below.up))


def _root(inner: Box, size: int) -> Box:
    top, hook = -inner.up - 1.5, 0.65 * size
    corners = [(0, -0.25 * size), (0.15 * size, -0.33 * size), (0.35 * size, inner.down), (hook, top)]
    corners.append((hook + inner.width + 2, top))
    rules = [QLineF(*corners[at], *corners[at + 1]) for at in range(len(corners) - 1)]
    return Box(hook + inner.width + 3, 1 - top, rules=rules).put(inner, hook + 1)


def _matrix(cells: list[list[Box]], size: int) -> Box:
    widths = [max(cell.width for cell in column) for column in zip(*cells, strict=True)]
    pitch, gap, lip = round(size * 1.2), 0.65 * size, 3.5
    top = round(-_AXIS * size - pitch * len(cells) / 2) - 1.5
    bottom, right = top + pitch * len(cells) + 3, round(sum(widths) + gap * len(widths)) + 4.5
    box = Box(right + 2, 1 - top, bottom + 1)
    for side, inward in ((1.5, lip), (right, -lip)):
        box.rules += [QLineF(side, top, side, bottom), *(QLineF(side, y, side + inward, y) for y in (top, bottom))]
    for number, row in enumerate(cells):
        x = 3 + gap / 2
        for cell, width in zip(row, widths, strict=True):
            is_dots = cell.runs and cell.runs[0][2].text() in "⋯⋮⋱"
            box.put(cell, x + (width - cell.width) / (2 if is_dots else 1), round(top + pitch * (number + 0.85)))
            x += width + gap
    return box
