import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from backscope.gui.inspector.arithmetic import Arithmetic
from backscope.gui.inspector.bars import Bars
from backscope.gui.inspector.heat import Heat, cells_of
from backscope.gui.inspector.sheet import MARGIN
from backscope.gui.state.inputs import Sample
from backscope.gui.state.script import Phase
from backscope.gui.state.selection import Edge, Neuron, WholeLayer
from backscope.model.network.network import Network
from backscope.model.numbers import figures

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
# Offscreen, Qt complains of every menu and tooltip.
pytestmark = pytest.mark.qt_log_ignore("This plugin does not support", extend=True)


def caught_up(person):
    person.wait_until(lambda: person.widget("inspector").follower.is_up_to_date)
    QApplication.processEvents()
    return person.widget("inspector_sheet")


def read(person):
    return caught_up(person).text()


def select(person, part, tab=None):
    person.state.selection.select(part)
    if tab:
        QTest.mouseClick(person.widget(f"inspector_{tab}_tab"), LEFT)
    return read(person)


def place_in(sheet, kind, stop=0, number=0):
    """Scroll to a stop of a block, and give its place in the viewport."""
    top, block, _ = [placed for placed in sheet.placed if isinstance(placed.block, kind)][number]
    point = block.stops()[stop] if isinstance(stop, int) else stop
    sheet.bring_into_view(top + point.y() - 10, top + point.y() + 10)
    return (point + QPointF(MARGIN + 2, top - sheet.verticalScrollBar().value())).toPoint()


def marked(person):
    sheet = caught_up(person)
    return [sheet.explanation.sections[number].title for number in sheet.current]


def test_the_first_screen_works_out_the_winning_output_and_selects_nothing(person):
    shown, text = person.state.shown, read(person)
    assert person.text("inspector_title") == person.state.timeline.run.title
    assert "Click any neuron" in text
    assert f"(digit {shown.answer})" in text
    assert figures(shown.trace.z[-1][0, shown.answer], 4) in text
    assert person.state.selection.part is None

    person.press("clear_pad")
    assert "Draw a digit" in read(person)
    assert "≈" not in read(person)


def test_a_term_lights_its_edge_and_leads_to_it_and_back(person):
    trace = person.state.shown.trace
    neuron = Neuron(1, int(trace.a[1][0].argmax()))
    select(person, neuron)
    sheet = caught_up(person)
    largest = int(np.abs(trace.a[0][0] * trace.network.layer(1).weights[:, neuron.index]).argmax())

    short = sheet.full_height
    QTest.mouseClick(sheet.viewport(), LEFT, NO_KEYS, place_in(sheet, Bars, 5))
    assert sheet.full_height >= short + 779 * 20
    QTest.mouseClick(sheet.viewport(), LEFT, NO_KEYS, place_in(sheet, Bars, -1))
    assert person.state.selection.part == Edge(1, None, neuron.index), "the bias is the last row"
    caught_up(person)
    person.press("inspect_back")
    assert person.state.selection.part == neuron
    caught_up(person)

    QTest.mouseMove(sheet.viewport(), place_in(sheet, Bars))
    assert person.state.selection.hovered == Edge(1, largest, neuron.index)
    QTest.mouseClick(sheet.viewport(), LEFT, NO_KEYS, place_in(sheet, Bars))
    assert person.text("inspector_title") == f"Weight {largest + 1} → {neuron.index + 1}, layer 1"


def test_the_keys_reach_a_term_and_the_tabs(launch):
    person = launch(preset="mazur")
    select(person, Neuron(1, 0))
    person.widget("inspector_sheet").setFocus(Qt.FocusReason.TabFocusReason)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        person.key(key)
    assert person.state.selection.part == Edge(1, 1, 0)
    for part, last_tab in ((Edge(1, 1, 0), "check"), (WholeLayer(1), "matrix")):
        select(person, part)
        person.widget("inspector_sheet").setFocus()
        person.key(Qt.Key.Key_Backtab)
        for _ in range(2):
            person.key(Qt.Key.Key_Space)
            assert person.state.inspecting.tab.value == last_tab
            assert person.widget(f"inspector_{last_tab}_tab").isChecked()


def test_mazurs_published_figures_show_at_more_digits_and_can_be_copied(launch):
    person = launch(preset="mazur")
    assert "The error starts at" in read(person)
    for _ in range(5):
        person.action("more_digits").trigger()
    assert "0.298371109" in select(person, None, "loss")
    text = select(person, Edge(2, 0, 0))
    assert "0.08216704" in text
    assert "0.35891648" in text

    person.action("copy_arithmetic").trigger()
    assert QGuiApplication.clipboard().text() == text
    person.action("copy_arithmetic_latex").trigger()
    assert r"\frac{\partial E}{\partial w^{(2)}_{1,1}}" in QGuiApplication.clipboard().text()


