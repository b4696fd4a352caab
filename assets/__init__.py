"""What ships with Backscope: data sets, the trained reader, fonts and icons. CREDITS.md names their makers."""

from pathlib import Path

ASSETS = Path(__file__).parent
READER = ASSETS / "reader.backscope"
