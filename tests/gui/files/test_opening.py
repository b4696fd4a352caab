import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import QApplication

import backscope.model as bs
from backscope.assets import READER
from backscope.gui import create_window
from backscope.gui.state.inputs import Given, Sample
from backscope.model.data.builtin import mnist
from backscope.model.files.manifest import View
from backscope.model.files.run_file import save_run
from backscope.model.training.run import Run

PROBLEM = '{"inputs": [[1, 2]], "weights": [[[1], [3]]], "activations": ["linear"]}'


def drop(person, content):
    rest = (Qt.DropAction.CopyAction | Qt.DropAction.MoveAction, content, Qt.MouseButton.LeftButton)
    enter = QDragEnterEvent(QPointF(600, 400), *rest, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(person.window, enter)
    if enter.isAccepted():
        QApplication.sendEvent(person.window, QDropEvent(QPointF(600, 400), *rest, Qt.KeyboardModifier.NoModifier))
    person.settle()
    return enter.isAccepted()


def seven():
    return 255 - np.kron(mnist().test.inputs[0].reshape(28, 28), np.ones((6, 6), np.uint8))


@pytest.mark.parametrize("kind", ["run", "renamed run", "network", "problem"])
def test_a_file_is_on_show_when_create_window_returns(qapp, saved_run, tmp_path, kind):
    path = saved_run
    if kind == "renamed run":
        path = saved_run.rename(tmp_path / "moons")
    elif kind == "network":
        bs.export(bs.load(saved_run), path := tmp_path / "moons.npz")
    elif kind == "problem":
        (path := tmp_path / "sum.JSON").write_text(PROBLEM)
    window = create_window(path)
    try:
        assert window.state.shown.model.network.sizes == ((2, 1) if kind == "problem" else (2, 8, 8, 2))
    finally:
        window.close()
        window.deleteLater()


def test_a_picture_is_read_when_create_window_returns(qapp, tmp_path):
    Image.fromarray(seven()).save(path := tmp_path / "seven.PNG")
    window = create_window(path)
    source, answer = window.state.inputs.source, window.state.shown.answer
    window.close()
    window.deleteLater()
    assert isinstance(source, Given) and answer == 7


def test_a_bad_file_gets_one_message_and_what_was_open_stays(launch, saved_run, tmp_path):
    (cut := tmp_path / "cut.backscope").write_bytes(saved_run.read_bytes()[:500])
    person = launch(cut)
    assert person.state.document.is_reader and "cut short" in person.widget("notice").accessibleName()
    person.state.files.open(saved_run)
    person.settle()
    for name, cause in (
        ("a.pt", "torch.load"),
        ("a.onnx", "a.onnx"),
        ("a.npz", "damaged"),
        ("a.xlsx", "as CSV"),
        ("gone.csv", "No such"),
    ):
        if name != "gone.csv":
            (tmp_path / name).write_bytes(b"nonsense")
        person.state.files.open(tmp_path / name)
        person.settle()
        assert person.widget("notice").isVisible() and cause in person.widget("notice").accessibleName()
        assert person.state.document.path == saved_run
    assert person.state.files.recent == [saved_run]


def test_open_and_the_recent_files(launch, dialogs_of, saved_run):
    person = launch()
    assert not person.action("open_recent").isEnabled()
    person.key(Qt.Key.Key_O, Qt.KeyboardModifier.ControlModifier)
    dialogs_of(person).name_file(saved_run)
    assert person.text("epoch").startswith("3") and "moons.backscope" in person.window.windowTitle()
    later = launch()
    menu = later.action("open_recent").menu()
    menu.aboutToShow.emit()
    menu.actions()[0].trigger()
    later.settle()
    assert later.state.document.path == saved_run


def test_opening_a_file_again_reads_it_only_if_nothing_would_be_lost(launch, saved_run):
    person = launch(saved_run)
    bs.save(bs.resume(bs.load(saved_run), 2), saved_run)
    person.state.files.open(saved_run)
    person.settle()
    assert person.text("epoch").startswith("5") and len(person.state.documents) == 2
    person.state.set_rate(0.5)
    saved_run.touch()
    person.state.files.open(READER)
    person.state.files.open(saved_run)
    person.settle()
    assert person.state.timeline.settings.lr == 0.5 and len(person.state.documents) == 2


def test_dropping_files_and_pictures(person, saved_run, tmp_path):
    content = QMimeData()
    content.setText("words")
    assert not drop(person, content)
    Image.fromarray(seven()).save(picture := tmp_path / "seven.png")
    content.setImageData(QImage(str(picture)))
    assert drop(person, content) and isinstance(person.state.inputs.source, Given)
    assert person.text("prediction") == "7"
    person.state.inputs.clear()
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(picture)])
    assert drop(person, content) and person.text("prediction") == "7"
    content.setUrls([QUrl.fromLocalFile(saved_run)])
    assert drop(person, content) and person.state.document.path == saved_run


