"""What a sheet stacks: headings, words, formulas and tables. Each lays itself out for a width, and paints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen

from backscope.gui.inspector.typesetting import draw_lines, lines_height, typeset, typeset_lines
from backscope.gui.state.inspecting import part_of
from backscope.gui.state.selection import Part
from backscope.gui.theme.colours import Pair, Theme, faded
from backscope.gui.theme.type import BODY, BOLD, SMALL, font
from backscope.gui.widgets.text import write
from backscope.model.explain.formula import Key
from backscope.model.explain.parts import Item, Line, Note, Phase, Table

WORDS = SMALL + 1
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop


def phase_pair(theme: Theme, phase: Phase) -> Pair:
    return theme.forward if phase is Phase.FORWARD else theme.gradient


def phase_colour(theme: Theme, phase: Phase) -> str:
    return theme.text if phase is Phase.UPDATE else phase_pair(theme, phase).positive


@dataclass(frozen=True)
class Look:
    theme: Theme
    digits: int
    width: float
    phase: Phase = Phase.FORWARD

    @property
    def pair(self) -> Pair:
        return phase_pair(self.theme, self.phase)

    @property
    def accent(self) -> str:
        return phase_colour(self.theme, self.phase)


@dataclass(frozen=True)
class Spot:
    """Something to point at. A click does `run`, or else goes to what `key` stands for."""

    rect: QRectF
    tip: str
    key: Key | None = None
    run: Callable[[], object] | None = None


class Block:
    height = 0.0
    item: Item | None = None
    """What copying it gives."""

    def paint(self, painter: QPainter, seen: QRectF, hovered: Part | None) -> None:
        """`seen` is the part of it that shows, and `hovered` what is pointed at, here or in the graph."""
        raise NotImplementedError

    def spot_at(self, _point: QPointF) -> Spot | None:
        return None

    def stops(self) -> Sequence[QPointF]:
        """Where the arrow keys halt."""
        return [QPointF(1, self.height / 2)] if self.item else []


def draw_chevron(painter: QPainter, x: float, y: float, colour: str, *, is_open: bool) -> None:
    corners = ((-3.5, -1.5), (0, 2), (3.5, -1.5)) if is_open else ((-1.5, -3.5), (2, 0), (-1.5, 3.5))
    painter.setPen(QPen(QColor(colour), 1.3, c=Qt.PenCapStyle.RoundCap))
    painter.drawPolyline([QPointF(x + across, y + down) for across, down in corners])


@lru_cache(maxsize=512)
def words_height(text: str, width: float, size: int, *, bold: bool = False) -> float:
    face = font(size, BOLD) if bold else font(size)
    return QFontMetricsF(face).boundingRect(QRectF(0, 0, width, 0), _WRAPPED, text).height() if text else 0.0


def draw_words(painter: QPainter, place: QRectF, text: str, colour: str, size: int, *, bold: bool = False) -> None:
    painter.setFont(font(size, BOLD) if bold else font(size))
    painter.setPen(QColor(colour))
    painter.drawText(place, _WRAPPED, text)


class Heading(Block):
    def __init__(self, title: str, look: Look, fold: Callable[[], object] | None, *, is_open: bool) -> None:
        self._title, self._look, self._fold, self._is_open = title, look, fold, is_open
        self.height = words_height(title, look.width - 16, WORDS, bold=True) + 2

    def paint(self, painter: QPainter, _seen: QRectF, _hovered: Part | None) -> None:
        look = self._look
        draw_words(painter, QRectF(0, 1, look.width - 16, self.height), self._title, look.accent, WORDS, bold=True)
        if self._fold:
            draw_chevron(painter, look.width - 6, 9, look.theme.faint, is_open=self._is_open)

    def spot_at(self, _point: QPointF) -> Spot | None:
        tip = "Fold this away" if self._is_open else "Unfold this"
        return Spot(QRectF(0, 0, self._look.width, self.height), tip, run=self._fold) if self._fold else None

    def stops(self) -> Sequence[QPointF]:
        return [QPointF(1, 1)]


class Paragraph(Block):
    def __init__(self, note: Note, look: Look) -> None:
        self.item, self._note, self._look = note, note, look
        self._inset = 7 if note.warning else 0
        self.height = words_height(note.text, look.width - 2 * self._inset, WORDS) + 1.5 * self._inset

    def paint(self, painter: QPainter, _seen: QRectF, _hovered: Part | None) -> None:
        theme, inset = self._look.theme, self._inset
        place = QRectF(0, 0, self._look.width, self.height)
        if inset:
            painter.setPen(QPen(faded(theme.danger, 0.45), 1))
            painter.setBrush(faded(theme.danger, 0.08))
            painter.drawRoundedRect(place.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        place.adjust(inset, 0.75 * inset, -inset, 2)
        draw_words(painter, place, self._note.text, theme.text if inset else theme.muted, WORDS)


class Working(Block):
    """A formula under its caption. With a `key`, it is linked to that part of the graph."""

    def __init__(self, line: Line, look: Look, key: Key | None = None) -> None:
        self._key = key
        self.item, self._caption, self._look = line, line.caption, look
        self._lines = typeset_lines(line.formula, look.digits, look.width, BODY + 1)
        self._top = words_height(line.caption, look.width, SMALL) + 3 if line.caption else 0
        self.height = self._top + lines_height(self._lines, look.width)

    def spot_at(self, _point: QPointF) -> Spot | None:
        return self._key and Spot(QRectF(0, -2, self._look.width, self.height + 4), "Click to go to it", self._key)

    def paint(self, painter: QPainter, _seen: QRectF, hovered: Part | None) -> None:
        look = self._look
        if self._key and hovered == part_of(self._key):
            painter.fillRect(QRectF(-3, -2, look.width + 6, self.height + 4), faded(look.theme.text, 0.07))
        if self._caption:
            draw_words(painter, QRectF(0, 0, look.width, self._top), self._caption, look.theme.muted, SMALL)
        draw_lines(painter, self._lines, 0, self._top, look.theme.text, look.width)


class Columns(Block):
    """A table. Its first column names the rows."""

    def __init__(self, table: Table, look: Look) -> None:
        self.item, self._look = table, look
        self._cells = [[typeset(cell, look.digits, WORDS) for cell in row] for row in (table.header, *table.rows)]
        widths = [max(cell.width for cell in column) + 8 for column in zip(*self._cells, strict=True)]
        self._scale = min(1.0, look.width / sum(widths))
        spare = min(max(look.width - sum(widths), 0) / len(widths), 40)
        self._widths = [width + spare for width in widths]
        self._rows = [(max(c.up for c in row) + 3, max(c.down for c in row) + 3) for row in self._cells]
        self.height = sum(map(sum, self._rows)) * self._scale

    def paint(self, painter: QPainter, _seen: QRectF, _hovered: Part | None) -> None:
        theme, y = self._look.theme, 0.0
        painter.scale(self._scale, self._scale)
        for number, (row, (up, down)) in enumerate(zip(self._cells, self._rows, strict=True)):
            right = 0.0
            for place, (cell, width) in enumerate(zip(row, self._widths, strict=True)):
                right += width
                colour = theme.text if number and place else theme.muted
                cell.draw(painter, right - cell.width if place else 0, y + up, colour)
            y += up + down
            if not number:
                painter.setPen(QColor(theme.line))
                painter.drawLine(QLineF(0, round(y) - 0.5, right, round(y) - 0.5))


class Link(Block):
    def __init__(self, text: str, tip: str, run: Callable[[], object], look: Look) -> None:
        self._text, self._look, self.height = text, look, 18
        self._spot = Spot(QRectF(0, 0, look.width, self.height), tip, run=run)

    def paint(self, painter: QPainter, _seen: QRectF, _hovered: Part | None) -> None:
        look = self._look
        width = write(painter, 0, 9, self._text, look.theme.text, WORDS, align="left", room=look.width - 14)
        draw_chevron(painter, width + 8, 9, look.theme.muted, is_open=False)

    def spot_at(self, _point: QPointF) -> Spot | None:
        return self._spot

    def stops(self) -> Sequence[QPointF]:
        return [QPointF(1, 1)]
