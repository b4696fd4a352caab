"""What is shown must add up to what the trace holds."""

from itertools import pairwise

import numpy as np
import pytest

from backscope.model.data.builtin import digits8
from backscope.model.errors import BackscopeError
from backscope.model.explain.derivation import derive
from backscope.model.explain.edge import explain_edge, paths_to_loss
from backscope.model.explain.formula import Equation, Number, Valued, evaluate
from backscope.model.explain.gradient_check import check_gradient, compare_rules
from backscope.model.explain.layer import explain_layer, explain_loss
from backscope.model.explain.neuron import excitement, explain_neuron, under_rule
from backscope.model.explain.notation import Notation
from backscope.model.explain.parts import Curve, HeatMap, Line, Note, Phase, Table, Terms
from backscope.model.explain.quantities import Quantities
from backscope.model.explain.render import latex, plain_text
from backscope.model.network.losses import Objective
from backscope.model.network.network import Network
from backscope.model.network.optimizers import OPTIMIZERS, UpdateRule
from backscope.model.network.trace import Trace


def make(hidden, output, objective, optimizer="sgd", samples=1, *, masked=False, biases=True, sizes=(11, 4, 3, 3)):
    rng = np.random.default_rng(1)
    network = Network.from_layers(
        [rng.normal(0, 0.6, shape) for shape in pairwise(sizes)],
        [rng.normal(0.3, 0.3, size) for size in sizes[1:]] if biases else None,
        [hidden] * (len(sizes) - 2) + [output],
    )
    moments = tuple(rng.random(network.parameters.size) for _ in OPTIMIZERS[optimizer].moments)
    dropout = [(rng.random((samples, size)) > 0.3) / 0.7 for size in sizes[1:-1]] if masked else []
    network = network.with_neuron(1, 2, on=not masked)
    inputs, targets = rng.normal(size=(samples, sizes[0])), rng.random((samples, sizes[-1]))
    return Trace(network, inputs, targets, objective, UpdateRule(0.1, optimizer, moments, 3), dropout)


DIAGONAL = Objective("half-squared-error", "diagonal")
TRACES = {
    "reader": make("relu", "softmax", Objective("cross-entropy"), "adam", 10),
    "masked": make("tanh", "softmax", Objective("half-squared-error", l1=0.01, l2=0.1), "momentum", 3, masked=True),
    "classic": make("tanh", "softmax", DIAGONAL, biases=False, sizes=(11, 4, 3)),
    "binary": make("gelu", "sigmoid", Objective("binary-cross-entropy", l2=0.1), "rmsprop"),
    "regression": make("leaky-relu", "linear", Objective("mean-squared-error"), samples=2),
    "sigmoid": make("sigmoid", "sigmoid", Objective("half-squared-error"), masked=True),
}
every_trace = pytest.mark.parametrize("trace", TRACES.values(), ids=TRACES)


def parameters(trace):
    for layer, own in enumerate(trace.network.layers, 1):
        for source in (0, 2) if own.biases is None else (0, 2, None):
            yield from ((layer, source, target) for target in (0, 2))


def items(trace, style):
    notation, sample = Notation.of(trace, style), trace.sample_count - 1
    explanations = [explain_loss(trace, notation, sample)]
    for layer in range(trace.depth + 1):
        explanations.append(explain_layer(trace, notation, layer, sample))
        explanations += [explain_neuron(trace, notation, layer, neuron, sample) for neuron in range(3)]
    sections = []
    for where in parameters(trace):
        explanations += [explain_edge(trace, notation, *where, sample), derive(trace, notation, *where, sample)]
        sections.append(compare_rules(trace, notation, *where, sample))
    sections += [section for explanation in explanations for section in explanation.sections]
    return [item for section in sections for item in section.items]


@every_trace
def test_every_line_and_every_list_of_terms_adds_up(trace):
    lines = sums = 0
    for item in items(trace, "column"):
        if isinstance(item, Line) and isinstance(item.formula, Equation):
            values = [evaluate(side) for side in item.formula.parts if isinstance(side, Valued | Number)]
            assert values == pytest.approx(values[:1] * len(values), abs=1e-12), plain_text(item.formula)
            lines += len(values) > 1
        elif isinstance(item, Terms):
            terms = [*item.largest(), *item.always]
            assert [evaluate(term.formula) for term in terms] == pytest.approx([term.value for term in terms])
            shown = sum(term.value for term in [*item.largest(2), *item.always])
            assert shown + item.rest(2)[1] == pytest.approx(item.total.value)
            sizes = [abs(term.value) for term in item.largest()]
            assert sizes == sorted(sizes, reverse=True)
            sums += 1
    assert lines > 50 and sums > 15


@every_trace
def test_curves_pass_through_their_point_and_cells_name_their_number(trace):
    for item in items(trace, "row"):
        if isinstance(item, Curve):
            assert np.interp(item.point[0], item.x, item.y) == pytest.approx(item.point[1], abs=0.02)
        elif isinstance(item, HeatMap) and not item.caption.startswith("How much"):
            quantities = Quantities(under_rule(trace, "exact") if item.caption == "By the exact rule" else trace)
            key = item.key_at(len(item.values) - 1, 2)
            before = quantities.value(key._replace(kind="parameter")) if key.kind == "updated" else 0
            assert item.values[-1, 2] == pytest.approx(quantities.value(key) - before)


