"""Sizes in logical pixels, and durations in seconds."""

GAP = 8
"""Between panels, and between controls."""
PADDING = 12
"""Inside a panel."""
RADIUS = 8
CONTROL_HEIGHT = 30
ICON = 16
WINDOW_SIZE = (1440, 900)
LEAST_WINDOW_SIZE = (1100, 660)
INPUT_WIDTH = 272
INSPECTOR_WIDTH = 330
STRIP_HEIGHT = 172

BEAT_SECONDS = 0.9
"""One beat of a pass, at normal speed."""
FRAME_SECONDS = 1 / 60
NOTICE_SECONDS = 8
