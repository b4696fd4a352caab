"""Writing a GIF frame by frame, so that memory does not grow with its length.

All frames share one palette, and each holds only the pixels that differ from what is already on show.
"""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

import numpy as np
from PIL import GifImagePlugin, Image

from backscope.gui.theme.colours import Theme, channels
from backscope.model.arrays import Array

_COLOURS = 255
_CLEAR = 255
"""The palette entry that leaves a pixel as it was."""
_UNSEEN = 20
"""In a moving frame, a pixel that is off by less than this in each channel waits for the next rest."""
_SAME = 7
_FLAT = 2
"""The palette starts with the background and the panel."""
_KEEP = 1
"""The disposal method that leaves a frame on show under the next."""


def palette_of(samples: Iterable[Image.Image], theme: Theme) -> Array:
    """[colour, channel]: the theme's own colours exactly, and the rest from the samples."""
    own = (theme.background, theme.panel, theme.node, theme.text, theme.muted, *theme.forward, *theme.gradient)
    exact = np.array([channels(colour) for colour in own], np.int16)
    parts = []
    for sample in samples:
        # Damping the counts gives small things, such as a neuron or a label, colours of their own.
        counted = sample.resize((640, 400), Image.Resampling.NEAREST).getcolors(640 * 400) or []
        counts, colours = zip(*counted, strict=True)
        parts.append(np.repeat(np.array(colours, np.uint8), np.sqrt(counts).astype(int), axis=0))
    mixed = Image.fromarray(np.concatenate(parts)[None]).quantize(_COLOURS - len(exact), Image.Quantize.MAXCOVERAGE)
    found = np.array(mixed.getpalette(), np.int16).reshape(-1, 3)
    is_apart = (np.abs(found[:, None] - exact).max(axis=2) > _SAME).all(axis=1)
    return np.concatenate([exact, found[is_apart]])[:_COLOURS]


def write_gif(
    file: BinaryIO, images: Iterable[Image.Image], durations: Sequence[int], rests: Sequence[bool], palette: Array
) -> None:
    colours = palette.astype(np.uint8).tobytes()
    matcher = Image.new("P", (1, 1))
    matcher.putpalette(colours)
    distances = np.abs(palette[:, None] - palette).max(axis=2).astype(np.uint8)
    distances[:_FLAT][distances[:_FLAT] > 0] = 255  # on a flat ground, even a faint ghost of old text would show
    on_show: Array | None = None
    for image, duration, is_rest in zip(images, durations, rests, strict=True):
        indexed = image.quantize(palette=matcher, dither=Image.Dither.NONE)
        wanted, corner = np.array(indexed), (0, 0)
        if on_show is None:
            indexed.putpalette(colours.ljust(3 * 256, b"\0"))
            file.writelines(GifImagePlugin.getheader(indexed, info={"loop": 0, "optimize": False})[0])
            patch = on_show = wanted
        else:
            is_new = distances[wanted, on_show] > (0 if is_rest else _UNSEEN)
            on_show = np.where(is_new, wanted, on_show)
            left, top, right, bottom = Image.fromarray(is_new).getbbox() or (0, 0, 1, 1)
            patch, corner = np.where(is_new, wanted, np.uint8(_CLEAR))[top:bottom, left:right], (left, top)
        frame = {"duration": duration, "transparency": _CLEAR, "disposal": _KEEP}
        chunks = GifImagePlugin.getdata(Image.fromarray(patch), corner, **frame)
        file.writelines(chunks)
        chunks.clear()  # Pillow keeps the list on a class, which only the cycle collector frees
    file.write(b";")
