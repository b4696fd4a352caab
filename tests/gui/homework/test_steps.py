import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from backscope.gui.state.script import Beat, Move
from backscope.gui.state.selection import Edge, Neuron
from backscope.model.explain.formula import Key
from backscope.model.problems.problem import Problem

LEFT = Qt.MouseButton.LeftButton


def line(person):
    return person.widget("current_step").accessibleDescription()


def answer(person, key, text):
    homework = person.state.homework
    homework.go_to(homework.solution.index_of(key))
    person.type_into(person.widget("answer"), text)
    return person.text("verdict")


@pytest.fixture
def mazur(launch):
    person = launch(preset="mazur")
    person.press("show_steps")
    return person


def test_the_graph_follows_each_step_either_way(mazur):
    state = mazur.state
    assert line(mazur).endswith("= 0.3775") and not mazur.action("previous_step").isEnabled()
    for _ in range(13):
        mazur.press("next_step")
    mazur.key(Qt.Key.Key_N)
    mazur.key(Qt.Key.Key_N)
    mazur.watch()
    assert line(mazur).endswith("≈ 0.08217") and mazur.text("step_number") == "16 of 41"
    assert (state.selection.part, state.playback.beat) == (Edge(2, 0, 0), Beat(Move.GRADIENT, 2))
    mazur.press("previous_step")
    assert (state.selection.part, state.playback.beat) == (Neuron(2, 1), Beat(Move.LOSS, 2))


def test_a_neuron_or_a_row_leads_to_its_step(mazur):
    mazur.click_neuron(Neuron(2, 0))
    assert line(mazur).endswith("≈ 1.106")
    steps = mazur.widget("step_list")
    QTest.mouseClick(steps.viewport(), LEFT, pos=steps.visualRect(steps.model().index(4, 0)).center())
    assert line(mazur).endswith("≈ 0.5969")
    mazur.key(Qt.Key.Key_Down)  # over the heading of layer 2
    assert mazur.text("step_number") == "5 of 41"


def test_every_step_of_a_preset_selects_its_sample(mazur):
    for preset in ("feedforward", "classic-small", "xor"):
        mazur.open_preset(preset)
        mazur.wait_until(lambda: mazur.state.selection.part == Neuron(1, 0) and mazur.state.playback.position == 1)
        for step in mazur.state.homework.solution:
            assert step.key.sample in (None, mazur.state.shown.sample)
            assert mazur.state.homework.current.key == step.key
            mazur.action("next_step").trigger()
        mazur.watch()
        assert not mazur.action("next_step").isEnabled()
        assert mazur.state.playback.beat.move is Move.UPDATE


def test_the_step_follows_the_buttons_of_the_pass(mazur):
    homework = mazur.state.homework
    for button, key in (
        ("pass_forward", Key("z", 2, 0, None, 0)),
        ("play_backward", Key("gradient", 1, 0, 0)),
        ("play_update", Key("updated", 1, 0, 0)),
        ("pass_back", Key("gradient", 1, 0, 0)),
    ):
        mazur.press(button)
        mazur.watch()
        assert (homework.current.key, mazur.state.selection.part) == (key, None)
    mazur.press("next_step")
    assert mazur.state.selection.part == Edge(1, 0, 1)


def test_a_kink_is_pointed_out_unless_that_would_tell_an_answer(mazur):
    def is_said():
        return any("kink" in each.text() for each in mazur.window.findChildren(QLabel) if each.isVisible())

    homework = mazur.state.homework
    homework.show_problem(Problem.build([[0]], [[[3]]], ["relu"], None, [[1]], "half-squared-error", layout="from-to"))
    homework.go_to(homework.solution.index_of(Key("slope", 1, 0, None, 0)))
    assert is_said()
    mazur.press("check_answers")
    assert not is_said()


def test_values_stay_hidden_for_another_run_only_while_the_steps_are_on_show(mazur):
    mazur.press("check_answers")
    assert mazur.action("check_answers").text() == "Show the values"
    mazur.open_preset("xor")
    assert mazur.state.values_hidden
    for is_reminded in (True, False, True):
        mazur.press("show_steps")
        assert (mazur.state.notices.current is not None) == is_reminded
    mazur.open_preset("feedforward")
    assert mazur.text("prediction") == "0.6325"


