import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QTextBrowser, QToolButton, QWidget

from backscope.gui.actions.catalogue import ACTIONS
from backscope.gui.inspector.arithmetic import Arithmetic
from backscope.gui.state.script import Phase
from backscope.gui.state.selection import WholeLayer

Key = Qt.Key


def present(person, size=(1280, 720)):
    person.key(Key.Key_P)
    person.settle()
    assert person.window.isFullScreen()
    person.widget("stage").resize(*size)
    person.settle()


@pytest.mark.parametrize("key", [Key.Key_Escape, Key.Key_F5])
def test_one_key_presents_and_one_puts_the_window_back(person, key):
    names = ("draw_pad", "network_view", "prediction", "epoch")
    own, size, sizes = [person.widget(name) for name in names], person.window.size(), person.window.across.sizes()
    present(person)
    assert [person.window.findChildren(QWidget, name) for name in names] == [[widget] for widget in own]
    assert person.widget("stage_network_view").isVisible() and not person.widget("network_view").isVisible()
    assert person.widget("stage_caption").font().pixelSize() >= 1.4 * person.widget("caption").font().pixelSize()
    person.key(key)
    person.settle()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not person.window.isFullScreen() and person.window.findChild(QWidget, "stage") is None
    assert (person.window.size(), person.window.across.sizes()) == (size, sizes) and own[1].isVisible()


def test_the_pad_and_the_shortcuts_work_on_the_stage(person):
    present(person)
    person.key(Key.Key_C)
    assert "Draw a digit" in person.text("stage_caption")
    pad = person.widget("stage_draw_pad")
    person.drag(pad, [(pad.width() / 2, y) for y in range(30, pad.height() - 30, 10)])
    assert person.widget("stage_verdict").accessibleDescription().startswith("1,")
    person.key(Key.Key_7)
    person.key(Key.Key_B)
    person.watch()
    assert person.state.shown.target == 7 and "Backward pass done" in person.text("stage_caption")
    person.key(Key.Key_L)
    assert not person.window.isFullScreen()


def test_a_clicker_steps_a_large_network_by_layer_in_the_main_window_too(person):
    playback, depth = person.state.playback, person.state.playback.depth
    person.key(Key.Key_PageUp)
    assert playback.position == depth - 1
    for _ in range(2):
        person.key(Key.Key_PageDown)
    person.watch()
    assert playback.position == depth + 1 and playback.beat.phase is Phase.BACKWARD


def test_a_clicker_steps_a_small_network_by_operation(person):
    person.open_preset("mazur")
    present(person)
    seen = []
    for key in (Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp):
        person.key(key)
        person.watch()
        seen.append(person.widget("stage_current_step").accessibleDescription())
    assert "0.3775" in seen[0] and "0.5933" in seen[1] and seen[2] == seen[0]
    assert person.widget("stage_current_step").isVisible()
    person.key(Key.Key_B)
    person.watch()
    assert not person.widget("stage_current_step").isVisible()


def test_a_problem_brings_its_samples_to_the_stage(person, tmp_path):
    (path := tmp_path / "sums.json").write_text(
        '{"inputs": [[1, 2, 3], [4, 5, 6]], "weights": [[[1], [1], [1]]], "activations": ["linear"]}'
    )
    person.state.files.open(path)
    person.settle()
    present(person)
    samples = person.widget("stage_samples")
    assert samples.isVisible() and samples.lines[2] == ["2", "4", "5", "6", "15"]
    person.drag(samples, [(20, samples.height() * 2.5 / 3)])
    assert person.state.shown.title == "Sample 2"


def test_the_epoch_strip_goes_through_the_run(person):
    present(person)
    strip = person.widget("stage_epochs")
    left = strip.band.charts[0][1].left() * strip.width() / strip.place.width()
    QTest.mouseClick(strip, Qt.MouseButton.LeftButton, pos=QPoint(int(left) - 1, 20))
    person.settle()
    assert person.state.timeline.step == 0 and person.text("epoch") == "0"


@pytest.mark.parametrize("preset", ["classic", "xor", "feedforward"])
def test_nothing_is_clipped_on_a_projector(person, preset):
    person.open_preset(preset)
    present(person)
    stage = person.widget("stage")
    for size in ((1920, 1080), (1280, 720), (1024, 768)):
        stage.resize(*size)
        person.settle()
        assert stage.rect().contains(QRect(QPoint(), stage.minimumSizeHint()))
        buttons = [each for each in stage.findChildren(QToolButton) if each.isVisible()]
        assert not [each.text() for each in buttons if each.width() < each.sizeHint().width()]


def test_closing_while_presenting_does_not_start_the_next_launch_full_screen(launch):
    present(person := launch())
    person.window.close()
    assert not launch().window.isFullScreen()


def test_the_sheet_lists_every_shortcut_and_none_clash(person):
    keys = [key for action in ACTIONS for key in person.action(action.name).shortcuts()]
    assert len({key.toString() for key in keys}) == len(keys)
    person.key(Key.Key_F1)
    listed = {each.text() for each in person.widget("shortcuts").findChildren(QLabel)}
    assert {key.toString(key.SequenceFormat.NativeText) for key in keys} | {"Wheel", "Home"} <= listed


def test_about_gives_the_version_and_the_credits(person):
    person.action("show_about").trigger()
    about = person.widget("about")
    assert any(each.text().startswith("Backscope 0.") for each in about.findChildren(QLabel))
    assert "LeCun" in about.findChild(QTextBrowser).toPlainText()


def test_a_large_layer_says_less_where_its_type_would_be_too_small(person):
    person.state.selection.select(WholeLayer(1))
    present(person)
    arithmetic = person.window.findChild(Arithmetic)
    assert "In one line" in arithmetic.text() and arithmetic.magnification >= 0.8
    short = arithmetic.text()
    person.widget("stage").resize(1280, 1400)
    person.settle()
    assert len(arithmetic.text()) > len(short)
