"""The largest things that Backscope takes. Past them it refuses at once. docs/files.md lists them for users."""

from backscope.model.errors import BackscopeError

# A network
MAX_LAYERS = 64
MAX_WIDTH = 100_000
MAX_PARAMETERS = 50_000_000

# A run and its file
MAX_BRANCHES = 1_000
MAX_SEGMENTS = 20_000
MAX_RUN_FILE_BYTES = 4_000_000_000
MAX_MANIFEST_BYTES = 64_000_000
HISTORY_BYTES = 100_000_000
"""What a run's checkpoints may take before they are thinned."""

# Another program's network
MAX_MODEL_FILE_BYTES = 500_000_000
MAX_GRAPH_NODES = 1_000
MAX_MODEL_ARRAYS = 512

# A data set
MAX_DATA_BYTES = 1_000_000_000
MAX_SAMPLES = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 1_000
MAX_MAGNITUDE = 1e30
"""Larger numbers would overflow the floats that training uses."""

# A picture that is read, a figure that is exported, and each frame of an animation
MAX_PICTURE_PIXELS = 120_000_000
MAX_FIGURE_PIXELS = 64_000_000
MAX_FRAME_PIXELS = 8_400_000
MAX_FIGURE_SIDE = 16_000

# A problem
MAX_PROBLEM_BYTES = 32_000_000
MAX_PROBLEM_VALUES = 10_000_000
MAX_WRITTEN_TERMS = 200_000
MAX_SEEDED_NUMBERS = 10_000

# A problem that is typed into the window
MAX_PASTED_CHARACTERS = 4_000_000
MAX_DRAFT_LAYERS = 12
MAX_DRAFT_WIDTH = 100
MAX_DRAFT_SAMPLES = 1_000


def require_at_most(count: int, limit: int, what: str) -> None:
    """Refuse `count` things called `what` when they are more than `limit`."""
    if count > limit:
        raise BackscopeError(f"{count:,} {what} are more than the limit of {limit:,}")
