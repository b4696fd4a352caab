"""How numbers are written for people: significant figures, a true minus sign, and ≈ after rounding."""

import math

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def figures(value: float, digits: int = 3, *, signed: bool = False) -> str:
    """`value` to `digits` significant figures: 0.0421, 3.20e−7, 1250. A short exact value stays short: 0.5."""
    if math.isnan(value):
        return "NaN"
    size = abs(float(value))
    if math.isinf(size):
        text = "∞"
    elif 10**digits <= size + 0.5 < 1e6:
        text = f"{size:.0f}"
    else:
        text = f"{size:.{digits}g}" if _is_exact(size, digits) else f"{size:#.{digits}g}"
        mantissa, _, exponent = text.partition("e")
        text = mantissa.rstrip(".") + (f"e{int(exponent)}".replace("-", "−") if exponent else "")
    return ("−" if value < 0 else "+" if signed and value > 0 else "") + text


def relation(value: float, digits: int = 3) -> str:
    """The sign that goes before `figures(value, digits)`: = when that is the whole value, ≈ when it is rounded."""
    whole = math.isfinite(value) and abs(value) < 1e6 and value == int(value)
    return "=" if whole or _is_exact(value, digits) else "≈"


def stated(name: str, value: float, digits: int = 3) -> str:
    """For example `z ≈ 0.378` or `y = 1`."""
    return f"{name} {relation(value, digits)} {figures(value, digits)}"


def percent(share: float, decimals: int = 1) -> str:
    """A share as a percentage that never rounds to a false 0% or 100%."""
    if not math.isfinite(share):
        return "NaN"
    least = 10.0**-decimals
    if 0 < share * 100 < least:
        return f"<{least:.{decimals}f}%"
    if 100 - least < share * 100 < 100:
        return f">{100 - least:.{decimals}f}%"
    return f"{share * 100:.{decimals}f}%".replace("-", "−")


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def _is_exact(value: float, digits: int) -> bool:
    # The tolerance forgives binary noise, as in 0.1 + 0.2.
    return math.isclose(float(f"{value:.{digits}g}"), value, rel_tol=4e-16)
