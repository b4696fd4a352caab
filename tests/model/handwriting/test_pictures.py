import struct
import zlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from backscope.model.data.builtin import mnist
from backscope.model.errors import BackscopeError
from backscope.model.handwriting.characters import find_characters
from backscope.model.handwriting.preparation import prepare_picture
from backscope.model.handwriting.reader.penmanship import write_digit
from backscope.model.handwriting.strokes import render_strokes
from tests.model.handwriting.scenes import SCENES, encoded, ink, painted, photographed, ruled

SEVEN = [np.array([[0, 0], [60, 0], [20, 100]])]
COVER = ink(SEVEN, (120, 160), 100, 9)
PLAIN = Image.fromarray(painted(COVER))


def likeness(image, strokes):
    return np.corrcoef(image.ravel(), render_strokes(strokes, len(image)).ravel())[0, 1]


@pytest.mark.parametrize("scene", SCENES)
def test_a_picture_comes_out_as_its_strokes_would(scene):
    rng = np.random.default_rng(0)
    for digit in (2, 5, 9):
        strokes = write_digit(digit, rng)
        assert likeness(prepare_picture(SCENES[scene](strokes, rng)).image, strokes) > 0.85


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return encoded(PLAIN.rotate(90, expand=True), "JPEG", exif=exif)


