"""The notice. One that stays gets room above the graph; a passing one floats over its foot, and moves nothing."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QWidget

from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP, NOTICE_SECONDS
from backscope.gui.widgets.controls import as_menu_text, column, described, holding, label, plain_button, row, set_role

_WIDEST = 900


def with_notices(state: AppState, graph: QWidget) -> QWidget:
    holder = holding(column(graph))
    NoticeBar(state, holder)
    return holder


class NoticeBar(QFrame):
    def __init__(self, state: AppState, parent: QWidget) -> None:
        super().__init__(parent)
        self._notices, self._over = state.notices, parent
        self.setObjectName("notice")
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._offer = plain_button("Accept", "", self._accept, "primary")
        layout = row(self._text, self._offer, plain_button("✕", "Dismiss (Esc)", state.notices.dismiss, "quiet"))
        layout.setStretch(0, 1)
        layout.setContentsMargins(2 * GAP, 6, GAP, 6)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=NOTICE_SECONDS * 1000)
        self._timer.timeout.connect(state.notices.dismiss)
        state.notices.changed.connect(self._refresh)
        parent.installEventFilter(self)
        self._refresh()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _refresh(self) -> None:
        notice = self._notices.current
        self._timer.stop()
        self.setVisible(notice is not None)
        if notice:
            set_role(self, "error" if notice.is_error else "notice")
            self._text.setText(notice.text)
            self.setAccessibleName(notice.text)
            self._offer.setVisible(notice.offer is not None)
            if notice.offer:
                described(self._offer, notice.offer[0]).setText(as_menu_text(notice.offer[0]))
            elif not notice.is_error:
                self._timer.start()
            self.raise_()
        self._place()

    def _place(self) -> None:
        natural = self.fontMetrics().horizontalAdvance(self._text.text()) + 80
        natural += 0 if self._offer.isHidden() else self._offer.sizeHint().width() + GAP
        width = min(natural, _WIDEST, self._over.width() - 2 * GAP)
        height, is_passing = self.heightForWidth(width), self._timer.isActive()
        top = self._over.height() - height if is_passing else 0
        self.setGeometry((self._over.width() - width) // 2, top, width, height)
        self._over.setContentsMargins(0, 0 if is_passing or self.isHidden() else height + GAP // 2, 0, 0)

    def _accept(self) -> None:
        if (notice := self._notices.current) and notice.offer:
            self._notices.dismiss()
            with self._notices.refusing():
                notice.offer[1]()
