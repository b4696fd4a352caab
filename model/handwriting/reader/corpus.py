"""What the reader learns from: MNIST, recorded and synthetic pen strokes, and things that are no digit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from backscope.model.arrays import Array
from backscope.model.handwriting.distortion import distort
from backscope.model.handwriting.frame import SIDE
from backscope.model.handwriting.reader.penmanship import scribble, vary, write_digit, write_number, write_other
from backscope.model.handwriting.strokes import PEN, draw_centred, unit_strokes
from backscope.model.handwriting.unipen import PenDigit

NO_DIGIT = 10
TARGETS = np.vstack([np.eye(10), np.full(10, 0.1)]).astype(np.float32)
"""The wanted output for each label. What is no digit gets a flat one, so that the pass itself says "not sure"."""


@dataclass(frozen=True)
class Samples:
    images: Array
    labels: Array


@dataclass(frozen=True)
class Source:
    """Images, their share of the training mix, and the distortion strengths of which each draw takes one."""

    samples: Samples
    share: float
    strengths: tuple[float, ...]
    chances: Array | None = None
    """Of each image being drawn, if they are not all alike."""


def split_writers(digits: Sequence[PenDigit]) -> tuple[list[PenDigit], list[PenDigit], list[PenDigit]]:
    """Training, validation and test digits. The writer's number decides, so that no hand is in two of them."""
    validation = [digit for digit in digits if digit.writer % 10 == 3]
    test = [digit for digit in digits if digit.writer % 5 == 0]
    return [digit for digit in digits if digit.writer % 10 != 3 and digit.writer % 5 != 0], validation, test


def as_written(digits: Sequence[PenDigit]) -> Samples:
    """The digits as the pad would render them."""
    images = [draw_centred(unit_strokes(digit.strokes)) for digit in digits]
    return Samples(np.array(images), np.array([digit.label for digit in digits]))


def rewritten(digits: Sequence[PenDigit], count: int, rng: np.random.Generator) -> Samples:
    chosen = [digits[index] for index in rng.integers(len(digits), size=count)]
    labels = np.array([digit.label for digit in chosen])
    return Samples(_drawn(lambda index: vary(chosen[index].strokes, rng, 0.8), count, rng), labels)


def synthetic(count: int, rng: np.random.Generator) -> Samples:
    labels = np.arange(count) % 10
    return Samples(_drawn(lambda index: write_digit(index % 10, rng), count, rng), labels)


def non_digits(count: int, rng: np.random.Generator) -> Samples:
    kinds = [write_other] * 5 + [scribble] * 3 + [write_number]
    images = _drawn(lambda index: kinds[index % len(kinds)](rng), count, rng)
    for index in range(0, count, 40):  # dots and blots
        width = rng.choice([PEN, rng.uniform(1.5, 8), rng.uniform(8, 19)])
        images[index] = draw_centred([rng.normal(0, rng.choice([0, 0.06]), (3, 2))], pen=width)
    images[1::400] = 0
    return Samples(images, np.full(count, NO_DIGIT))


def _drawn(strokes: Callable[[int], list[Array]], count: int, rng: np.random.Generator) -> Array:
    images = np.empty((count, SIDE, SIDE), np.uint8)
    for index in range(count):
        # Half have the pad's own pen; the others stand for the thin and thick pens of pictures.
        pen = PEN if rng.random() < 0.5 else rng.uniform(1.4, 3.8)
        images[index] = draw_centred(unit_strokes(strokes(index)), pen=pen)
    return images


def _redrawn(images: Array, rng: np.random.Generator, strength: float) -> Array:
    """Distorted within the frame: a small network has no room to spare for sizes and places that it will never see."""
    if strength == 0:
        return images
    distorted = distort(images, rng, strength, keep_frame=True)
    # Interpolation blurs. Raising the contrast about a random grey undoes that, and thins or thickens the pen.
    gain, pivot = rng.uniform((1, 0), (1.5, 230), (len(images), 2)).astype(np.float32).T[..., None, None]
    return np.clip((distorted - pivot) * gain + pivot, 0, 255).astype(np.uint8)


def draw(sources: Sequence[Source], count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """About `count` freshly distorted images, shuffled, with the (source, row) that each came from."""
    images, origins = [], []
    for number, source in enumerate(sources):
        size = round(count * source.share / len(source.strengths))
        chosen = rng.choice(len(source.samples.labels), (len(source.strengths), size), p=source.chances)
        images += [
            _redrawn(source.samples.images[rows], rng, s) for rows, s in zip(chosen, source.strengths, strict=True)
        ]
        origins.append(np.column_stack([np.full(chosen.size, number), chosen.ravel()]))
    order = rng.permutation(sum(map(len, images)))
    return np.concatenate(images)[order], np.concatenate(origins)[order]


def mix(sources: Sequence[Source], count: int, rng: np.random.Generator) -> Samples:
    """What `draw` gives, with the originals' labels."""
    images, origins = draw(sources, count, rng)
    return Samples(images, np.array([sources[number].samples.labels[row] for number, row in origins.tolist()]))
