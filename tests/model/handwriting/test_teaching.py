"""Verdicts, calibration, evidence and lessons."""

import numpy as np
import pytest

from backscope.model.data.builtin import mnist
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.calibration import calibration_error
from backscope.model.handwriting.evidence import evidence
from backscope.model.handwriting.lesson import plan_lesson
from backscope.model.handwriting.verdict import verdict
from backscope.model.network.model import Model, Signature
from backscope.model.network.network import Network
from backscope.model.training.metrics import score


def test_a_verdict_is_sure_only_of_a_clear_winner():
    clear, close = verdict(np.array([0.1, 0.85, 0.05])), verdict(np.array([0.3, 0.1, 0.6]))
    assert (clear.answer, clear.probability, clear.sure) == (1, 0.85, True)
    assert (close.answer, close.runner_up, close.sure) == (2, 0, False)


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    probabilities = np.tile([0.75, 0.25], (4, 1))
    assert calibration_error(probabilities, np.array([0, 0, 0, 1])) == 0
    assert calibration_error(probabilities, np.array([0, 0, 1, 1])) == 0.25


@pytest.mark.parametrize("chosen", [7, 2])
def test_evidence_adds_up_to_the_change_in_log_odds(reader, chosen):
    raw = mnist().test.inputs[0]
    found = evidence(reader, raw, chosen)
    exact = Model(reader.network.exact, reader.signature).predict(raw)[0, chosen]
    assert found.log_odds == pytest.approx(np.log(exact / (1 - exact)))
    assert found.values.sum() == pytest.approx(found.log_odds - found.blank_log_odds, abs=0.3)
    assert not found.values[raw.reshape(28, 28) == 0].any()


def test_evidence_for_one_linear_output_is_weight_times_input():
    model = Model(Network.from_layers([[[2], [-3]]], [[1]], ["sigmoid"]), Signature((2,), "classify", ("no", "yes")))
    assert evidence(model, np.array([1, 2]), 1).values == pytest.approx([2, -6])
    assert evidence(model, np.array([1, 2]), 0, blank=np.array([1, 0])).values == pytest.approx([0, 6])


def test_a_few_lessons_are_learnt_by_plain_descent_and_wreck_nothing(reader):
    test = mnist().test
    start, model = score(reader, test, "cross-entropy"), reader
    for number in start.mistakes[:5]:
        lesson = plan_lesson(model, test.inputs[number], int(test.targets[number]))
        stepped = model.network.parameters - lesson.rate * lesson.trace.gradient.parameters
        assert np.allclose(lesson.model.network.parameters, stepped, atol=1e-6)
        model = lesson.model
        found = verdict(model.predict(test.inputs[number])[0])
        assert (found.answer, found.sure, lesson.learnt) == (test.targets[number], True, True)
    assert score(model, test, "cross-entropy").accuracy > start.accuracy - 0.005
    assert score(reader, test, "cross-entropy").accuracy == start.accuracy


def test_false_lessons_are_heard_but_do_not_wreck_the_reader(reader):
    test, model = mnist().test, reader
    for number in range(4):
        lesson = plan_lesson(model, test.inputs[number], (int(test.targets[number]) + 3) % 10)
        assert lesson.after[lesson.label] > 10 * lesson.before[lesson.label]
        model = lesson.model
    assert score(model, test, "cross-entropy").accuracy > 0.97


def test_a_lesson_on_what_is_known_changes_little(reader):
    lesson = plan_lesson(reader, mnist().test.inputs[0], 7)
    assert lesson.after[7] > lesson.before[7] > 0.9
    assert np.abs(lesson.model.network.parameters - reader.network.parameters).max() < 0.02


@pytest.mark.parametrize("use", [plan_lesson, evidence])
def test_an_unknown_class_is_refused(reader, use):
    with pytest.raises(BackscopeError, match="no class number 10"):
        use(reader, np.zeros(784), 10)
