"""The samples as a table of x, ŷ and y. The selected row goes through the graph."""

import math

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSize, Qt
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QGridLayout, QHeaderView, QSizePolicy, QTableView, QWidget

from backscope.gui.input.decision_map import DecisionMap
from backscope.gui.input.sample_rows import SampleRows
from backscope.gui.state.inputs import Sample
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import SMALL, font, text_width
from backscope.gui.widgets.controls import column, described, label
from backscope.model.numbers import figures

_ROW, _SIZE, _SCROLL_BAR = 20, SMALL + 1, 10
_MOST_MEASURED = 30
"""Columns past these keep a standard width."""


class SampleTable(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state, self._is_following = state, False
        self._rows = SampleRows(state, self)
        self._view = view = described(QTableView(), "Samples", "Pick a sample to send it through the network")
        view.setObjectName("sample_table")
        view.setModel(self._rows)
        view.setFont(font(_SIZE))
        view.setShowGrid(False)
        view.setWordWrap(False)
        view.setTabKeyNavigation(False)
        view.setCornerButtonEnabled(False)
        view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for header, size in ((view.horizontalHeader(), 64), (view.verticalHeader(), _ROW)):
            header.setFont(font(_SIZE))
            header.setMinimumSectionSize(_ROW)
            header.setDefaultSectionSize(size)
            # A header asks of every cell in a row whether it is selected, unless it has a selection of its own.
            header.setSelectionModel(QItemSelectionModel(self._rows, self))
            header.setDefaultAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        view.horizontalHeader().setFixedHeight(_ROW)
        view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        view.selectionModel().currentRowChanged.connect(self._choose)
        view.clicked.connect(self._choose)
        self._totals = _Totals(state)
        layout = column(view, self._totals, spacing=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)
        state.passed.connect(self._refresh)
        state.opened.connect(self._refresh)
        state.theme_changed.connect(self._refresh)

    @staticmethod
    def suits(state: AppState) -> bool:
        data = state.timeline.data
        return data is not None and not data.signature.is_picture and (data.is_carried or not DecisionMap.suits(state))

    def sizeHint(self) -> QSize:
        return QSize(self.width(), min(self.maximumHeight(), 8 * _ROW))

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self._fit_columns()

    def _refresh(self) -> None:
        state, view, rows = self._state, self._view, self._rows
        if not (self.isVisible() and self.suits(state)):
            return
        self._is_following = True
        self._totals.refresh()
        if rows.refresh():
            modes = QAbstractItemView.SelectionMode
            view.setSelectionMode(modes.NoSelection if rows.is_upright else modes.SingleSelection)
            self._fit_columns()
        source = state.inputs.source
        if rows.is_upright or not isinstance(source, Sample) or state.inputs.batch_sample is not None:
            view.clearSelection()
        elif not view.selectionModel().isSelected(index := rows.index(source.index % rows.rowCount(), 0)):
            across = view.horizontalScrollBar().value()
            view.setCurrentIndex(index)
            view.horizontalScrollBar().setValue(across)
        self._is_following = False
        self._fit_height()

    @property
    def _totals_height(self) -> int:
        return 0 if self._totals.isHidden() else self._totals.sizeHint().height() + 6

    def _fit_columns(self) -> None:
        """Each column as wide as its first rows need, and any room that is left shared among them."""
        view, rows = self._view, self._rows
        count = min(rows.columnCount(), _MOST_MEASURED)
        if not count:
            return
        last = rows.headerData(rows.rowCount() - 1, Qt.Orientation.Vertical)
        side = round(text_width(last, _SIZE)) + 12
        view.verticalHeader().setFixedWidth(side)
        widths = [min(max(text_width(text, _SIZE) for text in rows.widest(at)) + 9, 110) for at in range(count)]
        is_tall = _ROW * (rows.rowCount() + 1) + self._totals_height > self.height()
        spare = max(self.width() - side - _SCROLL_BAR * is_tall - sum(widths), 0) / count
        for at, width in enumerate(widths):
            view.setColumnWidth(at, int(width + spare))
        self._fit_height()

    def _fit_height(self) -> None:
        """No taller than its rows, so that what stands under it stays near."""
        view = self._view
        is_wide = view.horizontalHeader().length() + view.verticalHeader().width() > self.width()
        needed = _ROW * (min(self._rows.rowCount(), 100) + 1) + _SCROLL_BAR * is_wide
        view.setMinimumHeight(min(needed, 3 * _ROW))
        self.setMaximumHeight(needed + self._totals_height)

    def _choose(self, index: QModelIndex) -> None:
        inputs, sample = self._state.inputs, Sample(0 if self._rows.is_upright else index.row())
        if index.isValid() and not self._is_following and (inputs.source != sample or inputs.batch_sample is not None):
            inputs.put(sample)


class _Totals(QWidget):
    """The loss and the gradient of the sample on show, beside those of its batch."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.setObjectName("sample_totals")
        described(
            self,
            "Loss and gradient",
            "Each sample has its own. An update uses the batch's mean. The size is ‖∂E/∂W‖, over all layers",
        )
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 4, 4, 0)
        grid.setVerticalSpacing(2)
        grid.setHorizontalSpacing(14)
        grid.setColumnStretch(0, 1)
        for at, title in enumerate(("loss", "gradient size"), 1):
            grid.addWidget(label(title, _SIZE, role="muted"), at, 0)
        self._columns = [[label("", _SIZE, role=role) for role in ("muted", "", "backward")] for _ in range(2)]
        for across, labels in enumerate(self._columns, 1):
            for down, each in enumerate(labels):
                grid.addWidget(each, down, across, Qt.AlignmentFlag.AlignRight)

    def refresh(self) -> None:
        state, shown = self._state, self._state.shown
        trace = shown.trace
        self.setVisible(trace.has_backward and not shown.is_blank)
        if self.isHidden():
            return
        is_batch = trace.sample_count > 1 and not state.is_large
        for labels, sample in zip(self._columns, (shown.sample, None), strict=True):
            texts = ["", "", ""]
            if sample is not None or is_batch:
                loss = trace.loss if sample is None else trace.sample_losses[sample]
                size = math.hypot(*(trace.gradient_size(layer + 1, sample) for layer in range(trace.depth)))
                title = f"batch of {trace.sample_count:,}" if sample is None else "this sample"
                texts = [title, *("?" if state.values_hidden else figures(value, 4) for value in (loss, size))]
            for each, text in zip(labels, texts, strict=True):
                each.setText(text)
                each.setVisible(bool(text))
