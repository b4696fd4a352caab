"""The problem file: one JSON object. docs/homework.md describes it."""

import difflib
import json
from pathlib import Path
from typing import Any

import msgspec

from backscope.model.errors import BackscopeError, naming
from backscope.model.files.atomic import atomic_write
from backscope.model.limits import MAX_PROBLEM_BYTES, require_at_most
from backscope.model.problems.problem import Problem

_Rows = list[float | list[float]]


class _Fields(msgspec.Struct):
    inputs: _Rows
    weights: list[_Rows]
    activations: list[str]
    biases: list[float | _Rows | None] | None = None
    targets: _Rows | None = None
    loss: str | None = None
    learning_rate: float | None = None
    update_biases: bool = True
    softmax_derivative: str = "exact"
    layout: str = "from-to"
    title: str = ""


def load_problem(path: Path) -> Problem:
    with naming(path), path.open("rb") as file:
        require_at_most(path.stat().st_size, MAX_PROBLEM_BYTES, "bytes")
        return parse_problem(file.read(MAX_PROBLEM_BYTES))


def parse_problem(content: bytes | str) -> Problem:
    try:
        fields = msgspec.convert(_known(json.loads(content, object_pairs_hook=_without_repeats)), _Fields)
        fields.title.encode()  # JSON can spell half a character, which nothing could print
    except json.JSONDecodeError as error:
        raise BackscopeError(f"not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}") from error
    except UnicodeError as error:
        raise BackscopeError("not valid Unicode text; save it as UTF-8") from error
    except RecursionError as error:
        raise BackscopeError("its lists are nested too deeply") from error
    except ValueError as error:
        raise BackscopeError(str(error).replace("`$.", "`")) from error
    return Problem.build(**msgspec.structs.asdict(fields))


def problem_text(problem: Problem) -> str:
    """The file's text, with a line for each row of numbers."""
    layers = problem.network.layers
    fields: dict[str, Any] = {"title": problem.title} if problem.title else {}
    fields |= {"inputs": problem.inputs.tolist(), "weights": [layer.weights.tolist() for layer in layers]}
    if any(problem.network.architecture.biases):
        fields["biases"] = [None if layer.biases is None else layer.biases.tolist() for layer in layers]
    fields["activations"] = list(problem.network.architecture.activations)
    if problem.targets is not None:
        fields |= {"targets": problem.targets.tolist(), "loss": problem.objective.loss}
        if problem.objective.softmax_derivative != "exact":
            fields["softmax_derivative"] = problem.objective.softmax_derivative
    if problem.rate is not None:
        fields |= {"learning_rate": problem.rate, "update_biases": problem.update_biases}
    return "{\n" + ",\n".join(f'  "{name}": {_laid_out(value, "  ")}' for name, value in fields.items()) + "\n}\n"


def save_problem(problem: Problem, path: Path) -> None:
    with atomic_write(path) as file:
        content = problem_text(problem).encode()
        require_at_most(len(content), MAX_PROBLEM_BYTES, "bytes")  # or it could not be opened again
        file.write(content)


def _laid_out(value: Any, indent: str) -> str:
    if not (isinstance(value, list) and any(isinstance(item, list) for item in value)):
        return json.dumps(value, ensure_ascii=False)
    inner = indent + "  "
    return "[\n" + ",\n".join(inner + _laid_out(item, inner) for item in value) + f"\n{indent}]"


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if name.lower() in fields:
            raise BackscopeError(f"the key {name[:40]!r} is there twice")
        fields[name.lower()] = value
    return fields


def _known(fields: Any) -> dict[str, Any]:
    if not isinstance(fields, dict):
        raise BackscopeError("a problem is one JSON object, with inputs, weights and activations")
    names = _Fields.__struct_fields__
    for name in fields:
        if name not in names:
            near = difflib.get_close_matches(name[:40], names, 1)
            advice = f"did you mean {near[0]!r}?" if near else f"the keys are {', '.join(names)}"
            raise BackscopeError(f"unknown key {name[:40]!r}; {advice}")
    return fields
