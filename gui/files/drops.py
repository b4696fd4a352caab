"""Files and pictures that are dropped on the window."""

from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt
from PySide6.QtGui import QDropEvent, QImage

from backscope.gui.state.state import AppState
from backscope.model.files.run_file import SUFFIX


class Drops(QObject):
    def __init__(self, state: AppState) -> None:
        super().__init__(state.window)
        self._state = state
        state.window.setAcceptDrops(True)
        state.window.installEventFilter(self)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):  # entering and moving are kinds of it
            return False
        content = event.mimeData()
        paths = _paths(content)
        if not (paths or content.hasImage()):
            return False
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the file manager delete the file
        event.accept()
        if event.type() == QEvent.Type.Drop:
            with self._state.notices.refusing():
                if not paths:
                    self._state.handwriting.take_image(QImage(content.imageData()))
                for path in paths:
                    self._state.files.open(path)
        return True


def _paths(content: QMimeData) -> list[Path]:
    """Every run, or else one file: others come in sets, as IDX files do, or a model with its .onnx.data."""
    paths = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
    runs = [path for path in paths if path.suffix.lower() == SUFFIX]
    return runs or sorted(paths, key=lambda path: path.name.endswith(".onnx.data"))[:1]
