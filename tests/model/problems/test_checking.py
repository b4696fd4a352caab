"""The wrong answers here are worked out apart from the code that diagnoses them."""

from dataclasses import replace

import pytest

from backscope.model.explain.formula import Key, evaluate
from backscope.model.network.network import Network
from backscope.model.problems.checking import AnswerSheet, Outcome
from backscope.model.problems.problem_file import load_problem
from backscope.model.problems.seeded import seeded_problem
from backscope.model.problems.solution import Solution

Z1, A1, LOSS = Key("z", 1, 0, None, 0), Key("a", 1, 0, None, 0), Key("loss")
W5, W1 = Key("gradient", 2, 0, 0), Key("gradient", 1, 0, 0)


@pytest.fixture
def mazur(fixtures):
    return load_problem(fixtures / "problems" / "mazur.json")


def judged(problem, key, answer):
    solution = Solution(problem)
    return AnswerSheet(solution).enter(solution.index_of(key), answer if isinstance(answer, str) else f"{answer:.7g}")


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("0.082167041", "right"),
        ("0,0822", "right"),
        ("8.2e-2", "right"),
        ("0.0821", "drift"),
        ("0.1", "coarse"),
        ("0", "coarse"),
        ("0.0851", "wrong"),
    ],
)
def test_an_answer_is_right_within_the_rounding_of_what_was_typed(mazur, text, outcome):
    assert judged(mazur, W5, text).outcome == Outcome(outcome)


@pytest.mark.parametrize(
    ("key", "answer", "slip"),
    [
        (W5, -0.082167041, "sign"),
        (W5._replace(kind="updated"), 0.4 + 0.5 * 0.082167041, "sign"),
        (W5, 0.74136507 * 0.593269992, "missing-slope"),
        (W1, 0.036350306 * 0.05, "missing-slope"),
        (LOSS, 2 * 0.298371109, "lost-half"),
        (W5, 2 * 0.082167041, "lost-half"),
        (Z1, 0.15 * 0.05 + 0.25 * 0.1 + 0.35, "transposed"),
        (Z1, 0.15 * 0.05 + 0.2 * 0.1, "forgotten-bias"),
        (A1, 0.5068746, "forgotten-bias"),
        (W1, (0.138498562 * 0.35891648 - 0.038098236 * 0.51130127) * 0.241300709 * 0.05, "updated-weight"),
        (W1, (0.138498562 * 0.4 - 0.038098236 * 0.45) * 0.241300709 * 0.05, "transposed"),
    ],
)
def test_a_usual_slip_is_named_even_when_the_steps_before_are_blank(mazur, key, answer, slip):
    verdict = judged(mazur, key, f"{answer:.5g}")
    assert (verdict.outcome, verdict.slip) == (Outcome.SLIP, slip)


def test_sum_for_mean_and_the_diagonal_softmax_are_named():
    problem = seeded_problem(1, (2, 3, 3), "tanh", "softmax", samples=3)
    diagonal = replace(problem, objective=replace(problem.objective, softmax_derivative="diagonal"))
    exact_value, diagonal_value = (each.trace.gradient.layer(1).weights[0, 0] for each in (problem, diagonal))
    assert judged(problem, W1, 3 * exact_value).slip == "sum-for-mean"
    assert judged(problem, W1, diagonal_value).slip == "diagonal-softmax"
    assert judged(diagonal, W1, exact_value).slip == "exact-softmax"


@pytest.mark.parametrize("seed", range(4))
def test_a_student_who_rounds_every_step_is_never_blamed(seed):
    solution = Solution(seeded_problem(seed, (2, 3, 2), "tanh", "softmax"))
    sheet, own = AnswerSheet(solution), {}
    for index, step in enumerate(solution):
        text = f"{evaluate(step.expression, lambda quantity: own.get(quantity.key, quantity.value)):.3f}"
        own[step.key] = float(text)
        assert sheet.enter(index, text).is_right, (index, text)
    assert Outcome.DRIFT in {sheet.verdict(index).outcome for index in sheet.answers}


def test_the_first_real_slip_is_named_and_what_follows_from_it_is_not_blamed(mazur):
    layers = mazur.network.layers
    without = Network.from_layers([layer.weights for layer in layers], [[0, 0.35], layers[1].biases], ["sigmoid"] * 2)
    solution = Solution(mazur)
    sheet = AnswerSheet(solution)
    for index, step in enumerate(Solution(replace(mazur, network=without))):
        sheet.enter(index, f"{step.value:.4g}")
    assert sheet.first_mistake == 0
    later = [sheet.verdict(index) for index in range(1, len(solution))]
    assert all(verdict.is_right or (verdict.origin, verdict.slip) == (0, "forgotten-bias") for verdict in later)
    assert sheet.verdict(1).outcome == Outcome.CARRIED
    sheet.enter(0, "0.3775")
    assert sheet.first_mistake == 1
    assert sheet.enter(1, "") is None
