"""Pictures that are opened, dropped and pasted."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QColor, QDragEnterEvent, QDropEvent, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from backscope.gui.state.inputs import Drawing
from backscope.model.handwriting.preparation import prepare_picture

LEFT, NO_KEYS, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


@pytest.fixture(autouse=True)
def empty_clipboard(qapp):
    yield
    QApplication.clipboard().clear()


def holding(kind, path):
    content = QMimeData()
    if kind == "file":
        content.setUrls([QUrl.fromLocalFile(path)])
    elif kind == "pixels":
        content.setImageData(QImage(str(path)))
    else:
        content.setData("image/png", path.read_bytes())
    return content


def opened(person, path):
    person.state.handwriting.open_picture(path)
    person.settle()
    return person.state.notices.current


def test_an_opened_picture_is_read_and_shown_as_it_came(person, photograph):
    path = photograph()
    person.press("open_picture")
    dialog = person.window.findChild(QFileDialog)
    dialog.selectFile(str(path))
    dialog.accept()
    person.settle()
    assert (person.text("prediction"), person.text("input_title")) == ("7", "seven.png")
    assert np.allclose(person.state.shown.raw, prepare_picture(path).image)
    pad = person.widget("draw_pad")
    assert pad.grab().toImage().pixelColor(pad.width() - 20, pad.height() // 2) == QColor(240, 228, 170)
    person.action("prepare").trigger()
    assert np.allclose(person.state.shown.raw, prepare_picture(path).unprepared)


def test_a_pasted_picture_is_read_and_undo_brings_the_drawing_back(person, photograph):
    person.draw([(0.5, 0), (0.5, 1)])
    for kind in ("file", "pixels", "png"):
        QApplication.clipboard().setMimeData(holding(kind, photograph()))
        person.key(Qt.Key.Key_V, CONTROL)
        person.settle()
        assert person.text("prediction") == "7", kind
        person.press("undo")
        assert person.text("prediction") == "1", kind


def test_a_picture_dropped_on_the_pad_is_read(person, photograph):
    at, copy = QPointF(person.widget("draw_pad").mapTo(person.window, QPoint(50, 50))), Qt.DropAction.CopyAction
    for kind in ("file", "pixels"):
        person.press("clear_pad")
        content = holding(kind, photograph())
        for event in (QDragEnterEvent, QDropEvent):
            QApplication.sendEvent(person.window.windowHandle(), event(at, copy, content, LEFT, NO_KEYS))
        person.wait_until(lambda: person.text("prediction") == "7", 10)


def test_what_is_not_a_digit_is_explained_and_loses_nothing(person, photograph, seven, tmp_path, monkeypatch):
    person.draw(seven)
    drawing = person.state.inputs.source
    QApplication.clipboard().setText("7")
    person.key(Qt.Key.Key_V, CONTROL)
    assert "holds no picture" in person.state.notices.current.text

    (tmp_path / "cut.png").write_bytes(photograph().read_bytes()[:200])
    notice = opened(person, tmp_path / "cut.png")
    assert notice.is_error and "cut.png" in notice.text and "damaged" in notice.text
    with monkeypatch.context() as patch:
        patch.setattr("backscope.model.handwriting.pictures.MAX_PICTURE_PIXELS", 1000)
        notice = opened(person, photograph())
    assert notice.is_error and "too large" in notice.text
    assert person.state.inputs.source == drawing

    Image.new("RGB", (300, 200), "white").save(tmp_path / "paper.png")
    assert "paper.png looks blank" in opened(person, tmp_path / "paper.png").text
    assert not any(character.isdigit() for character in person.text("prediction"))
    person.press("undo")
    assert person.state.inputs.source == drawing


def test_of_several_digits_none_is_read_until_one_is_picked(person, photograph):
    pad = person.widget("draw_pad")
    assert "shows 2 characters" in opened(person, photograph(several=True)).text
    assert person.text("sureness") == "No answer"
    QTest.mouseClick(pad, LEFT, pos=pad.character_boxes[1].center().toPoint())
    person.settle()
    assert person.text("prediction") == "1"
    person.key(Qt.Key.Key_K)
    person.settle()
    assert person.text("prediction") == "7"


def test_a_picture_suits_the_run_on_show_or_goes_to_the_reader(launch, photograph):
    person = launch(preset="classic")
    opened(person, photograph())
    assert person.state.shown.raw.shape == (8, 8) and person.text("input_title") == "seven.png"
    person.open_preset("xor")
    assert "went to the digit reader" in opened(person, photograph()).text
    assert person.text("prediction") == "7"


def test_undo_never_brings_a_picture_to_a_network_of_another_size(person, photograph, seven):
    opened(person, photograph())
    person.draw(seven)
    person.open_preset("classic")
    person.key(Qt.Key.Key_Z, CONTROL)
    assert person.state.shown.title == "Your drawing"


def test_a_picture_named_at_the_launch_is_read(launch, photograph):
    assert launch(photograph()).text("input_title") == "seven.png"


def test_a_slow_picture_does_not_displace_a_drawing_begun_since(person, photograph, seven):
    person.state.handwriting.open_picture(photograph())
    person.state.inputs.begin_stroke(seven[0])
    person.settle()
    assert isinstance(person.state.inputs.source, Drawing)
