import itertools

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from backscope.gui.graph.edge_field import HAZE_COLUMNS, HAZE_ROWS, KEPT, edge_field
from backscope.gui.graph.edge_labels import label_places
from backscope.gui.graph.focus import paths
from backscope.gui.graph.hover_card import describe
from backscope.gui.graph.layout import Column, Layout
from backscope.gui.state.script import Beat, Move, Phase
from backscope.gui.state.selection import Edge, Neuron, WholeLayer
from backscope.model.data.builtin import digits8, mnist
from backscope.model.network.network import Network
from backscope.model.network.trace import EdgeQuantity, Trace
from backscope.model.numbers import stated
from backscope.model.training.run import Run
from backscope.model.training.settings import Settings


def field_of(weights):
    trace = Trace(Network.from_layers([weights], None, ["linear"]), np.ones(len(weights)))
    columns = (Column(x, 0, 500, count) for x, count in zip((0, 200), weights.shape, strict=True))
    return edge_field(trace, EdgeQuantity.SIGNAL, 1, 0, *columns)


def test_the_strongest_edges_are_kept_in_order_out_of_any_number():
    weights = np.random.default_rng(0).normal(size=(700, 400))
    field = field_of(weights)
    assert np.array_equal(np.abs(field.values), np.sort(np.abs(weights).ravel())[::-1][:KEPT])
    assert np.array_equal(weights[field.sources, field.targets], field.values)


def test_a_steep_edge_leaves_an_unbroken_trail_of_its_own_sign():
    weights = np.zeros((100, 100))
    weights[10, 90] = -1
    strength, signed = field_of(weights).haze
    expected = (0.105 + 0.8 * (np.arange(HAZE_COLUMNS) + 0.5) / HAZE_COLUMNS) * HAZE_ROWS - 0.5
    assert np.abs(strength.argmax(axis=0) - expected).max() <= 1
    assert strength.max(axis=1)[12:76].min() > 0.4 * strength.max()
    assert np.allclose(signed, -strength, atol=1e-5)


def test_edges_too_weak_for_a_line_still_count_in_the_haze():
    weights = np.zeros((300, 300))
    weights[:100, :100], weights[200:, 200:] = 1, 0.1
    field = field_of(weights)
    assert field.sources.max() < 100
    upper, lower = np.split(field.haze[0], 2)
    assert lower.sum() / upper.sum() == pytest.approx(0.1**2, rel=0.2)


@pytest.mark.parametrize("sizes", [(2, 2, 1), (2, 2, 2), (3, 4, 2, 1), (3, 4, 3)])
@pytest.mark.parametrize("size", [(800, 600), (640, 420)])
def test_a_small_networks_labels_all_fit_and_none_overlap(qapp, sizes, size):
    layout = Layout.fitted(sizes, sizes[:1], *size)
    for layer in range(1, len(sizes)):
        type_size, lines, centres = label_places(layout, layer)
        for one, other in itertools.combinations(centres.reshape(-1, 2), 2):
            assert (np.abs(one - other) >= (4 * type_size, type_size * lines)).any()


def test_hovering_gives_a_neurons_numbers_and_lights_its_edges(person):
    view, trace = person.widget("network_view"), person.state.shown.trace
    neuron = Neuron(2, int(trace.a[2][0].argmax()))
    before = view.grab().toImage()
    QTest.mouseMove(view, view.point_of(neuron).toPoint())
    assert person.state.selection.hovered == neuron
    lines = [text for text, _ in describe(view.scene, person.state.playback.beat, neuron)]
    values = {"z": trace.z, "a": trace.a, "δ": trace.delta}
    assert lines[1:] == [stated(name, each[2][0, neuron.index], 4) for name, each in values.items()]
    assert view.grab().toImage() != before


