"""Copying what the inspector shows."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QWidget

from backscope.gui.inspector.question import Question
from backscope.gui.state.state import AppState
from backscope.model.explain.copying import as_latex, as_text, result_of
from backscope.model.explain.formula import Formula
from backscope.model.explain.parts import HeatMap, Item
from backscope.model.explain.render import latex, plain_text

_QUICK_CELLS = 5000
_FORMS = {False: "as text", True: "as LaTeX"}


def copy_all(state: AppState, *, in_latex: bool) -> None:
    question, digits = Question.of(state), state.inspecting.digits

    def written() -> str:
        explanation = question.answer()
        return explanation.as_latex(digits) if in_latex else explanation.as_text(digits)

    _copy(state, written, _FORMS[in_latex], inline=question.is_quick and not state.is_large)


def copy_item(state: AppState, item: Item, *, in_latex: bool = False) -> None:
    digits, is_quick = state.inspecting.digits, not isinstance(item, HeatMap) or item.values.size < _QUICK_CELLS
    write = as_latex if in_latex else as_text
    _copy(state, lambda: write(item, digits), _FORMS[in_latex], inline=is_quick)


def copy_formula(state: AppState, formula: Formula, *, in_latex: bool) -> None:
    write = latex if in_latex else plain_text
    _copy(state, lambda: write(formula, state.inspecting.digits), _FORMS[in_latex], inline=True)


def open_copy_menu(widget: QWidget, state: AppState, at: QPoint, item: Item | None, value: float | None = None) -> None:
    """`value` is the number under the pointer, where that is not the item's result."""
    menu = QMenu(widget)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if item is not None:
        number = result_of(item) if value is None else value
        if number is not None:
            menu.addAction("Copy the value", lambda: _copy(state, lambda: repr(number), "the value", inline=True))
        menu.addAction("Copy this as text", lambda: copy_item(state, item))
        menu.addAction("Copy this as LaTeX", lambda: copy_item(state, item, in_latex=True))
        menu.addSeparator()
    menu.addAction("Copy all as text", lambda: copy_all(state, in_latex=False))
    menu.addAction("Copy all as LaTeX", lambda: copy_all(state, in_latex=True))
    menu.popup(at)


def _copy(state: AppState, written: Callable[[], str], what: str, *, inline: bool) -> None:
    def put(text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        state.notices.tell(f"Copied {what}.")

    state.jobs.submit("copy", lambda _: written(), put, title="Copying", inline=inline)
