"""How a picture is to look, and the formats that it comes in. Qt is loaded only when one is written."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, BinaryIO

from backscope.model.arrays import Report
from backscope.model.errors import BackscopeError
from backscope.model.exchange.exporting import Format
from backscope.model.exchange.subject import Subject
from backscope.model.limits import MAX_FIGURE_PIXELS, MAX_FIGURE_SIDE, MAX_FRAME_PIXELS, require_at_most

if TYPE_CHECKING:
    from backscope.gui.export.shot import Shot

STILLS = {".png": "PNG picture", ".svg": "SVG drawing"}
FILMS = {".gif": "GIF animation", ".webp": "WebP animation"}
USUAL_SIZE, LEAST_SIZE, MOST_SIZE = (900, 540), (480, 320), (4000, 4000)
SCALES, FRAME_RATES, SPEEDS = (0.25, 16.0), (5, 50), (0.25, 4.0)
"""The least and the most. Browsers slow down a GIF that is faster than 50 frames a second."""


@dataclass(frozen=True)
class Options:
    size: tuple[int, int] | None = None
    """The room that the figure is laid out in. None is the usual size, grown until a still's weight labels fit."""
    scale: float | None = None
    """Pixels for each unit of `size`. None is 2 for a PNG, and 1 for the rest."""
    theme: str = "dark"
    caption: bool = True
    time_lapse: bool = False
    """Whether an animation is of the training, and not of the pass."""
    fps: int = 20
    speed: float = 1.0

    def __post_init__(self) -> None:
        width, height = self.size or USUAL_SIZE
        for name, value, (least, most) in (
            ("width", width, (LEAST_SIZE[0], MOST_SIZE[0])),
            ("height", height, (LEAST_SIZE[1], MOST_SIZE[1])),
            ("scale", 1 if self.scale is None else self.scale, SCALES),
            ("frame rate", self.fps, FRAME_RATES),
            ("speed", self.speed, SPEEDS),
        ):
            if not least <= value <= most:
                raise BackscopeError(f"the {name} must be from {least:g} to {most:g}, not {value}")

    def scale_for(self, ending: str) -> float:
        return self.scale or (2.0 if ending == ".png" else 1.0)


def pixels_of(size: tuple[int, int], scale: float, ending: str) -> tuple[int, int]:
    """The width and the height of the file's picture, if that is within the limits."""
    width, height = (math.floor(side * scale + 0.5) for side in size)
    if ending != ".svg":
        is_film = ending in FILMS
        limit, what = (MAX_FRAME_PIXELS, "pixels in a frame") if is_film else (MAX_FIGURE_PIXELS, "pixels")
        require_at_most(width * height, limit, what)
        require_at_most(max(width, height), MAX_FIGURE_SIDE, "pixels along a side")
    return width, height


def picture_formats(shot_of: Callable[[Subject], "Shot"], options: Callable[[], Options]) -> dict[str, Format]:
    def entry(ending: str, title: str) -> Format:
        def write(subject: Subject, file: BinaryIO, report: Report) -> None:
            chosen, shot = options(), shot_of(subject)
            from backscope.gui.export.writing import write_picture

            write_picture(shot, chosen, ending, file, report)

        return Format(title, write)

    return {ending: entry(ending, title) for ending, title in (STILLS | FILMS).items()}
