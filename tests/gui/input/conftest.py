import pytest
from PIL import Image, ImageDraw

SEVEN = [(0.15, 0), (0.5, 0), (0.85, 0), (0.6, 0.5), (0.38, 1)]
ONE = [(0.5, 0), (0.5, 0.5), (0.5, 1)]


@pytest.fixture
def seven():
    return SEVEN


@pytest.fixture
def photograph(tmp_path):
    """Saves blue ink on yellow paper: a 7, or with `several` a 7 and then a 1."""

    def save(name="seven.png", several=False):
        picture = Image.new("RGB", (500, 260), (240, 228, 170))
        for place, stroke in enumerate([SEVEN, ONE][: 1 + several]):
            points = [(60 + 220 * place + 130 * x, 60 + 140 * y) for x, y in stroke]
            ImageDraw.Draw(picture).line(points, (30, 30, 130), 9, "curve")
        picture.save(tmp_path / name)
        return tmp_path / name

    return save
