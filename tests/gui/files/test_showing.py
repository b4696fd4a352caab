import gc
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QApplication
from threadpoolctl import threadpool_info, threadpool_limits

import backscope.model as bs
from backscope.gui import show
from backscope.gui.window import MainWindow

PAGE = (Path(__file__).parents[3] / "docs" / "python.md").read_text(encoding="utf-8")
EXAMPLES = [each for each in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL) if "backscope.gui" in each]


def windows():
    return [each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow) and each.isVisible()]


def process_settings():
    threads = [pool["num_threads"] for pool in threadpool_info()]
    return gc.isenabled(), threads, signal.getsignal(signal.SIGINT), sys.excepthook


@pytest.fixture
def visitor(qapp):
    """Does `deed` in each window that is shown, notes the pass on show, and leaves."""
    visitor = SimpleNamespace(seen=[], deed=lambda _: None)

    def visit():
        for window in windows():
            visitor.seen.append(window.state.shown)
            if not visitor.deed(window):
                window.leave()

    timer = QTimer(interval=50)
    timer.timeout.connect(visit)
    timer.start()
    yield visitor
    timer.stop()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda _: "example")
def test_the_documented_examples_show_their_networks(example, visitor):
    for peer in re.findall(r"^(?:from|import) (torch|sklearn)", example, re.MULTILINE):
        pytest.importorskip(peer)
    exec(example, {})
    assert len(visitor.seen) == example.count("show(") and not any(shown.is_blank for shown in visitor.seen)


def test_it_blocks_works_again_and_leaves_the_process_and_the_run_as_they_were(visitor):
    run = bs.train("moons", epochs=1)
    visitor.deed = lambda window: window.state.set_rate(0.5)
    with threadpool_limits(2):
        before = process_settings()
        show(run)
        show(run.model.network, inputs=[0.5, -1])
        assert process_settings() == before and not windows()
    assert len(run.segments) == 1
    assert np.allclose(visitor.seen[1].trace.a[0], [[0.5, -1]])


def test_ctrl_c_reaches_the_script(visitor):
    visitor.deed = lambda _: signal.raise_signal(signal.SIGINT) or True
    with pytest.raises(KeyboardInterrupt):
        show(bs.train("moons", epochs=0))
    assert not windows()


def test_what_is_missing_is_refused_before_any_window(qapp):
    with pytest.raises(bs.BackscopeError, match="activation="):
        show([np.ones((2, 3)), np.ones((3, 1))])
    with pytest.raises(bs.BackscopeError, match="2 inputs"):
        show(bs.train("moons", epochs=0), inputs=[1, 2, 3])
    assert not windows()


def test_under_ipythons_qt_loop_it_returns_at_once_and_cells_keep_their_settings(qapp, monkeypatch):
    hooks = []
    events = SimpleNamespace(register=lambda *hook: hooks.append(hook), unregister=lambda *hook: hooks.remove(hook))
    shell = SimpleNamespace(active_eventloop="qt", events=events)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    with threadpool_limits(2):
        before = process_settings()
        for _ in range(2):
            show(bs.train("moons", epochs=0))
        assert len(windows()) == 2 and process_settings() == before
        dict(hooks)["post_execute"]()
        assert not gc.isenabled()
        for window in windows():
            window.close()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        assert process_settings() == before and not hooks


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_the_command_says_so_in_one_line():
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"}
    code = "import sys; from backscope.gui.entry import main; sys.exit(main([]))"
    ended = subprocess.run([sys.executable, "-c", code], env=bare, capture_output=True, text=True, timeout=60)
    assert ended.returncode == 1 and len(ended.stderr.splitlines()) == 1 and "no display" in ended.stderr
