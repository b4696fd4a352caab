"""MNIST's frame: a digit fitted to 20×20 pixels, with its centre of mass on pixel (14, 14) of 28×28."""

import numpy as np

from backscope.model.arrays import Array

SIDE = 28
BOX = 20


def centring_shift(ink: Array) -> Array:
    """The (x, y) move that centres the mass of a square image with some ink, stopping short of losing any."""
    shift = []
    for profile in (ink.sum(axis=0, dtype=np.float64), ink.sum(axis=1, dtype=np.float64)):
        side, inked = len(profile), np.flatnonzero(profile)
        wanted = side / 2 - profile @ np.arange(side) / profile.sum()
        shift.append(min(max(wanted, -inked[0]), side - 1 - inked[-1]))
    return np.array(shift, np.float64)
