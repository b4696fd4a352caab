import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from backscope.model.data.builtin import digits8, mnist
from backscope.model.handwriting.distortion import distort
from backscope.model.handwriting.preparation import prepare_strokes
from backscope.model.handwriting.reader.penmanship import write
from backscope.model.handwriting.reader.styles import DIGITS
from backscope.model.handwriting.strokes import render_strokes

SEVEN = [np.array([[0.2, 0.2], [0.7, 0.2], [0.4, 0.9]]), np.array([[0.35, 0.55], [0.7, 0.55]])]


@given(st.floats(1e-3, 1e4), st.floats(-1e4, 1e4), st.sampled_from([8, 16, 28]))
def test_size_place_order_and_direction_do_not_matter(size, place, side):
    moved = [stroke[::-1] * size + place for stroke in SEVEN[::-1]]
    assert np.abs(render_strokes(moved, side).astype(int) - render_strokes(SEVEN, side)).max() <= 2


def test_a_drawing_is_framed_as_mnist_is():
    image = render_strokes(SEVEN)
    assert (image.shape, image.dtype, image.max()) == ((28, 28), np.uint8, 255)
    assert ndimage.center_of_mass(image) == pytest.approx((14, 14), abs=0.1)
    assert (image > 127).any(axis=1).sum() == 20


@pytest.mark.parametrize("strokes", [[], [np.empty((0, 2))], [np.full((2, 2), np.nan)]])
def test_no_points_give_no_image(strokes):
    assert render_strokes(strokes) is None


def test_a_click_that_wobbles_stays_a_dot():
    click = [np.array([[0.5, 0.5], [0.5, 0.51]])]
    assert np.count_nonzero(render_strokes(click, dot=0.05)) <= 9
    assert np.count_nonzero(render_strokes(click)) > 40


def test_small_renderings_resemble_the_8x8_digits():
    rng, known = np.random.default_rng(0), digits8().train
    for digit, style in {0: "oval", 2: "plain", 3: "round", 6: "round", 7: "crossed"}.items():
        images = np.array([render_strokes(write(DIGITS[digit][style], rng), 8).ravel() / 16 for _ in range(15)])
        nearest = ((images[:, None] - known.inputs) ** 2).sum(axis=2).argmin(axis=1)
        assert (known.targets[nearest] == digit).mean() > 0.5
        assert images.sum(axis=1).mean() == pytest.approx(known.inputs.sum(axis=1).mean(), rel=0.1)


def test_the_steps_end_on_what_the_network_receives():
    prepared = prepare_strokes([stroke * 0.3 for stroke in SEVEN])
    assert [step.name for step in prepared.steps] == ["Drawing", "Crop", "Scale", "Centre"]
    assert np.array_equal(prepared.steps[-1].image, render_strokes(SEVEN))
    assert np.array_equal(prepared.image, prepared.steps[-1].image)
    assert ndimage.center_of_mass(prepared.steps[2].image)[0] < 12
    assert prepared.unprepared[:10, :10].sum() == prepared.unprepared.sum() > 0
    assert prepare_strokes([]).image is None


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.float64])
def test_distortion_is_repeatable_and_grows_with_its_strength(dtype):
    images = mnist().test.inputs[:100].reshape(-1, 28, 28)[:, 2:].astype(dtype)
    none, mild, again, wild = (distort(images, np.random.default_rng(1), strength) for strength in (0, 0.3, 0.3, 1))
    assert (wild.shape, wild.dtype) == (images.shape, images.dtype)
    assert np.array_equal(none, images)
    assert np.array_equal(mild, again)
    assert 0 < np.abs(mild - images.astype(float)).mean() < np.abs(wild - images.astype(float)).mean()
    assert wild.mean() == pytest.approx(images.mean(), rel=0.1)


def test_distortion_can_keep_the_centre_of_mass():
    images = np.repeat(render_strokes(SEVEN)[None], 50, axis=0)
    kept = distort(images, np.random.default_rng(1), 1, keep_frame=True)
    assert np.abs(np.array([ndimage.center_of_mass(image) for image in kept]) - 14).mean() < 0.25
