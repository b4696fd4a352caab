import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter
from PySide6.QtTest import QTest

from backscope.gui.graph.neuron_maps import map_side
from backscope.gui.graph.painter import paint_graph
from backscope.gui.state.inputs import Given, Sample
from backscope.gui.state.selection import Neuron
from backscope.model.training.run import Run


def at(plane, x, y):
    return QPointF(*plane.places(np.array([x, y])))


def hue_distance(colour, other):
    return abs((colour.hueF() - QColor(other).hueF() + 0.5) % 1 - 0.5)


def test_the_map_has_the_colour_of_the_class_that_the_network_answers(student, person):
    student.begin("moons", epochs=60)
    student.train()
    plane, state = person.widget("decision_map"), person.state
    assert not person.widget("draw_pad").isVisible()
    picture = plane.grab().toImage()
    for point, label in (((-0.7, 0.62), 0), ((0.7, -0.62), 1)):
        assert state.timeline.model.predict(np.array(point)).argmax() == label
        assert hue_distance(picture.pixelColor(at(plane, *point).toPoint()), state.theme.series[label]) < 0.04


def test_a_click_a_drag_and_the_keys_pick_the_input(student, person):
    person.open_preset("xor")
    plane, inputs = person.widget("decision_map"), person.state.inputs
    student.click(plane, at(plane, 1, 0))
    assert inputs.source == Sample(2)
    person.drag(plane, [at(plane, 0.5, 0.5).toTuple(), at(plane, 0.8, 0.3).toTuple()])
    assert isinstance(inputs.source, Given)
    assert person.state.shown.trace.a[0][0] == pytest.approx([0.8, 0.3], abs=0.02)
    for _ in range(12):
        QTest.keyClick(plane, Qt.Key.Key_Up)
    assert inputs.source.raw == pytest.approx([0.8, 0.3 + 12 * 1.16 / 40], abs=0.03)
    QTest.keyClick(plane, Qt.Key.Key_Return)
    assert inputs.source == Sample(3)


def test_a_network_without_data_gets_its_input_from_the_map(student, person):
    student.begin("waves")
    timeline = person.state.timeline
    person.state.show_run(Run.of_model(timeline.model, timeline.settings, None, "Imported"))
    person.settle()
    plane = person.widget("decision_map")
    student.click(plane, at(plane, 1, -1))
    assert person.state.shown.raw == pytest.approx([1, -1], abs=0.03)


@pytest.mark.parametrize("vector", [False, True])
def test_a_hidden_neuron_shows_its_own_map_the_right_way_up(student, person, vector):
    student.begin("xor", hidden=(3,))
    network, theme = person.state.timeline.model.network, person.state.theme
    for source, weight in enumerate((0, 20)):  # so that the neuron is +1 at the top and −1 at the bottom
        network = network.with_parameter(network.index_of(1, source, 0), weight)
    person.state.timeline.change(network=network)
    person.settle()
    view = person.widget("network_view")
    picture = QImage(view.size(), QImage.Format.Format_RGB32)
    with QPainter(picture) as painter:
        paint_graph(painter, view.scene, 2, vector=vector)
    centre, side = view.point_of(Neuron(1, 0)), map_side(view.scene, 1)
    for down, colour in ((-0.3, theme.forward.positive), (0.3, theme.forward.negative)):
        assert hue_distance(picture.pixelColor((centre + QPointF(0, down * side)).toPoint()), colour) < 0.02


def test_a_worked_problem_keeps_its_circles(person):
    for name, has_plane in (("mazur", False), ("xor", True)):
        person.open_preset(name)
        assert map_side(person.widget("network_view").scene, 1) == 0
        assert person.widget("decision_map").isVisible() == has_plane
