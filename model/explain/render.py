"""A formula as plain text and as LaTeX."""

import string
import unicodedata

from backscope.model.explain.formula import Formula, Symbol, Words
from backscope.model.explain.layout import Digits, Grid, Mark, Marks, Raised, Root, Stack, lay_out

DIGITS = 4
TERMS = 8

_LOWERED = dict(zip("0123456789aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True))
_RAISED = dict(zip("0123456789()+−,intT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁺⁻˒ⁱⁿᵗᵀ", strict=True))
_COMMANDS = {
    "α": "alpha", "β": "beta", "δ": "delta", "ε": "varepsilon", "λ": "lambda", "μ": "mu", "ρ": "rho", "φ": "varphi",
    "Δ": "Delta", "Φ": "Phi", "Σ": "sum", "∂": "partial", "·": "cdot", "×": "times", "≈": "approx", "⊙": "odot",
    "⊗": "otimes", "←": "leftarrow", "→": "to", "⋯": "cdots", "⋮": "vdots", "⋱": "ddots", "∞": "infty",
}  # fmt: skip
_MATHS = {mark: f"\\{name} " for mark, name in _COMMANDS.items()} | {
    "−": "-", "′": "'", "½": r"\tfrac{1}{2}", "ŷ": r"\hat{y}",
}  # fmt: skip
_IN_MATHS = str.maketrans(_MATHS)
_IN_WORDS = (
    {mark: rf"\ensuremath{{{command}}}" for mark, command in _MATHS.items()}
    | {mark: "\\" + mark for mark in "#$%&_{}"}
    | {mark: rf"\ensuremath{{{mark}}}" for mark in "<>|"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "[": "{[}", "]": "{]}", "\n": " ", '"': "''"}
    | {"–": "--", "—": "---", "“": "``", "”": "''", "‘": "`", "’": "'"}
)


def plain_text(formula: Formula, digits: int = DIGITS, terms: int = TERMS) -> str:
    """One line of Unicode. A matrix is written as MATLAB writes it."""
    return _plain(lay_out(formula, digits, terms))


def latex(formula: Formula, digits: int = DIGITS, terms: int = TERMS) -> str:
    """For maths mode, with amsmath."""
    return _latex(lay_out(formula, digits, terms))


def latex_words(text: str) -> str:
    """Any text as LaTeX that prints it, and that pdflatex takes with its standard fonts."""

    def escaped(mark: str) -> str:
        if mark in _IN_WORDS:
            return _IN_WORDS[mark]
        if " " <= mark <= "~" or ("À" <= mark <= "ÿ" and mark not in "ÐðÞþ÷"):
            return mark
        bare = "".join(
            part for part in unicodedata.normalize("NFKD", mark) if part in string.ascii_letters + "0123456789"
        )
        return bare or f"(U+{ord(mark):04X})"

    return "".join(map(escaped, text))


def _script(text: str, table: dict[str, str], otherwise: str) -> str:
    return "".join(table[mark] for mark in text) if set(text) <= table.keys() else otherwise


def _plain(marks: Marks) -> str:
    def one(mark: Mark) -> str:
        match mark:
            case str():
                return mark
            case Symbol(name, sub, sup):
                below = _script(sub, _LOWERED, f"_{sub}" if "′" in sub else f"[{sub}]")
                return name + _script(sup, _RAISED, f"^{sup}") + below
            case Words(text) | Digits(text):
                return text
            case Raised(inner):
                return _script(_plain(inner), _RAISED, f"^{_plain(inner)}")
            case Root(inner):
                return f"√({_plain(inner)})"
            case Stack():
                return _plain(mark.inline)
            case Grid(rows):
                return "[" + "; ".join(", ".join(map(_plain, row)) for row in rows) + "]"

    return "".join(map(one, marks))


def _latex(marks: Marks) -> str:
    def one(mark: Mark) -> str:
        match mark:
            case str():
                return mark.translate(_IN_MATHS)
            case Symbol(name, sub, sup):
                letter = rf"\hat{{{name[0]}}}" if name.endswith("\u0302") else name.translate(_IN_MATHS)
                scripts = (("^", sup), ("_", sub))
                return letter + "".join(f"{sign}{{{text.translate(_IN_MATHS)}}}" for sign, text in scripts if text)
            case Words(text):
                return rf"\text{{{latex_words(text)}}}"
            case Digits(text):
                mantissa, _, exponent = text.translate(_IN_MATHS).partition("e")
                return rf"{mantissa}{{\times}}10^{{{exponent}}}" if exponent else mantissa
            case Raised(inner):
                return r"^{\top}" if inner == ["T"] else f"^{{{_latex(inner)}}}"
            case Root(inner):
                return rf"\sqrt{{{_latex(inner)}}}"
            case Stack():
                return rf"\frac{{{_latex(mark.above)}}}{{{_latex(mark.below)}}}"
            case Grid(rows):
                body = r" \\ ".join(" & ".join(map(_latex, row)) for row in rows)
                return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"

    return "".join(map(one, marks))
