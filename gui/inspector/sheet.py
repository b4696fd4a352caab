"""An explanation as a scrolling sheet. It is one widget that paints its blocks, so a new one costs no layout pass."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QAccessible, QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from backscope.gui.inspector.bars import Bars
from backscope.gui.inspector.blocks import Block, Columns, Heading, Link, Look, Paragraph, Working, phase_colour
from backscope.gui.inspector.curve import Plot
from backscope.gui.inspector.heat import Heat
from backscope.gui.inspector.typesetting import TERMS
from backscope.gui.state.state import AppState
from backscope.model.explain.formula import Equation, Key, Number, Quantity, Words
from backscope.model.explain.parts import Curve, Explanation, HeatMap, Item, Line, Note, Section, Table, Terms

MARGIN = 12
"""At the left it holds the mark of the current sections, and at the right the scroll bar."""
_BETWEEN_ITEMS, _BETWEEN_SECTIONS = 9, 18


class Placed(NamedTuple):
    top: float
    block: Block
    section: int


class Onward(NamedTuple):
    """A link at the end of a section."""

    section: int
    text: str
    tip: str
    run: Callable[[], object]


class Extras(NamedTuple):
    """What only the panel can offer."""

    open_map: Callable[[HeatMap], object] | None = None
    link: Onward | None = None
    links_lines: bool = False
    """Whether a neuron's sum leads to that neuron."""


