"""The right of the problem dialog: the samples, how W is laid out, and each layer's weights and biases."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QLayout, QRadioButton, QScrollArea, QToolButton, QWidget

from backscope.gui.homework.grid import Attempt, GridView
from backscope.gui.theme.colours import Theme
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import BODY, BOLD, SMALL, font
from backscope.gui.widgets.controls import STRETCH, choice_box, column, described, holding, label, plain_button, row
from backscope.model.network.activations import ACTIVATIONS, HIDDEN_ACTIVATIONS
from backscope.model.problems.draft import Draft, Grid

_LEAST_BOX = 250
_LAYOUTS = {
    "from-to": "W[from][to]: a row for each input of the layer, as in z = xW + b",
    "to-from": "W[to][from]: a row for each neuron of the layer, as in z = Wx + b and PyTorch",
}


class Numbers(QScrollArea):
    filled = Signal()
    """Enter has run past the last cell of the last grid."""

    def __init__(self, draft: Draft, theme: Theme, attempt: Attempt, after: QWidget) -> None:
        """Tab comes here from `after`."""
        super().__init__(widgetResizable=True)
        self._draft, self._theme, self._attempt, self._after = draft, theme, attempt, after
        self._stops: list[QWidget] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.grids: dict[Grid, GridView] = {}
        self._boxes: dict[Grid, QWidget] = {}
        self._updates: list[Callable[[], object]] = []
        self._sizes: tuple[int, ...] = ()

    def refresh(self) -> None:
        if self._draft.sizes == self._sizes:
            self._update()
            return
        self._sizes, page = self._draft.sizes, self._build()
        self._update()  # on show, each part that it hides or resizes would have the page laid out again
        self.setWidget(page)
        for earlier, later in pairwise(self._stops):
            self.setTabOrder(earlier, later)

    def point_at(self, grid: Grid, row: int, column: int) -> None:
        self.ensureWidgetVisible(self.grids[grid], 0, 4 * GAP)
        self.grids[grid].point_at(row, column)

    def _update(self) -> None:
        draft = self._draft
        for grid, view in self.grids.items():
            view.refresh()
            shown = {"y": draft.goal != "forward", "b": grid.layer not in draft.without_biases}
            self._boxes[grid].setVisible(shown.get(grid.letter, True))
        for update in self._updates:
            update()

    def _build(self) -> QWidget:
        self.grids, self._boxes, self._updates, self._stops = {}, {}, [], [self._after]
        draft = self._draft
        samples = self._pair(Grid("x"), Grid("y"))
        choices = [self._layout_choice(name, title) for name, title in _LAYOUTS.items()]
        layout = column(label("How are your weight matrices laid out?", BODY, BOLD), *choices, spacing=5)
        page = column(samples, layout, *map(self._layer, draft.layers), STRETCH, spacing=2 * GAP)
        page.setContentsMargins(0, 0, GAP, 0)
        return holding(page)

    def _layout_choice(self, name: str, title: str) -> QRadioButton:
        choice = described(QRadioButton(title), title, "It holds for every W. Changing it turns the grids")
        choice.setObjectName(name)
        choice.setFont(font())
        choice.clicked.connect(lambda: self._attempt(lambda: setattr(self._draft, "layout", name)))
        self._updates.append(lambda: choice.setChecked(self._draft.layout == name))
        self._stops.append(choice)
        return choice

    def _layer(self, layer: int) -> QLayout:
        draft, is_last = self._draft, layer == self._draft.layers[-1]
        names = list(ACTIVATIONS if is_last else HIDDEN_ACTIVATIONS)
        activation = choice_box(
            f"Activation of layer {layer}",
            "The function that turns each sum z into a",
            {ACTIVATIONS[name].title: name for name in names},
            lambda name: self._attempt(lambda: draft.set_activation(layer, name)),
        )
        activation.setObjectName(f"activation_{layer}")
        biases = described(QCheckBox("with biases"), f"Layer {layer} has biases")
        biases.setObjectName(f"biases_{layer}")
        biases.clicked.connect(lambda: self._attempt(lambda: draft.without_biases.symmetric_difference_update({layer})))
        for control in (activation, biases):
            control.setFont(font())
            self._stops.append(control)
        self._updates += [
            lambda: activation.setCurrentIndex(names.index(draft.activation(layer))),
            lambda: biases.setChecked(layer not in draft.without_biases),
        ]
        title = label(f"Layer {layer}" + " (output)" * is_last, BODY, BOLD)
        title.setMinimumWidth(120)
        return column(
            row(title, activation, biases, STRETCH), self._pair(Grid("W", layer), Grid("b", layer)), spacing=4
        )

    def _pair(self, first: Grid, second: Grid) -> QLayout:
        """Two grids side by side, or where they are wide, one above the other."""
        boxes, pair = (self._box(first), self._box(second)), row(spacing=3 * GAP)
        for box in boxes:
            pair.addWidget(box, 0, Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
        pair.addStretch(1)

        def arrange() -> None:
            left = max(_LEAST_BOX, *(view.width() for grid, view in self.grids.items() if grid.letter in "xW"))
            right = max(view.width() for grid, view in self.grids.items() if grid.letter in "yb")
            fits = left + right + 6 * GAP < self.width()
            boxes[0].setFixedWidth(left)
            pair.setDirection(pair.Direction.LeftToRight if fits else pair.Direction.TopToBottom)
            pair.setSpacing(3 * GAP if fits else GAP)

        self._updates.append(arrange)
        return pair

    def _box(self, grid: Grid) -> QWidget:
        draft = self._draft
        view = self.grids[grid] = GridView(draft, grid, self._theme, self._attempt)
        view.filled.connect(partial(self._leave, grid))
        name = {"x": "Inputs x", "y": "Targets y", "W": "Weights W", "b": "Biases b"}[grid.letter]
        title = label(name, BODY, BOLD) if grid.letter in "xy" else label(name)
        shape, waiting = label("", SMALL, role="muted"), label("Choose a layout above first.", SMALL, role="muted")
        paste = _small_button("Paste", f"Paste {grid.title} from the clipboard (Ctrl+V in the grid)", view.paste)
        turn = _small_button("Transpose", "Swap rows and columns", lambda: self._attempt(lambda: draft.transpose(grid)))
        paste.setObjectName(f"paste_{grid.letter}{grid.layer or ''}")
        paste.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Ctrl+V does the same
        self._stops += [turn, view]

        def update() -> None:
            (rows, columns), is_open = draft.shape(grid), grid.letter != "W" or draft.layout is not None
            shape.setText(f"{rows}×{columns}")
            for part in (shape, paste, view):
                part.setVisible(is_open)
            waiting.setVisible(not is_open)
            turn.setVisible(is_open and grid.letter == "W" and rows == columns > 1)

        self._updates.append(update)
        heading = row(title, shape, paste, turn, STRETCH, spacing=6)
        self._boxes[grid] = holding(column(heading, view, waiting, spacing=3))
        return self._boxes[grid]

    def _leave(self, grid: Grid) -> None:
        """Typing runs on from one grid into the next."""
        shown = [each for each, view in self.grids.items() if view.isVisible()]
        following = shown[shown.index(grid) + 1 :]
        if not following:
            self.filled.emit()
        elif self._draft.layout or following[0].letter == "y":
            self.point_at(following[0], 0, 0)
        else:  # to the question of the layout
            self.grids[grid].focusNextChild()


def _small_button(text: str, tip: str, clicked: Callable[[], object]) -> QToolButton:
    result = plain_button(text, tip, clicked, "small")
    result.setFont(font(SMALL))
    return result
