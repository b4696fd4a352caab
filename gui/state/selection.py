"""What the user has picked in the graph, and what the pointer is over."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from backscope.model.network.network import Architecture


@dataclass(frozen=True)
class Neuron:
    layer: int
    index: int


@dataclass(frozen=True)
class Edge:
    """The weight from `source` in the layer before to `target` in `layer`; with no `source`, that neuron's bias."""

    layer: int
    source: int | None
    target: int


@dataclass(frozen=True)
class WholeLayer:
    layer: int


Part = Neuron | Edge | WholeLayer


class Selection(QObject):
    changed = Signal()
    hover_changed = Signal()
    zoom_asked = Signal(float)
    """The graph is to zoom by this factor, on the selection if there is one. 0 fits it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.part: Part | None = None
        self.hovered: Part | None = None

    def select(self, part: Part | None) -> None:
        if part != self.part:
            self.part = part
            self.changed.emit()

    def zoom(self, factor: float) -> None:
        self.zoom_asked.emit(factor)

    def hover(self, part: Part | None) -> None:
        if part != self.hovered:
            self.hovered = part
            self.hover_changed.emit()


def exists(part: Part, architecture: Architecture) -> bool:
    sizes = architecture.sizes
    if part.layer > architecture.depth:
        return False
    if isinstance(part, Edge):
        has_source = architecture.biases[part.layer - 1] if part.source is None else part.source < sizes[part.layer - 1]
        return has_source and part.target < sizes[part.layer]
    return isinstance(part, WholeLayer) or part.index < sizes[part.layer]
