"""Drawing with a pen and a finger, the verdict, the preparation, and the panel's room."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt
from PySide6.QtGui import QColor, QImage, QInputDevice, QPointingDevice, QTabletEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from backscope.gui.state.inputs import Drawing

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier
LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


@pytest.fixture(scope="module")
def screen(qapp):
    return QTest.createTouchDevice()


def places(pad, stroke):
    return [pad.square.topLeft() + QPointF(0.2 + 0.6 * x, 0.2 + 0.6 * y) * pad.square.width() for x, y in stroke]


def use_pen(pad, points, end=QPointingDevice.PointerType.Pen):
    pen = QPointingDevice("pen", 1, QInputDevice.DeviceType.Stylus, end, QInputDevice.Capability.Position, 1, 1)
    kind = QEvent.Type
    steps = [(kind.TabletMove, QPointF(1, 1), NO_BUTTON, NO_BUTTON), (kind.TabletPress, points[0], LEFT, LEFT)]
    steps += [(kind.TabletMove, point, NO_BUTTON, LEFT) for point in points]
    steps += [(kind.TabletRelease, points[-1], LEFT, NO_BUTTON), (kind.TabletMove, QPointF(2, 2), NO_BUTTON, NO_BUTTON)]
    for step, at, button, held in steps:
        no_keys = Qt.KeyboardModifier.NoModifier
        event = QTabletEvent(step, pen, at, pad.mapToGlobal(at), 0.5, 0, 0, 0, 0, 0, no_keys, button, held)
        QApplication.sendEvent(pad, event)
        assert event.isAccepted()


def stroke_lengths(person):
    return [len(stroke) for stroke in person.state.inputs.source.strokes]


def shows_colour(widget, colour):
    image = widget.grab().toImage()
    return any(image.pixelColor(x, y) == QColor(colour) for x in range(image.width()) for y in (1, 4))


def test_a_pen_draws_only_while_it_touches_and_its_eraser_clears(person, seven):
    pad = person.widget("draw_pad")
    use_pen(pad, places(pad, seven))
    assert (person.text("prediction"), stroke_lengths(person)) == ("7", [len(seven)])
    use_pen(pad, places(pad, seven), QPointingDevice.PointerType.Eraser)
    assert person.text("sureness") == "No answer"


def test_a_finger_draws_and_a_second_one_is_ignored(person, seven, screen):
    pad = person.widget("draw_pad")
    first, *rest = (place.toPoint() for place in places(pad, seven))
    QTest.touchEvent(pad, screen, False).press(0, first, pad).commit()
    QTest.touchEvent(pad, screen, False).stationary(0).press(1, QPoint(9, 9), pad).commit()
    for number, point in enumerate(rest):
        QTest.touchEvent(pad, screen, False).move(0, point, pad).move(1, QPoint(9, 20 * number + 20), pad).commit()
    QTest.touchEvent(pad, screen, False).release(0, rest[-1], pad).release(1, QPoint(9, 90), pad).commit()
    assert (person.text("prediction"), stroke_lengths(person)) == ("7", [len(seven)])


def test_a_palm_that_lands_before_the_pen_leaves_no_mark(person, seven, screen):
    pad = person.widget("draw_pad")
    person.press("clear_pad")
    QTest.touchEvent(pad, screen, False).press(0, QPoint(200, 200), pad).commit()
    assert stroke_lengths(person) == [1]
    use_pen(pad, places(pad, seven))
    QTest.touchEvent(pad, screen, False).release(0, QPoint(210, 210), pad).commit()
    assert stroke_lengths(person) == [len(seven)]


def test_ink_that_is_painted_move_by_move_has_no_spurs(person):
    def shades():
        image = pad.grab().toImage().convertToFormat(QImage.Format.Format_Grayscale8)
        return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1)[:, : image.width()].astype(int)

    pad, inputs = person.widget("draw_pad"), person.state.inputs
    for first, *rest in ([(0.1, 0.1), (0.9, 0.2), (0.1, 0.5), (0.9, 0.8)], [(0.2, 0.9)], [(0.5, 0.9), (0.6, 0.7)]):
        inputs.begin_stroke(first)
        for point in rest:
            shades()
            inputs.extend_stroke(point)
        by_moves = shades()
    inputs.clear()
    shades()
    inputs.undo()
    assert np.abs(shades() - by_moves).max() < 128


def test_a_doubtful_answer_says_so_and_still_names_its_digit(person, seven):
    person.draw(seven)
    assert person.text("sureness").endswith("% sure")
    person.key(Key.Key_R)  # back to random weights, which are sure of nothing
    person.settle()
    assert person.text("sureness").startswith("Not sure")
    assert person.text("prediction") == str(person.state.shown.answer)
    assert person.text("remark").startswith(("No digit stands out", "Perhaps"))


def test_the_steps_end_in_what_the_network_receives_with_or_without_preparation(launch, seven):
    person = launch()
    pad, state = person.widget("draw_pad"), person.state
    person.draw(seven, size=0.25, left=0.05, top=0.05)
    person.press("show_preparation")
    person.settle()
    pictures = person.widget("preparation_steps")
    assert [step.name for step in pictures.steps] == ["Drawing", "Crop", "Scale", "Centre"]
    assert np.allclose(pictures.steps[-1].image, state.shown.raw)
    assert not shows_colour(pad, state.theme.danger)

    QTest.mouseClick(person.widget("preparation_switch"), LEFT, pos=QPoint(8, 8))
    person.settle()
    assert [step.name for step in pictures.steps] == ["Drawing", "Shrink"]
    assert np.allclose(pictures.steps[-1].image, state.shown.raw)
    assert state.shown.raw[:10, :10].any() and not state.shown.raw[11:].any()
    assert shows_colour(pad, state.theme.danger)

    person.key(Key.Key_X, SHIFT)
    assert person.widget("preparation_switch").isChecked() and person.text("prediction") == "7"
    person.key(Key.Key_X, SHIFT)
    person.window.close()
    assert launch().action("prepare").isChecked()


def test_a_bar_shows_the_pixels_for_and_against_its_digit(person, seven):
    bars, pad, reasons = person.widget("probabilities"), person.widget("draw_pad"), person.state.handwriting.reasons
    person.draw(seven)
    ink = pad.grab().toImage()
    QTest.mouseClick(bars, LEFT, pos=bars.bars()[3].center().toPoint())
    person.settle()
    found, share = reasons.finding.evidence, person.state.shown.prediction[3]
    assert person.text("input_title") == "Why not 3?"
    assert found.log_odds == pytest.approx(np.log(share / (1 - share)))
    assert pad.grab().toImage() != ink
    person.key(Key.Key_Y, SHIFT)
    assert person.text("input_title") == "Why not 4?"
    bars.setFocus()
    for _ in range(3):
        person.key(Key.Key_Down)
    person.settle()
    assert (person.text("input_title"), reasons.finding.chosen) == ("Why 7?", 7)
    bars.clearFocus()
    person.press("why")
    assert pad.grab().toImage() == ink


def test_the_evidence_gives_way_to_the_pen_and_to_hidden_values(launch, seven, monkeypatch):
    monkeypatch.setattr("backscope.gui.input.pad._REST_MS", 50)
    person = launch()
    pad, reasons = person.widget("draw_pad"), person.state.handwriting.reasons
    person.draw(seven)
    ink = pad.grab().toImage()
    person.press("why")
    person.press("clear_pad")
    assert reasons.finding is None
    person.draw(seven, release=False)
    person.settle()
    assert reasons.finding and pad.grab().toImage() == ink
    QTest.mouseRelease(pad, LEFT)
    person.wait_until(lambda: pad.grab().toImage() != ink)
    person.state.hide_values(True)
    assert pad.grab().toImage() == ink


def test_the_pad_feeds_the_classic_network_its_own_kind_of_pixels(launch, seven):
    person = launch(preset="classic")
    person.draw(seven)
    raw = person.state.shown.raw
    assert isinstance(person.state.inputs.source, Drawing)
    assert raw.shape == (8, 8) and 12 < raw.max() < 16.001 and raw[0].any() and raw[-1].any()


@pytest.mark.parametrize("preset", [None, "xor"])
def test_everything_fits_a_small_window(launch, preset):
    person = launch(size=(1280, 720), preset=preset)
    panel = person.widget("draw_pad").parentWidget()
    assert person.window.height() == 720
    assert panel.height() >= panel.minimumSizeHint().height()
    if not preset:
        bars, received = person.widget("probabilities"), person.widget("received")
        assert [bars.rect().contains(place.toRect()) for place in bars.bars().values()] == [True] * 10
        assert panel.rect().contains(QRect(received.mapTo(panel, QPoint()), received.size()))
        assert person.widget("draw_pad").height() >= 180
