"""Choosing a file or a folder, without blocking."""

import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFileDialog, QPushButton, QToolButton, QWidget

from backscope.gui.theme.icons import icon

Kinds = Mapping[str, Iterable[str]]
"""The endings, such as ".csv", of each kind of file by its title."""
Chosen = Callable[[Path], object]
_ARROWS = {"backButton": "chevron-left", "forwardButton": "chevron-right", "toParentButton": "corner-left-up"}


def choose_to_open(parent: QWidget, title: str, kinds: Kinds, chosen: Chosen, folder: Path | None = None) -> None:
    dialog = _dialog(parent, title, chosen, folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([*_filters(kinds), "All files (*)"])
    _open(dialog)


def choose_folder(parent: QWidget, title: str, chosen: Chosen, folder: Path | None = None) -> None:
    dialog = _dialog(parent, title, chosen, folder)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    _open(dialog)


def choose_to_save(parent: QWidget, title: str, kind: str, suggested: Path, chosen: Chosen) -> None:
    """A name typed without an ending gets that of `suggested`. The dialog asks before it replaces a file."""
    dialog = _dialog(parent, title, chosen, suggested.parent)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(_filters({kind: [suggested.suffix]}))
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(suggested.name)
    _open(dialog)


def file_name(title: str) -> str:
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]+', " ", title)[:80].strip(" .") or "Run"


def _filters(kinds: Kinds) -> list[str]:
    return [f"{kind} ({' '.join(f'*{ending}' for ending in endings)})" for kind, endings in kinds.items()]


def _dialog(parent: QWidget, title: str, chosen: Chosen, folder: Path | None) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder or Path.cwd()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.resize(760, 480)
    dialog.setViewMode(QFileDialog.ViewMode.List)
    # Where the system has no chooser, Qt's own appears, and its black arrows vanish in the dark theme.
    for name, picture in _ARROWS.items():
        if arrow := dialog.findChild(QToolButton, name):
            arrow.setIcon(icon(picture, parent.palette().text().color().name()))
    dialog.accepted.connect(lambda: chosen(Path(dialog.selectedFiles()[0])))
    return dialog


def _open(dialog: QFileDialog) -> None:
    for button in dialog.findChildren(QPushButton):
        button.setIcon(QIcon())
    dialog.open()
