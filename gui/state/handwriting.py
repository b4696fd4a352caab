"""Pictures of digits: opened, dropped or pasted, and read off the window's thread."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage

from backscope.gui.state.inputs import Picture
from backscope.gui.state.reasons import Reasons
from backscope.gui.state.teaching import Teaching
from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.pictures import SUFFIXES, PictureSource
from backscope.model.handwriting.preparation import Preparation, prepare_picture
from backscope.model.network.model import Signature

if TYPE_CHECKING:
    from backscope.gui.state.state import AppState

PICTURE_SUFFIXES = SUFFIXES
_JOB = "picture"


class Handwriting(QObject):
    changed = Signal()

    def __init__(self, state: "AppState") -> None:
        super().__init__(state)
        self._state = state
        self.reasons, self.teaching = Reasons(state), Teaching(state)
        self.reasons.changed.connect(self.changed)
        self.teaching.changed.connect(self.changed)
        state.inputs.replaced.connect(self._give_way)
        state.opened.connect(self._give_way)

    def open_picture(self, path: Path) -> None:
        self._read(path.name, lambda: path)

    def take_image(self, image: QImage, title: str = "Dropped picture") -> None:
        self._read(title, lambda: _pixels(image))

    def paste(self) -> None:
        content = QGuiApplication.clipboard().mimeData()
        paths = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()] if content else []
        if paths:  # before image data, which for a copied file may be only its icon
            self.open_picture(paths[0])
        elif content and (encoded := bytes(content.data("image/png").data())):
            self._read("Pasted picture", lambda: encoded)
        elif content and content.hasImage():
            self.take_image(QImage(content.imageData()), "Pasted picture")
        else:
            self._state.notices.tell("The clipboard holds no picture. Copy a picture, or a picture's file, first.")

    def pick(self, number: int) -> None:
        """Read one character of a picture that shows several."""
        if not (picture := self._state.inputs.picture):
            return
        signature = self._state.timeline.signature

        def picked() -> Picture:
            preparation = picture.characters[number].prepare(signature.input_shape[0])
            return replace(picture, raw=_raw(preparation, signature), preparation=preparation, chosen=number)

        self._state.jobs.submit(_JOB, lambda _: picked(), self._show)

    def pick_next(self) -> None:
        if (picture := self._state.inputs.picture) and picture.characters:
            self.pick(0 if picture.chosen is None else (picture.chosen + 1) % len(picture.characters))

    def _read(self, title: str, source: Callable[[], PictureSource]) -> None:
        state = self._state
        signature = state.timeline.signature
        if not signature.reads_digits:
            signature = state.reader.run.model.signature
        state.jobs.submit(_JOB, lambda _: _picture(source(), title, signature), self._show, title=f"Reading {title}")

    def _show(self, picture: Picture) -> None:
        state, said = self._state, []
        if not state.timeline.signature.reads_digits:
            said.append(f"{state.document.run.title} does not read digits, so the picture went to the digit reader.")
            state.show_document(state.reader)
        state.inputs.put(picture)
        if picture.characters and picture.chosen is None:
            said.append(
                f"{picture.title} shows {len(picture.characters)} characters. Click the one to read, or press K."
            )
        elif picture.preparation.image is None:
            said.append(f"{picture.title} looks blank: no writing stands out from its background.")
        if said:
            state.notices.tell(" ".join(said))
        else:
            state.notices.dismiss()

    def _give_way(self) -> None:
        """A picture that is still being read must not displace what the user has turned to since."""
        self._state.jobs.cancel(_JOB)


def _picture(source: PictureSource, title: str, signature: Signature) -> Picture:
    from backscope.model.handwriting.characters import find_characters

    try:
        preparation = prepare_picture(source, signature.input_shape[0])
    except BackscopeError:
        original, characters = find_characters(source)  # a picture that cannot be opened is refused here again
        if len(characters) < 2:
            raise
        return Picture(np.empty(0), title, original, Preparation(None, None, ()), characters)
    return Picture(_raw(preparation, signature), title, preparation.steps[0].image, preparation)


def _raw(preparation: Preparation, signature: Signature) -> Array:
    return np.empty(0) if preparation.image is None else signature.raw_pixels(preparation.image)


def _pixels(image: QImage) -> Array:
    if image.isNull():
        raise BackscopeError("the picture is damaged, or in a format that cannot be read")
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    rows = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return rows[:, : image.width()].copy()
