"""The three journeys: draw a digit, watch both passes, step through epochs."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest

from backscope.gui import create_window
from backscope.gui.state.script import Move
from backscope.gui.state.selection import Neuron
from backscope.gui.state.training import Pace, Unit

SEVEN = [(0.15, 0), (0.5, 0), (0.85, 0), (0.6, 0.5), (0.38, 1)]
ZERO = [(0.5 + 0.33 * np.sin(t), 0.5 - 0.5 * np.cos(t)) for t in np.linspace(0, -2 * np.pi, 20)]


def pixels_near(widget, colour):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    rgb = np.frombuffer(image.constBits(), np.uint8).reshape(-1, 4)[:, :3].astype(int)
    return int((np.abs(rgb - QColor(colour).getRgb()[:3]).sum(axis=1) < 90).sum())


def epoch(person):
    return int(person.text("epoch").split()[0].replace(",", ""))


def test_it_opens_on_a_digit_that_it_is_not_quite_sure_of(person):
    shown = person.state.shown
    assert shown.trace.network.sizes == (784, 128, 64, 10)
    assert person.text("prediction") == str(shown.label)
    assert 0.5 < shown.prediction.max() < 0.95
    assert person.text("caption").startswith("Forward pass done")


def test_the_opening_digit_is_already_flowing(qapp):
    window = create_window()
    is_playing = window.state.playback.is_playing
    window.close()
    window.deleteLater()
    assert is_playing


def test_a_digit_is_read_during_the_stroke_and_a_blank_pad_gives_no_answer(person):
    person.press("clear_pad")
    assert not any(character.isdigit() for character in person.text("prediction"))
    person.draw(SEVEN, release=False)
    assert person.text("prediction") == "7"
    QTest.mouseRelease(person.widget("draw_pad"), Qt.MouseButton.LeftButton)
    person.key(Qt.Key.Key_C)
    assert person.text("sureness") == "No answer"
    person.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert person.text("prediction") == "7"


@pytest.mark.parametrize(("size", "left", "top"), [(0.95, 0.02, 0.02), (0.2, 0.02, 0.03), (0.25, 0.72, 0.72)])
def test_size_and_place_do_not_matter(person, size, left, top):
    for stroke, digit in ((SEVEN, "7"), (ZERO, "0")):
        person.press("clear_pad")
        person.draw(stroke, size=size, left=left, top=top)
        assert person.text("prediction") == digit


def test_show_a_mistake_finds_one_after_another(person):
    seen = set()
    for _ in range(2):
        person.press("show_mistake")
        person.settle()
        assert person.text("prediction") != str(person.state.shown.label)
        seen.add(person.state.shown.title)
    assert len(seen) == 2


def test_backward_asks_which_digit_was_meant_and_then_sweeps_to_the_pixels(person):
    view, theme = person.widget("network_view"), person.state.theme
    person.draw(SEVEN)
    forward_only = pixels_near(view, theme.gradient.negative)
    person.press("play_backward")
    assert "click the digit that you meant" in person.text("caption")
    moves = []
    person.state.playback.changed.connect(lambda: moves.append(person.state.playback.beat))
    person.state.playback.set_speed(0.25)
    person.click_neuron(Neuron(3, 2))
    person.watch()
    assert person.state.shown.target == 2
    assert person.text("caption").startswith("Backward pass done")
    assert [tuple(beat) for beat in dict.fromkeys(moves)][-6:] == [
        (move, layer) for layer in (3, 2, 1) for move in (Move.ERROR, Move.GRADIENT)
    ]
    assert pixels_near(view, theme.gradient.negative) > forward_only + 500


def test_a_confident_right_answer_still_gives_a_visible_sweep(person):
    person.draw(ZERO)
    person.key(Qt.Key.Key_0)
    person.key(Qt.Key.Key_B)
    person.watch()
    assert person.state.shown.trace.loss < 0.05
    view, pair = person.widget("network_view"), person.state.theme.gradient
    assert pixels_near(view, pair.negative) + pixels_near(view, pair.positive) > 1000


def test_the_update_lowers_the_loss_and_leaves_the_reader_alone(person):
    before = person.state.timeline.model.network.parameters.copy()
    person.press("play_update")
    person.watch()
    assert "the loss falls" in person.text("caption")
    first = person.text("caption")
    person.type_into(person.widget("rate"), "0,0001")
    assert person.state.shown.trace.rule.rate == 0.0001
    assert person.text("caption") != first
    assert np.array_equal(person.state.timeline.model.network.parameters, before)
    assert not person.state.document.is_unsaved


def test_the_pass_steps_and_scrubs_either_way(person):
    playback, scrubber = person.state.playback, person.widget("scrubber")
    person.press("pass_back")
    assert playback.position == 2
    for _ in range(3):
        person.press("pass_forward")
    person.watch()
    assert playback.position == 5
    person.drag(scrubber, [(scrubber.x_of(5 / 11), 10), (scrubber.x_of(1.5 / 11), 10)])
    assert playback.position == pytest.approx(1.5, abs=0.05)
    person.widget("network_view").setFocus()
    person.key(Qt.Key.Key_Space)
    person.watch()
    assert playback.position == 11


def test_the_readers_own_training_can_be_dragged_through(person):
    timeline, last = person.widget("timeline"), epoch(person)
    assert person.state.timeline.branch.checkpoint_steps[:5] == [0, 1, 2, 5, 10]
    person.drag(timeline, [(timeline.width() - 9, 10), (100, 10), (0, 10)])
    person.settle()
    assert person.text("epoch") == "0"
    assert float(person.text("test_score").rstrip("%")) < 25
    person.press("step_forward")
    assert epoch(person) >= 1
    person.drag(timeline, [(timeline.width(), 10)])
    person.press("step_back")
    assert epoch(person) < last


def test_a_new_run_steps_by_epoch_and_by_batch_and_everything_follows(person):
    person.draw(SEVEN)
    person.key(Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    person.settle()
    assert person.text("epoch") == "0"
    assert person.state.shown.prediction.max() < 0.5
    person.press("step_forward")
    person.settle()
    assert (person.text("epoch"), person.text("prediction")) == ("1", "7")
    assert float(person.text("test_score").rstrip("%")) > 94
    losses = person.widget("loss_chart").test_curve.getData()[1]
    assert len(losses) > 8 and losses[-1] < losses[0] - 1
    after_one = person.state.timeline.checkpoint.parameters

    person.state.training.set_unit(Unit.BATCH)
    person.press("step_back")
    person.settle()
    steps = person.state.timeline.plan.steps_per_epoch
    assert person.text("epoch") == f"0 + {steps - 1}/{steps}"
    person.press("step_forward")
    person.settle()
    assert np.array_equal(person.state.timeline.checkpoint.parameters, after_one)

    person.press("show_reader")
    assert person.state.document.is_reader and person.text("prediction") == "7"


def test_train_from_scratch_runs_in_a_process_that_ends_with_the_window(person):
    assert person.action("toggle_training").text() == "Train from scratch"
    person.press("toggle_training")
    person.wait_until(lambda: person.state.timeline.step > 20 and not person.state.document.is_reader)
    person.draw(ZERO)
    assert person.state.training.is_running
    person.press("toggle_training")
    paused_at, link = person.state.timeline.step, person.state.training.link
    QTest.qWait(150)
    assert person.state.timeline.step == paused_at
    assert link.is_alive
    person.state.document.saved_revision = person.state.document.revision
    person.window.close()
    assert not link.is_alive


def test_slow_motion_plays_each_batch_and_its_update_is_the_real_one(person):
    person.open_preset("feedforward")
    state, seen = person.state, {}

    def note():
        if state.inputs.batch_sample is not None:
            seen[state.timeline.step] = state.shown.trace

    state.passed.connect(note)
    state.training.set_pace(Pace.SLOW)
    person.press("toggle_training")
    person.wait_until(lambda: 2 in seen)
    person.press("toggle_training")
    for step in (0, 1):
        assert np.allclose(seen[step].update.network.parameters, seen[step + 1].network.parameters, rtol=1e-12)
