import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from backscope.gui.build.data_dialog import open_data
from backscope.model.data.dataset import DataSource
from backscope.model.data.loading import load_data
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_for


@pytest.fixture
def table(tmp_path):
    rows = [f"{at % 7},{'' if at == 3 else at * 0.37},{('cat', 'dog')[at % 2]}" for at in range(40)]
    (path := tmp_path / "pets.csv").write_text("\n".join(["age,<b>weight</b>,species", *rows]))
    return path


def press(person, name):
    QTest.mouseClick(person.widget(name), Qt.MouseButton.LeftButton)
    person.settle()


def test_it_shows_the_default_target_and_the_notes_and_starts_a_run(person, table):
    open_data(person.state, table)
    person.settle()
    assert person.widget("data_target").currentText() == "species"
    assert person.text("data_status") == "32 train · 8 test · 2 inputs → 2 classes"
    assert "1 in <b>weight</b>" in person.widget("data_notes").toPlainText()
    press(person, "data_accept")
    assert person.state.shown.signature.output_names == ("cat", "dog") and person.state.training.can_train


def test_another_target_can_be_picked_and_read_as_a_quantity(person, table):
    open_data(person.state, table)
    person.settle()
    person.widget("data_target").setFocus()
    QTest.keyClick(person.widget("data_target"), Qt.Key.Key_Home)
    person.settle()
    assert person.text("data_status").endswith("7 classes")
    assert person.widget("data_dialog").focusWidget() is person.widget("data_target")
    QTest.keyClick(person.widget("data_task"), Qt.Key.Key_Down)
    person.settle()
    press(person, "data_accept")
    assert (person.state.shown.signature.task, person.state.shown.signature.output_names) == ("regress", ("age",))


def test_a_bad_file_names_its_line_and_changes_nothing(person, table):
    table.write_text(table.read_text() + "\n1,2,cat,4,5\n1,2,dog")
    open_data(person.state, table)
    person.settle()
    assert person.text("data_error").startswith("pets.csv: line 42")
    assert not person.widget("data_accept").isEnabled()
    press(person, "data_cancel")
    assert person.state.document.is_reader


def test_cancelling_while_it_reads_changes_nothing(person, table):
    open_data(person.state, table)
    assert person.state.jobs.is_busy()
    press(person, "data_cancel")
    assert person.state.documents == [person.state.reader] and person.state.notices.current is None


def test_data_that_is_no_table_has_no_target_to_pick(person, tmp_path):
    np.savez(tmp_path / "set.npz", x=np.random.default_rng(0).normal(size=(30, 3)), y=np.arange(30) % 3)
    open_data(person.state, tmp_path / "set.npz")
    person.settle()
    assert not person.widget("data_target").isVisible()
    press(person, "data_accept")
    assert person.state.shown.model.network.sizes[::3] == (3, 3)


def test_it_attaches_to_a_network_that_has_no_data(person, table):
    data = load_data(DataSource(str(table)))
    run = Run.of_model(Run.begin(data, settings_for(data)).model, settings_for(data), None, "Imported")
    person.state.show_run(run)
    open_data(person.state, table)
    person.settle()
    assert person.text("data_accept") == "Attach"
    press(person, "data_accept")
    assert person.state.timeline.run is run and person.text("test_score").endswith("%")
