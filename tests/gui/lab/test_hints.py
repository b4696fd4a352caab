import pytest
from PySide6.QtWidgets import QLabel, QToolButton

from backscope.gui.state.selection import Neuron


def notice(person):
    bar = person.widget("notice")
    return bar.findChild(QLabel).text() if bar.isVisible() else ""


def accept_notice(student):
    student.click(student.person.widget("notice").findChild(QToolButton))


@pytest.mark.parametrize(
    ("preset", "epochs", "words", "evidence"),
    [
        ("vanishing-gradients", 30, "gradient vanishes", "gradient_chart"),
        ("dead-relus", 20, "have died", "health_1"),
        ("zero-weights", 60, "copies of each other", "histograms"),
        ("overfitting", 120, "overfitting", "confusion_matrix"),
        ("diagonal-stall", 3, "stalling", "health_1"),
    ],
)
def test_a_failure_is_told_with_the_lab_closed_and_its_fix_does_better(
    student, person, preset, epochs, words, evidence
):
    person.open_preset(preset, epochs=epochs)
    student.wait()
    assert notice(person) == ""
    student.train()
    assert words in notice(person)
    assert "hint" in person.action("show_lab").text()
    failed = person.state.metric.test_accuracy

    accept_notice(student)
    person.wait_until(lambda: person.widget("lab_page").is_up_to_date)
    assert words in person.text("hint_title")
    assert not person.widget(evidence).visibleRegion().isEmpty()

    student.click(person.widget("hint_offer"))
    student.wait()
    assert person.state.metric.test_accuracy > failed + 0.15
    assert person.action("show_lab").text() == "Lab"


def test_a_dismissed_hint_does_not_come_back(student, person):
    person.open_preset("zero-weights", epochs=3)
    student.train()
    assert notice(person)
    person.state.notices.dismiss()
    student.train()
    assert notice(person) == ""
    assert person.action("show_lab").text() == "Lab · 1 hint"


def test_opening_the_lab_replaces_the_notice_with_the_evidence(student, person):
    person.open_preset("zero-weights", epochs=3)
    student.train()
    person.press("show_lab")
    person.wait_until(lambda: person.widget("lab_page").is_up_to_date)
    assert notice(person) == "" and not person.widget("histograms").visibleRegion().isEmpty()


def test_a_healthy_run_gets_no_hint(student, person):
    student.begin("moons", epochs=40)
    student.train()
    assert (notice(person), person.action("show_lab").text()) == ("", "Lab")


def test_going_back_from_a_divergence_learns_and_keeps_the_failed_branch(student, person):
    person.open_preset("divergence")
    student.train()
    timeline = person.state.timeline
    failed = timeline.branch
    assert f"at step {failed.end}" in notice(person)
    assert f"In step {failed.end + 1}" in person.state.lab.divergence.text
    accept_notice(student)
    student.wait()
    assert timeline.run.branches == [failed, timeline.branch]
    assert timeline.settings.lr < failed.tip.plan.settings.lr
    assert person.text("epoch").startswith("100")
    assert person.state.metric.test_loss < 0.03
    assert notice(person) == ""
    assert not person.action("go_back").isEnabled()


def test_a_first_step_that_overflows_has_a_way_back_too(student, person):
    student.begin("waves", optimizer="sgd", activation="relu", lr=1e9, epochs=20)
    student.train()
    assert "diverged" in notice(person)
    person.action("go_back").trigger()
    student.wait()
    metrics = person.state.timeline.branch.metrics
    assert metrics[-1].epoch == 20
    assert metrics[-1].test_loss < metrics[0].test_loss


def test_one_click_rings_the_dead_neurons(student, person):
    person.open_preset("dead-relus")
    student.train()
    student.click(student.look_at("select_stuck_1"))
    model, data = person.state.timeline.model, person.state.timeline.data
    first = model.network.layer(1)
    sums = model.signature.scaling.apply(data.train.inputs) @ first.weights + first.biases
    dead = {Neuron(1, index) for index in range(32) if (sums[:, index] <= 0).all()}
    assert dead
    assert dead <= person.widget("network_view").scene.marked
    assert person.state.selection.part in person.state.lab.marked
    assert person.widget("lab_page").isVisible()
