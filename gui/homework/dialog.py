"""The dialog in which a problem is typed, pasted or made from a seed."""

import secrets
from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QLineEdit, QSizePolicy, QSpinBox, QToolButton, QWidget

from backscope.gui.homework.files import choose_problem
from backscope.gui.homework.numbers import Numbers
from backscope.gui.state.document import Document
from backscope.gui.state.state import AppState
from backscope.gui.theme.measures import GAP
from backscope.gui.theme.type import SMALL, font
from backscope.gui.widgets.controls import (
    STRETCH,
    choice_box,
    column,
    described,
    holding,
    label,
    plain_button,
    row,
    set_role,
)
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_DRAFT_SAMPLES
from backscope.model.network.losses import LOSSES, SOFTMAX_DERIVATIVES
from backscope.model.problems.draft import GOALS, CellError, Draft

_ADVICE = "Type numbers such as 0.5 or −1/3; Enter moves on. Ctrl+V pastes from numpy, MATLAB or a spreadsheet."


def new_problem(state: AppState) -> None:
    homework = state.homework
    homework.draft = homework.draft or Draft(layout=homework.layout)
    ProblemDialog(state, homework.draft, None).open()


def edit_problem(state: AppState) -> None:
    state.training.pause()
    draft = Draft.of(state.homework.problem(), state.homework.layout or "from-to")
    ProblemDialog(state, draft, state.document).open()


