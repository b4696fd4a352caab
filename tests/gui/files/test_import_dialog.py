import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel, QLineEdit, QRadioButton

import backscope.model as bs
from backscope.model.numbers import percent


def bare(run, path):
    """The run's layers alone, as another program would save them."""
    layers = list(enumerate(run.model.network.layers, 1))
    np.savez(path, **{f"W{n}": each.weights for n, each in layers}, **{f"b{n}": each.biases for n, each in layers})
    return path


@pytest.fixture(scope="module")
def digits():
    return bs.train("digits8", hidden=[20, 12], activation=["tanh", "relu"], epochs=8, horizon=8)


def labels(dialog):
    return [label.text() for label in dialog.findChildren(QLabel)]


def test_nothing_is_assumed_and_each_choice_shows_its_accuracy(launch, dialogs_of, digits, tmp_path):
    person = launch(bare(digits, tmp_path / "mine.npz"))
    dialogs = dialogs_of(person)
    dialog = dialogs.top()
    dialogs.wait()
    assert not any(button.isChecked() for button in dialog.findChildren(QRadioButton))
    assert not dialogs.button("Open").isEnabled() and person.state.document.is_reader
    dialogs.click("From 0 to 1")
    assert not dialogs.button("Open").isEnabled()
    sigmoid = bs.load(tmp_path / "mine.npz", activation="sigmoid", input_scale="unit")
    assert percent(bs.evaluate(sigmoid).accuracy) in labels(dialog)

    field = next(field for field in dialog.findChildren(QLineEdit) if field.isVisible())
    QTest.keyClicks(field, "Tanh, rel")
    dialogs.click("Open")
    assert dialog.isVisible() and "rel" in person.text("import_status")
    QTest.keyClicks(field, "u")
    dialogs.wait()
    assert percent(bs.evaluate(digits).accuracy) in labels(dialog)
    dialogs.click("Open")
    samples = digits.data.test.inputs
    assert not dialogs.all and np.allclose(person.state.shown.model.predict(samples), digits.model.predict(samples))

    person.press("show_reader")
    assert [document.run.title for document in person.state.documents[1:]] == ["mine"]


def test_the_users_own_data_tells_the_choices_apart(person, dialogs, table, tmp_path):
    run = bs.train(table, hidden=[5], activation="tanh", epochs=30)
    person.state.files.open(bare(run, tmp_path / "mine.npz"))
    assert "No data to test it on" in labels(dialogs.top())
    dialogs.click("Choose data")
    dialogs.click("Choose a file")
    dialogs.name_file(table)
    assert "Tested on table.csv" in labels(dialogs.top())
    dialogs.click("Tanh")
    dialogs.click("Standardised")
    dialogs.click("Open")
    assert bs.evaluate(person.state.document.run).accuracy > 0.85 and person.state.training.can_train


def test_the_keyboard_alone_answers_it(person, dialogs, digits, tmp_path):
    person.state.files.open(bare(digits, tmp_path / "mine.npz"))
    dialog = dialogs.top()
    dialogs.wait()
    dialog.activateWindow()
    QTest.qWaitForWindowActive(dialog)
    assert dialog.focusWidget().text() == "Choose data…"
    for key in (Qt.Key.Key_Tab, Qt.Key.Key_Space, Qt.Key.Key_Tab, Qt.Key.Key_Tab, Qt.Key.Key_Space, Qt.Key.Key_Return):
        person.key(key)
    dialogs.wait()
    model = person.state.shown.model
    assert not dialogs.all and (model.network.architecture.activations[0], model.signature.scaling.name) == (
        "relu",
        "unit",
    )


def test_cancelling_changes_nothing(person, dialogs, fixtures):
    person.state.files.open(fixtures / "imports" / "torch-deep.safetensors")
    dialogs.click("Cancel")
    assert not dialogs.all and person.state.documents == [person.state.reader]
