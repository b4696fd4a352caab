"""Telling ink from paper, whatever their colours and the light."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import ndimage

from backscope.model.arrays import Array

_FAINTEST = 0.035  # the least contrast that counts as ink, from 0 to 1
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def find_ink(pixels: Array) -> tuple[Array, float]:
    """How far each of (h, w) or (h, w, 3) uint8 pixels stands out as ink, and the level that mere grain reaches."""
    grey = _dark_on_light(pixels.astype(np.float32) / 255)
    if max(grey.shape) > 100 and grey.shape[1] > 1 and np.median(np.abs(np.diff(grey))) > 0.002:
        grey = ndimage.gaussian_filter(grey, 0.8)
    # Closing wipes out whatever dark is narrower than its window, and leaves the paper with its shadows. The
    # narrowest window that still catches the strokes takes the least shadow for ink.
    ink, uneven = _darkness(grey, 0.4)
    widest, faintest = 0.4, _FAINTEST
    if uneven > 0.25 and max(grey.shape) > 150:  # there are shadows, and a wide window would catch their dips
        widest, faintest = 0.15, _FAINTEST + 0.1 * uneven
        ink = _darkness(grey, widest)[0]
    strong = ink > 0.65 * peak(ink)
    whole = ink[strong].sum()
    for share in (widest / 2, widest / 4, widest / 8):
        finer = _darkness(grey, share)[0]
        if share < 0.03 or share * max(grey.shape) < 6 or finer[strong].sum() < 0.8 * whole:
            break
        ink = finer
    low, paper = np.quantile(ink[::2, ::2], [0.1, 0.4])
    return np.maximum(ink - paper, 0), max(faintest, 6 * float(paper - low))


def close_ink(grey: Array) -> Array | None:
    """The ink of a uint8 picture that is cropped right to its digit, or None if it is not.

    There the paper is in scraps and strokes run from edge to edge, which would mislead the search for either.
    """
    if np.ptp(grey) < 100 or min(grey.shape) < 4:
        return None
    ink = (grey.max() - grey).astype(np.float32) / np.ptp(grey)
    if _rim(ink).mean() + 0.3 * ink[:: len(ink) - 1, :: ink.shape[1] - 1].mean() > 0.65:
        ink = 1 - ink
    edges = [ink[:2].max(axis=0), ink[-2:].max(axis=0), ink[:, :2].max(axis=1), ink[:, -2:].max(axis=1)]
    meetings = [ndimage.label(edge > 0.5)[1] for edge in edges]
    two_toned = np.mean(np.abs(ink - 0.5) < 0.2) < 0.25 and ink.mean() < 0.68
    return ink if two_toned and min(meetings) >= 1 and max(meetings) <= 2 else None


def peak(ink: Array) -> float:
    """The strength of the ink, which a few stray pixels do not set."""
    rank = min(max(2, max(ink.shape) // 40), ink.size)
    return float(np.partition(ink.ravel(), -rank)[-rank])


def _darkness(grey: Array, share: float) -> tuple[Array, float]:
    """Each pixel's darkness against the paper around it, and how much the paper's own brightness varies."""
    size = int(share * max(grey.shape)) | 1
    # A shadow goes on past the picture's edge, however little of it shows. A stroke that touches the edge does not.
    rim = (_rim(grey) - grey.min()) / (np.ptp(grey) or 1)
    touches = rim.min() < 0.1 and np.mean(np.abs(rim - 0.45) < 0.25) < 0.12
    margin = 1 if touches else size // 2 + 1
    paper = ndimage.grey_closing(np.pad(grey, margin, mode="edge"), size=size)[margin:-margin, margin:-margin]
    # A shadow dims paper and ink alike, so their ratio is what stays the same.
    brightest = float(paper.max()) + 1e-3
    return (paper - grey) / np.maximum(paper, 0.4 * brightest), float(np.ptp(paper)) / brightest


def _dark_on_light(colours: Array) -> Array:
    """One channel in which the ink is darker than the paper: brightness, unless a colour shows it far better."""
    channels = [colours] if colours.ndim == 2 else [colours @ _LUMA, *np.moveaxis(colours, 2, 0)]
    leans = [_lean(channel) for channel in channels]
    best = int(np.argmax(np.abs(leans) * np.array([1.7, 1, 1, 1])[: len(leans)]))
    # Mirrored about more than a half, so that no paper comes out near black, where ratios would blow its grain up.
    return channels[best] if (_on_even_paper(channels[best]) or leans[best]) >= 0 else 1.4 - channels[best]


def _rim(grey: Array) -> Array:
    return np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])


def _on_even_paper(grey: Array) -> int:
    """1 if the paper is plainly the picture's brightest tone, −1 if its darkest, and 0 if the light leaves doubt."""
    corners, near = grey[[0, 0, -1, -1], [0, -1, 0, -1]], 0.2 * np.ptp(grey)
    for side, tone in ((1, grey.max()), (-1, grey.min())):
        shares = [np.mean(np.abs(part - tone) <= near) for part in (grey, _rim(grey), corners)]
        if shares[0] > 0.35 and shares[1] > 0.5 and shares[2] >= 0.5 and sum(shares) > 2:
            return side
    return 0


