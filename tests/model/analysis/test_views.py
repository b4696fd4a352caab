import numpy as np
import pytest

from backscope.model.analysis.decision_map import Extent, decision_map, extent_of, neuron_maps
from backscope.model.analysis.layers import (
    activation_histograms,
    histogram,
    neuron_health,
    weight_histograms,
    weight_pictures,
)
from backscope.model.analysis.mistakes import cell_samples, worst_mistakes
from backscope.model.analysis.probe import probe
from backscope.model.analysis.sample_map import sample_map
from backscope.model.data.builtin import BUILT_IN, digits8
from backscope.model.data.dataset import Split
from backscope.model.errors import BackscopeError
from backscope.model.network.model import Model, Signature
from backscope.model.network.network import Network
from backscope.model.training.metrics import Score
from backscope.model.training.run import Run, model_at
from backscope.model.training.settings import settings_for
from backscope.model.training.training import train_run


@pytest.fixture(scope="module")
def models():
    run = Run.begin(digits8(), settings_for(digits8()).changed(hidden=(32, 16)))
    list(train_run(run, run.branches[0], 12))
    tip = run.branches[0].tip
    return [model_at(tip.plan, at) for at in tip.checkpoints]


def small(activation, biases=(0, 0, 0)):
    network = Network.from_layers([[[1, 0, 1], [0, 1, 1]], [[1], [2], [0]]], [biases, [0]], [activation, "linear"])
    return Model(network, Signature((2,), "regress", ("y",)))


def test_a_histogram_counts_as_numpy_does():
    values = np.random.default_rng(0).normal(size=5000)
    found = histogram(np.append(values, [np.inf, np.nan]))
    assert found.counts.tolist() == np.histogram(values, found.edges)[0].tolist()
    assert (found.mean, found.deviation, found.overflowed) == pytest.approx((values.mean(), values.std(), 2))


@pytest.mark.parametrize("values", [[0.0, 0.0], [1e308, -1e308], [5e-324, 0], [np.nan, np.nan]])
def test_a_histogram_survives_extremes(values):
    found = histogram(np.array(values))
    assert found.counts.sum() + found.overflowed == 2
    assert np.isfinite(found.edges).all()


def test_each_layer_has_its_histograms(models):
    assert [found.counts.sum() for found in weight_histograms(models[-1].network)] == [64 * 32, 32 * 16, 160]
    found = activation_histograms(probe(models[-1], digits8().test, 100))
    assert [each.counts.sum() for each in found] == [3200, 1600, 1000]
    assert found[-1].edges[[0, -1]].tolist() == [0, 1]


def test_dead_and_saturated_neurons_are_the_ones_built_so():
    points = BUILT_IN["waves"]().train
    relu = small("relu", (0, -5, 5))
    assert neuron_health(probe(relu, points))[0].dead.tolist() == [False, True, False]
    assert neuron_health(probe(small("tanh", (0, -5, 5)), points))[0].saturated.tolist() == [False, True, True]
    assert not neuron_health(probe(small("leaky-relu", (0, -5, 5)), points))[0].dead.any()
    off = Model(relu.network.with_neuron(1, 1, on=False), relu.signature)
    assert not neuron_health(probe(off, points))[0].dead.any()


def test_weight_pictures_put_each_weight_on_its_pixel(models):
    assert weight_pictures(models[-1]).pictures[5, 2, 3] == models[-1].network.layer(1).weights[2 * 8 + 3, 5]
    assert not weight_pictures(models[-1], minus=models[0]).pictures[:, 0, 0].any()  # a pixel that is never inked
    assert weight_pictures(small("relu")) is None


def test_mistakes_come_worst_first():
    predictions = np.array([[0.9, 0.1], [0.4, 0.6], [0.1, 0.9], [0.7, 0.3]])
    score = Score(predictions, np.array([0.1, 0.9, 2.3, 1.2]), np.array([0, 0, 0, 1]))
    assert worst_mistakes(score).tolist() == [2, 3, 1]
    assert cell_samples(score, 0, 1).tolist() == [2, 1]
    assert worst_mistakes(Score(predictions, score.losses, None), 2).tolist() == [2, 3]


def test_the_map_is_the_principal_plane_and_places_new_inputs(models):
    seen = probe(models[-1], digits8().test)
    for layer, a in enumerate(seen.passed.a):
        found = sample_map(seen, layer, method="PCA")
        variances = np.linalg.svd(a - a.mean(axis=0), compute_uv=False) ** 2
        assert found.shown == pytest.approx(variances[:2].sum() / variances.sum(), rel=1e-3)
        np.testing.assert_allclose(found.place(digits8().test.inputs[7]), found.points[7], atol=1e-4)
    assert found.nearest(*found.points[7]) == 7


@pytest.mark.parametrize("method", ["t-SNE", "PCA"])
def test_the_map_holds_still_between_checkpoints(models, method):
    previous = None
    for model in models[-6:]:
        found = sample_map(probe(model, digits8().test), 2, previous, method)
        assert previous is None or np.linalg.norm(found.points - previous.points, axis=1).mean() < 0.3
        previous = found


@pytest.mark.parametrize("layer", [0, 2, 3])
def test_the_neighbour_map_keeps_classes_together_and_places_new_inputs_among_their_own(models, layer):
    data = digits8()
    found = sample_map(probe(models[-1], data.test), layer)
    np.testing.assert_allclose(found.place(data.test.inputs[7]), found.points[7], atol=1e-3)
    beside = [data.test.targets[found.nearest(*found.place(raw))] for raw in data.train.inputs[:100]]
    assert (beside == data.train.targets[:100]).mean() > 0.85


def test_a_map_of_a_dead_or_single_neuron_layer_is_finite():
    seen = probe(small("relu", (-9, -9, -9)), BUILT_IN["waves"]().test)
    assert not sample_map(seen, 1).points.any()
    line = sample_map(probe(small("tanh"), Split(np.eye(2), None)), 2)
    assert (line.points.shape, line.shown) == ((2, 2), pytest.approx(1))


def test_decision_maps_have_the_first_input_across_and_the_second_up():
    extent = Extent(0, 2, 10, 30)
    assert decision_map(small("linear"), extent, 2)[..., 0].tolist() == [[30.5, 31.5], [50.5, 51.5]]
    assert neuron_maps(small("linear"), extent, 2)[0][:2].tolist() == [[[0.5, 1.5]] * 2, [[15, 15], [25, 25]]]


def test_the_extent_holds_every_sample():
    data = BUILT_IN["moons"]()
    extent, (xs, ys) = extent_of(data), data.test.inputs.T
    assert extent.left < xs.min() < xs.max() < extent.right
    assert extent.bottom < ys.min() < ys.max() < extent.top
    with pytest.raises(BackscopeError, match="two inputs"):
        extent_of(digits8())
