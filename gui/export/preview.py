"""What an export will hold, made off the window's thread."""

import math
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QTextOption
from PySide6.QtWidgets import QWidget

from backscope.gui.export.canvas import Canvas
from backscope.gui.export.films import film
from backscope.gui.export.kinds import Kind
from backscope.gui.export.options import FILMS, Options
from backscope.gui.export.shot import Shot
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import PADDING, RADIUS
from backscope.gui.theme.type import TITLE, font
from backscope.gui.widgets.controls import described
from backscope.model.errors import BackscopeError
from backscope.model.exchange.interface import Interface
from backscope.model.exchange.metrics_table import metrics_csv

_JOB = "export preview"
_PIXELS_ACROSS = 1350


class Preview(QWidget):
    described = Signal(str, bool)
    """A line on the file, and whether it can be written."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.content: QImage | str = ""
        self.setObjectName("export_preview")
        self.setMinimumSize(420, 260)
        described(self, "Preview")

    def show_kind(self, shot: Shot, kind: Kind, options: Options) -> None:
        def work(_report: object) -> tuple[QImage | str, str]:
            return _picture(shot, kind, options) if kind.is_picture else (_contents(shot, kind), kind.about)

        self._state.jobs.submit(_JOB, work, self._show, failed=self._refuse)

    def stop(self) -> None:
        self._state.jobs.cancel(_JOB)

    def paintEvent(self, _event: QPaintEvent) -> None:
        theme, room = self._state.theme, QRectF(self.rect()).adjusted(PADDING, PADDING, -PADDING, -PADDING)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.control))
            painter.drawRoundedRect(self.rect(), RADIUS, RADIUS)
            if isinstance(self.content, str):
                painter.setPen(QColor(theme.text))
                painter.setFont(font(TITLE))
                painter.drawText(room.adjusted(40, 0, -40, 0), self.content, QTextOption(Qt.AlignmentFlag.AlignCenter))
                return
            ratio = self.devicePixelRatioF()
            how = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
            image = self.content.scaled((room.size() * ratio).toSize(), *how)
            image.setDevicePixelRatio(ratio)
            half = QSizeF(image.size()) / (2 * ratio)
            painter.drawImage((room.center() - QPointF(half.width(), half.height())).toPoint(), image)

    def _show(self, made: tuple[QImage | str, str]) -> None:
        self.content = made[0]
        self.described.emit(made[1], True)
        self.update()

    def _refuse(self, error: BackscopeError) -> None:
        self.content, cause = "", str(error)
        self.described.emit(f"{cause[0].upper()}{cause[1:]}.", False)
        self.update()


def _picture(shot: Shot, kind: Kind, options: Options) -> tuple[QImage, str]:
    canvas = Canvas.of(shot, options, kind.ending)
    facts = "{:,} × {:,} pixels".format(*canvas.pixels)
    small = replace(canvas, scale=min(canvas.scale, _PIXELS_ACROSS / max(canvas.size)))
    if kind.ending in FILMS:
        frames = film(canvas)
        facts += f", {len(frames)} frames, {sum(frame.seconds for frame in frames):.0f} seconds"
    if kind.is_time_lapse:
        image = small.image_at_step(shot.subject.run.nearest_checkpoint(shot.subject.branch, shot.subject.step))
    else:
        image = small.image(math.ceil(shot.position) if kind.ending == ".svg" else shot.position)
    return image, f"{kind.about} {facts}."


def _contents(shot: Shot, kind: Kind) -> str:
    subject = shot.subject
    if kind.ending == ".csv":
        heading, *rows = metrics_csv(subject.run).splitlines()
        return f"{len(rows):,} rows\n\n{heading.replace(',', ', ')}"
    network, interface = subject.model.network, Interface.of(subject.model)
    shape, epoch = " · ".join(map(str, network.sizes)), subject.branch.epochs_at(subject.step)
    return (
        f"{shape}\n{network.parameters.size:,} parameters, at epoch {epoch:g}\n\n"
        f"Each input row: {interface.takes}.\nEach output row: {interface.gives}."
    )
