"""A slider that paints itself and moves to wherever it is pressed."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPen, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from backscope.gui.theme.colours import Theme

INSET = 9.0


class Track(QAbstractSlider):
    """Subclasses paint it, and say in `dragged` what a share of its length means."""

    def __init__(self, height: int) -> None:
        super().__init__()
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setFixedHeight(height)
        self.setMinimumWidth(120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def dragged(self, share: float, *, released: bool) -> None:
        raise NotImplementedError

    def x_of(self, share: float) -> float:
        return INSET + share * (self.width() - 2 * INSET)

    def draw_bar(
        self, painter: QPainter, start: float, end: float, y: float, colour: str | QColor, gap: float = 0
    ) -> None:
        left, right = self.x_of(start) + gap / 2, self.x_of(end) - gap / 2
        if right > left:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(QRectF(left, y - 2.5, right - left, 5), 2.5, 2.5)

    def draw_handle(self, painter: QPainter, share: float, y: float, theme: Theme) -> None:
        centre, radius = QPointF(self.x_of(share), y), 5 if self.hasFocus() else 7
        if self.hasFocus():
            painter.setPen(QPen(QColor(theme.text), 1.5))
            painter.setBrush(QColor(theme.panel))
            painter.drawEllipse(centre, 8, 8)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.text))
        painter.drawEllipse(centre, radius, radius)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.dragged(self._share(event), released=False)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.dragged(self._share(event), released=False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            self.setSliderDown(False)
            self.dragged(self._share(event), released=True)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _share(self, event: QMouseEvent) -> float:
        return min(max((event.position().x() - INSET) / (self.width() - 2 * INSET), 0.0), 1.0)