def test_an_npz_is_data_or_a_network_and_asked_about_if_it_could_be_either(person, dialogs, tmp_path):
    x, y = np.random.default_rng(0).normal(size=(40, 3)), np.arange(40) % 2
    for name, named, unnamed, expected in (
        ("named", {"x_train": x, "y_train": y}, (), "data_dialog"),
        ("labels", {}, (x, y), "data_dialog"),
        ("layer", {"W1": x, "b1": x[0]}, (), "import"),
    ):
        np.savez(tmp_path / name, *unnamed, **named)
        person.state.files.open(tmp_path / f"{name}.npz")
        assert dialogs.top().objectName() == expected
        dialogs.click("Cancel")
    np.savez(tmp_path / "either", x, y / 2)
    person.state.files.open(tmp_path / "either.npz")
    assert "two arrays without names" in dialogs.question
    dialogs.click("Weights")
    assert dialogs.top().objectName() == "import"


def test_a_run_gets_its_data_in_the_background_and_returns_to_its_step(launch, table, tmp_path):
    run = bs.train(table, epochs=4)
    step = next(step for step in range(12) if step not in run.branches[0].checkpoint_steps)
    save_run(run, path := tmp_path / "run.backscope", View(step=step, sample=3))
    person = launch(path)
    assert person.state.timeline.step == step and person.state.inputs.source == Sample(3)
    assert person.state.training.can_train and not person.window.isWindowModified()


def test_a_run_whose_file_has_grown_goes_on_with_all_of_it(launch, table, tmp_path):
    bs.save(run := bs.train(table, epochs=2), path := tmp_path / "run.backscope")
    lines = table.read_text().splitlines()
    table.write_text("\n".join(lines + lines[1:]))
    timeline = launch(path).state.timeline
    assert timeline.branch.tip.plan.train_count == len(timeline.data.train) > len(run.data.train)
    assert timeline.branch.epochs_at(timeline.branch.end) == 2


def test_a_network_that_never_had_data_is_asked_which_column_it_predicts(person, dialogs, table):
    run = bs.train(table, epochs=1)
    person.state.show_run(Run.of_model(run.model, run.branches[0].tip.plan.settings, None, "Imported"))
    person.press("toggle_training")
    dialogs.click("Choose a file")
    dialogs.name_file(table)
    assert person.widget("data_target").currentText() == "way"
    dialogs.click("Attach")
    person.wait_until(lambda: person.text("epoch").startswith("1"))


def test_a_run_whose_data_has_moved_asks_for_it_only_to_train(launch, dialogs_of, table, tmp_path):
    bs.save(bs.train(table, epochs=4), path := tmp_path / "run.backscope")
    moved = table.rename(tmp_path / "moved.csv")
    person = launch(path)
    dialogs = dialogs_of(person)
    assert person.text("epoch").startswith("4") and not dialogs.all and not person.widget("notice").isVisible()
    (wrong := tmp_path / "wrong.csv").write_text("p,q\n" + "1,a\n2,b\n" * 20)
    for chosen in (wrong, moved):
        assert person.state.timeline.data is None
        person.press("toggle_training")
        assert "table.csv" in dialogs.question
        dialogs.click("Choose a file")
        dialogs.name_file(chosen)
    person.wait_until(lambda: person.text("epoch").startswith("8"))
    assert person.state.document.run.source.name == str(moved) and person.window.isWindowModified()