@pytest.mark.parametrize(("name", "style"), [("reader", "column"), ("masked", "row"), ("classic", "row")])
def test_everything_renders(name, style):
    for item in items(TRACES[name], style):
        cells = [cell for row in (item.header, *item.rows) for cell in row] if isinstance(item, Table) else []
        for formula in [item.formula] if isinstance(item, Line) else cells:
            assert latex(formula).isascii()


@every_trace
def test_backpropagation_agrees_with_a_finite_difference_unless_it_is_diagonal(trace):
    for where in parameters(trace):
        check = check_gradient(trace, Notation.of(trace), *where, points=3)
        assert check.agrees == (trace.objective != DIAGONAL)
        assert check.section.items[-1].y[1] == pytest.approx(trace.loss)


def test_the_check_says_when_it_is_at_a_kink():
    network = Network.from_layers([[[1.0], [-1.0]], [[2.0]]], None, ["relu", "linear"])
    trace = Trace(network, [1, 1], [1])
    check = check_gradient(trace, Notation.of(trace), 1, 0, 0)
    assert check.at_kink and not check.agrees
    assert "kink" in check.section.items[2].text
    assert "kink" in explain_neuron(trace, Notation.of(trace), 1, 0).as_text()


@pytest.mark.parametrize("where", [(1, 0, 1), (2, 3, 2)])
def test_the_dropped_terms_are_the_gap_between_the_rules(where):
    trace = TRACES["classic"]
    table, *others = compare_rules(trace, Notation.of(trace), *where).items
    diagonal, exact, numerical = (cell.value for cell in table.rows[0][1:])
    assert diagonal == trace.gradient.layer(where[0]).weights[where[1:]]
    assert numerical == pytest.approx(exact)
    assert next(item for item in others if isinstance(item, Terms)).total.value == pytest.approx(exact - diagonal)


def test_each_layer_of_the_paths_carries_the_whole_gradient():
    trace = TRACES["masked"]
    flows = paths_to_loss(trace, 1, 4, 0, sample=1)
    gradient = trace.a[0][1, 4] * trace.delta[1][1, 0]
    assert gradient and [flow.sum() for flow in flows.values()] == pytest.approx([gradient] * 2)


def test_what_excites_a_deep_neuron_is_the_slope_of_its_sum():
    trace = TRACES["binary"]
    nudged = Trace(trace.network, trace.a[0] + 1e-7 * np.eye(11))
    assert excitement(trace, 3, 1) == pytest.approx((nudged.z[3][:, 1] - trace.z[3][0, 1]) / 1e-7, abs=1e-5)


def test_the_classic_derivation_ends_in_the_classic_forms():
    trace = TRACES["classic"]
    first, second = (derive(trace, Notation.of(trace, "row"), layer, 0, 1).as_text() for layer in (1, 2))
    assert "∂ε/∂w⁰¹[q,r] = Σₖ (l²ₖ − yₖ) s′ₖ w¹²[r,k] t′ᵣ l⁰[q]\n" in first
    assert "∂ε/∂w⁰¹ = l⁰ ⊗ [(l² − y) D_s′ (w¹²)ᵀ D_t′]\n" in first
    assert "∂ε/∂w¹²[q,r] = (l²ᵣ − yᵣ) s′ᵣ l¹[q]\n" in second
    assert "∂ε/∂w¹² = l¹ ⊗ [(l² − y) D_s′]\n" in second
    assert "approximation" in first


def test_an_output_is_named_by_its_digit_and_a_first_layer_shows_a_picture():
    trace = make("relu", "softmax", Objective("cross-entropy"), sizes=(64, 20, 10))
    notation = Notation.of(trace, "column", digits8().signature)
    assert explain_neuron(trace, notation, 2, 7).title == "a₈ (digit 7)"
    picture = explain_neuron(trace, notation, 1, 7).sections[-1].items[0]
    assert picture.is_picture and (picture.values == trace.network.layer(1).weights[:, 7].reshape(8, 8)).all()


def test_sections_follow_what_the_trace_holds():
    whole = TRACES["reader"]
    for trace, count in ((whole, 3), (whole.varied(rule=None), 2), (whole.varied(targets=None), 1)):
        for explanation in (
            explain_edge(trace, Notation.of(trace), 1, 0, 0),
            explain_layer(trace, Notation.of(trace), 1),
        ):
            assert {section.phase for section in explanation.sections} == set(list(Phase)[:count])


def test_a_switched_off_neuron_says_so_and_a_missing_bias_is_refused():
    trace = TRACES["masked"]
    notes = [
        item for item in explain_neuron(trace, Notation.of(trace), 1, 2).sections[1].items if isinstance(item, Note)
    ]
    assert "switched off" in notes[0].text
    with pytest.raises(BackscopeError, match="no biases"):
        explain_edge(TRACES["classic"], Notation.of(TRACES["classic"]), 1, None, 0)


@pytest.mark.parametrize("scale", [30, 1e200])
def test_a_saturated_or_diverged_network_is_explained_without_a_warning(scale):
    usual = TRACES["reader"]
    trace = usual.varied(network=usual.network.like(usual.network.parameters * scale))
    assert all(plain_text(item.formula) for item in items(trace, "column") if isinstance(item, Line))
    assert check_gradient(trace, Notation.of(trace), 1, 0, 0).section.items


def test_an_explanation_is_copied_with_its_terms():
    trace = TRACES["sigmoid"]
    explanation = explain_neuron(trace, Notation.of(trace), 1, 0)
    assert "\n3 more ≈ " in explanation.as_text() and "\nb⁽¹⁾₁ ≈ " in explanation.as_text()
    assert explanation.as_latex().isascii()
