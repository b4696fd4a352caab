"""The top bar and the side panel, and the keyboard's way between the regions."""

import gc
import weakref

import pytest
from PySide6.QtCore import QObject, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from backscope.gui.state.side import Page

Key, SHIFT = Qt.Key, Qt.KeyboardModifier.ShiftModifier


def names_along(person, key, modifiers=Qt.KeyboardModifier.NoModifier):
    """Press a key until the focus has come round. Every stop must be in sight."""
    start, names = QApplication.focusWidget(), []
    while not names or QApplication.focusWidget() is not start:
        person.key(key, modifiers)
        QApplication.processEvents()
        names.append(QApplication.focusWidget().accessibleName())
        assert not QApplication.focusWidget().visibleRegion().isEmpty(), names[-1]
        assert len(names) < 200
    return names


def test_tab_goes_through_the_window_as_one_reads_it(launch):
    person = launch(preset="xor", size=(1100, 660))
    person.press("edit_network")
    person.widget("add_layer").click()
    person.settle()
    names = names_along(person, Key.Key_Tab)
    order = ["Fit the network", "Data set", "Layer 2 neurons", "Output layer activation", "Starting point", "Timeline"]
    assert [name for name in names if name in order] == order
    assert names_along(person, Key.Key_Backtab, SHIFT)[-2::-1] == names[:-1]


def test_tab_leaves_out_the_input_while_the_wide_inspector_has_its_room(launch):
    person = launch(preset="xor", size=(1280, 680))
    for has_input in (False, True):
        person.key(Key.Key_I)
        person.settle()
        assert ("Decision map" in names_along(person, Key.Key_Tab)) == has_input


def test_f6_goes_from_region_to_region_and_back_to_where_it_was(launch):
    person = launch(preset="mazur")
    person.press("show_steps")
    person.press("check_answers")
    names = names_along(person, Key.Key_F6)
    assert names[1:] == ["Menu", "Samples", "The network", "Your answer"]
    assert names_along(person, Key.Key_F6, SHIFT)[0] == "The network"


def test_a_page_opens_a_panel_that_was_dragged_shut(launch):
    person = launch(preset="xor")
    handle = person.window.across.handle(2)
    person.drag(handle, [(4, 100), (300, 100)])
    assert person.window.across.sizes()[2] == 0
    person.press("edit_network")
    assert not person.widget("data_set").visibleRegion().isEmpty()


def test_the_preparation_makes_way_for_a_network_that_reads_no_digits(person):
    person.press("show_preparation")
    assert person.widget("preparation_steps").isVisible()
    person.open_preset("xor")
    assert person.state.side.page is Page.INSPECTOR


def test_no_menu_keeps_a_closed_run(launch):
    person = launch(preset="xor")
    for name in ("networks", "branches"):
        menu = person.widget(name).menu()
        menu.aboutToShow.emit()
        assert menu.actions()
        menu.aboutToHide.emit()
        person.settle()
    closed = weakref.ref(person.state.document)
    person.action("close_run").trigger()
    person.settle()
    gc.collect()
    assert closed() is None


def test_switching_theme_leaves_no_objects_behind(person):
    def objects_after_switching():
        for name in ("theme_light", "theme_dark"):
            person.action(name).trigger()
            person.settle()
        return len(person.window.findChildren(QObject))

    person.action("edit_network").trigger()
    counts = [objects_after_switching() for _ in range(4)]
    assert counts[-1] <= counts[-2]  # the first switches make a few things once


@pytest.mark.parametrize(("name", "own", "other"), [("decision_map", "xor", "mazur"), ("draw_pad", "classic", "xor")])
def test_a_drag_ends_when_another_run_hides_its_widget(person, name, own, other):
    person.open_preset(own)
    state, widget, screen = person.state, person.widget(name), person.window.windowHandle()
    document, before = state.document, state.inputs.source
    start = widget.mapTo(person.window, widget.rect().center())
    QTest.mousePress(screen, Qt.MouseButton.LeftButton, pos=start)
    assert state.inputs.source != before
    person.open_preset(other)
    QTest.mouseRelease(screen, Qt.MouseButton.LeftButton, pos=start)
    state.show_document(document)
    person.settle()
    source = state.inputs.source
    QTest.mouseMove(screen, start + QPoint(20, 20))
    assert widget.isVisible() and state.inputs.source is source
    QTest.mouseClick(screen, Qt.MouseButton.LeftButton, pos=start - QPoint(20, 20))
    assert state.inputs.source != source
