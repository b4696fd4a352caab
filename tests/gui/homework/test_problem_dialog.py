import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit, QWidget

from backscope.model.problems.problem_file import load_problem, problem_text
from backscope.model.problems.seeded import seeded_problem

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


class Form:
    def __init__(self, person, action="new_problem"):
        self.person = person
        person.action(action).trigger()
        self.dialog = next(each for each in person.window.findChildren(QDialog) if each.isVisible())
        self.dialog.activateWindow()
        QTest.qWaitForWindowActive(self.dialog)
        person.wait_until(lambda: self["grid_x"])

    def __getitem__(self, name):
        return self.dialog.findChild(QWidget, name)

    @property
    def message(self):
        return self["problem_message"].text()

    def click(self, text):
        QApplication.processEvents()
        button = next(b for b in self.dialog.findChildren(QAbstractButton) if b.isVisible() and text in b.text())
        QTest.mouseClick(button, LEFT, pos=button.rect().topLeft() + button.rect().center() * (16 / button.width()))

    def pick(self, name, title):
        box = self[name]
        box.activated.emit(box.findText(title))

    def paste(self, grid, text):
        QGuiApplication.clipboard().setText(text)
        QTest.keyClick(self[f"grid_{grid}"], Qt.Key.Key_V, CONTROL)

    def type(self, *texts):
        for text in texts:
            for letter in text:
                QTest.keyClicks(QApplication.focusWidget(), letter)
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
            QApplication.processEvents()

    def cells(self, grid):
        model = self[f"grid_{grid}"].model()
        return [[model.index(r, c).data() for c in range(model.columnCount())] for r in range(model.rowCount())]


@pytest.fixture
def person(launch):
    """The reader takes longest to paint, and nothing here needs it."""
    return launch(preset="xor")


@pytest.fixture
def form(person):
    return Form(person)


def save_as(person, action, path):
    person.action(action).trigger()
    chooser = next(each for each in person.window.findChildren(QFileDialog) if each.isVisible())
    chooser.findChild(QLineEdit).setText(str(path))
    chooser.accept()
    person.settle()


def test_mazurs_example_pasted_from_three_programs_gives_his_figures(person, form):
    person.type_into(form["sizes"], "2-2-2")
    form.click("W[to][from]")
    form.paste("x", "x = np.array([0.05, 0.10])")
    form.paste("y", "[0.01; 0.99]")
    form.paste("W1", "[.15 .20; .25 .30]")
    form.paste("W2", "0,40\t0,45\n0,50\t0,55\n")
    form.paste("b1", "0.35 0.35")
    form.paste("b2", "[0.6, 0.6]")
    form.click("The biases learn too")
    form.click("Work through it")
    person.settle()
    trace = person.state.shown.trace
    assert trace.loss == pytest.approx(0.298371109)
    assert trace.update.network.layer(2).weights[0, 0] == pytest.approx(0.35891648)
    assert trace.update.network.layer(2).biases.tolist() == [0.6, 0.6]
    assert person.text("step_number") == "1 of 41"
    assert person.state.document.is_unsaved


def test_a_forward_problem_is_typed_straight_through_its_grids(person, form):
    person.type_into(form["sizes"], "2 1")
    form.pick("goal", "Forward pass only")
    form.pick("activation_1", "ReLU")
    form.click("W[from][to]")
    assert not form["grid_y"].isVisible() and not form["rate"].isVisible()
    form["grid_x"].setFocus(Qt.FocusReason.TabFocusReason)
    form.type("2", "-1", "1/2", "-3")
    QTest.keyClicks(QApplication.focusWidget(), "1")  # still being typed when the button is pressed
    form.click("Work through it")
    person.settle()
    assert person.widget("current_step").accessibleDescription().endswith("= 5")
    assert not person.state.shown.trace.has_backward


def test_no_weights_are_taken_before_their_layout_is_chosen(form):
    assert not form["grid_W1"].isVisible()
    form.click("Work through it")
    assert "how W is laid out" in form.message and form.dialog.isVisible()


