import numpy as np
import pytest

from backscope.model.explain.copying import as_latex, as_text, result_of
from backscope.model.explain.derivation import count_moves, derive
from backscope.model.explain.edge import explain_edge
from backscope.model.explain.layer import explain_layer
from backscope.model.explain.neuron import explain_neuron
from backscope.model.explain.notation import Notation
from backscope.model.explain.overview import in_brief, loss_in_brief, steepest_weight
from backscope.model.explain.parts import Explanation, HeatMap, Phase, Terms
from backscope.model.explain.withholding import withheld
from backscope.model.network.network import Network
from backscope.model.network.optimizers import UpdateRule
from backscope.model.network.trace import Trace
from backscope.model.numbers import figures


@pytest.fixture
def trace():
    random = np.random.default_rng(0)
    weights = [random.normal(size=shape) for shape in ((20, 12), (12, 3))]
    network = Network.from_layers(weights, [np.full(12, 0.25), np.full(3, 0.25)], ["tanh", "softmax"])
    return Trace(network, random.normal(size=20), [0, 1, 0], rule=UpdateRule(0.1))


def first(explanation, kind):
    return next(item for section in explanation.sections for item in section.items if isinstance(item, kind))


def test_the_steepest_weight_has_the_largest_gradient(trace):
    sizes = np.abs(trace.gradient.layer(1).weights)
    assert sizes[steepest_weight(trace, 1, 0)] == sizes.max()


def test_in_brief_a_softmax_and_a_cross_entropy_are_a_line_each(trace):
    notation = Notation.of(trace)
    sections = in_brief(explain_neuron(trace, notation, 2, 1), Phase.FORWARD)[1:] + loss_in_brief(trace, notation, 0)
    assert [len(section.items) for section in sections] == [1, 1]
    assert [result_of(section.items[0]) for section in sections] == [trace.output[0, 1], trace.loss]
    assert "exp(z⁽²⁾₂)/(Σⱼ exp(z⁽²⁾ⱼ))" in Explanation("", "", sections).as_text()


@pytest.mark.parametrize("layer", [1, 2])
@pytest.mark.parametrize("source", [None, 0])
def test_the_moves_are_counted(trace, layer, source):
    assert count_moves(trace, layer) == len(derive(trace, Notation.of(trace), layer, source, 0).sections)


def test_withholding_leaves_only_the_weight_itself(trace):
    text = withheld(explain_edge(trace, Notation.of(trace), 1, 3, 4)).as_text()
    assert text.count("≈") == 1
    assert figures(trace.network.layer(1).weights[3, 4], 4) in text
    assert "∂E/∂w" in text


def test_a_copy_has_every_term_and_every_cell(trace):
    terms = first(explain_neuron(trace, Notation.of(trace), 1, 0), Terms)
    assert as_text(terms, 4).count("·") == as_latex(terms, 4).count(r"\cdot") == 20
    assert "+ 0.25 ≈" in as_text(terms, 4)
    heat = first(explain_layer(trace, Notation.of(trace), 1), HeatMap)
    assert (np.loadtxt(as_text(heat, 4).splitlines()) == trace.network.layer(1).weights).all()
