"""A formula as plain text, as Qt's rich text, and as LaTeX."""

import html
import string
import unicodedata
from itertools import groupby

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


def rich_text(
    formula: Formula, digits: int = DIGITS, terms: int = TERMS, *, stacked: bool = False, ink: str = "gray"
) -> str:
    """HTML that Qt understands. It wraps as text does, unless it holds a matrix or its fractions are `stacked`.

    Qt can set those only as a table. `ink` is the colour of their rules and brackets.
    """
    marks = lay_out(formula, digits, terms)
    blocks = (Grid, Stack) if stacked else Grid
    if not any(isinstance(mark, blocks) for mark in marks):
        return _rich(marks)
    cells: list[str] = []
    for is_block, group in groupby(marks, lambda mark: isinstance(mark, blocks)):
        run = [*group]
        cells += [_rich_block(mark, ink) for mark in run] if is_block else [_unbroken(run)]
    return _table(["".join(f'<td valign="middle">{cell}</td>' for cell in cells)])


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


def _rich(marks: Marks) -> str:
    def one(mark: Mark) -> str:
        match mark:
            case str():
                return html.escape(mark)
            case Symbol(name, sub, sup):
                letter = html.escape(name) if name == "Σ" else f"<i>{html.escape(name)}</i>"
                scripts = (("sup", sup), ("sub", sub))
                return letter + "".join(f"<{tag}>{html.escape(text)}</{tag}>" for tag, text in scripts if text)
            case Words(text) | Digits(text):
                return html.escape(text)
            case Raised(inner):
                return f"<sup>{_rich(inner)}</sup>"
            case Root(inner):
                return f"√({_rich(inner)})"
            case Stack():
                return _rich(mark.inline)
            case Grid():
                return html.escape(_plain([mark]))

    return "".join(map(one, marks))


def _unbroken(marks: Marks) -> str:
    return _rich(marks).replace(" ", "&nbsp;")


def _table(rows: list[str]) -> str:
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<table cellspacing="0" cellpadding="1" style="white-space:nowrap">{body}</table>'


def _rich_block(mark: Mark, ink: str) -> str:
    def ruled(*sides: str) -> str:
        return ";".join(f"border-{side}:1px solid {html.escape(ink)}" for side in sides)

    if isinstance(mark, Stack):
        above = f'<td align="center" style="{ruled("bottom")}">{_unbroken(mark.above)}</td>'
        return _table([above, f'<td align="center">{_unbroken(mark.below)}</td>'])
    assert isinstance(mark, Grid)
    rows = ["".join(f'<td align="right">&nbsp;{_unbroken(cell)}&nbsp;</td>' for cell in row) for row in mark.rows]
    left, right = (
        f'<td rowspan="{len(rows)}" style="{ruled(side, "top", "bottom")}">&nbsp;</td>' for side in ("left", "right")
    )
    return _table([left + rows[0] + right, *rows[1:]])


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
