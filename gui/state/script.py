"""The beats of a pass, and what the graph shows once each is over."""

from enum import Enum
from functools import cache
from typing import NamedTuple

from backscope.model.network.trace import EdgeQuantity


class Phase(Enum):
    FORWARD = "forward"
    BACKWARD = "backward"
    UPDATE = "update"


class Move(Enum):
    INPUT = "input"
    SIGNAL = "signal"
    """a·w flows into `layer`."""
    LOSS = "loss"
    """The output meets the target, which gives the output's δ."""
    ERROR = "error"
    """w·δ flows back from `layer`, and adds up into the δ of the layer before."""
    GRADIENT = "gradient"
    """The edges into `layer` show ∂E/∂w."""
    UPDATE = "update"


class Beat(NamedTuple):
    move: Move
    layer: int

    @property
    def phase(self) -> Phase:
        if self.move in (Move.INPUT, Move.SIGNAL):
            return Phase.FORWARD
        return Phase.UPDATE if self.move is Move.UPDATE else Phase.BACKWARD

    def edges_show(self, layer: int) -> EdgeQuantity:
        """What the edges into `layer` show."""
        if self.phase is Phase.FORWARD:
            return EdgeQuantity.SIGNAL if layer <= self.layer else EdgeQuantity.WEIGHT
        if self.phase is Phase.UPDATE:
            return EdgeQuantity.CHANGE
        if self.move is Move.LOSS or layer < self.layer:
            return EdgeQuantity.SIGNAL
        return EdgeQuantity.ERROR if (self.move, self.layer) == (Move.ERROR, layer) else EdgeQuantity.GRADIENT

    def has_reached(self, layer: int) -> bool:
        """Whether this beat's phase has crossed the edges into `layer`."""
        if self.phase is Phase.FORWARD:
            return layer <= self.layer
        return self.phase is Phase.UPDATE or (self.move is not Move.LOSS and layer >= self.layer)

    def nodes_show(self, layer: int) -> str | None:
        """The symbol of what the neurons of `layer` show, or None while the signal has not reached them."""
        if self.phase is Phase.FORWARD:
            return "a" if layer <= self.layer else None
        if self.phase is Phase.UPDATE:
            return "a"
        return "δ" if layer >= self.layer - (self.move is not Move.LOSS) else "a"


@cache
def script(depth: int) -> tuple[Beat, ...]:
    """Beat k plays while the position goes from k − 1 to k. Beat 0 is the input, standing still."""
    backward = (Beat(move, layer) for layer in range(depth, 0, -1) for move in (Move.ERROR, Move.GRADIENT))
    forward = (Beat(Move.SIGNAL, layer) for layer in range(1, depth + 1))
    return (Beat(Move.INPUT, 0), *forward, Beat(Move.LOSS, depth), *backward, Beat(Move.UPDATE, 0))


def span(phase: Phase, depth: int) -> tuple[int, int]:
    """The positions at which a phase begins and ends."""
    backward_end = 3 * depth + 1
    spans = {Phase.FORWARD: (0, depth), Phase.BACKWARD: (depth, backward_end)}
    return spans.get(phase, (backward_end, backward_end + 1))
