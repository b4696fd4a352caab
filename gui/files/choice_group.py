"""One open question about an imported network: its choices, each with how the network does under it."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QLabel, QLineEdit, QProgressBar, QRadioButton, QWidget

from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import BODY, BOLD, SMALL
from backscope.gui.widgets.controls import as_menu_text, described, label, row, set_role
from backscope.model.exchange.completion import Trial
from backscope.model.exchange.draft import FROM_TO, TO_FROM, Question
from backscope.model.network.activations import ACTIVATIONS
from backscope.model.numbers import figures, percent

_HEADINGS = {
    "order": "Order of the layers",
    "layout": "Layout of the matrices",
    "activation": "Activation of the hidden layers",
    "output_activation": "Activation of the output",
    "input_scale": "Inputs that it was trained on",
}
_TITLES = {
    FROM_TO: "x @ W: a row for each input",
    TO_FROM: "W @ x: a row for each neuron",
    "unit": "From 0 to 1",
    "raw": "Raw, as the data has them",
    "symmetric": "From −1 to 1",
    "standard": "Standardised to mean 0, deviation 1",
    **{name: activation.title[:1].upper() + activation.title[1:] for name, activation in ACTIVATIONS.items()},
}


class ChoiceGroup(QWidget):
    changed = Signal()
    typed = Signal()
    """The answer that is typed, not picked, is another."""

    def __init__(self, question: Question, heading: str = "", example: str = "") -> None:
        """With an `example`, a last choice takes a typed answer."""
        super().__init__()
        self.question = question
        self.setAccessibleName(heading := heading or _HEADINGS[question.name])
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(GAP + 4)
        grid.setVerticalSpacing(5)
        grid.setColumnStretch(0, 1)
        grid.addWidget(label(heading, BODY, BOLD), 0, 0)
        self._captions = [self._figure(0, column, SMALL) for column in (2, 3)]
        self._buttons = QButtonGroup(self)
        self._figures: list[tuple[QProgressBar, QLabel, QLabel]] = []
        self._field = described(QLineEdit(placeholderText=example), "One activation for each hidden layer")
        is_order = question.name == "order"
        for choice in question.choices:
            self._add(choice.replace(",", " → ") if is_order else _TITLES.get(choice, choice))
        if example:
            self._add("By layer", self._field)
            self._field.textEdited.connect(self._take_typed)
        self._buttons.idClicked.connect(self.changed)

    @property
    def typed_answer(self) -> str | None:
        return ",".join(self._field.text().lower().replace(",", " ").split()) or None

    @property
    def answer(self) -> str | None:
        return None if self._buttons.checkedId() < 0 else self._choices[self._buttons.checkedId()]

    def choose(self, answer: str | None) -> None:
        if answer and answer in self._choices:
            self._buttons.button(self._choices.index(answer)).setChecked(True)

    def show_trials(self, best_with: Callable[[str], Trial | None]) -> None:
        found = [best_with(choice) if choice else None for choice in self._choices]
        classifies = any(trial and trial.accuracy is not None for trial in found)
        self._captions[0].setText("accuracy" * classifies)
        self._captions[1].setText("loss" * any(found))
        for trial, (bar, accuracy, loss) in zip(found, self._figures, strict=False):
            share = trial.accuracy if trial else None
            bar.setVisible(share is not None)
            bar.setValue(round(1000 * (share or 0)))
            accuracy.setText("" if share is None else percent(share))
            set_role(accuracy, "")
            loss.setText(figures(trial.loss) if trial else "")

    @property
    def _choices(self) -> list[str | None]:
        return [*self.question.choices, self.typed_answer]

    def _add(self, title: str, beside: QWidget | None = None) -> None:
        number = len(self._figures)
        button = described(QRadioButton(as_menu_text(title)), title, f"{self.accessibleName()}: {title}")
        self._buttons.addButton(button, number)
        self._grid.addLayout(row(button, beside), number + 1, 0)
        bar = described(QProgressBar(textVisible=False, maximum=1000), f"Accuracy with {title}")
        bar.setFixedWidth(96)
        self._grid.setColumnMinimumWidth(1, 96)
        self._grid.addWidget(bar, number + 1, 1)
        self._figures.append((bar, self._figure(number + 1, 2), self._figure(number + 1, 3)))

    def _figure(self, line: int, column: int, size: int = BODY) -> QLabel:
        figure = label("", size, role="muted")
        figure.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        figure.setMinimumWidth(54)
        self._grid.addWidget(figure, line, column)
        return figure

    def _take_typed(self) -> None:
        self._buttons.button(len(self.question.choices)).setChecked(True)
        self.typed.emit()
        self.changed.emit()
