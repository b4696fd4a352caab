"""Synthetic pen strokes: an outline or a recorded digit as some other hand, pen or mouse would write it."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from backscope.model.arrays import Array
from backscope.model.handwriting.reader.styles import DIGITS, OTHERS
from backscope.model.handwriting.strokes import points_along, unit_strokes

_CHOICE = re.compile(r"\{([^{}]*)\}")
_RARE = {"square": 0.25, "dotted": 0.2, "crossed in one": 0.3, "bolt": 0.4, "foot only": 0.4, "crossed": 2.0}


def write_digit(digit: int, rng: np.random.Generator) -> list[Array]:
    """The digit in a random style and hand."""
    styles = DIGITS[digit]
    shares = np.array([_RARE.get(name, 1.0) for name in styles])
    return write(list(styles.values())[rng.choice(len(styles), p=shares / shares.sum())], rng)


def write_other(rng: np.random.Generator) -> list[Array]:
    """A letter or a sign that is no digit."""
    return write(list(OTHERS.values())[rng.integers(len(OTHERS))], rng)


def write_number(rng: np.random.Generator) -> list[Array]:
    """Two or three digits side by side, which must not pass for one."""
    strokes, right = [], 0.0
    for _ in range(2 + (rng.random() < 0.2)):
        lines = unit_strokes(write_digit(int(rng.integers(10)), rng))
        half = np.concatenate(lines)[:, 0].max()
        strokes += [line + np.array([right + half, rng.normal(0, 0.03)]) for line in lines]
        right += 2 * half + rng.uniform(0, 0.35)
    return strokes


def write(outline: str, rng: np.random.Generator) -> list[Array]:
    """One outline in the notation of `styles`, in a random hand."""
    while "{" in outline:
        outline = _CHOICE.sub(lambda found: (choices := found[1].split("|"))[rng.integers(len(choices))], outline)
    slip = rng.uniform(0.5, 3.5)
    strokes = []
    for text in outline.split("/"):
        words = text.split()
        points = np.array([word.rstrip("!").split(",") for word in words], np.float64)
        points += slip * (rng.standard_normal(points.shape) + 0.6 * rng.standard_normal(2))
        ends = sorted({0, len(words) - 1, *(index for index, word in enumerate(words) if word.endswith("!"))})
        strokes.append(np.concatenate([smooth(points[a : b + 1]) for a, b in pairwise(ends)]))
    return vary(strokes, rng)


def smooth(points: Array) -> Array:
    """A Catmull-Rom curve through two or more points."""
    return _spline(len(points)) @ points


@lru_cache
def _spline(count: int) -> Array:
    at = np.eye(count)
    slope = np.asarray(np.gradient(at, axis=0))
    t = np.linspace(0, 1, 7)[None, :, None]
    curve = (2 * t**3 - 3 * t**2 + 1) * at[:-1, None] + (3 * t**2 - 2 * t**3) * at[1:, None]
    curve += (t**3 - 2 * t**2 + t) * slope[:-1, None] + (t**3 - t**2) * slope[1:, None]
    return curve.reshape(-1, count)


def vary(strokes: Sequence[Array], rng: np.random.Generator, strength: float = 1.0) -> list[Array]:
    """The same shape with other proportions, slant, stroke ends and steadiness."""
    lines = [_ends(points_along([line], 0.03), rng) for line in unit_strokes(strokes)]
    points = np.concatenate(lines)
    waves = np.sin(points @ rng.normal(0, 3.5, (2, 4)) + rng.uniform(0, 2 * np.pi, 4))
    points = points + waves @ rng.normal(0, 0.022 * strength, (4, 2))
    turn, slant, stretch = strength * rng.standard_normal(3) * (0.08, 0.16, 0.2) + (0, -0.04, 0.03)
    points = points @ np.array([[np.exp(stretch), turn], [slant - turn, 1]])
    lines = np.split(points, np.cumsum([len(line) for line in lines])[:-1])
    return shake(lines, rng) if rng.random() < 0.35 else lines


def shake(lines: Sequence[Array], rng: np.random.Generator) -> list[Array]:
    """Unit strokes as a mouse draws them: trembling, and in straight pieces where it moved fast."""
    tremor, stride = rng.uniform(0.004, 0.022), rng.uniform(0.04, 0.2)
    sparse = [points_along([line], stride) for line in lines]
    return [line + rng.normal(0, tremor, line.shape) for line in sparse]


def _ends(line: Array, rng: np.random.Generator) -> Array:
    """A pen lands late or lifts early, and sometimes drags a small hook."""
    start, stop = (rng.integers(0, min(4, len(line) // 8) + 1, 2) * (rng.random(2) < 0.4)).tolist()
    line = line[start : len(line) - stop]
    if rng.random() < 0.12:
        line = np.vstack([line[0] + rng.normal(0, 0.05, 2), line])
    if rng.random() < 0.12:
        line = np.vstack([line, line[-1] + rng.normal(0, 0.05, 2)])
    return line


def scribble(rng: np.random.Generator) -> list[Array]:
    """Something that is no character: a tangle, a zigzag, coils, a spiral, stray lines or specks."""
    kind = rng.integers(8)
    t = np.linspace(0, 1, 160)
    if kind <= 1:
        strokes = [smooth(rng.random((rng.integers(6, 16), 2)))]
    elif kind == 2:
        strokes = [rng.random((rng.integers(6, 13), 2))]
    elif kind == 3:
        count = rng.integers(6, 18)
        zigzag = np.column_stack([np.linspace(0, rng.uniform(0.6, 2.5), count), np.arange(count) % 2])
        zigzag += rng.normal(0, 0.1, zigzag.shape)
        strokes = [smooth(zigzag) if rng.random() < 0.5 else zigzag]
    elif kind == 4:
        angle = 2 * np.pi * rng.uniform(2.5, 6) * t
        strokes = [np.column_stack([np.cos(angle) + rng.uniform(2, 7) * t, rng.uniform(0.7, 2) * np.sin(angle)])]
    elif kind == 5:
        angle = 2 * np.pi * rng.uniform(2, 4.5) * t * rng.choice([-1, 1])
        strokes = [t[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])]
    elif kind == 6:
        strokes = [smooth(rng.random((rng.integers(2, 5), 2))) for _ in range(rng.integers(3, 7))]
    else:
        size = rng.uniform(0, 0.08)
        strokes = [rng.random(2) + rng.normal(0, size, (3, 2)) for _ in range(rng.integers(2, 7))]
    turn = rng.uniform(0, 2 * np.pi)
    rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
    return vary([stroke @ rotation for stroke in strokes], rng)
