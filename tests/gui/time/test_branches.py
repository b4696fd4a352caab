import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QInputDialog, QToolTip

from backscope.model.data.builtin import digits8
from backscope.model.data.toys import toy
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings, settings_for
from backscope.model.training.training import train_run

pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)
SMALL = Settings(hidden=(12,), batch_size=100, epochs=4)


@pytest.fixture
def trained(person):
    """Four epochs of 14 batches, with a change of rate after the second."""
    run = Run.begin(digits8(), SMALL, "First")
    branch = run.branches[0]
    list(train_run(run, branch, 2))
    run.change(branch, branch.tip.checkpoints[-1], settings=SMALL.changed(lr=0.001))
    list(train_run(run, branch, 2))
    person.state.show_run(run)
    person.state.document.revision += 1
    person.settle()
    return person


def choose(person, text, last=False):
    menu = person.widget("branches").menu()
    menu.aboutToShow.emit()
    [entry for entry in menu.actions() if entry.text().split("\t")[0] == text][-last].trigger()
    person.settle()


def legend(person):
    entries = (person.widget(f"legend_{at}") for at in range(6))
    return [entry.text().split(" · ")[0] for entry in entries if entry.isVisible()]


def test_a_change_is_marked_and_says_what_it_was(trained):
    slider = trained.widget("timeline")
    assert list(trained.widget("loss_chart").marks.xData) == [0.5, 0.5]
    place = QPoint(round(slider.x_of(0.5)) + 2, 10)
    QApplication.sendEvent(slider, QHelpEvent(QEvent.Type.ToolTip, place, slider.mapToGlobal(place)))
    assert "Epoch 2: learning rate 0.005 → 0.001" in QToolTip.text()
    QToolTip.hideText()
    trained.wait_until(lambda: not QToolTip.isVisible())


def test_a_branch_is_charted_beside_the_one_it_left_and_the_legend_switches(trained):
    timeline = trained.state.timeline
    main = timeline.branch
    assert legend(trained) == []
    timeline.seek(20)
    trained.settle()
    choose(trained, "Branch here")
    assert legend(trained) == ["Branch 2", "Main"] and timeline.step == timeline.branch.end == 20
    (curve,) = trained.widget("loss_chart").rival_curves
    assert np.allclose(10**curve.yData, [metric.test_loss for metric in main.metrics])
    QTest.mouseClick(trained.widget("legend_1"), Qt.MouseButton.LeftButton)
    assert legend(trained) == ["Main", "Branch 2"] and trained.text("epoch") == "4"
    choose(trained, "Branch 2", last=True)
    assert legend(trained) == ["Main"] and not trained.widget("loss_chart").rival_curves


def test_a_branch_is_renamed_removed_and_brought_back(trained):
    state, branches = trained.state, trained.state.timeline.run.branches
    choose(trained, "Branch here")
    for name in ("Main", "R&D <i>"):
        choose(trained, "Rename this branch…")
        dialog = next(each for each in trained.window.findChildren(QInputDialog) if each.isVisible())
        dialog.setTextValue(name)
        dialog.accept()
    assert state.notices.current.text == "another branch is called Main"
    assert [branch.name for branch in branches] == ["Main", "R&D <i>"]
    choose(trained, "Main")
    weights = state.timeline.run.checkpoint_at(branches[0], 20).parameters
    choose(trained, "Remove this branch")
    assert [branch.name for branch in branches] == ["R&D <i>"] and not trained.action("remove_branch").isEnabled()
    assert np.array_equal(state.timeline.run.checkpoint_at(branches[0], 20).parameters, weights)
    state.notices.current.offer[1]()
    assert state.timeline.branch.name == "Main" and len(branches) == 2


def test_another_open_run_is_compared_until_it_is_closed(trained):
    state, first = trained.state, trained.state.document
    state.show_run(Run.begin(digits8(), SMALL.changed(epochs=1, lr=0.001), "Second"))
    choose(trained, "First")
    assert legend(trained) == ["Second", "First"] and "epochs 4" in trained.widget("legend_1").accessibleName()
    assert trained.widget("accuracy_chart").rival_curves[0].xData.max() == 1
    state.close_document(first)
    assert legend(trained) == [] and not trained.widget("accuracy_chart").rival_curves


def test_stepping_back_from_a_refined_step_gives_the_exact_weights(trained):
    timeline = trained.state.timeline
    for step in (41, 40, 37, 36, 27, 28):
        timeline.seek(step)
        trained.settle()
        exact = timeline.run.checkpoint_at(timeline.branch, step)
        assert timeline.checkpoint.parameters.tobytes() == exact.parameters.tobytes()


def test_a_regression_can_be_compared_though_it_has_no_accuracy(trained):
    state, first = trained.state, trained.state.document
    run = Run.begin(toy("waves"), settings_for(toy("waves")), "Waves")
    list(train_run(run, run.branches[0], 2))
    state.show_run(run)
    state.document.revision += 1
    state.show_document(first)
    choose(trained, "Waves")
    trained.window.grab()
    assert "loss" in trained.widget("legend_1").text() and "on Waves" in trained.widget("legend_1").text()
