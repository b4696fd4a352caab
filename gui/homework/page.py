"""The Steps page: the list of operations, the current one in full, and the user's answer to it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from backscope.gui.actions.table import Actions
from backscope.gui.homework.answering import Answering
from backscope.gui.homework.current_step import CurrentStep
from backscope.gui.homework.step_list import StepList
from backscope.gui.inspector.question import sample_index_note
from backscope.gui.state.state import AppState
from backscope.gui.theme.type import BODY, BOLD, SMALL, TITLE
from backscope.gui.widgets.controls import STRETCH, Panel, button, column, holding, label, menu_button, row
from backscope.model.network.optimizers import OPTIMIZERS

_MENU = (
    *("edit_problem", "save_problem", "open_problem", None),
    *("export_solution_markdown", "export_solution_latex", "export_question_markdown", "export_question_latex", None),
    *("copy_step", "copy_step_latex", "forget_answers"),
)


class StepsPage(Panel):
    def __init__(self, state: AppState, actions: Actions) -> None:
        super().__init__("Steps")
        self._state = state
        more, menu = menu_button("Problem", "Edit, save or export this problem")
        more.setText("Problem")
        for name in _MENU:
            if name:
                menu.addAction(actions[name])
            else:
                menu.addSeparator()
        self._list, self._answering = StepList(state), Answering(state)
        self._note, self._obstacle = label("", SMALL, role="muted", wrap=True), label(role="muted", wrap=True)
        self._obstacle.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._place = label("", BODY, role="muted")
        self._place.setObjectName("step_number")
        self._place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._place.setMinimumWidth(96)
        card = QFrame()
        card.setProperty("role", "well")
        card.setLayout(column(CurrentStep(state, TITLE + 1), self._note, spacing=4, margin=10))
        back, on = (button(actions[name], wide=True) for name in ("previous_step", "next_step"))
        body = column(self._list, card, self._answering, row(back, self._place, on))
        body.setStretch(0, 1)
        self._body = holding(body)
        heading = row(label("Steps", TITLE, BOLD), STRETCH, button(actions["check_answers"]), more, spacing=4)
        self.fill(column(heading, self._body, self._obstacle))
        for part in (self._body, self._obstacle):
            part.setSizePolicy(part.sizePolicy().Policy.Preferred, part.sizePolicy().Policy.Expanding)
        state.changed.connect(self._refresh)

    def showEvent(self, _event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        state, homework = self._state, self._state.homework
        solution = homework.solution
        self._obstacle.setText(homework.obstacle)
        self._obstacle.setVisible(solution is None)
        self._body.setVisible(solution is not None)
        self._list.refresh()
        if not state.values_hidden and self._answering.isAncestorOf(self.window().focusWidget() or self):
            self._list.setFocus()  # or Qt would pass the keys to some button, and Space would press it
        self._answering.setVisible(state.values_hidden)
        if solution:
            self._place.setText(f"{homework.index + 1:,} of {len(solution):,}")
            self._note.setText(note := self._remark(is_last=homework.index == len(solution) - 1))
            self._note.setVisible(bool(note))
            if state.values_hidden:
                self._answering.refresh()

    def _remark(self, *, is_last: bool) -> str:
        """What the formula alone does not say."""
        shown, step = self._state.shown, self._state.homework.current
        trace, style = shown.trace, self._state.inspecting.notation
        if step is None:
            return ""
        if step.note and not self._state.values_hidden:
            return step.note
        if is_last and shown.wants_target:
            return "Click the right class in the graph to go on with the backward pass."
        if is_last and trace.has_update and trace.rule and trace.rule.optimizer != "sgd":
            return f"{OPTIMIZERS[trace.rule.optimizer].title} makes the update. The inspector shows its arithmetic."
        if step.key.kind == "gradient" and trace.sample_count > 1:
            return f"The batch's gradient. The graph shows that of sample {shown.sample + 1} alone."
        if step.key.kind == "slope" and step.key.layer == trace.depth and trace.objective.softmax_derivative != "exact":
            return "The diagonal rule: an approximation of the softmax's derivative."
        if step.key.source is not None and step.key.kind in ("gradient", "updated"):
            return f"The weight from neuron {step.key.source + 1} of the layer before to neuron {step.key.neuron + 1}."
        if step.key.sample is not None and trace.sample_count > 1:
            return f"For sample {step.key.sample + 1} of {trace.sample_count:,}. {sample_index_note(style)}"
        return ""