def test_clicks_select_a_neuron_an_edge_and_a_layer(person):
    person.open_preset("mazur")
    view, selection = person.widget("network_view"), person.state.selection
    person.click_neuron(Neuron(1, 1))
    assert selection.part == Neuron(1, 1)
    start, end = view.point_of(Neuron(1, 0)), view.point_of(Neuron(2, 1))
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=(start * 0.25 + end * 0.75).toPoint())
    assert selection.part == Edge(2, 0, 1)
    QTest.mouseClick(view, Qt.MouseButton.LeftButton, pos=QPoint(round(start.x()), 14))
    assert selection.part == WholeLayer(1)
    person.key(Qt.Key.Key_Escape)
    assert selection.part is None


def test_a_weights_paths_to_the_loss_go_only_through_neurons_that_fire(person):
    trace = person.state.shown.trace
    edge = Edge(1, int(trace.a[0][0].argmax()), int(trace.a[1][0].argmax()))
    person.state.selection.select(edge)
    person.settle()
    found = paths(person.widget("network_view").scene, edge)
    assert set(found[2][0]) == {edge.target}
    assert len(found[3][0]) and trace.a[2][0, found[3][0]].all()


def test_the_graph_speaks_the_row_notation_when_that_is_chosen(person):
    person.open_preset("classic-small")
    lines = [text for text, _ in describe(person.widget("network_view").scene, Beat(Move.SIGNAL, 2), Edge(1, 0, 0))]
    assert [line.split()[0] for line in lines[1:]] == ["w", "l·w", "w·δ", "∂ε/∂w"]
    person.state.playback.seek(1)
    assert "adds up its l·w" in person.text("caption")


def test_the_keyboard_reaches_neurons_and_weights(person):
    person.widget("network_view").setFocus()
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Down):
        person.key(key)
    assert person.state.selection.part == Neuron(2, 1)
    person.key(Qt.Key.Key_Up, Qt.KeyboardModifier.ShiftModifier)
    assert person.state.selection.part == Edge(2, 127, 1)


def test_the_graph_is_outlined_only_when_it_was_tabbed_to(person):
    view = person.widget("network_view")

    def is_outlined():
        return view.grab().toImage().pixelColor(0, view.height() // 2).name() == person.state.theme.muted

    assert view.hasFocus() and not is_outlined()
    person.key(Qt.Key.Key_Tab)
    assert not is_outlined()
    person.key(Qt.Key.Key_Backtab)
    assert is_outlined()


def test_zoom_keeps_the_point_under_the_pointer_and_fit_undoes_zoom_and_pan(person):
    view, neuron = person.widget("network_view"), Neuron(1, 60)
    at, pitch = view.point_of(neuron), view.scene.layout.columns[1].pitch
    buttons, keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 1200), buttons, keys, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view, wheel)
    assert view.scene.layout.columns[1].pitch > 8 * pitch
    assert (view.point_of(neuron) - at).manhattanLength() < 1e-6
    person.drag(view, [(100, 200), (120, 230), (150, 260)])
    assert (view.point_of(neuron) - at - QPointF(50, 60)).manhattanLength() < 1e-6
    person.press("fit")
    assert view.point_of(neuron) == at


def test_a_vanishing_gradient_looks_like_one(person):
    person.state.show_run(Run.begin(digits8(), Settings(hidden=(20,) * 7, activation=("sigmoid",), init="glorot")))
    scene, last = person.widget("network_view").scene, Beat(Move.GRADIENT, 1)
    assert scene.gradient_sizes[0] < 1e-3 * scene.gradient_sizes[-1]
    assert scene.edge_opacity(last, 1) < 0.25 < 0.9 < scene.edge_opacity(last, 8)


@pytest.mark.parametrize("hidden", [(), (1,), (512, 256), (900, 600), (6,) * 40])
def test_any_shape_plays_through_and_ends_up_to_date(person, hidden):
    person.state.show_run(Run.begin(mnist(), Settings(hidden=hidden)))
    view, pictures = person.widget("network_view"), []
    for phase in Phase:
        person.state.playback.show(phase)
        person.state.playback.seek(person.state.playback.position - 0.5)
        person.settle()
        pictures.append(view.grab().toImage())
    assert pictures[0] != pictures[1] != pictures[2]
    person.state.playback.show(Phase.UPDATE)
    person.state.browsing.step(1)
    person.settle()
    assert person.text("caption").startswith("With this update the loss")
