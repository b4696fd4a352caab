"""Icons in any colour."""

from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from backscope.assets import ASSETS
from backscope.gui.theme.measures import ICON

_SOLID = {"play", "pause"}


@cache  # Qt also keeps a scaled copy of each icon that it has ever drawn
def icon(name: str, colour: str, disabled: str | None = None) -> QIcon:
    result = QIcon()
    for mode, tint in ((QIcon.Mode.Normal, colour), (QIcon.Mode.Disabled, disabled)):
        for scale in (1, 2) if tint else ():
            result.addPixmap(_pixmap(name, tint, ICON * scale), mode)
    return result


def application_icon() -> QIcon:
    return QIcon(_pixmap("backscope", "", 128))


@cache
def _source(name: str) -> str:
    text = (ASSETS / "icons" / f"{name}.svg").read_text("utf-8")
    return text.replace('fill="none"', 'fill="currentColor"') if name in _SOLID else text


def _pixmap(name: str, colour: str | None, side: int) -> QPixmap:
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(_source(name).replace("currentColor", colour or "").encode())).render(painter)
    return pixmap
