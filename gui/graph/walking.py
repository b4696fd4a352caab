"""Moving the selection through the network with the keyboard."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from backscope.gui.state.passing import Pass
from backscope.gui.state.selection import Edge, Neuron, Part, WholeLayer

KEYS = (
    "Arrows move between neurons. Shift+Up and Shift+Down go through a neuron's incoming weights, Home selects its "
    "layer, and Enter makes an output the target."
)
_ACROSS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
_DOWN = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


def walked(shown: Pass, part: Part | None, event: QKeyEvent) -> Part | None:
    """Where the key leads from `part`; None if it is not one of `KEYS`."""
    sizes, key = shown.trace.network.sizes, event.key()
    across, down = (next((by for its, by in keys.items() if its == key), 0) for keys in (_ACROSS, _DOWN))
    if key == Qt.Key.Key_Home:
        return WholeLayer(max(part.layer, 1) if part else 1)
    if not (across or down):
        return None
    if part is None:
        return Neuron(1, 0)
    layer = part.layer
    index = part.index if isinstance(part, Neuron) else part.target if isinstance(part, Edge) else 0
    if down and layer and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        source = part.source + down if isinstance(part, Edge) and part.source is not None else min(down, 0)
        return Edge(layer, source % sizes[layer - 1], index)
    if down:
        return Neuron(layer, (index + down * isinstance(part, Neuron)) % sizes[layer])
    beside = min(max(layer + across, 0), len(sizes) - 1)
    if isinstance(part, WholeLayer):
        return WholeLayer(max(beside, 1))
    return Neuron(beside, int((index + 0.5) / sizes[layer] * sizes[beside]))