def test_the_slip_is_named_and_not_blamed_twice(mazur):
    mazur.press("check_answers")
    assert "Step 1: Right" in answer(mazur, Key("z", 1, 0, None, 0), "0,3775")
    assert "not a number" in answer(mazur, Key("a", 1, 0, None, 0), "much")
    assert "f′" in answer(mazur, Key("delta", 2, 0, None, 0), "0.7414")
    assert "first mistake is in step 12" in answer(mazur, Key("gradient", 2, 0, 0), "0.4398")
    assert mazur.text("score") == "1 of 3 right"
    QTest.mouseClick(mazur.widget("first_mistake"), LEFT)
    assert (mazur.text("step_number"), mazur.text("answer")) == ("12 of 41", "0.7414")


def test_answers_outlast_a_change_of_sample_and_of_run(person):
    state = person.state
    state.homework.show_problem(Problem.build([[1], [2]], [[[3]]], ["linear"], layout="from-to"))
    problem = state.document
    person.press("check_answers")
    answer(person, Key("z", 1, 0, None, 0), "3")
    answer(person, Key("z", 1, 0, None, 1), "-6")
    person.press("show_reader")
    assert not state.values_hidden and not person.widget("step_list").isVisible()
    state.show_document(problem)
    person.action("check_answers").trigger()
    assert person.text("score") == "1 of 2 right"
    person.action("forget_answers").trigger()
    assert person.text("score") == ""


def test_hints_come_one_at_a_time_and_only_for_their_step(mazur):
    mazur.press("check_answers")
    QTest.mouseClick(mazur.widget("help"), LEFT)
    assert line(mazur).endswith("0.15 · 0.05 + 0.2 · 0.1 + 0.35 = ?")
    QTest.mouseClick(mazur.widget("help"), LEFT)
    assert line(mazur).endswith("0.3775")
    mazur.press("next_step")
    assert not re.search(r"\d\.\d", line(mazur))


def test_the_hidden_graph_is_the_same_whatever_the_values(mazur):
    """Two problems that differ only in an input, compared to the right of it."""
    person, pictures = mazur, []
    for x in (2, -0.5):
        weights = [[[0.5, -1]], [[1], [2]]]
        problem = Problem.build(
            [[x]], weights, ["relu", "sigmoid"], None, [[1]], "half-squared-error", 0.5, layout="from-to"
        )
        person.state.homework.check(True)
        person.state.homework.show_problem(problem)
        view = person.widget("network_view")
        for index in range(len(person.state.homework.solution)):
            person.state.homework.go_to(index)
            person.settle()
            left = round(view.point_of(Neuron(0, 0)).x()) + 70
            pictures.append(view.grab().toImage().copy(left, 0, view.width() - left, view.height()))
    half = len(pictures) // 2
    assert [one == other for one, other in zip(pictures[:half], pictures[half:], strict=True)] == [True] * half


def test_no_label_gives_a_hidden_value_away(mazur):
    def texts():
        return " ".join(each.text() for each in mazur.window.findChildren(QLabel) if each.isVisible())

    assert "0.298" in texts()
    mazur.press("check_answers")
    for index in (0, 8, 11, 40):
        mazur.state.homework.go_to(index)
        assert not re.search(r"0\.(29|28|75|77|59)", texts() + line(mazur))


def test_under_adam_the_steps_end_at_the_gradient(person):
    person.open_preset("xor", optimizer="adam")
    person.press("show_steps")
    person.state.homework.go_to(10_000)
    assert person.state.homework.current.key.kind == "gradient"
    assert any("Adam makes the update" in each.text() for each in person.window.findChildren(QLabel))


def test_another_sample_leads_to_the_same_operation_on_it(launch):
    person = launch(preset="feedforward")
    person.press("show_steps")
    person.press("next_step")
    person.press("next_sample")
    person.settle()
    assert person.state.homework.current.key == Key("a", 1, 0, None, 1)


def test_a_diverged_network_says_why_it_has_no_steps(mazur):
    network = mazur.state.timeline.model.network
    mazur.state.timeline.change("Broken", network=network.like(network.parameters * float("nan")))
    assert not mazur.widget("step_list").isVisible() and not mazur.action("next_step").isEnabled()
    assert any("no steps to show" in each.text() for each in mazur.window.findChildren(QLabel) if each.isVisible())
