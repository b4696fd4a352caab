"""Teaching the network one's own drawing."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from backscope.gui.state.script import Phase
from backscope.model.numbers import percent

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton


def weights(person):
    return person.state.timeline.model.network.parameters


def notice(person):
    return person.state.notices.current.text


def begin(person, stroke):
    """Teach it that the stroke is a 1, and pause the pass as soon as it plays."""
    person.draw(stroke)
    person.press("learn")
    QTest.mouseClick(person.widget("teach_1"), LEFT)
    person.wait_until(lambda: person.state.playback.is_playing)
    person.press("toggle_pass")


def test_the_step_that_plays_is_the_step_that_is_applied_and_it_can_be_undone(person, seven):
    state, before, phases = person.state, weights(person), []
    person.settle()
    old_score = person.text("test_score")
    begin(person, seven)
    played, share = state.shown.trace, state.shown.prediction[1]
    assert float(person.text("rate").replace("−", "-")) == played.rule.rate
    assert weights(person) is before

    state.playback.changed.connect(lambda: phases.append(state.playback.beat.phase))
    state.playback.set_speed(0.5)
    person.press("toggle_pass")
    person.watch()
    assert list(dict.fromkeys(phases)) == list(Phase)
    assert np.allclose(weights(person), played.update.network.parameters, rtol=1e-6, atol=1e-9)
    assert person.text("prediction") == "1"
    assert f"from {percent(share)} to {percent(state.shown.prediction[1])}" in notice(person)
    assert old_score in notice(person) and person.text("test_score") in notice(person)

    person.key(Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    person.settle()
    assert np.array_equal(weights(person), before)
    assert (person.text("prediction"), state.notices.current) == ("7", None)
    assert not state.document.is_unsaved


def test_a_digit_key_names_the_lesson_and_it_can_be_finished_at_once(person, seven):
    before = weights(person)
    person.draw(seven)
    person.key(Key.Key_8)
    assert person.action("learn").text() == "It is an 8: learn from it"
    person.key(Key.Key_1)
    person.key(Key.Key_A)
    person.wait_until(lambda: person.state.playback.is_playing)
    person.press("learn")
    assert person.text("prediction") == "1"
    person.state.notices.current.offer[1]()
    person.settle()
    assert np.array_equal(weights(person), before)


INTERRUPTIONS = {
    "escape": lambda person: person.key(Key.Key_Escape),
    "a stroke": lambda person: person.draw([(0, 0), (1, 1)]),
    "another target": lambda person: person.key(Key.Key_5),
    "the preparation": lambda person: person.action("prepare").trigger(),
    "another step": lambda person: person.key(Key.Key_R),
    "another run": lambda person: person.open_preset("xor"),
}


def test_an_interrupted_lesson_changes_nothing(person, seven):
    state = person.state
    for name, interrupt in INTERRUPTIONS.items():
        state.inputs.clear()
        begin(person, seven)
        interrupt(person)
        assert "called off" in notice(person), name
        assert not person.widget("cancel_lesson").isVisible(), name
        state.playback.seek(state.playback.limit - 0.1)
        state.playback.toggle()
        person.watch()
        assert not state.reader.revision and not state.document.revision, name
        assert state.inputs.lesson_rate is None, name


def test_other_settings_call_the_lesson_off(launch, seven):
    person = launch(preset="classic")
    begin(person, seven)
    person.state.change_settings(person.state.timeline.settings.changed(l2=0.1))
    assert "called off" in notice(person)


def test_a_blank_pad_and_a_test_sample_are_not_taught(person):
    person.press("learn")
    assert "spoil the test" in notice(person)
    person.press("clear_pad")
    person.press("learn")
    assert "Draw a digit first" in notice(person)
    assert not person.widget("teach_1").isVisible()


def test_a_lesson_pauses_training_and_is_plain_descent_even_off_the_windows_thread(launch, seven, monkeypatch):
    person = launch(preset="classic")
    monkeypatch.setattr("backscope.gui.state.state.QUICK_WEIGHTS", 0)
    person.press("toggle_training")
    person.wait_until(lambda: person.state.timeline.step > 3)
    person.draw(seven)
    person.wait_until(lambda: person.state.shown.title == "Your drawing")
    begin(person, seven)
    played = person.state.shown.trace
    assert not person.state.training.is_running
    person.press("learn")
    person.settle()
    stepped = played.network.parameters - played.rule.rate * played.gradient.parameters
    assert np.allclose(weights(person), stepped, rtol=1e-6, atol=1e-9)
    assert not np.array_equal(weights(person), played.network.parameters)
