"""A seeded fuzz: a damaged picture, problem or stroke file gives a result, or one line that names it."""

import io
import random
from contextlib import suppress

import pytest
from PIL import Image, ImageDraw

from backscope.model.errors import BackscopeError
from backscope.model.handwriting.unipen import read_unipen
from tests.model.damage import ROUNDS, with_a_value_changed, with_bytes_changed

STROKES = b'.SEGMENT DIGIT 0 ? "7"\n.COMMENT 7 12 1\n.PEN_DOWN\n 10 90\n 60 90\n 30 10\n.PEN_UP\n.DT 100\n' * 3


def assert_works_or_is_refused(outcome, path):
    if outcome.status:
        assert outcome.err.startswith(f"backscope: {path}: ") and outcome.err.count("\n") == 1
    else:
        assert len(outcome.objects) == 1


@pytest.mark.parametrize("kind", ["png", "jpeg", "gif", "bmp", "tiff", "webp"])
def test_a_damaged_picture(backscope, tmp_path, kind):
    image, content = Image.new("RGB", (60, 50), "white"), io.BytesIO()
    ImageDraw.Draw(image).line([(18, 10), (42, 10), (26, 42)], "black", 4)
    image.save(content, kind)
    path, rng = tmp_path / f"damaged.{kind}", random.Random(kind)
    for _ in range(ROUNDS // 8):
        path.write_bytes(with_bytes_changed(content.getvalue(), rng))
        assert_works_or_is_refused(backscope("classify", "--json", path), path)


@pytest.mark.parametrize("name", ["mazur", "ng_planar"])
def test_a_damaged_problem(backscope, fixtures, tmp_path, name):
    content, path, rng = (fixtures / "problems" / f"{name}.json").read_bytes(), tmp_path / "p.json", random.Random(name)
    for turn in range(ROUNDS):
        path.write_bytes(with_a_value_changed(content, rng).encode() if turn % 3 else with_bytes_changed(content, rng))
        assert_works_or_is_refused(backscope("trace", "--json", path), path)


def test_damaged_strokes(tmp_path):
    path, rng, read = tmp_path / "strokes.tra", random.Random(0), 0
    for _ in range(ROUNDS):
        path.write_bytes(with_bytes_changed(STROKES, rng))
        with suppress(BackscopeError):
            read += bool(read_unipen(path))
    assert 0 < read < ROUNDS
