import numpy as np
import pytest

from backscope.gui.theme.colours import THEMES, channels

# Machado, Oliveira and Fernandes (2009), full severity, on linear RGB.
BLINDNESS = {
    "protanopia": [[0.152286, 1.052583, -0.204868], [0.114503, 0.786281, 0.099216], [-0.003882, -0.048116, 1.051998]],
    "deuteranopia": [[0.367322, 0.860646, -0.227968], [0.280085, 0.672501, 0.047413], [-0.011820, 0.042940, 0.968881]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    value = channels(colour) / 255
    return np.where(value < 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def hue_plane(rgb):
    """CIELAB's a* and b*. Lightness is left out, since it shows a value's size and so cannot show its sign."""
    x, y, z = np.cbrt(TO_XYZ @ np.clip(rgb, 0, 1) / TO_XYZ.sum(axis=1))
    return np.array([500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
@pytest.mark.parametrize("blindness", BLINDNESS.values(), ids=BLINDNESS)
def test_each_signed_pair_stays_apart_under_red_green_blindness(theme, blindness):
    for pair in (theme.forward, theme.gradient):
        negative, positive = (hue_plane(blindness @ linear(colour)) for colour in pair)
        assert np.linalg.norm(negative - positive) > 50


@pytest.mark.parametrize("theme", THEMES.values(), ids=THEMES)
def test_text_has_enough_contrast(theme):
    for text in (theme.text, theme.muted, theme.danger):
        for ground in (theme.background, theme.panel, theme.well):
            low, high = sorted(TO_XYZ[1] @ linear(colour) + 0.05 for colour in (text, ground))
            assert high / low > 4.5
