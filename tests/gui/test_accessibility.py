"""Every control says what it is, and every key does one thing."""

from collections import Counter

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QLabel,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QWidget,
)

from backscope.gui.state.selection import Neuron
from backscope.gui.state.side import Page
from backscope.gui.widgets.fold import Fold

CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox)
WITH_PARTS = (QComboBox, QAbstractSpinBox, QTabBar)
EXPLAIN_THEIR_PARTS = ("NetworkView", "LinkedSheet")
"""They say what is under the pointer, which a tooltip for the whole would cover."""


def is_control(widget):
    if isinstance(widget, QScrollBar | QScrollArea | QHeaderView | QLabel) or widget.objectName().startswith("qt_"):
        return False
    parent = widget.parentWidget()
    if isinstance(parent, WITH_PARTS) or (
        isinstance(parent, QAbstractScrollArea) and not isinstance(parent, QScrollArea)
    ):
        return False
    return isinstance(widget, CONTROLS) or bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)


def faults(window):
    shown = [widget for widget in window.findChildren(QWidget) if widget.isVisible()]
    controls = list(filter(is_control, shown))
    assert len(controls) > 8
    for widget in controls:
        what = f"{type(widget).__name__} {widget.objectName() or widget.accessibleName() or widget.toolTip()}"
        if not widget.toolTip() and type(widget).__name__ not in EXPLAIN_THEIR_PARTS:
            yield f"{what} in {type(widget.window()).__name__} has no tooltip"
        if not widget.accessibleName():
            yield f"{what} in {type(widget.window()).__name__} has no accessible name"
    keys = [key for action in window.actions() for key in action.shortcuts()]
    keys += [widget.shortcut() for widget in shown if isinstance(widget, QAbstractButton)]
    keys += [
        each.key()
        for each in window.findChildren(QShortcut)
        if each.parent() in shown and each.parent().window() is window
    ]
    counts = Counter(key.toString() for key in keys if not key.isEmpty())
    yield from (f"{key} does {count} things" for key, count in counts.items() if count > 1)


def test_every_control_has_a_tooltip_and_a_name_and_no_keys_clash(person, tmp_path):
    window, state, found = person.window, person.state, set()

    def look():
        person.settle()
        for fold in window.findChildren(Fold):
            fold.set_open(True)
        person.settle()
        found.update(faults(window))

    def look_at_dialog():
        look()
        (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
        dialog.reject()

    for pages in ((Page.BUILD, Page.LAB, Page.PREPARATION), (Page.STEPS,)):
        for page in pages:
            state.side.show(page)
            look()
        state.side.show(Page.INSPECTOR)
        look()
        state.selection.select(Neuron(1, 0))
        look()
        person.action("present").trigger()
        look()
        person.action("present").trigger()
        person.open_preset("mazur")
    for name in ("export", "show_shortcuts", "show_about", "new_problem"):
        person.action(name).trigger()
        look_at_dialog()
    (tmp_path / "table.csv").write_text("p,q\n" + "1,a\n2,b\n" * 20)
    np.savez(tmp_path / "layer.npz", W1=np.ones((40, 3)), b1=np.ones(3))
    for name in ("table.csv", "layer.npz"):
        state.files.open(tmp_path / name)
        look_at_dialog()
    state.timeline.branch_here()
    person.action("rename_branch").trigger()
    look_at_dialog()
    person.action("close_run").trigger()
    look_at_dialog()
    assert not found, "\n".join(sorted(found))
