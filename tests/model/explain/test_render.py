import numpy as np
import pytest

from backscope.model.explain.formula import (
    Equation,
    Fraction,
    Minus,
    Number,
    Power,
    Product,
    Quantity,
    Series,
    Sum,
    Symbol,
    Valued,
    difference,
    evaluate,
    written_out,
)
from backscope.model.explain.render import latex, latex_words, plain_text

W, A = Quantity(Symbol("w", "1,2", "(3)"), -0.5), Quantity(Symbol("δ", "2"), 1 / 3)


def test_one_formula_in_two_forms():
    line = Equation(Product(W, A), Valued(Product(W, A)), Number(-1 / 6))
    assert plain_text(line, 3) == "w⁽³⁾₁,₂ · δ₂ ≈ (−0.5) · 0.333 ≈ −0.167"
    assert latex(line, 2).replace(" ", "") == r"w^{(3)}_{1,2}\cdot\delta_{2}\approx(-0.5)\cdot0.33\approx-0.17"


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (Equation(Symbol("x"), Number(0.25)), "x = 0.25"),
        (Equation(Symbol("x"), Number(0.7 - 0.69)), "x = 0.01"),
        (Equation(Symbol("x"), Number(1 - 1e-14)), "x ≈ 1.000"),
        (Power(Number(-2), Number(2)), "(−2)²"),
        (Power(Number(3e-9), Number(2)), "(3e−9)²"),
        (difference(Number(1), difference(Number(2), Number(-3))), "1 − (2 − (−3))"),
        (Fraction(Sum(Number(1), Number(2)), Product(Number(3), Number(4))), "(1 + 2)/(3 · 4)"),
        (Minus(Sum(Number(1), Number(2))), "−(1 + 2)"),
    ],
)
def test_brackets_and_signs(formula, text):
    assert plain_text(formula) == text


def test_a_long_sum_shows_its_largest_terms_and_still_adds_up():
    values = np.array([1.0, -9, 2, 8, 1])
    series = Series(values, lambda index: Number(values[index]))
    assert plain_text(Valued(series), terms=4) == "−9 + 8 + 4 [3 more]"
    assert evaluate(series) == 3


def test_a_large_matrix_is_elided():
    text = plain_text(written_out(np.arange(100.0).reshape(10, 10), most=5))
    assert text == "[0, 1, ⋯, 9; 10, 11, ⋯, 19; ⋮, ⋮, ⋱, ⋮; 90, 91, ⋯, 99]"


def test_small_numbers_are_powers_of_ten_in_latex():
    assert latex(Number(-3.2e-7)) == r"-3.2{\times}10^{-7}"


def test_a_users_text_stays_text():
    assert latex_words(r"\input{x} 5%_$ é李") == r"\textbackslash{}input\{x\} 5\%\_\$ é(U+674E)"
