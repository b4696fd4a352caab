"""A network as another program stored it, and the questions that this leaves open."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from backscope.model.arrays import Array
from backscope.model.errors import BackscopeError
from backscope.model.exchange.record import Record

FROM_TO, TO_FROM = LAYOUTS = ("from-to", "to-from")
"""Whether a matrix has a row for each neuron before (x @ W), or for each neuron after (W @ x, as in PyTorch)."""


class StoredLayer(NamedTuple):
    weights: Array
    biases: Array | None

    def laid_out(self, layout: str) -> Array:
        """The weights as [from][to], if they are stored in `layout`."""
        return self.weights if layout == FROM_TO else self.weights.T


class Arrangement(NamedTuple):
    """One way in which the stored layers fit together."""

    order: tuple[str, ...]
    layout: str


@dataclass(frozen=True, eq=False)
class Draft:
    """All that the source says. `completion.complete` turns it into a run, given `Answers` for the rest."""

    layers: Mapping[str, StoredLayer]
    arrangements: tuple[Arrangement, ...]
    activations: tuple[str, ...] | None = None
    """One for each layer, the output's too."""
    entry: tuple[Array, Array] | None = None
    """The scale and then the shift that the source itself applies to what it is fed."""
    class_names: tuple[str, ...] = ()
    regresses: bool = False
    """Whether the source is known to predict values, not classes."""
    record: Record | None = None
    notes: tuple[str, ...] = ()
    """What was done to the source to read it, in sentences for the user."""
    title: str = "Imported network"

    def ends(self, arrangement: Arrangement) -> tuple[int, int]:
        """The numbers of inputs and outputs."""
        first, last = (self.layers[arrangement.order[at]].laid_out(arrangement.layout) for at in (0, -1))
        return first.shape[0], last.shape[1]


@dataclass(frozen=True)
class Answers:
    """What the user says of a draft. Each field answers the `Question` of its name; lists have commas between items."""

    order: str | None = None
    layout: str | None = None
    activation: str | None = None
    """One for all hidden layers, one for each of them, or one for each layer with the output's last."""
    output_activation: str | None = None
    input_scale: str | None = None


class Question(NamedTuple):
    name: str
    """The field of `Answers` that it fills."""
    about: str
    """What is not recorded, to follow "it does not record"."""
    choices: tuple[str, ...]


class UnansweredError(BackscopeError):
    """The draft cannot be completed until `questions` are answered."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self.questions = tuple(questions)
        super().__init__(self.asking(lambda name: f"{name}="))

    def asking(self, spell: Callable[[str], str]) -> str:
        """The message, with each answer called what `spell` makes of its name."""
        missing = " or ".join(question.about for question in self.questions)
        wanted = " and ".join(
            f"{spell(name)} ({' | '.join(choices[:6])}{' | ...' * (len(choices) > 6)})"
            for name, _, choices in self.questions
        )
        return f"it does not record {missing}; give {wanted}"


def items(answer: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in answer.split(","))
