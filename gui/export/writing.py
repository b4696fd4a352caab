"""Writing a figure as PNG or SVG, and an animation as GIF or WebP."""

import re
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import BinaryIO

from PIL import Image
from PySide6.QtCore import QBuffer, QRect, QSize
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from backscope.gui.export.canvas import Canvas
from backscope.gui.export.films import film
from backscope.gui.export.gif import palette_of, write_gif
from backscope.gui.export.options import FILMS, Options
from backscope.gui.export.shot import Shot
from backscope.model.arrays import Report

_DPI = 96
_PALETTE_SAMPLES = 8
_SHORTEST = 2
"""Hundredths of a second. Browsers stretch a shorter frame to a tenth."""
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_FAMILIES = 'font-family="Inter, Helvetica, Arial, DejaVu Sans, sans-serif"'
_STYLE = "<style>text { font-feature-settings: 'tnum' }</style>"


def write_picture(shot: Shot, options: Options, ending: str, file: BinaryIO, report: Report) -> None:
    canvas = Canvas.of(shot, options, ending)
    if ending in FILMS:
        _write_film(canvas, file, report)
    elif ending == ".svg":
        file.write(_svg(canvas).encode())
    else:
        image = _for_pillow(canvas.image(shot.position))
        report(0.4)
        image.save(file, "PNG", dpi=(_DPI * canvas.scale,) * 2, compress_level=4)
    report(1.0)  # the last chance to cancel before the file takes its place


def _for_pillow(image: QImage) -> Image.Image:
    size = image.width(), image.height()
    return Image.frombytes("RGB", size, image.constBits(), "raw", "BGRX", image.bytesPerLine())


def _svg(canvas: Canvas) -> str:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(_DPI)
    generator.setSize(QSize(*canvas.pixels))
    generator.setViewBox(QRect(0, 0, *canvas.size))
    generator.setTitle(canvas.shot.subject.run.title)
    generator.setDescription("A neural network, drawn by Backscope")
    with QPainter(generator) as painter:
        canvas.draw_vectors(painter)
    # Qt escapes the quotes and brackets in text, so these patterns match only its own markup.
    text = _NOT_IN_XML.sub("\ufffd", bytes(buffer.data().data()).decode())
    text = re.sub(r"<g [^>]*>\s*</g>\s*", "", text)
    text = re.sub(r'font-family="[^"]*"', _FAMILIES, text)
    return text.replace("<defs>", f"<defs>\n{_STYLE}", 1)


def _write_film(canvas: Canvas, file: BinaryIO, report: Report) -> None:
    frames = film(canvas)
    # A GIF counts hundredths of a second. Rounding the running total keeps the whole length right.
    ends = accumulate((frame.seconds for frame in frames), initial=0.0)
    durations = [10 * max(round(100 * end) - round(100 * start), _SHORTEST) for start, end in pairwise(ends)]

    def painted(index: int, share: float | None = None) -> Image.Image:
        report(index / len(frames) if share is None else share)
        return _for_pillow(frames[index].paint())

    if canvas.ending == ".webp":
        rest = [_Reel(lambda index: painted(index + 1), len(frames) - 1)]
        looks = {"quality": 86, "method": 2, "kmin": 0, "kmax": 0}  # no key frames: it is played, never sought in
        painted(0).save(file, "WEBP", save_all=True, append_images=rest, duration=durations, loop=0, **looks)
        return
    picks = sorted({round(n * (len(frames) - 1) / (_PALETTE_SAMPLES - 1)) for n in range(_PALETTE_SAMPLES)})
    palette = palette_of((painted(index, 0) for index in picks), canvas.theme)
    write_gif(file, map(painted, range(len(frames))), durations, [frame.is_rest for frame in frames], palette)


class _Reel(Image.Image):
    """An image of many frames that holds one at a time. Given a plain list, Pillow would need them all at once."""

    def __init__(self, paint: Callable[[int], Image.Image], count: int) -> None:
        super().__init__()
        self._paint, self.n_frames = paint, count

    def seek(self, frame: int) -> None:
        image = self._paint(frame)
        self.im, self._mode, self._size = image.im, image.mode, image.size
