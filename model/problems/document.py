"""A problem and its worked solution as a page of text, Markdown or LaTeX."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from backscope.model.arrays import Array, Report, unreported
from backscope.model.explain.formula import Equation, Formula, Matrix, Number, Symbol
from backscope.model.explain.neuron import DIAGONAL, under_rule
from backscope.model.explain.render import latex, latex_words, plain_text
from backscope.model.explain.rules import forward_rule, loss_rule
from backscope.model.limits import MAX_WRITTEN_TERMS, require_at_most
from backscope.model.network.losses import LOSSES
from backscope.model.network.network import Network
from backscope.model.problems.solution import Solution

WIDEST = 6
"""A matrix with more columns would run off the page, so it is written in blocks of columns."""


@dataclass(frozen=True)
class Format:
    title: Callable[[str], str]
    heading: Callable[[str], str]
    words: Callable[[str], str]
    maths: Callable[[Formula, int, int], str]
    line: Callable[[str, str], str]
    """Given a step's number, if it has one, and its maths."""
    end: str = ""


def _markdown_words(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>#$|~&!])", r"\\\1", text)


_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath}
\usepackage[margin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\setlength{\lineskip}{4pt}
\setlength{\lineskiplimit}{4pt}
\raggedright
\begin{document}
"""
FORMATS = {
    "text": Format(str, "\n{}".format, str, plain_text, lambda number, maths: f"{number:>5}  {maths}"),
    "markdown": Format(
        lambda text: f"# {_markdown_words(text)}\n",
        lambda text: f"## {_markdown_words(text)}\n",
        lambda text: f"{_markdown_words(text)}\n",
        latex,
        lambda number, maths: f"$$\n{maths}" + (rf" \tag{{{number}}}" if number else "") + "\n$$\n",
    ),
    "latex": Format(
        lambda text: rf"{_PREAMBLE}\section*{{{latex_words(text)}}}",
        lambda text: rf"\subsection*{{{latex_words(text)}}}",
        lambda text: f"{latex_words(text)}\n",
        latex,
        # Inline maths, since TeX then breaks a long line at its signs.
        lambda number, maths: (
            rf"\hangindent=4em\makebox[3em][l]{{{number and f'({number})'}}}$\displaystyle {maths}$" + "\n"
        ),
        r"\end{document}" + "\n",
    ),
}
SUFFIXES = {".txt": "text", ".md": "markdown", ".tex": "latex"}


def write_up(
    solution: Solution, form: str = "text", digits: int = 6, *, solved: bool = True, report: Report = unreported
) -> str:
    """The problem in one of `FORMATS`, with every step in full; or if not `solved`, the questions alone."""
    problem, out = solution.problem, FORMATS[form]
    require_at_most(problem.network.weight_count * len(problem.inputs), MAX_WRITTEN_TERMS, "products to write out")
    terms = max(*problem.network.sizes, len(problem.inputs))

    def written(part: Formula, number: str = "") -> str:
        return out.line(number, out.maths(part, digits, terms))

    lines = [out.title(" ".join(problem.title.split()) or "Problem")]
    lines += [out.words(part) if isinstance(part, str) else written(part) for part in _statement(solution)]
    if solved:
        for stage, start, end in zip(solution.stages, solution.starts, solution.starts[1:], strict=False):
            lines.append(out.heading(stage.heading))
            for index in range(start, end):
                report(index / len(solution))
                step = solution[index]
                lines.append(written(step.formula, str(index + 1)))
                lines += [out.words(step.note)] if step.note else []
        lines.append(out.heading("Results"))
        lines += [out.words(part) if isinstance(part, str) else written(part) for part in _results(solution)]
    return "\n".join(lines) + "\n" + out.end


def _stated(symbol: Formula, values: Array, *, given: bool = False) -> Iterator[Formula]:
    for start in range(0, values.shape[1], WIDEST):
        block = values[:, start : start + WIDEST]
        if values.shape[1] > WIDEST:
            yield f"Columns {start + 1} to {start + block.shape[1]}:"
        yield Equation(symbol, Matrix(tuple(tuple(Number(value, given) for value in row) for row in block.tolist())))


def _vector(solution: Solution, values: Array) -> Array:
    return values[None, :] if solution.work.notation.in_rows else values[:, None]


def _statement(solution: Solution) -> Iterator[Formula]:
    """Sentences, as strings, and formulas."""
    problem, work, n = solution.problem, solution.work, solution.work.notation
    yield (
        f"A {'-'.join(map(str, problem.network.sizes))} network, in {n.style} notation. Each weight matrix has a row "
        "for each neuron of the layer before, and a column for each neuron of its own layer."
    )
    for number, layer in enumerate(problem.network.layers, 1):
        yield forward_rule(work, number)
        yield from _stated(n.weights(number), layer.weights, given=True)
        if layer.biases is not None:
            yield from _stated(n.parameter(number, None, None), _vector(solution, layer.biases), given=True)
    yield f"The {len(problem.inputs)} samples:" if n.batched else "The sample:"
    for sample, inputs in enumerate(problem.inputs):
        yield from _stated(n.a(0, None, sample), _vector(solution, inputs), given=True)
        if problem.targets is not None:
            yield from _stated(n.y(None, sample), _vector(solution, problem.targets[sample]), given=True)
    asked = ["every activation"]
    if problem.targets is not None:
        yield f"The loss is the {LOSSES[problem.objective.loss].title}" + (
            ", averaged over the samples:" if n.batched else ":"
        )
        yield loss_rule(work)
        asked += ["the loss", "its gradient"]
        if problem.objective.softmax_derivative == "diagonal":
            yield f"Use the diagonal of the softmax's derivative. {DIAGONAL.text}"
    if problem.rate is not None:
        has_biases = any(problem.network.architecture.biases)
        yield "The learning rate" + (
            ", which leaves the biases as they are:" if has_biases and not problem.update_biases else ":"
        )
        yield Equation(Symbol("α"), Number(problem.rate, whole=True))
        asked.append("the parameters after one step of gradient descent")
    yield f"Find {', '.join(asked[:-1])}{' and ' if asked[1:] else ''}{asked[-1]}."


def _results(solution: Solution) -> Iterator[Formula]:
    trace, n = solution.problem.trace, solution.work.notation

    def parameters(network: Network, name: Callable[[Formula], Formula], mark: str = "") -> Iterator[Formula]:
        for number, layer in enumerate(network.layers, 1):
            yield from _stated(name(n.weights(number, mark)), layer.weights)
            if layer.biases is not None:
                yield from _stated(name(n.parameter(number, None, None, mark)), _vector(solution, layer.biases))

    for sample, output in enumerate(trace.output):
        yield from _stated(n.a(trace.depth, None, sample), _vector(solution, output))
    if trace.has_backward:
        yield Equation(n.loss(), Number(trace.loss))
        yield from parameters(trace.gradient, n.gradient)
        if trace.objective.softmax_derivative == "diagonal":
            yield "Those are by the diagonal rule, an approximation. The exact rule gives:"
            yield from parameters(under_rule(trace, "exact").gradient, n.gradient)
    if trace.has_update:
        yield "After the update:"
        yield from parameters(trace.update.network, lambda symbol: symbol, "+")
        yield Equation(Symbol(n.loss().name, sup="+"), Number(trace.update.loss))
