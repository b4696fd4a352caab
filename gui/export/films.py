"""The two animations, as lists of frames that are painted only when they are asked for."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage

from backscope.gui.export.canvas import Canvas
from backscope.gui.state.script import Phase, span
from backscope.gui.theme.measures import BEAT_SECONDS
from backscope.model.errors import BackscopeError

_OPENING, _BEAT_REST, _PHASE_REST, _ENDING = 1.2, 0.5, 1.6, 2.6
"""Seconds that the picture stands still, for the caption to be read."""
_LAPSE_SECONDS, _LAPSE_FRAMES, _LONGEST_CHECKPOINT = 7.0, 48, 0.6


class Frame(NamedTuple):
    paint: Callable[[], QImage]
    seconds: float
    is_rest: bool
    """Whether it stands long enough to be studied, and so must be exact."""


def film(canvas: Canvas) -> list[Frame]:
    return _time_lapse(canvas) if canvas.is_time_lapse else _pass(canvas)


def _pass(canvas: Canvas) -> list[Frame]:
    last, options, depth = canvas.last_position, canvas.options, canvas.shot.shown.trace.depth
    if canvas.shot.shown.is_blank:
        raise BackscopeError("there is no input to send through the network")
    rests = {span(phase, depth)[1]: _PHASE_REST for phase in Phase} | {0: _OPENING, last: _ENDING}
    count = max(2, round(BEAT_SECONDS / options.speed * options.fps))
    frames = []
    for tick in range(last * count + 1):
        beat, into = divmod(tick, count)
        seconds = 1 / options.fps if into else rests.get(beat, _BEAT_REST) / options.speed
        frames.append(Frame(partial(canvas.image, beat + into / count), seconds, not into))
    return frames


def _time_lapse(canvas: Canvas) -> list[Frame]:
    """The run's checkpoints; where they are many, those nearest to even places along the time axis."""
    branch, speed = canvas.shot.subject.branch, canvas.options.speed
    if not branch.end:
        raise BackscopeError("the run has not been trained, so it has no time-lapse")
    steps = np.array(branch.checkpoint_steps)
    if len(steps) > _LAPSE_FRAMES:
        shares = canvas.axis.share(np.array([branch.epochs_at(step) for step in steps.tolist()]))
        steps = np.unique(steps[np.abs(shares - np.linspace(0, 1, _LAPSE_FRAMES)[:, None]).argmin(axis=1)])
    usual, rests = min(_LAPSE_SECONDS / len(steps), _LONGEST_CHECKPOINT), {0: _OPENING, branch.end: _ENDING}
    return [
        Frame(partial(canvas.image_at_step, step), rests.get(step, usual) / speed, step in rests)
        for step in steps.tolist()
    ]
