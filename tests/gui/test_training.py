import os
import signal

import numpy as np

from backscope.gui.state.training import Pace, Unit
from backscope.model.data.builtin import digits8
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings
from backscope.model.training.training import train_run

SMALL = Settings(hidden=(12,), batch_size=100, epochs=3, dropout=0.2)


def trained(person, settings=SMALL):
    person.state.show_run(Run.begin(digits8(), settings))
    person.press("toggle_training")
    person.wait_until(lambda: not person.state.training.is_running)
    person.settle()
    return person.state.timeline


def test_the_trainers_process_gives_the_same_bits_as_this_one(person):
    timeline, here = trained(person), Run.begin(digits8(), SMALL)
    list(train_run(here, here.branches[0], 3))
    assert person.text("epoch") == "3"
    assert np.array_equal(timeline.checkpoint.parameters, here.model.network.parameters)


def test_dragging_snaps_to_checkpoints_and_letting_go_refines(person):
    timeline, slider = trained(person), person.widget("timeline")
    x = slider.x_of(18 / 42)
    person.drag(slider, [(x - 5, 10), (x, 10)], release=False)
    assert timeline.step in timeline.branch.checkpoint_steps
    person.drag(slider, [(x, 10)])
    person.settle()
    assert timeline.step in (18, 19) and timeline.step not in timeline.branch.checkpoint_steps
    assert person.text("test_score").endswith("%")


def test_training_on_from_a_rewound_step_replays_across_a_change(person):
    timeline = trained(person)
    person.type_into(person.widget("rate"), "0.001")
    person.press("step_forward")
    person.settle()
    end = timeline.checkpoint
    person.press("rewind")
    for _ in range(2):
        person.press("toggle_training")
        person.wait_until(lambda: not person.state.training.is_running)
    timeline.seek(end.step)
    person.settle()
    assert len(timeline.run.branches) == 1 and timeline.branch.end == 6 * 14
    assert np.array_equal(timeline.checkpoint.parameters, end.parameters)


def test_a_change_in_the_past_branches_and_can_be_undone(person):
    timeline = trained(person)
    person.press("step_back")
    person.type_into(person.widget("rate"), "0.5")
    assert [branch.end for branch in timeline.run.branches] == [42, 28]
    person.press("undo")
    assert [branch.end for branch in timeline.run.branches] == [42]
    assert (timeline.step, timeline.settings.lr) == (28, SMALL.lr)


def test_stepping_by_sample_goes_through_the_batch_and_then_updates(person):
    person.state.show_run(Run.begin(digits8(), SMALL.changed(batch_size=2)))
    person.state.training.set_unit(Unit.SAMPLE)
    places = []
    for name in ["step_forward"] * 4 + ["step_back"] * 2:
        person.press(name)
        person.settle()
        places.append((person.state.timeline.step, person.state.shown.sample))
    assert places == [(0, 0), (0, 1), (1, 0), (1, 1), (1, 0), (0, 1)]


def test_stepping_by_layer_goes_through_the_pass_and_then_updates(person):
    person.open_preset("mazur")
    person.state.training.set_unit(Unit.LAYER)
    for _ in range(len(person.state.playback.beats) + 1):
        person.press("step_forward")
        person.watch()
    assert (person.state.timeline.step, person.state.playback.position) == (1, 0)


def test_a_killed_trainer_is_reported_and_training_carries_on(person):
    state = person.state
    state.show_run(Run.begin(digits8(), SMALL.changed(epochs=100_000)))
    state.training.set_pace(Pace.FULL)
    person.press("toggle_training")
    person.wait_until(lambda: state.timeline.step > 0)
    os.kill(state.training.link.pid, signal.SIGTERM)
    person.wait_until(lambda: state.notices.current)
    assert "ended unexpectedly" in state.notices.current.text and not state.training.is_running
    reached = state.timeline.step
    state.notices.current.offer[1]()
    person.wait_until(lambda: state.timeline.step > reached)
