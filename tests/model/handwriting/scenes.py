"""Made-up pictures of pen strokes, of the kinds that people bring."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from backscope.model.handwriting.strokes import unit_strokes


def ink(strokes, canvas, size, pen, at=(0.5, 0.5)):
    """Coverage from 0 to 1, on a (width, height) canvas, of strokes `size` pixels large."""
    fine = 4 if max(canvas) < 300 else 1
    picture = Image.new("L", (canvas[0] * fine, canvas[1] * fine))
    draw, radius = ImageDraw.Draw(picture), pen * fine / 2
    for line in unit_strokes(strokes):
        points = [tuple(point) for point in (line * size + np.multiply(at, canvas)) * fine]
        draw.line(points, 255, max(1, round(pen * fine)))
        for point in points if radius > 1 else ():
            draw.circle(point, radius - 0.5, 255)
    return np.asarray(picture.reduce(fine), np.float32) / 255


def painted(cover, paper=(255, 255, 255), colour=(0, 0, 0)):
    cover = cover[..., None]
    return (cover * np.float32(colour) + (1 - cover) * np.asarray(paper, np.float32)).astype(np.uint8)


def encoded(picture, kind="PNG", **options):
    file = io.BytesIO()
    (Image.fromarray(picture) if isinstance(picture, np.ndarray) else picture).save(file, kind, **options)
    return file.getvalue()


def photographed(pixels, rng, shadow=0.45, light=1.0, noise=4, blur=0.8):
    """As a JPEG, under uneven light with a shadow's edge across it."""
    height, width = pixels.shape[:2]
    y, x = np.indices((height, width), np.float32) / max(height, width)
    turn = rng.uniform(0, 7)
    along = (x - x.mean()) * np.cos(turn) + (y - y.mean()) * np.sin(turn)
    edge = np.tanh((along - rng.uniform(-0.2, 0.2)) * rng.uniform(8, 60))
    lit = pixels * (light * (1 - shadow * (1 + edge) / 2) * (1 - 0.2 * x))[..., None]
    lit = np.asarray(Image.fromarray(lit.astype(np.uint8)).filter(ImageFilter.GaussianBlur(blur)))
    return encoded(np.clip(lit + rng.normal(0, noise, (height, width, 1)), 0, 255).astype(np.uint8), "JPEG", quality=80)


def ruled(canvas, rng, colour=(140, 165, 215), squared=False):
    y, x = np.indices(canvas[::-1], np.float32)
    slope, spacing = rng.uniform(-0.08, 0.08), rng.uniform(45, 110)
    lines = np.clip(1.6 - np.abs((y + slope * x) % spacing - 20), 0, 1)
    if squared:
        lines = np.maximum(lines, np.clip(1.6 - np.abs((x - slope * y) % spacing - 20), 0, 1))
    return painted(lines, (240, 238, 228), colour)


def _paint(strokes, rng):
    return encoded(painted(ink(strokes, (1600, 900), rng.uniform(40, 130), 1, (0.07, 0.12))))


def _chalk(strokes, rng):
    cover = ink(strokes, (400, 400), (size := rng.uniform(180, 340)), size * rng.uniform(0.04, 0.16))
    return encoded(painted(cover, (10, 30, 20), (255, 255, 255)))


def _marker(strokes, rng):
    return encoded(painted(ink(strokes, (300, 240), 170, rng.uniform(4, 20)), colour=(255, 235, 0)))


def _transparent(strokes, rng):
    cover = ink(strokes, (320, 320), 200, rng.uniform(3, 24))
    return encoded(np.dstack([np.full((320, 320, 3), rng.choice([0, 255])), 255 * cover]).astype(np.uint8))


def _close(strokes, rng):
    """Cropped to the very ink."""
    cover = ink(strokes, (200, 200), 150, rng.uniform(3, 22))
    rows, columns = np.nonzero(cover)
    return encoded(painted(cover[rows.min() : rows.max() + 1, columns.min() - 1 : columns.max() + 2]))


def _dim(strokes, rng):
    """A few dozen pixels cut from a dull photograph."""
    size = rng.uniform(22, 55)
    canvas = (np.ptp(np.concatenate(unit_strokes(strokes)), axis=0) * size + rng.uniform(8, 30, 2)).astype(int)
    cover = ink(strokes, canvas.tolist(), size, rng.uniform(1.5, 4), rng.uniform(0.45, 0.55, 2))
    return photographed(painted(cover, (200, 195, 185), (105, 105, 125)), rng, 0.1, 0.6, 2)


def _photo(strokes, rng, paper=None):
    paper = [(235, 232, 225), (240, 220, 90), (235, 160, 180)][rng.integers(3)] if paper is None else paper
    cover = ink(strokes, (800, 600), rng.uniform(100, 380), rng.uniform(3, 10), rng.uniform(0.4, 0.6, 2))
    return photographed(painted(cover, paper, [(25, 25, 30), (30, 45, 140)][rng.integers(2)]), rng)


def _desk(strokes, rng):
    sheet = Image.new("L", (800, 600))
    corners = np.array([(170, 70), (640, 70), (640, 540), (170, 540)]) + rng.uniform(-35, 35, (4, 2))
    ImageDraw.Draw(sheet).polygon(corners.ravel().tolist(), 1)
    paper = painted(np.asarray(sheet, np.float32), (95, 65, 40), (235, 232, 225))
    return photographed(painted(ink(strokes, (800, 600), rng.uniform(100, 260), 5), paper), rng, 0.2)


SCENES = {
    "hair-thin in a corner": _paint,
    "light on dark": _chalk,
    "yellow on white": _marker,
    "transparent": _transparent,
    "cropped close": _close,
    "small and dim": _dim,
    "photo with a shadow": _photo,
    "ruled paper": lambda strokes, rng: _photo(strokes, rng, ruled((800, 600), rng)),
    "dark ruling": lambda strokes, rng: _photo(strokes, rng, ruled((800, 600), rng, (70, 70, 80))),
    "squared paper": lambda strokes, rng: _photo(strokes, rng, ruled((800, 600), rng, squared=True)),
    "sheet on a desk": _desk,
}