class Sheet(QAbstractScrollArea):
    is_read_only = True

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.explanation = Explanation("", "", ())
        self.placed: list[Placed] = []
        self.current: Sequence[int] = ()
        """The sections that the pass, or the derivation, has come to."""
        self.magnification = 1.0
        self.full_height = 0.0
        self._extras = Extras()
        self._folded: set[str] = set()
        self._unfolded_sums: set[str] = set()
        self._laid_for = 0.0
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setAutoFillBackground(False)
        self.verticalScrollBar().setSingleStep(24)

    def text(self) -> str:
        return self.explanation.as_text(self._state.inspecting.digits)

    def show_explanation(self, explanation: Explanation, extras: Extras | None = None) -> None:
        self.explanation, self._extras = explanation, extras or Extras()
        self.lay_out()
        if QAccessible.isActive():
            self.setAccessibleDescription(self.text())

    def start_afresh(self) -> None:
        self._unfolded_sums.clear()
        self.verticalScrollBar().setValue(0)

    def mark(self, sections: Sequence[int], *, scroll: bool) -> None:
        self.current = sections
        bar, span = self.verticalScrollBar(), self._span(sections)
        if scroll and span and not bar.value() <= span[0] <= span[1] <= bar.value() + self.viewport().height():
            bar.setValue(round(span[0]) - 6)
        self.viewport().update()

    def bring_into_view(self, top: float, bottom: float) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(round(min(max(bar.value(), bottom + 6 - self.viewport().height()), top - 6)))

    def lay_out(self) -> None:
        state, y = self._state, 4.0
        self._laid_for = self._room()
        look = Look(state.theme, state.inspecting.digits, self._laid_for)
        self.placed = []
        for number, section in enumerate(self.explanation.sections):
            for block in self._blocks(number, section, replace(look, phase=section.phase)):
                self.placed.append(Placed(y, block, number))
                y += round(block.height) + _BETWEEN_ITEMS
            y += _BETWEEN_SECTIONS - _BETWEEN_ITEMS
        self.full_height = y - _BETWEEN_ITEMS
        self._fit_scroll_bar()
        self.viewport().update()

    def placed_at(self, y: float) -> int:
        """The number of the last block that begins above `y`."""
        return max(bisect_right(self.placed, y, key=lambda placed: placed.top) - 1, 0)

    def resizeEvent(self, _event: QResizeEvent) -> None:
        if self._room() != self._laid_for:
            bar = self.verticalScrollBar()
            first = self.placed_at(bar.value() + _BETWEEN_ITEMS)
            self.lay_out()
            if first:  # lines break elsewhere now, and the reader's place must not slide away
                bar.setValue(round(self.placed[first].top) - 6)
        self._fit_scroll_bar()

    def paintEvent(self, _event: QPaintEvent) -> None:
        top, height = self.verticalScrollBar().value(), self.viewport().height() / self.magnification
        hovered = self._state.selection.hovered
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.magnification, self.magnification)
            painter.translate(MARGIN, -top)
            self._paint_beneath(painter)
            for at, block, _ in self.placed[self.placed_at(top) : self.placed_at(top + height) + 1]:
                painter.save()
                painter.translate(0, at)
                block.paint(painter, QRectF(0, top - at, self._laid_for, height), hovered)
                painter.restore()

    def _paint_beneath(self, painter: QPainter) -> None:
        if span := self._span(self.current):
            phase = self.explanation.sections[self.current[0]].phase
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(phase_colour(self._state.theme, phase)))
            painter.drawRoundedRect(QRectF(4 - MARGIN, span[0], 2, span[1] - span[0]), 1, 1)

    def _span(self, sections: Sequence[int]) -> tuple[float, float] | None:
        inside = [placed for placed in self.placed if placed.section in sections]
        return (inside[0].top, inside[-1].top + inside[-1].block.height) if inside else None

    def _room(self) -> float:
        return max(self.width() / self.magnification - 2 * MARGIN - 2, 120)

    def _fit_scroll_bar(self) -> None:
        height = self.viewport().height()
        self.verticalScrollBar().setRange(0, 0 if self.is_read_only else max(round(self.full_height) - height, 0))
        self.verticalScrollBar().setPageStep(height)

    def _toggle(self, titles: set[str], title: str) -> None:
        titles ^= {title}
        self.lay_out()

    def _blocks(self, number: int, section: Section, look: Look) -> Iterator[Block]:
        title, (open_map, link, links_lines) = section.title, self._extras
        if title:
            fold = None if self.is_read_only else partial(self._toggle, self._folded, title)
            yield Heading(title, look, fold, is_open=title not in self._folded)
        if title in self._folded:
            return
        items = _without_repeats(section.items)
        for item in items:
            match item:
                case Note():
                    yield Paragraph(item, look)
                case Line():
                    key = _result(item)
                    yield Working(item, look, key if links_lines and key and key.kind == "z" else None)
                case Terms():
                    unfold = partial(self._toggle, self._unfolded_sums, title)
                    is_written_out = item.total.key is not None and item.total.key in map(_result, items)
                    yield Bars(item, look, unfold, is_open=title in self._unfolded_sums, with_total=not is_written_out)
                case Curve():
                    yield Plot(item, look)
                case HeatMap():
                    yield Heat(item, look, open_map and partial(open_map, item))
                case Table():
                    yield from _table_blocks(item, look)
        if link and link.section == number:
            yield Link(link.text, link.tip, link.run, look)


def _result(item: Item) -> Key | None:
    """The number that a line works out."""
    first = item.formula.parts[0] if isinstance(item, Line) and isinstance(item.formula, Equation) else None
    return first.key if isinstance(first, Quantity) else None


def _without_repeats(items: Sequence[Item]) -> list[Item]:
    """A long sum that has its bars is not written out a second time, cut short."""
    totals = {item.total.key for item in items if isinstance(item, Terms) and item.count > TERMS} - {None}
    return [item for item in items if _result(item) not in totals]


def _table_blocks(table: Table, look: Look) -> Iterator[Block]:
    """Rows that end in a value and its meaning are too wide for columns: each becomes a captioned equation."""
    if not all(isinstance(row[-1], Words) and isinstance(row[-2], Number) for row in table.rows):
        yield Columns(table, look)
        return
    for *sides, meaning in table.rows:
        yield Working(Line(Equation(*sides), meaning.text.capitalize() if isinstance(meaning, Words) else ""), look)
