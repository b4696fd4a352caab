"""Where Tab and F6 take the keyboard's focus."""

from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QScrollArea, QSplitter, QWidget


class TabOrder(QObject):
    """Tab goes through a window as one reads it. Qt would go by when each control was made."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        window.installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        # Tab itself never reaches the window, but the question whether it is a shortcut does, just before.
        is_tab = isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
        if is_tab and event.type() == QEvent.Type.ShortcutOverride:
            for earlier, later in pairwise(_stops(self._window)):
                QWidget.setTabOrder(earlier, later)
            QTimer.singleShot(0, self, self._reveal_focus)
        return False

    def _reveal_focus(self) -> None:
        if focus := self._window.focusWidget():
            _reveal(focus)


def focus_region(window: QWidget, by: int) -> None:
    """Go to the next region of the window, or the one before, and there to the control that last had the focus."""
    regions: dict[QWidget, list[QWidget]] = {}
    for stop in _stops(window):
        regions.setdefault(_region_of(stop), []).append(stop)
    order, here = list(regions), _region_of(window.focusWidget() or window)
    region = order[(order.index(here) + by) % len(order) if here in regions else 0]
    stop = next((each for each in regions[region] if each is region.focusWidget()), regions[region][0])
    stop.setFocus(Qt.FocusReason.TabFocusReason)
    _reveal(stop)


def _stops(parent: QWidget) -> list[QWidget]:
    """The controls that Tab can reach, in reading order. A region that is dragged shut lies outside its parent."""
    children = parent.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
    shown = [each for each in children if each.isVisible() and each.isEnabled() and not each.isWindow()]
    if isinstance(parent, QSplitter):
        shown = [each for each in shown if each.geometry().intersects(parent.rect())]
    shown.sort(key=cmp_to_key(_reading_order))
    return [stop for each in shown for stop in ([each] if _is_stop(each) else _stops(each))]


def _is_stop(widget: QWidget) -> bool:
    return bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)


def _reading_order(one: QWidget, other: QWidget) -> int:
    is_beside = one.y() < other.y() + other.height() and other.y() < one.y() + one.height()
    return one.x() - other.x() if is_beside else one.y() - other.y()


def _region_of(widget: QWidget) -> QWidget:
    """The pane of a splitter that holds `widget`, or else its window."""
    while (parent := widget.parentWidget()) and not isinstance(parent, QSplitter):
        widget = parent
    return widget


def _reveal(widget: QWidget) -> None:
    """Qt scrolls to the focus only when that moves within a scroll area."""
    holder = widget.parentWidget()
    while holder and not isinstance(holder, QScrollArea):
        holder = holder.parentWidget()
    if isinstance(holder, QScrollArea):
        holder.ensureWidgetVisible(widget)
