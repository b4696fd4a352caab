"""Checks an installed Backscope: its assets are there, the window opens, and the trainer's process starts."""

import importlib.util
import sys
import time
from pathlib import Path

from PySide6.QtGui import QAction, QFontInfo
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from backscope.assets import READER
from backscope.gui import create_window

assert READER.is_relative_to(Path(sys.prefix).resolve()) or READER.is_relative_to(sys.prefix), READER
assert not any(importlib.util.find_spec(name) for name in ("gui", "model", "assets"))

window = create_window()
window.show()
prediction, epoch = (window.findChild(QLabel, name) for name in ("prediction", "epoch"))
assert prediction.text().isdigit()
assert QFontInfo(prediction.font()).family().startswith("Inter")

for name in ("new_run", "step_forward"):
    window.findChild(QAction, name).trigger()
deadline = time.monotonic() + 120
while epoch.text() != "1":
    assert time.monotonic() < deadline, "the trainer did not finish an epoch"
    QTest.qWait(20)
window.state.close()
print("The installed Backscope opens and trains.")
