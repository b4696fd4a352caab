"""How well the window reads pen strokes that are replayed on its pad as mouse events, at varied sizes and places.

python -m tests.benchmarks.pad pendigits-orig.tra.gz [MORE...] [--model FILE] [--classic] [--every N] [--synthetic N]

The first file is the one that the reader was trained on, so only its held-out writers are replayed. Further UNIPEN
files are replayed whole. A drawing goes through the window's own hands: the pad, the state, the trace and the label.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QAction, QMouseEvent
from PySide6.QtWidgets import QApplication, QWidget

from backscope.gui import create_window
from backscope.model.handwriting.reader.corpus import split_writers
from backscope.model.handwriting.unipen import read_unipen
from backscope.model.presets.catalogue import preset_named
from tests.benchmarks.handwriting import SEED, measure_drawings, placed, report_digits

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


class RealPad:
    """From strokes between 0 and 1 to the ten probabilities that the window shows."""

    def __init__(self, window):
        self.state, self.move_seconds = window.state, []
        self._pad, self._label = (window.findChild(QWidget, name) for name in ("draw_pad", "prediction"))
        self._clear = window.findChild(QAction, "clear_pad")

    def __call__(self, strokes):
        self._clear.trigger()
        square = self._pad.square
        for stroke in strokes:
            points = np.rint(stroke * square.width() + (square.left(), square.top())).tolist()
            self._send(QEvent.Type.MouseButtonPress, points[0], LEFT, LEFT)
            start = time.thread_time()
            for point in points[1:]:
                self._send(QEvent.Type.MouseMove, point, NO_BUTTON, LEFT)
            self.move_seconds.append((time.thread_time() - start) / len(points))
            self._send(QEvent.Type.MouseButtonRelease, points[-1], LEFT, NO_BUTTON)
        self.settle()
        probabilities = self.state.shown.prediction
        assert self._label.text() == str(probabilities.argmax())
        return probabilities

    def settle(self):
        while self.state.jobs.is_busy() or self.state.training.is_running:
            QApplication.processEvents()
            time.sleep(0.002)

    def _send(self, kind, point, button, held):
        at = QPointF(*point)
        event = QMouseEvent(kind, at, self._pad.mapToGlobal(at), button, held, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(self._pad, event)


def replay(title, pad, digits):
    rng = np.random.default_rng(SEED)
    report_digits(title, [pad(placed(digit.strokes, rng)) for digit in digits], [digit.label for digit in digits])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("strokes", type=Path, nargs="+")
    parser.add_argument("--model", type=Path, help="a run to open in place of the reader")
    parser.add_argument("--classic", action="store_true", help="train the classic preset on the 8×8 digits, and use it")
    parser.add_argument("--every", type=int, default=1, help="replay only every Nth digit")
    parser.add_argument("--synthetic", type=int, default=0, help="add tremor, and N of each kind of made-up drawing")
    arguments = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as os.environ["BACKSCOPE_HOME"]:
        window = create_window(arguments.model)
        window.resize(1440, 900)
        window.show()
        QApplication.processEvents()
        pad, state = RealPad(window), window.state
        pad.settle()
        if arguments.classic:
            state.show_run(preset_named("classic").begin())
            state.training.start()
            pad.settle()
        print(f"{state.document.run.title}, step {state.timeline.step:,}")
        digits = split_writers(read_unipen(arguments.strokes[0]))[2][:: arguments.every]
        if arguments.synthetic:
            measure_drawings(pad, digits, arguments.synthetic)
        else:
            replay("Unseen writers", pad, digits)
        for path in arguments.strokes[1:]:
            replay(path.name, pad, read_unipen(path)[:: arguments.every])
        state.inputs.set_prepared(False)
        replay("Unseen writers, preparation off", pad, digits)
        print(f"A pen move, from the event to the label, unpainted: {1000 * np.median(pad.move_seconds):.2f} ms")
        state.close()


if __name__ == "__main__":
    main()
