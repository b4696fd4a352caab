import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from backscope.gui.state.inputs import Sample
from backscope.gui.state.selection import Neuron
from backscope.model.numbers import figures
from backscope.model.training.run import Run


def test_a_cell_of_the_confusion_matrix_opens_its_samples_and_each_goes_in_the_graph(student, person):
    student.begin("digits8", epochs=1)
    student.train()
    matrix, timeline = student.look_at("confusion_matrix"), person.state.timeline
    answers, labels = timeline.model.predict(timeline.data.test.inputs).argmax(axis=1), timeline.data.test.targets
    samples = person.widget("sample_list")
    assert all(answers[sample] != labels[sample] for sample in samples.samples)
    true, answer = int(labels[samples.samples[0]]), int(answers[samples.samples[0]])
    assert matrix.counts[true, answer] == ((labels == true) & (answers == answer)).sum()

    student.click(matrix, matrix.place_of(10 * true + answer).center())
    assert person.text("mistakes_title") == f"{true}, taken for {answer}"
    student.click(samples, samples.place_of(samples.count - 1).center())
    assert (person.state.shown.label, person.text("prediction")) == (true, str(answer))


def test_the_gallery_is_linked_to_the_graph_and_follows_training(student, person):
    student.begin("digits8", epochs=1)
    gallery = student.look_at("weight_gallery")
    before = gallery.grab().toImage()
    student.train()
    student.look_at("weight_gallery")
    assert gallery.grab().toImage() != before
    weights = person.state.timeline.model.network.layer(1).weights
    np.testing.assert_array_equal(gallery.weights.pictures[3].ravel(), weights[:, 3])

    student.click(person.widget("next_neurons"))
    student.click(gallery, gallery.place_of(2).center())
    assert person.state.selection.part == person.state.selection.hovered == Neuron(1, 32)
    QTest.keyClick(gallery, Qt.Key.Key_Right)
    QTest.keyClick(gallery, Qt.Key.Key_Return)
    assert person.state.selection.part == Neuron(1, 33)
    assert gallery.isVisible()
    QTest.keyClick(gallery, Qt.Key.Key_Return)
    assert not gallery.isVisible()


def test_a_drawing_lands_among_its_own_digit_and_a_dot_goes_in_the_graph(student, person):
    view = student.look_at("sample_map")
    person.draw([(0.5, 0), (0.5, 0.5), (0.5, 1)])
    person.settle()
    nearest = np.hypot(*(view.map.points - view.trail[-1]).T).argmin()
    assert view.map.targets[nearest] == 1
    student.click(view, QPointF(*view.dots[view.map.points[:, 0].argmax()]))
    source = person.state.inputs.source
    assert isinstance(source, Sample)
    assert source.index == view.samples[view.map.points[:, 0].argmax()]


def test_the_gradient_chart_gives_each_layer_and_a_click_seeks(student, person):
    student.begin("moons", epochs=10)
    student.train()
    chart = student.look_at("gradient_chart")
    assert [size for _, size in chart.legend] == [figures(size) for size in person.state.metric.gradient_sizes]
    student.click(chart, chart.plot.center())
    assert person.text("epoch").startswith("5")


def test_a_folded_or_closed_section_is_not_computed(student, person):
    student.begin("moons", epochs=2)
    view = student.look_at("sample_map")
    student.click(person.widget("fold_map_of_the_samples"))
    first = view.map
    student.train()
    student.look_at("histograms")
    assert view.map is first
    histograms = person.widget("histograms").columns
    person.press("show_lab")
    student.train()
    assert person.widget("histograms").columns is histograms


def test_a_regression_shows_its_fit_and_no_pictures(student, person):
    student.begin("waves")
    assert student.look_at("fit").isVisible()
    assert not person.widget("confusion_matrix").isVisible()
    assert not person.widget("weight_gallery").isVisible()


@pytest.mark.parametrize("kind", ["feedforward", "mazur", "xor", "no hidden layer", "no data", "overflowed"])
def test_every_kind_of_run_can_be_shown(student, person, kind):
    state = person.state
    student.look_at("histograms")
    if kind == "no hidden layer":
        student.begin("circles", hidden=(), loss="binary-cross-entropy")
    elif kind == "no data":
        state.show_run(Run.of_model(state.timeline.model, state.timeline.settings, None, "Imported"))
    elif kind == "overflowed":
        student.begin("spiral", activation="relu")
        network = state.timeline.model.network
        state.timeline.change(network=network.like(network.parameters * 1e30))
    else:
        person.open_preset(kind)
    histograms = student.look_at("histograms")
    assert not person.widget("lab_page").grab().isNull()
    weights = [layer.weights.size for layer in state.timeline.model.network.layers]
    assert [histogram.counts.sum() for histogram in histograms.columns[0]] == weights


def test_the_lab_gives_no_answer_away(student, person):
    person.open_preset("xor")
    histograms = student.look_at("histograms")
    person.state.hide_values(True)
    assert not histograms.isVisible()