class ProblemDialog(QDialog):
    def __init__(self, state: AppState, draft: Draft, editing: Document | None) -> None:
        super().__init__(state.window)
        self._state, self._draft, self._editing = state, draft, editing
        self.setObjectName("problem_dialog")
        self.setWindowTitle("Edit the problem" if editing else "New problem")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._updates: list[Callable[[], object]] = []
        form = self._form()
        self._numbers = Numbers(draft, state.theme, self._attempt, self._fill_button)
        self._message = label(wrap=True)
        self._message.setObjectName("problem_message")
        self._message.setMinimumHeight(36)
        self._message.setAlignment(Qt.AlignmentFlag.AlignBottom)
        self._undo = plain_button("Undo", "Take back the last change to the grids (Ctrl+Z)", self._take_back)
        checking = plain_button("Check my answers", "", partial(self._finish, checking=True))
        working = plain_button("Work through it", "", partial(self._finish, checking=False))
        # A student who mends a typing error in the middle of a check must not be shown the values.
        self._usual = checking if editing and state.values_hidden else working
        for each, tip in ((checking, "Start with every value hidden"), (working, "Show the solution step by step")):
            described(each, each.text(), tip + " (Ctrl+Enter)" * (each is self._usual))
        set_role(self._usual, "primary")
        self._numbers.filled.connect(checking.setFocus)
        buttons = row(
            plain_button("Open a file…", "Open a problem file in place of typing one", self._open_file),
            self._undo,
            STRETCH,
            plain_button("Cancel", "Close. What was typed for a new problem is kept (Esc)", self.reject),
            checking,
            working,
        )
        self.setLayout(column(row(form, self._numbers, spacing=3 * GAP), self._message, buttons, margin=2 * GAP))
        self.setMinimumSize(880, 560)
        self.resize(1000, min(700, state.window.height() - 30))
        self._show_form(None)
        self._sizes.setFocus()
        self._sizes.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if event.matches(QKeySequence.StandardKey.Undo):
            self._take_back()
        elif is_enter and event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._usual.click()
        elif is_enter and isinstance(focus := self.focusWidget(), QToolButton):
            focus.click()
        else:
            super().keyPressEvent(event)

    def reject(self) -> None:
        self._settle()
        super().reject()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self._numbers.grids:  # they take as long to make as all the rest, so they wait until that shows
            QTimer.singleShot(0, self, self._numbers.refresh)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if self._numbers.grids:
            self._numbers.refresh()

    def _form(self) -> QWidget:
        draft = self._draft
        self._sizes = _field(
            "sizes", "Layer sizes", "The number of inputs, then the neurons of each layer, as in 2 3 1"
        )
        self._sizes.setText(" ".join(map(str, draft.sizes)))
        self._sizes.editingFinished.connect(self._resize_layers)
        samples = described(QSpinBox(minimum=1, maximum=MAX_DRAFT_SAMPLES), "Samples", "The samples in the batch")
        samples.setObjectName("samples")
        samples.setValue(draft.samples)
        samples.valueChanged.connect(self._count_samples)
        learn = described(QCheckBox("The biases learn too"), "The biases learn too", "Otherwise only W is updated")
        learn.setObjectName("update_biases")
        learn.setChecked(draft.update_biases)
        learn.clicked.connect(lambda checked: self._set("update_biases", checked))
        self._seed = _field("seed", "Seed", "Any name or number. The same seed gives the same problem everywhere")
        self._seed.setPlaceholderText("name or number")
        self._seed.returnPressed.connect(self._fill)
        self._fill_button = fill = plain_button(
            "Fill in", "Fill every grid with round numbers from the seed, or from a new one", self._fill
        )
        self._made_seed = ""

        title = _titled(self._text("title", "Title", "A name for the problem"))
        goal = _titled(self._choice("goal", "What to work out", "How far the problem goes", GOALS))
        losses = {name: loss.title for name, loss in LOSSES.items()}
        loss = _titled(
            self._choice("loss", "Loss", "Half squared error is ½ Σ (a − y)²; a batch takes the mean", losses)
        )
        rules = {name: name for name in SOFTMAX_DERIVATIVES}
        rule = _titled(self._choice("softmax_derivative", "Softmax derivative", "Diagonal keeps only s(1 − s)", rules))
        rate = _titled(self._text("rate", "Learning rate α", "The update is w − α·∂E/∂w"))
        self._updates += [
            lambda: samples.setValue(draft.samples),
            lambda: loss.setVisible(draft.goal != "forward"),
            lambda: rule.setVisible(draft.has_softmax_choice),
            lambda: rate.setVisible(draft.goal == "update"),
            lambda: learn.setVisible(draft.goal == "update" and not draft.without_biases.issuperset(draft.layers)),
        ]
        shape = row(_titled(self._sizes), _titled(samples))
        shape.setStretch(0, 1)
        fresh = column(label("Or a fresh problem, from a seed", SMALL, role="muted"), row(self._seed, fill), spacing=3)
        form = holding(column(holding(shape), goal, loss, rule, rate, learn, title, STRETCH, fresh, spacing=10))
        samples.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)  # as tall as the field beside it
        for control in (samples, learn):
            control.setFont(font())
        form.setFixedWidth(220)
        return form

    def _text(self, name: str, title: str, tip: str) -> QLineEdit:
        field = _field(name, title, tip)
        field.textEdited.connect(lambda text: setattr(self._draft, name, text))

        def update() -> None:
            if field.text() != (text := getattr(self._draft, name)):
                field.setText(text)
                field.setCursorPosition(0)

        self._updates.append(update)
        return field

    def _choice(self, name: str, title: str, tip: str, titles: Mapping[str, str]) -> QComboBox:
        box = choice_box(title, tip, {text: value for value, text in titles.items()}, lambda new: self._set(name, new))
        box.setObjectName(name)
        box.setFont(font())
        self._updates.append(lambda: box.setCurrentText(titles[getattr(self._draft, name)]))
        return box

    def _set(self, name: str, value: object) -> None:
        self._attempt(lambda: setattr(self._draft, name, value))

    def _attempt(self, change: Callable[[], object]) -> bool:
        """Make a change and show the draft; or say why it will not do, and point at the cell."""
        refusal = None
        try:
            change()
        except BackscopeError as error:
            refusal = error
        self._show_form(refusal)
        self._numbers.refresh()
        if isinstance(refusal, CellError):
            self._numbers.point_at(refusal.grid, refusal.row, refusal.column)
        return refusal is None

    def _show_form(self, refusal: BackscopeError | None) -> None:
        for update in self._updates:
            update()
        self._undo.setEnabled(self._draft.can_undo)
        text = str(refusal or _ADVICE)
        self._message.setText(text[0].upper() + text[1:])
        set_role(self._message, "danger" if refusal else "muted")

    def _count_samples(self, count: int) -> None:
        if count != self._draft.samples:
            self._set("samples", count)

    def _take_back(self) -> None:
        self._attempt(self._draft.undo)

    def _resize_layers(self) -> None:
        if self._sizes.isModified():
            self._sizes.setModified(False)
            self._settle()

    def _settle(self) -> bool:
        """Take in what is still being typed. A click on a button does not move the focus."""
        for view in self._numbers.grids.values():
            view.finish_typing()
        return self._attempt(lambda: self._draft.set_sizes(self._sizes.text()))

    def _fill(self) -> None:
        if self._seed.text().strip() in ("", self._made_seed):
            self._made_seed = str(1000 + secrets.randbelow(9000))
            self._seed.setText(self._made_seed)
        if self._settle():
            self._attempt(lambda: self._draft.fill(self._seed.text().strip()))

    def _open_file(self) -> None:
        self.reject()
        choose_problem(self._state)

    def _finish(self, *, checking: bool) -> None:
        homework = self._state.homework

        def begin() -> None:
            problem = self._draft.problem()
            homework.check(checking)
            homework.show_problem(problem, replacing=self._editing)

        if self._settle() and self._attempt(begin):
            homework.layout = self._draft.layout
            if not self._editing:
                homework.draft = None
            self.accept()


def _field(name: str, title: str, tip: str) -> QLineEdit:
    field = described(QLineEdit(), title, tip)
    field.setObjectName(name)
    field.setFont(font())
    return field


def _titled(control: QWidget) -> QWidget:
    layout = column(label(control.accessibleName(), SMALL, role="muted"), control, spacing=3)
    layout.setStretch(1, 1)
    return holding(layout)
