"""Work a problem through step by step: the forward pass, the loss, the backward pass and the update."""

import argparse
from pathlib import Path
from typing import Any

from backscope.model.commands.console import add_json_option, progress_bar, say, say_json
from backscope.model.errors import BackscopeError, naming
from backscope.model.explain.notation import NOTATIONS
from backscope.model.files.atomic import atomic_write, same_file
from backscope.model.network.network import Network
from backscope.model.network.trace import Trace
from backscope.model.problems.document import FORMATS, SUFFIXES, write_up
from backscope.model.problems.problem_file import load_problem
from backscope.model.problems.solution import Solution


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("problem", metavar="PROBLEM.json", type=Path, help="a problem file")
    parser.add_argument("--notation", type=str.lower, choices=NOTATIONS, help="column, or row for the diagonal rule")
    parser.add_argument("--digits", metavar="N", type=int, default=6, help="significant figures, from 1 to 15 (6)")
    parser.add_argument("--format", type=str.lower, choices=FORMATS, help="text, unless --out ends in .md or .tex")
    parser.add_argument("--out", metavar="FILE", type=Path, help="write to a file")
    parser.add_argument("--questions", action="store_true", help="state the problem without solving it")
    add_json_option(parser)


def execute(arguments: argparse.Namespace) -> int:
    out = arguments.out
    if not 1 <= arguments.digits <= 15:
        raise BackscopeError(f"--digits must be from 1 to 15, not {arguments.digits}")
    if arguments.json and (out or arguments.format or arguments.questions):
        raise BackscopeError("--json prints the results alone, so it cannot go with --out, --format or --questions")
    form = arguments.format or (SUFFIXES.get(out.suffix.lower()) if out else "text")
    if form is None:
        raise BackscopeError(f"{out}: end its name in {', '.join(SUFFIXES)}, or give --format")
    problem = load_problem(arguments.problem)
    if arguments.json:
        say_json(_results(problem.trace))
        return 0
    if out and same_file(out, arguments.problem):
        raise BackscopeError(f"{out}: that is the problem itself; write to another file")
    with naming(arguments.problem), progress_bar("Writing") as report:
        solution = Solution(problem, arguments.notation)
        page = write_up(solution, form, arguments.digits, solved=not arguments.questions, report=report)
    if out:
        with atomic_write(out) as file:
            file.write(page.encode())
    say(f"Saved {out}" if out else page.rstrip("\n"))
    return 0


def _results(trace: Trace) -> dict[str, Any]:
    def weights(network: Network | None) -> Any:
        return network and [layer.weights for layer in network.layers]

    def biases(network: Network | None) -> Any:
        return [layer.biases for layer in network.layers] if network and any(network.architecture.biases) else None

    gradient = trace.gradient if trace.has_backward else None
    after = trace.update.network if trace.has_update else None
    return {
        "activations": trace.a[1:],
        "loss": trace.loss if trace.has_backward else None,
        "grad_weights": weights(gradient),
        "grad_biases": biases(gradient),
        "weights_after": weights(after),
        "biases_after": biases(after),
    }