def test_a_wrong_shape_names_the_layer_and_both_shapes_and_loses_nothing(person, form):
    person.type_into(form["sizes"], "3 2 1")
    form.click("W[from][to]")
    form.paste("W1", "1 2\n3 4\n5 6")
    form.paste("W1", "[[1, 2, 3], [4, 5, 6]]")
    assert form.message == "Layer 1's weights are 2×3, but must be 3×2; they would fit the other layout of W"
    form.click("Work through it")
    assert form.message == "The inputs, row 1, column 1: the cell is empty"
    assert form["grid_x"].hasFocus()
    form.click("Cancel")
    assert Form(person).cells("W1") == [["1", "2"], ["3", "4"], ["5", "6"]]


def test_tab_reaches_every_control_and_leaves_the_grids(form):
    form.click("Fill in")
    seen = []
    for _ in range(45):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        seen.append(QApplication.focusWidget().objectName() or QApplication.focusWidget().accessibleName())
    order = ["seed", "grid_x", "grid_y", "activation_1", "grid_W1", "grid_b1", "grid_b2", "Work through it", "sizes"]
    assert [name for name in dict.fromkeys(seen) if name in order] == order


def test_a_seed_gives_the_commands_problem_and_can_be_checked_unseen(person, form):
    person.type_into(form["seed"], "Ada")
    form.click("Check my answers")
    person.settle()
    assert problem_text(person.state.homework.problem()) == problem_text(seeded_problem("Ada", (2, 2, 1)))
    assert person.widget("current_step").accessibleDescription().endswith("= ?")


def test_editing_replaces_the_problem_on_show(person):
    person.state.homework.show_problem(seeded_problem("Ada"))
    form = Form(person, "edit_problem")
    form.paste("x", "7 8")
    form.click("Work through it")
    person.settle()
    assert person.state.shown.trace.a[0].tolist() == [[7, 8]]
    assert np.array_equal(person.state.shown.trace.network.parameters, seeded_problem("Ada").network.parameters)
    assert [document.run.title for document in person.state.documents[1:]] == ["Problem Ada"]


def test_a_problem_is_saved_exported_and_opened_again(person, tmp_path):
    problem = seeded_problem("50% & more")
    person.state.homework.show_problem(problem)
    save_as(person, "save_problem", tmp_path / "mine")
    assert problem_text(load_problem(tmp_path / "mine.json")) == problem_text(problem)
    assert not person.state.document.is_unsaved
    save_as(person, "export_solution_latex", tmp_path / "all")
    save_as(person, "export_question_markdown", tmp_path / "sheet")
    assert r"Problem 50\% \& more" in (tmp_path / "all.tex").read_text("utf-8")
    assert "Update, layer 2" in (tmp_path / "all.tex").read_text("utf-8")
    assert "Update, layer 2" not in (tmp_path / "sheet.md").read_text("utf-8")
    person.press("show_reader")
    person.state.files.open(tmp_path / "mine.json")
    person.settle()
    assert person.state.shown.trace.loss == problem.trace.loss
    assert person.widget("step_list").isVisible() and not person.state.document.is_unsaved


def test_a_bad_problem_file_changes_nothing(person, tmp_path):
    path = tmp_path / "bad.json"
    path.write_text(json.dumps({"inputs": [[1, 2]], "weights": [[[1], [2], [3]]], "activations": ["relu"]}))
    person.state.homework.open_file(path)
    person.settle()
    assert "bad.json: layer 1's weights are 3×1" in person.state.notices.current.text
    assert person.state.document.run.title == "XOR"


def test_a_problem_too_large_for_steps_can_still_be_edited(person):
    person.state.homework.show_problem(seeded_problem(1, (80, 80)))
    assert "no steps" in person.state.notices.current.text and not person.action("show_steps").isEnabled()
    assert Form(person, "edit_problem")["sizes"].text() == "80 80"


def test_enter_alone_leads_from_the_last_cell_into_the_check(person):
    form = Form(person)
    form.click("Fill in")
    form["grid_b2"].point_at(0, 0)
    form.type("0.5", "")
    assert person.state.values_hidden and person.widget("answer").isVisible()
