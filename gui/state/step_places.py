"""Where in the graph, and when in the pass, each step of a worked solution happens."""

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


def part_of(key: Key, depth: int) -> Part:
    if key.kind in ("loss", "total"):
        return WholeLayer(depth)
    if key.kind in ("gradient", "updated"):
        return Edge(key.layer, key.source, key.neuron)
    return Neuron(key.layer, key.neuron)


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
