import pytest

from backscope.model.errors import BackscopeError
from backscope.model.problems.draft import Draft, Grid
from backscope.model.problems.problem import Problem
from backscope.model.problems.problem_file import problem_text
from backscope.model.problems.seeded import seeded_problem

W = Grid("W", 1)


def cells(draft, grid):
    rows, columns = draft.shape(grid)
    return [[draft.text(grid, row, column) for column in range(columns)] for row in range(rows)]


@pytest.mark.parametrize("layout", ["from-to", "to-from"])
@pytest.mark.parametrize(
    "problem",
    [
        seeded_problem(1, (3, 2, 3), "tanh", "softmax", samples=2, biases=False, softmax_derivative="diagonal"),
        seeded_problem(2, (2, 1), loss=None),
        Problem.build([[1 / 3]], [[[1e-9]], [[2e20]]], ["relu", "linear"], [None, [0.1 + 0.2]], layout="from-to"),
    ],
)
def test_a_problem_comes_back_from_its_draft_to_the_last_bit(problem, layout):
    assert problem_text(Draft.of(problem, layout).problem()) == problem_text(problem)


def test_another_layout_keeps_the_network_and_transposing_changes_it():
    draft = Draft(layout="from-to")
    draft.paste(W, "1 2; 3 4")
    draft.layout = "to-from"
    assert cells(draft, W) == [["1", "3"], ["2", "4"]]
    draft.transpose(W)
    assert cells(draft, W) == [["1", "2"], ["3", "4"]]
    draft.undo()
    assert cells(draft, W) == [["1", "3"], ["2", "4"]]


def test_cells_that_a_smaller_size_hides_come_back():
    draft = Draft(layout="from-to")
    draft.paste(W, "1 2; 3 4")
    draft.set_sizes("1, 1")
    draft.set_sizes("[2, 3, 1]")
    assert cells(draft, W) == [["1", "2", ""], ["3", "4", ""]]


def test_a_row_a_column_or_a_number_goes_in_at_the_current_cell():
    draft = Draft(sizes=(3, 3), layout="from-to")
    draft.paste(W, "1 2 3", 1, 2)
    draft.paste(W, "4\n5\n6", 2, 0)
    draft.paste(W, "0,5", 2, 2)
    assert cells(draft, W) == [["4", "", ""], ["5", "2", "3"], ["6", "", "0.5"]]


def test_pasted_samples_set_their_number():
    draft = Draft()
    draft.paste(Grid("x"), "0 0\n0 1\n1 0\n1 1")
    draft.paste(Grid("y"), "[0 1 1 0]")
    assert cells(draft, Grid("y")) == [["0"], ["1"], ["1"], ["0"]]


@pytest.mark.parametrize("text", ["", "3", "2 0 1", "2 two 1", "2.5 1", "2 101", "1 " * 14, "9" * 5000 + " 1"])
def test_bad_sizes_change_nothing(text):
    draft = Draft()
    with pytest.raises(BackscopeError):
        draft.set_sizes(text)
    assert draft.sizes == Draft().sizes
