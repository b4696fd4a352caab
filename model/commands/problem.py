"""Make a problem with round numbers from a seed. The same seed gives the same problem on every machine."""

import argparse
from pathlib import Path

from backscope.model.commands.console import say
from backscope.model.network.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS
from backscope.model.network.losses import LOSSES, SOFTMAX_DERIVATIVES
from backscope.model.problems.problem_file import problem_text, save_problem
from backscope.model.problems.seeded import seeded_problem


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", required=True, help="any number or name, such as a student's")
    parser.add_argument(
        "--sizes", metavar="N", type=int, nargs="+", default=[2, 2, 2], help="from the input on (2 2 2)"
    )
    parser.add_argument("--activation", type=str.lower, choices=HIDDEN_ACTIVATIONS, default="sigmoid")
    parser.add_argument("--output-activation", type=str.lower, choices=ACTIVATIONS)
    parser.add_argument("--loss", type=str.lower, choices=LOSSES, default="half-squared-error")
    parser.add_argument("--softmax-derivative", type=str.lower, choices=SOFTMAX_DERIVATIVES, default="exact")
    parser.add_argument("--samples", metavar="N", type=int, default=1, help="the samples in the batch (1)")
    parser.add_argument("--no-biases", action="store_true", help="leave the biases out")
    parser.add_argument("--forward-only", action="store_true", help="leave out the targets, the loss and the rate")
    parser.add_argument("--out", metavar="FILE", type=Path, help="save the problem file in place of printing it")


def execute(arguments: argparse.Namespace) -> int:
    problem = seeded_problem(
        arguments.seed,
        arguments.sizes,
        arguments.activation,
        arguments.output_activation,
        None if arguments.forward_only else arguments.loss,
        samples=arguments.samples,
        biases=not arguments.no_biases,
        softmax_derivative=arguments.softmax_derivative,
    )
    if arguments.out:
        save_problem(problem, arguments.out)
    say(f"Saved {arguments.out}" if arguments.out else problem_text(problem).rstrip("\n"))
    return 0
