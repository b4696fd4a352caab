"""The sheet with its pointer and its keys: terms and cells light their edges in the graph, and lead to them."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPen,
)
from PySide6.QtWidgets import QToolTip

from backscope.gui.inspector.blocks import Spot
from backscope.gui.inspector.clipboard import copy_all, copy_item, open_copy_menu
from backscope.gui.inspector.sheet import MARGIN, Sheet
from backscope.gui.state.inspecting import part_of
from backscope.gui.state.state import AppState
from backscope.gui.theme.colours import faded
from backscope.gui.widgets.controls import as_tip
from backscope.model.explain.parts import Item


class LinkedSheet(Sheet):
    is_read_only = False

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._pointed: QPointF | None = None
        """Where the pointer or the keys are, on the sheet."""
        self._by_keys = False
        self.setObjectName("inspector_sheet")
        self.setAccessibleName("Arithmetic. Up and Down go through its terms, and Enter goes to one")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.viewport().setMouseTracking(True)
        state.selection.hover_changed.connect(self.viewport().update)

    def start_afresh(self) -> None:
        self._point_at(None)
        super().start_afresh()

    def spot_at(self, point: QPointF | None) -> Spot | None:
        if point is None or not self.placed:
            return None
        top, block, _ = self.placed[self.placed_at(point.y())]
        spot = block.spot_at(point - QPointF(0, top)) if 0 <= point.y() - top <= block.height else None
        return spot and replace(spot, rect=spot.rect.translated(0, top))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._by_keys = False
        spot = self._point_at(self._on_sheet(event.position()))
        if spot and spot.key and spot.rect.width() < self._laid_for:  # a cell's value is wanted at once
            QToolTip.showText(event.globalPosition().toPoint(), as_tip(spot.tip), self.viewport())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._activate(self._on_sheet(event.position()))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(None)
        elif isinstance(event, QHelpEvent):
            spot = self.spot_at(self._on_sheet(QPointF(event.pos())))
            QToolTip.showText(event.globalPos(), as_tip(spot.tip) if spot else "", self.viewport())
            return True
        return super().viewportEvent(event)

    def scrollContentsBy(self, _across: int, _down: int) -> None:
        if self._pointed is not None and not self._by_keys:  # the graph is not redrawn for each row that passes
            self._point_at(None)
        self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        if self._by_keys and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._point_at(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._walk(1)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        point = self._on_sheet(QPointF(event.pos())) if by_mouse else self._pointed
        open_copy_menu(self, self._state, event.globalPos(), self._item_at(point))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._walk(1 if event.key() == Qt.Key.Key_Down else -1)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate(self._pointed)
        elif not event.matches(QKeySequence.StandardKey.Copy):
            super().keyPressEvent(event)
        elif item := self._item_at(self._pointed):
            copy_item(self._state, item)
        else:
            copy_all(self._state, in_latex=False)

    def _paint_beneath(self, painter: QPainter) -> None:
        super()._paint_beneath(painter)
        if (rect := self._pointed_rect()) and rect.width() >= self._laid_for:
            theme = self._state.theme
            painter.setPen(QPen(faded(theme.text, 0.7 * self._by_keys), 1))
            painter.setBrush(faded(theme.text, 0.06))
            painter.drawRoundedRect(rect.adjusted(-3.5, -0.5, 3.5, 0.5), 4, 4)

    def _pointed_rect(self) -> QRectF | None:
        if spot := self.spot_at(self._pointed):
            return spot.rect
        if self._pointed is None or not self._by_keys or not self.placed:
            return None
        top, block, _ = self.placed[self.placed_at(self._pointed.y())]
        return QRectF(0, top - 2, self._laid_for, block.height + 4)

    def _on_sheet(self, point: QPointF) -> QPointF:
        return point + QPointF(-MARGIN, self.verticalScrollBar().value())

    def _item_at(self, point: QPointF | None) -> Item | None:
        return self.placed[self.placed_at(point.y())].block.item if point is not None and self.placed else None

    def _point_at(self, point: QPointF | None) -> Spot | None:
        before, spot = self.spot_at(self._pointed), self.spot_at(point)
        was_pointing, self._pointed = self._pointed is not None, point
        if was_pointing or point is not None:
            self._state.selection.hover(part_of(spot.key) if spot and spot.key else None)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if spot else Qt.CursorShape.ArrowCursor)
        if spot != before or self._by_keys:
            self.viewport().update()
        return spot

    def _walk(self, by: int) -> None:
        stops = [stop + QPointF(0, top) for top, block, _ in self.placed for stop in block.stops()][::by]
        here = self.verticalScrollBar().value() if self._pointed is None else self._pointed.y()
        if (stop := next((stop for stop in stops if (stop.y() - here) * by > 0), None)) is not None:
            self._by_keys = True
            self._point_at(stop)
            if rect := self._pointed_rect():
                self.bring_into_view(rect.top(), rect.bottom())

    def _activate(self, point: QPointF | None) -> None:
        spot = self.spot_at(point)
        QToolTip.hideText()
        if spot and spot.run:
            spot.run()
        elif spot and spot.key:
            self._state.inspecting.follow(spot.key)
