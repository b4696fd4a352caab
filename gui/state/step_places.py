"""Where in the graph, and when in the pass, each step of a worked solution happens."""

from backscope.gui.state.inspecting import part_of
from backscope.gui.state.script import Beat, Move, Phase, script
from backscope.gui.state.selection import Edge, Neuron, Part, WholeLayer
from backscope.model.explain.formula import Key
from backscope.model.problems.solution import Solution


def position_of(key: Key, depth: int) -> int:
    """The position of the pass at which the graph shows the number at `key`."""
    match key.kind:
        case "arriving" | "slope" | "delta":
            beat = Beat(Move.LOSS, depth) if key.layer == depth else Beat(Move.ERROR, key.layer + 1)
        case "gradient":
            beat = Beat(Move.GRADIENT, key.layer)
        case "updated":
            beat = Beat(Move.UPDATE, 0)
        case _:
            beat = Beat(Move.SIGNAL, key.layer or depth)
    return script(depth).index(beat)


def subject_of(key: Key, depth: int) -> Part:
    """What is selected at a step."""
    part = None if key.kind == "total" else part_of(key)
    return part or WholeLayer(depth)


def step_at(solution: Solution, position: int, sample: int) -> int:
    """The first step that the graph shows at `position`, or else the next to come."""
    depth, firsts = solution.problem.trace.depth, (stage.key(0) for stage in solution.stages)
    ahead = [key for key in firsts if position_of(key, depth) >= position]
    if not ahead:
        return len(solution) - 1
    first = min(ahead, key=lambda key: position_of(key, depth))
    return step_for(solution, first, sample)


def step_for(solution: Solution, key: Key, sample: int) -> int:
    """The step that does to `sample` what that of `key` does to its own."""
    return solution.index_of(key if key.sample is None else key._replace(sample=sample)) or 0


def step_of(solution: Solution, part: Part | None, phase: Phase, sample: int) -> int | None:
    """The step that is most about `part` in a phase."""
    keys = []
    if isinstance(part, Neuron):
        kinds = ("delta", "z") if phase is Phase.BACKWARD else ("z",)
        keys = [Key(kind, part.layer, part.index, None, sample) for kind in kinds]
    elif isinstance(part, Edge):
        kinds = ("updated", "gradient") if phase is Phase.UPDATE else ("gradient",)
        keys = [Key(kind, part.layer, part.target, part.source) for kind in kinds]
    return next((index for key in keys if (index := solution.index_of(key)) is not None), None)
