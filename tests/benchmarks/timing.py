"""Clocks and inputs that the benchmarks share."""

import time

import numpy as np

from backscope.model.data.builtin import mnist
from backscope.model.numbers import figures


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def duration(value):
    return f"{figures(value, 2)} s" if value >= 1 else f"{figures(value * 1000, 2)} ms"


def write_table(path, rows):
    """MNIST's first `rows` as a CSV file of 785 columns."""
    words, train = np.array([str(value) for value in range(256)], object), mnist().train
    table = np.column_stack([train.targets, train.inputs])[:rows]
    path.write_text("".join(f"{','.join(words[row])}\n" for row in table))
    return path


def write_photo(path, width):
    """A dark 7 on shaded paper."""
    from PIL import Image, ImageDraw

    image = Image.linear_gradient("L").resize((width, width * 3 // 4)).point(lambda value: 235 - value // 5)
    corners = [(x * width, y * width) for x, y in ((0.4, 0.2), (0.6, 0.2), (0.47, 0.55))]
    ImageDraw.Draw(image).line(corners, fill=40, width=width // 80)
    image.convert("RGB").save(path)
    return path
