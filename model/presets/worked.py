"""Small networks to follow by hand."""

from backscope.model.presets.preset import Preset

WORKED: tuple[Preset, ...] = ()
