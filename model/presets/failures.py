"""Runs that show one way in which training fails."""

from backscope.model.presets.preset import Preset

FAILURES: tuple[Preset, ...] = ()