def test_a_right_click_copies_a_value_unrounded(launch):
    person = launch(preset="mazur")
    select(person, Neuron(2, 0))
    sheet = caught_up(person)
    at = place_in(sheet, Bars)
    QApplication.sendEvent(sheet.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, at))
    menu = sheet.findChild(QMenu)
    next(action for action in menu.actions() if action.text() == "Copy the value").trigger()
    menu.close()
    assert float(QGuiApplication.clipboard().text()) == person.state.shown.trace.z[2][0, 0]


def test_classic_opens_in_rows_and_is_derived_move_by_move(launch):
    person = launch(preset="classic-small")
    assert "Start from the loss" in select(person, Edge(1, 0, 1), "derivation")
    assert "square" not in read(person)
    while person.action("next_move").isEnabled():
        person.press("next_move")
    assert person.text("inspector_move") == "Move 10 of 10"
    assert marked(person) == ["Descend"]
    assert "l⁰ ⊗ [(l² − y) D_s′ (w¹²)ᵀ D_t′]" in read(person)
    assert "By the exact rule" in read(person)

    person.state.selection.select(Edge(2, 0, 1))
    assert person.text("inspector_move") == "Move 9 of 9"
    person.press("previous_move")
    assert marked(person) == ["The matrix form"]
    person.action("column_notation").trigger()
    assert "∂E/∂W⁽²⁾" in read(person)


def test_the_diagonal_rule_is_labelled_with_the_exact_value_beside_it(launch):
    person = launch(preset="classic-small")
    for part in (Neuron(1, 0), WholeLayer(1), Edge(1, 0, 1)):
        assert "approximation" in select(person, part)
        assert "By the exact rule" in read(person)
    assert "−0.1023 | −0.1608 | −0.1608" in select(person, Edge(1, 0, 1), "rules")


def test_the_gradient_check_agrees_and_knows_a_kink(launch):
    person = launch(preset="mazur")
    person.action("check_gradient").trigger()
    assert "They agree" in read(person)

    person.open_preset("xor", activation="relu")
    network = Network.from_layers([np.ones((2, 2)), [[0.5], [0.3]]], [[0, 0], [0]], ["relu", "sigmoid"])
    person.state.timeline.change("At the kink", network=network)
    assert "kink" in select(person, Edge(1, None, 0), "check")


def test_editing_a_weight_shows_its_effect_and_can_be_undone(launch):
    person = launch(preset="mazur")
    before = select(person, Edge(2, 0, 0))
    field = person.widget("inspector_value")
    person.type_into(field, "-1,5")
    assert "= −1.5" in read(person)
    assert "The loss goes from 0.2984 to" in person.state.notices.current.text
    person.type_into(field, "much")
    assert person.state.notices.current.is_error
    assert field.text() == "-1.5"
    person.press("undo_edit")
    assert read(person) == before
    assert field.text() == "0.4"


def test_switching_a_neuron_off_and_undoing_that(launch):
    person = launch(preset="xor")
    select(person, Neuron(1, 1))
    person.press("switch_neuron")
    assert "switched off" in read(person)
    assert not person.state.shown.trace.a[1][:, 1].any()
    assert person.action("switch_neuron").text() == "Switch it on"
    person.action("undo").trigger()
    assert "switched off" not in read(person)


