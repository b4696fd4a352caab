"""The frames that the digit data sets use, which a drawing or a picture must be brought into."""

import numpy as np

from backscope.model.arrays import Array

# MNIST: a digit fitted to 20×20 pixels, with its centre of mass on pixel (14, 14) of 28×28.
SIDE, BOX = 28, 20
# UCI's 8×8 digits: 32×32 bitmaps summed in blocks. They fill the height, and all have about the same amount of ink.
UCI_SIDE, UCI_BITMAP, UCI_WIDTH, UCI_INK = 8, 32, 22.0, 313.0


def centring_shift(ink: Array, offset: float = 0.0) -> Array:
    """The (x, y) move that puts a square image's mass `offset` past pixel side/2, stopping short of losing ink."""
    shift = []
    for profile in (ink.sum(axis=0, dtype=np.float64), ink.sum(axis=1, dtype=np.float64)):
        side, inked = len(profile), np.flatnonzero(profile)
        wanted = side / 2 + offset - profile @ np.arange(side) / profile.sum()
        shift.append(min(max(wanted, -inked[0]), side - 1 - inked[-1]))
    return np.array(shift, np.float64)


def shrink(ink: Array, side: int) -> Array:
    """Square ink from 0 to 1, whose side is a multiple of `side`, averaged in blocks to (side, side) uint8."""
    block = len(ink) // side
    return np.rint(255 * ink.reshape(side, block, side, block).mean(axis=(1, 3))).astype(np.uint8)