FORMS = {
    "EXIF rotation": turned,
    "16-bit": lambda: encoded((60000 - 50000 * COVER).astype(np.uint16)),
    "float": lambda: encoded(COVER, "TIFF"),
    "1-bit": lambda: encoded(PLAIN.convert("1"), "BMP"),
    "palette": lambda: encoded(PLAIN.quantize(8), "GIF"),
    "transparent palette": lambda: encoded(Image.fromarray(COVER > 0.5).convert("P"), transparency=0),
    "grey and alpha": lambda: encoded(np.dstack([0 * COVER, 255 * COVER]).astype(np.uint8)),
    "transparent margin": lambda: encoded(ImageOps.expand(PLAIN.convert("RGBA"), 30, (0, 0, 0, 0))),
    "framed": lambda: encoded(ImageOps.expand(ImageOps.expand(PLAIN, 20, "white"), 2, "black")),
    "a screenshot's border": lambda: encoded(ImageOps.expand(PLAIN, 1, "black")),
    "CMYK": lambda: encoded(PLAIN.convert("CMYK"), "JPEG"),
    "WebP": lambda: encoded(PLAIN, "WEBP"),
    "red on equally bright green": lambda: painted(COVER, (0, 130, 0), (255, 0, 0)),
    "pasted pixels": lambda: np.asarray(PLAIN.convert("RGBA")),
    "specks": lambda: painted(np.maximum(COVER, ink([np.zeros((2, 2))], (120, 160), 1, 5, (0.9, 0.9)))),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_a_picture_gives_the_same_digit(form):
    assert likeness(prepare_picture(FORMS[form]()).image, SEVEN) > 0.93


@pytest.mark.parametrize("side", [8, 16])
def test_other_sides_match_the_pad(side):
    assert likeness(prepare_picture(encoded(PLAIN), side).image, SEVEN) > 0.85


def test_a_ready_digit_is_left_as_it_is_in_either_polarity():
    for image in mnist().test.inputs[:20].reshape(-1, 28, 28):
        assert np.array_equal(prepare_picture(encoded(image)).image, image)
        assert np.array_equal(prepare_picture(encoded(255 - image)).image, image)


def test_bold_digits_cropped_to_their_ink_keep_their_polarity():
    images = mnist().test.inputs[:40].reshape(-1, 28, 28)
    for image in images[mnist().test.targets[:40] != 1]:
        close = image[np.ix_(image.max(axis=1) > 127, image.max(axis=0) > 127)].repeat(3, 0).repeat(3, 1)
        assert np.corrcoef(prepare_picture(255 - close).image.ravel(), image.ravel())[0, 1] > 0.6


def test_the_steps_and_the_unprepared_picture():
    prepared = prepare_picture(painted(ink(SEVEN, (400, 400), 80, 12, (0.15, 0.15))))
    assert [step.name for step in prepared.steps] == ["Picture", "Ink", "Crop", "Scale", "Centre"]
    assert np.array_equal(prepared.steps[-1].image, prepared.image)
    assert prepared.unprepared[:9, :9].sum() == prepared.unprepared.sum() > 0


BLANKS = {
    "white": lambda rng: np.full((50, 70), 255, np.uint8),
    "black 28×28": lambda rng: np.zeros((28, 28), np.uint8),
    "one pixel": lambda rng: np.zeros((1, 1), np.uint8),
    "one row": lambda rng: np.zeros((1, 900, 3), np.uint8),
    "transparent": lambda rng: np.zeros((40, 40, 4), np.uint8),
    "grain": lambda rng: rng.normal(180, 8, (60, 60)).astype(np.uint8),
    "shadowed paper": lambda rng: photographed(np.full((300, 400, 3), 230), rng),
    "ruled paper": lambda rng: photographed(ruled((500, 400), rng), rng),
    "squared paper": lambda rng: photographed(ruled((500, 400), rng, squared=True), rng),
}


@pytest.mark.parametrize("blank", BLANKS)
def test_a_blank_picture_gives_no_digit(blank):
    assert prepare_picture(BLANKS[blank](np.random.default_rng(0))).image is None


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("seed", [3, 5, 11, 15])
def test_lines_that_only_cut_a_corner_are_no_digit(seed, squared):
    rng = np.random.default_rng(seed)
    assert prepare_picture(photographed(ruled((800, 600), rng, squared=squared), rng)).image is None


def test_a_margin_line_is_no_digit():
    page = np.full((300, 400), 240, np.uint8)
    page[20::30], page[:, 70:72] = 200, 120
    assert prepare_picture(page).image is None


@pytest.mark.parametrize(("size", "colour"), [(30, (30, 45, 140)), (90, (150, 150, 150))], ids=["small", "faint"])
def test_a_slight_digit_on_ruled_paper_is_not_taken_for_its_scraps(size, colour):
    rng = np.random.default_rng(3)
    page = painted(ink(SEVEN, (800, 600), size, 3), ruled((800, 600), rng), colour)
    assert likeness(prepare_picture(photographed(page, rng)).image, SEVEN) > 0.8


def test_each_character_on_a_sheet_is_found_in_its_place():
    sheet = painted(np.maximum(*(ink(SEVEN, (320, 320), 100, 7, (across, 0.5)) for across in (0.3, 0.7))))
    _, characters = find_characters(np.pad(sheet, [(40, 40), (120, 60), (0, 0)], constant_values=70))
    middles = [(left + width / 2, top + height / 2) for left, top, width, height in (each.box for each in characters)]
    assert np.allclose(middles, [(216 / 500, 0.5), (344 / 500, 0.5)], atol=0.01)
    assert all(likeness(each.prepare(28).image, SEVEN) > 0.9 for each in characters)


@pytest.mark.parametrize("places", [[(0.37, 0.5), (0.63, 0.5)], [(0.5, 0.25), (0.5, 0.75)]])
def test_several_digits_are_refused(places):
    cover = np.maximum(*(ink(SEVEN, (320, 320), 100, 7, place) for place in places))
    with pytest.raises(BackscopeError, match="2 separate characters"):
        prepare_picture(painted(cover))


def test_strokes_that_do_not_meet_are_one_digit():
    five = [np.array([[10, 8], [6, 45], [50, 50], [55, 90], [0, 100]]), np.array([[26, 0], [75, 0]])]
    four = [np.array([[5, 0], [0, 55], [38, 55]]), np.array([[52, 0], [52, 100]])]
    for strokes in (five, four):
        assert likeness(prepare_picture(painted(ink(strokes, (200, 200), 120, 5))).image, strokes) > 0.9


@pytest.mark.parametrize("side", [12_000, 60_000])
def test_an_oversized_picture_is_refused_from_its_header(side):
    data = bytearray(encoded(PLAIN))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(BackscopeError, match="too large"):
        prepare_picture(bytes(data))


@given(st.sampled_from(["PNG", "JPEG", "GIF", "BMP"]), st.floats(0, 0.8))
def test_a_truncated_picture_is_refused(kind, share):
    data = encoded(PLAIN, kind)
    with pytest.raises(BackscopeError, match="damaged"):
        prepare_picture(data[: int(share * len(data))])


@given(st.integers(1, 60), st.integers(1, 60), st.floats(0, 1), st.sampled_from([8, 28]))
def test_any_pixels_give_an_image_nothing_or_a_refusal(height, width, density, side):
    pixels = np.random.default_rng(height).random((height, width)) < density
    try:
        image = prepare_picture(pixels, side).image
    except BackscopeError as error:
        assert "separate characters" in str(error)
    else:
        assert image is None or (image.shape == (side, side) and image.any())
