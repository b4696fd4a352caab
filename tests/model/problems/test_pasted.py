import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from backscope.model.errors import BackscopeError
from backscope.model.problems.pasted import parse_matrix
from backscope.model.problems.typed_number import parse_number


@pytest.mark.parametrize(
    "text",
    [
        "W1 = np.array([[0.5, -1],  # first\n [2, 0.25]], dtype=np.float32)",
        "[[ 0.5  -1.  ]\n [ 2.    0.25]]",
        "tensor([[ 0.5000, -1.0000],\n        [ 2.0000,  0.2500]], requires_grad=True)",
        "np.array([[0.5, 2], [-1, 0.25]]).T",
        "W = [0.5 -1; 2 0.25]; % weights",
        "[.5,2;-1,.25]'",
        "[0.5, ...\n -1\n 2, 0.25]",
        "ans =\n\n   1.0e+02 *\n\n    0.0050   -0.0100\n    0.0200    0.0025\n",
        "0.5\t-1\r\n2\t0.25\r\n",
        "0,5\t−1\n\n2\t0,25",
        "\ufeff0,5;-1\n2;0,25\n;\n",
        "0,5 -1\n2 0,25",
        '"0,5","-1"\n"2","0,25"',
        "0.5,-1\n2,0.25",
        "```python\nW = np.array([\n    [0.5, -1],\n    [2, 0.25],\n])\n```",
        "Table 1\n\th1\th2\nx1\t0.5\t-1\nx2\t2\t0.25",
        "1/2 −1; 2 ¼",
        "{{5e-1, -1}, {2, 2.5×10^-1}}",
        "(0.5, -1)\n(2, 1/4)",
    ],
)
def test_the_same_matrix_however_it_is_written(text):
    assert parse_matrix(text).tolist() == [[0.5, -1], [2, 0.25]]


@given(arrays(float, array_shapes(min_dims=2, max_dims=2, max_side=12), elements=st.floats(-1e6, 1e6)))
def test_whatever_numpy_or_python_prints_is_read_back(values):
    for text in (repr(values), str(values), str(values.tolist())):
        assert parse_matrix(text) == pytest.approx(values, rel=1e-7, abs=1e-8)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,5\n2,5", "decimal commas"),
        ("1,234\t5", "thousands"),
        ("1 2\n3", "row 2 has 1 numbers, but row 1 has 2"),
        ("1\t\t3\n4\t5\t6", "row 1, column 2: the cell is empty"),
        ("1\t#N/A\n3\t#N/A", "'#N/A' is not a number"),
        ("#DIV/0!\n3", "is not a number"),
        ("1 - 2", "'-' is not a number"),
        ("1 2²", "is not a number"),
        ("50% 1", "is not a number"),
        ("[[1, 2], ..., [3, 4]]", "matrix"),
        ("[1, 2, ..., 9]", "left out"),
        ("[1 2] * 3", "one matrix"),
        ("[[[1]], [[2]]]", "one matrix"),
        ("nan 1", "'nan' is not a number"),
        ("1/0", "not a number"),
        ("", "no numbers"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(BackscopeError, match=message):
        parse_matrix(text)


def test_a_shape_settles_commas_and_turns_only_vectors():
    assert parse_matrix("1,5\n2,5", (1, 2)).tolist() == [[1.5, 2.5]]
    assert parse_matrix("1,5\n2,5", (2, 2)).tolist() == [[1, 5], [2, 5]]
    assert parse_matrix(str(np.arange(40.0)), (1, 40)).tolist() == [list(range(40))]
    with pytest.raises(BackscopeError, match="layer 2's weights are 2×3, but must be 3×2"):
        parse_matrix("1 2 3\n4 5 6", (3, 2), "layer 2's weights")


@given(st.text("0123456789.,;-e/[]() \t\n'x=\"*", max_size=20))
def test_any_text_gives_a_matrix_or_a_message(text):
    try:
        assert parse_matrix(text).size
    except BackscopeError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("text", "value", "rounding"), [("0,250", 0.25, 5e-4), ("≈ − 1 / 4", -0.25, 0), ("2.5 × 10⁻³", 0.0025, 5e-5)]
)
def test_a_typed_number_knows_its_rounding(text, value, rounding):
    assert parse_number(text) == pytest.approx((value, rounding))