def _lean(grey: Array) -> float:
    """How far narrow details depart from their surroundings: positive where they are darker.

    A median follows a shadow's edge but not a stroke. Halving the picture makes ever bolder strokes narrow.
    """
    total = 0.0
    while True:
        if max(grey.shape) <= 200:
            around = sliding_window_view(np.pad(grey, 4, mode="reflect"), (9, 9))[..., ::2, ::2]
            darker = np.sort(around.reshape(*grey.shape, 25))[..., 12] - grey
            total += float((darker * darker * darker).sum())
        if max(grey.shape) < 20:
            return float(np.cbrt(total))
        grey = np.pad(grey, [(0, length % 2) for length in grey.shape], mode="edge")
        grey = (grey[::2, ::2] + grey[1::2, ::2] + grey[::2, 1::2] + grey[1::2, 1::2]) / 4


def find_sheet(grey: Array) -> tuple[slice, slice] | None:
    """The rows and columns that lie within a bright sheet on a darker desk, if that is what the picture shows."""
    if min(grey.shape) < 120:
        return None
    smooth = ndimage.uniform_filter(grey, max(grey.shape) // 50)
    dark, bright = np.quantile(smooth[::4, ::4], [0.05, 0.92])
    labels, count = ndimage.label(smooth > (dark + bright) / 2)
    if count == 0 or dark > 0.7 * bright:
        return None
    sheet = labels == 1 + np.bincount(labels.ravel())[1:].argmax()
    filled = ndimage.binary_fill_holes(sheet)
    rows, columns = ndimage.find_objects(filled.astype(np.uint8))[0]
    top, bottom, left, right = rows.start, rows.stop, columns.start, columns.stop
    # A shadow leaves some corner lit, as does the ring of a 0. A bold white digit is narrow, hollow or ragged.
    corners = np.s_[:: len(grey) - 1, :: grey.shape[1] - 1]
    if np.count_nonzero(labels[corners]) > 1 or filled[corners].any():
        return None
    if min(bottom - top, right - left) < 0.25 * max(grey.shape):
        return None
    if sheet.sum() < 0.85 * filled.sum() or filled[rows, columns].mean() < 0.7:
        return None
    while bottom - top > 8 and right - left > 8:
        inner = filled[top:bottom, left:right]
        edges = [inner[0].mean(), inner[-1].mean(), inner[:, 0].mean(), inner[:, -1].mean()]
        if min(edges) == 1:
            return slice(top + 2, bottom - 2), slice(left + 2, right - 2)
        worst = int(np.argmin(edges))
        top, bottom, left, right = top + (worst == 0), bottom - (worst == 1), left + (worst == 2), right - (worst == 3)
    return None
