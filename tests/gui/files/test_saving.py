import errno
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

import backscope.model as bs
from backscope.assets import READER
from backscope.gui.state.document import stamp_of
from backscope.model.files import run_file

CTRL = Qt.KeyboardModifier.ControlModifier


def rate_in(path):
    return bs.load(path).branches[-1].tip.plan.settings.lr


@pytest.fixture
def slow_disk(monkeypatch):
    """Writing waits until this is set."""
    gate, write = threading.Event(), run_file.write_run
    monkeypatch.setattr(run_file, "write_run", lambda *parts: (gate.wait(20), write(*parts)))
    yield gate
    gate.set()


def test_save_asks_for_a_name_once(person, dialogs, unsaved, tmp_path):
    unsaved(person)
    assert person.window.isWindowModified()
    person.key(Qt.Key.Key_S, CTRL)
    dialogs.name_file(tmp_path / "rate 0.1")
    path = tmp_path / "rate 0.1.backscope"
    assert rate_in(path) == 0.123 and not person.window.isWindowModified()
    assert person.window.windowTitle().startswith("rate 0.1")
    person.state.set_rate(0.5)
    person.action("save").trigger()
    dialogs.wait()
    assert rate_in(path) == 0.5 and not dialogs.all


def test_the_reader_is_saved_with_its_drawing_and_never_over_itself(launch, dialogs_of, tmp_path, monkeypatch):
    person = launch()
    person.draw([(0.1, 0), (0.9, 0), (0.4, 1)])
    (shipped := tmp_path / "shipped.backscope").write_bytes(b"the reader")
    monkeypatch.setattr("backscope.gui.files.saving.READER", shipped)
    person.state.files.saving.save_to(person.state.reader, shipped)
    assert "never overwritten" in person.widget("notice").accessibleName() and shipped.read_bytes() == b"the reader"
    before = stamp_of(READER)
    person.action("save").trigger()
    dialogs_of(person).name_file(tmp_path / "mine")
    assert launch(tmp_path / "mine.backscope").state.inputs.source == person.state.inputs.source
    assert stamp_of(READER) == before


def test_saving_while_training_keeps_that_moment(person, dialogs, slow_disk, tmp_path):
    person.state.show_run(bs.train("moons", epochs=0))
    person.state.change_settings(person.state.timeline.settings.changed(epochs=5000))
    person.press("toggle_training")
    timeline = person.state.timeline
    person.wait_until(lambda: timeline.step > 0)
    step, weights = timeline.step, timeline.checkpoint.parameters
    person.state.files.saving.save_to(person.state.document, path := tmp_path / "run.backscope")
    person.wait_until(lambda: timeline.step > step)
    slow_disk.set()
    person.wait_until(lambda: person.state.document.path)
    assert person.state.training.is_running and person.window.isWindowModified()
    assert np.array_equal(bs.load(path).model.network.parameters, weights)


def test_neither_a_newer_save_nor_closing_cancels_a_save(person, dialogs, unsaved, slow_disk, tmp_path):
    for name in "ab":
        person.state.files.saving.save_to(unsaved(person), tmp_path / f"{name}.backscope")
        person.settle = lambda: None
    person.window.close()
    assert person.window.isVisible() and not dialogs.all
    slow_disk.set()
    person.wait_until(lambda: not person.window.isVisible())
    assert [rate_in(tmp_path / f"{name}.backscope") for name in "ab"] == [0.123, 0.123]


def test_a_full_disk_keeps_the_old_file_and_the_window(launch, dialogs_of, saved_run, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    person, before = launch(saved_run), saved_run.read_bytes()
    person.state.set_rate(0.5)
    monkeypatch.setattr(run_file, "write_array", fail)
    monkeypatch.setattr(person.state.files.recovery, "keep", lambda **_: None)
    person.window.close()
    dialogs_of(person).click("Save")
    assert person.window.isVisible() and person.window.isWindowModified() and saved_run.read_bytes() == before
    assert "No space left" in person.widget("notice").accessibleName()


def test_a_file_that_someone_else_has_written_is_not_replaced_unasked(launch, dialogs_of, saved_run):
    person = launch(saved_run)
    dialogs = dialogs_of(person)
    person.state.set_rate(0.5)
    bs.save(bs.resume(bs.load(saved_run), 1, lr=0.25), saved_run)
    person.action("save").trigger()
    assert "Another window or program" in dialogs.question and rate_in(saved_run) == 0.25
    dialogs.click("Replace")
    assert rate_in(saved_run) == 0.5


def test_closing_asks_about_each_unsaved_run(person, dialogs, unsaved, home, tmp_path):
    unsaved(person, "<b>First</b>")
    unsaved(person, "Second")
    person.state.files.recovery.keep()
    person.window.close()
    person.window.close()
    assert len(dialogs.all) == 1
    dialogs.click("Don’t save")
    dialogs.click("Cancel")
    assert person.window.isVisible() and len(person.state.documents) == 3
    person.action("quit").trigger()
    assert "<b>First</b>" in dialogs.question
    dialogs.click("Save")
    dialogs.name_file(tmp_path / "first")
    assert "Second" in dialogs.question
    dialogs.click("Don’t save")
    assert not person.window.isVisible() and rate_in(tmp_path / "first.backscope") == 0.123
    person.state.files.recovery.keep()  # as its timer would, until the window is deleted
    assert not list((home / "recovery").iterdir())


def test_close_run(person, dialogs, unsaved):
    unsaved(person)
    person.key(Qt.Key.Key_W, CTRL)
    dialogs.click("Don’t save")
    assert person.state.documents == [person.state.reader] and not person.action("close_run").isEnabled()


def test_a_reader_whose_changes_are_undone_closes_unasked(person):
    person.state.timeline.change("edit", network=person.state.timeline.model.network)
    assert person.window.isWindowModified()
    person.state.undo()
    assert person.window.close()


def test_the_layout_and_the_theme_persist(launch):
    person = launch()
    person.window.across.setSizes([330, 600, 470])
    person.window.down.setSizes([560, 260])
    person.action("theme_light").trigger()
    sizes = person.window.across.sizes(), person.window.down.sizes()
    person.window.close()
    later = launch()
    assert (later.window.across.sizes(), later.window.down.sizes()) == sizes and later.state.theme.name == "light"
