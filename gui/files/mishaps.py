"""An exception that nobody expected: it is logged, the work is kept, and the user is told once."""

import logging
import platform
import re
import sys
import threading
import traceback
from contextlib import suppress
from functools import partial
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QUrl, Signal, qVersion
from PySide6.QtGui import QDesktopServices

from backscope.gui.state.preferences import home_folder
from backscope.gui.state.state import AppState
from backscope.gui.widgets.question import Button, ask
from backscope.model.errors import BackscopeError

_LOG_BYTES = 1_000_000


class Mishaps(QObject):
    _happened = Signal(str, bool)
    _refused = Signal(str)

    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._state = state
        self._path = home_folder() / "errors.log"
        self._seen: set[tuple[object, ...]] = set()
        self._is_telling = False
        # Queued, since an exception can come from any thread, or from the middle of painting.
        self._happened.connect(self._tell, Qt.ConnectionType.QueuedConnection)
        self._refused.connect(state.notices.refuse, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = self.report
        threading.excepthook = lambda raised: self.report(raised.exc_type, raised.exc_value, raised.exc_traceback)

    def report(self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, BackscopeError):
            self._refused.emit(str(error))
            return
        # A fault in painting comes again with every frame.
        place = (kind, *((frame.filename, frame.lineno) for frame in traceback.extract_tb(trace)[-1:]))
        if place in self._seen:
            return
        self._seen.add(place)
        text = "".join(traceback.format_exception(kind, error, trace))
        print(text, file=sys.stderr, end="")
        cause = re.sub(r"Error calling Python override of \S+ ", "", str(error))  # PySide adds one for each call
        self._happened.emit(f"{kind.__name__}: {cause}"[:300], self._log(text))

    def _log(self, text: str) -> bool:
        from logging.handlers import RotatingFileHandler

        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            log = RotatingFileHandler(self._path, "a", _LOG_BYTES, 1, "utf-8", errors="backslashreplace")
            log.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
            setup = f"Python {platform.python_version()}, Qt {qVersion()}, {platform.platform()}"
            log.emit(logging.makeLogRecord({"msg": f"{setup}\n{text}"}))
            log.close()
            return True
        return False

    def _tell(self, summary: str, is_logged: bool) -> None:
        state = self._state
        if not self._is_telling:
            self._is_telling = True
            show_log = ("Show the log", partial(QDesktopServices.openUrl, QUrl.fromLocalFile(self._path)))
            box = ask(
                state.window,
                "Something went wrong",
                "Backscope ran into a fault of its own. Your work is still open. If the window misbehaves, "
                f"save it and start again.\n\n{summary}" + f"\n\nThe details are in {self._path}" * is_logged,
                {Button.Close: ("Carry on", None), **({Button.Help: show_log} if is_logged else {})},
            )
            box.finished.connect(self._told)
        state.files.recovery.keep()

    def _told(self) -> None:
        self._is_telling = False
