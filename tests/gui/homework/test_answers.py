"""A student's answers are never lost silently."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from backscope.model.problems.problem import Problem
from backscope.model.problems.problem_file import save_problem

LEFT, Key = Qt.MouseButton.LeftButton, Qt.Key
PROBLEM = Problem.build([[2]], [[[3]]], ["linear"], None, [[1]], "half-squared-error", 1, layout="from-to")


def begin(launch, path=None):
    person = launch(preset="xor")
    if path:
        person.state.files.open(path)
    else:
        person.state.homework.show_problem(PROBLEM)
    person.settle()
    person.press("check_answers")
    return person


@pytest.fixture
def student(launch):
    person = begin(launch)
    person.type_into(person.widget("answer"), "6")
    return person


@pytest.mark.parametrize("way", ["down", "next", "values", "run"])
def test_a_number_left_in_the_field_counts(student, way):
    problem = student.state.document
    QTest.keyClicks(student.widget("answer"), "5")
    if way == "down":
        student.key(Key.Key_Down)
    elif way == "next":
        student.press("next_step")
    elif way == "values":
        student.press("check_answers")
        student.press("check_answers")
    else:
        student.press("show_reader")
        student.state.show_document(problem)
        student.action("check_answers").trigger()
    assert student.text("score") == "1 of 2 right"
    assert student.state.homework.typed(1) == "5"


def test_answers_are_there_when_the_problem_is_opened_in_a_later_window(student, launch, tmp_path):
    save_problem(student.state.homework.problem(), tmp_path / "week 3.json")
    QTest.keyClicks(student.widget("answer"), "5")
    student.window.leave()
    later = begin(launch, tmp_path / "week 3.json")
    assert (later.text("score"), later.text("answer")) == ("1 of 2 right", "6")
    later.action("forget_answers").trigger()
    later.window.leave()
    assert begin(launch).text("score") == ""


def test_answers_as_they_were_first_released_still_open(launch, home):
    """The name comes from how the problem's parts print, so a new field in one of them would lose the file."""
    (home / "answers").mkdir(parents=True)
    (home / "answers" / "14bef450550d8c0c1574a9a1cea2d8c3.json").write_text('[[["z",1,0,null,0],"6"]]')
    assert begin(launch).text("score") == "1 of 1 right"


def test_a_mended_problem_keeps_its_answers_and_its_values_hidden(student):
    student.action("edit_problem").trigger()
    dialog = student.window.findChild(QDialog, "problem_dialog")
    dialog.activateWindow()
    QTest.qWaitForWindowActive(dialog)
    student.wait_until(lambda: dialog.findChild(QWidget, "grid_x"))
    student.widget("grid_x").point_at(0, 0)
    student.key(Key.Key_4)
    student.key(Key.Key_Return)
    QApplication.processEvents()
    student.key(Key.Key_Return, Qt.KeyboardModifier.ControlModifier)
    assert student.state.values_hidden
    assert (student.text("score"), student.text("answer")) == ("0 of 1 right", "6")


@pytest.mark.parametrize("is_cleared", [False, True])
def test_answers_can_be_brought_back(student, is_cleared):
    offer = student.widget("bring_back")
    assert not offer.isVisible()
    if is_cleared:
        student.action("forget_answers").trigger()
    else:
        student.state.set_rate(0.25)
    student.settle()
    assert student.text("score") == "" and offer.isVisible()
    QTest.mouseClick(offer, LEFT)
    assert student.text("score") == "1 of 1 right" and not offer.isVisible()


def test_another_run_is_not_offered_them(student):
    student.open_preset("mazur")
    assert student.widget("answer").isVisible() and not student.widget("bring_back").isVisible()


@pytest.mark.parametrize("text", ["[[", '[[["z", 1, 0, null, 0], "much"], [["z", 9, 9, 9, 9], "1"]]'])
def test_a_spoilt_file_of_answers_is_passed_over(student, launch, home, text):
    student.window.leave()
    (file,) = (home / "answers").iterdir()
    file.write_text(text)
    assert begin(launch).text("score") == ""


def test_it_says_when_answers_cannot_be_kept(launch, home):
    home.mkdir(exist_ok=True)
    (home / "answers").write_text("in the way")
    person = begin(launch)
    person.type_into(person.widget("answer"), "6")
    person.wait_until(lambda: person.state.notices.current)
    assert "only until the window closes" in person.state.notices.current.text
    assert person.text("score") == "1 of 1 right"