def test_a_bias_is_edited_and_taken_back_by_keys_alone(launch):
    person = launch(preset="mazur")
    select(person, Neuron(1, 0))
    for key in (Qt.Key.Key_F2, Qt.Key.Key_2, Qt.Key.Key_Return):
        person.key(key)
    assert "+ 2 " in read(person)
    assert person.widget("network_view").hasFocus()
    person.key(Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert "+ 0.35 " in read(person)


def test_it_follows_the_pass(launch):
    person = launch(preset="mazur")
    select(person, Edge(1, 0, 0))
    assert marked(person) == ["Weight"]
    person.state.playback.show(Phase.BACKWARD)
    assert marked(person) == ["Chain rule", "Paths to the loss"]
    person.state.playback.show(Phase.UPDATE)
    assert marked(person) == ["Update (SGD)"]
    assert person.widget("inspector_sheet").verticalScrollBar().value() > 0
    assert "The change" in select(person, None)


def test_a_samples_gradient_leads_to_that_sample(launch):
    person = launch(preset="feedforward")
    assert "the mean of 4 samples" in select(person, Edge(3, 0, 0))
    sheet, reached = caught_up(person), set()
    for row in range(4):
        QTest.mouseClick(sheet.viewport(), LEFT, NO_KEYS, place_in(sheet, Bars, row, -1))
        reached.add(person.state.shown.sample)
        assert f"for sample {person.state.shown.sample + 1}" in read(person)
    assert reached == {0, 1, 2, 3}


def test_heat_maps_and_the_graph_point_at_each_other(launch):
    person = launch(preset="feedforward")
    select(person, WholeLayer(1))
    sheet = caught_up(person)
    weights, biases, *_ = [placed.block for placed in sheet.placed if isinstance(placed.block, Heat)]
    QTest.mouseMove(sheet.viewport(), place_in(sheet, Heat, QPointF(5, weights.height - 30)))
    assert person.state.selection.hovered == Edge(1, 2, 0)

    assert cells_of(weights.item, Neuron(0, 1)) == QRectF(0, 1, 4, 1)
    assert cells_of(weights.item, Neuron(1, 2)) == QRectF(2, 0, 1, 3)
    assert cells_of(biases.item, Edge(1, 0, 3)) == QRectF(3, 0, 1, 1)
    assert cells_of(weights.item, Edge(2, 0, 1)) is None
    before = sheet.grab().toImage()
    person.state.selection.hover(Neuron(1, 2))
    assert sheet.grab().toImage() != before


def test_the_last_cell_of_a_large_matrix_is_reached_in_the_wide_inspector(person):
    panel, grid = person.widget("inspector"), person.widget("inspector_matrix")
    narrow, (rows, columns) = panel.width(), person.state.timeline.model.network.sizes[:2]
    person.press("widen_inspector")
    select(person, WholeLayer(1), "matrix")
    person.settle()
    assert panel.width() > 1.4 * narrow
    for bar in (grid.verticalScrollBar(), grid.horizontalScrollBar()):
        bar.setValue(bar.maximum())
    QTest.mouseClick(grid.viewport(), LEFT, NO_KEYS, grid.viewport().rect().adjusted(0, 0, -8, -8).bottomRight())
    assert person.state.selection.part == Edge(1, rows - 1, columns - 1)
    person.press("widen_inspector")
    assert panel.width() == narrow


def test_the_place_on_the_sheet_is_kept_when_it_widens(launch):
    person = launch(preset="feedforward")
    select(person, WholeLayer(1))
    sheet = caught_up(person)
    bar = sheet.verticalScrollBar()
    bar.setValue(round(sheet.placed[8].top))
    person.press("widen_inspector")
    caught_up(person)
    assert 0 <= sheet.placed[8].top - bar.value() < 10


def test_hidden_values_stay_hidden(launch):
    person = launch(preset="mazur")
    person.state.hide_values(True)
    for part in (None, Neuron(1, 0), Neuron(2, 1), Edge(2, 0, 0), WholeLayer(2)):
        text = select(person, part)
        assert "hidden while" in text
        assert "≈" not in text
    assert not person.action("check_gradient").isEnabled()


@pytest.mark.parametrize("preset", ["classic-small", "feedforward"])
def test_every_view_survives_a_network_that_has_blown_up(launch, preset):
    person = launch(preset=preset)
    network = person.state.timeline.model.network
    person.state.timeline.change("Blown up", network=network.like(np.full_like(network.parameters, np.nan)))
    person.state.inputs.put(Sample(0))
    for part in (None, Neuron(0, 0), Neuron(1, 0), Neuron(2, 0), Edge(1, 0, 0), WholeLayer(2)):
        person.state.selection.select(part)
        for tab in person.state.inspecting.tabs:
            person.state.inspecting.show_tab(tab)
            sheet = caught_up(person)
            for top in range(0, sheet.verticalScrollBar().maximum() + 400, 400):
                sheet.verticalScrollBar().setValue(top)
                person.widget("inspector").grab()
    assert "NaN" in select(person, Neuron(1, 0))


def test_the_compact_arithmetic_fits_and_follows(launch, qtbot):
    person = launch(preset="mazur")
    arithmetic = Arithmetic(person.state, 26)
    qtbot.addWidget(arithmetic)
    arithmetic.resize(600, 420)
    arithmetic.show()
    person.state.selection.select(Neuron(2, 0))
    assert "0.7514" in arithmetic.text()
    person.state.playback.show(Phase.BACKWARD)
    person.wait_until(lambda: "0.1385" in arithmetic.text())
    assert 1 < arithmetic.magnification <= 420 / arithmetic.full_height
    arithmetic.close()
