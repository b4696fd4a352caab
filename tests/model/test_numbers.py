import math

import pytest

from backscope.model.numbers import figures, percent, stated


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0"),
        (0.5, "0.5"),
        (0.1 + 0.2, "0.3"),
        (0.50004, "0.500"),
        (-3.2004e-7, "−3.20e−7"),
        (999.7, "1000"),
        (123456.7, "123457"),
        (1.234e9, "1.23e9"),
        (-math.inf, "−∞"),
        (math.nan, "NaN"),
    ],
)
def test_figures(value, text):
    assert figures(value) == text


def test_rounding_is_marked():
    assert [stated("z", value) for value in (0.25, 0.2501, 4000)] == ["z = 0.25", "z ≈ 0.250", "z = 4000"]


def test_a_percentage_never_claims_a_certainty_that_is_not_there():
    assert [percent(share) for share in (0, 1e-9, 0.5, 1 - 1e-9, 1)] == ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]
