"""Every preset, by name."""

from backscope.model.errors import BackscopeError
from backscope.model.presets.failures import FAILURES
from backscope.model.presets.preset import Preset
from backscope.model.presets.worked import WORKED

PRESETS = {preset.name: preset for preset in (*WORKED, *FAILURES)}


def preset_named(name: str) -> Preset:
    if name.lower() not in PRESETS:
        raise BackscopeError(f"unknown preset {name!r}; choose from {', '.join(PRESETS)}")
    return PRESETS[name.lower()]
