import subprocess
import sys

from PySide6.QtWidgets import QAbstractButton

from backscope.gui.files.mishaps import Mishaps

CRASHING = """
import backscope.model as bs
from backscope.gui import create_window
from PySide6.QtWidgets import QApplication

window = create_window()
window.state.show_run(bs.train("moons", epochs=2))
window.state.set_rate(0.123)
print("changed", flush=True)
QApplication.exec()
"""


def copies(home):
    return list(home.glob("recovery/*.backscope"))


def accept_offer(person):
    notice = person.widget("notice")
    assert notice.isVisible() and "unsaved work" in notice.accessibleName()
    next(button for button in notice.findChildren(QAbstractButton) if button.text() == "Recover").click()
    person.settle()


def test_after_a_kill_the_next_launch_offers_the_work(launch, home):
    with subprocess.Popen([sys.executable, "-c", CRASHING], stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()
            beside = launch()
            beside.wait_until(lambda: copies(home))
            assert not launch().action("recover").isEnabled()
        finally:
            process.kill()
    (home / "recovery" / f".{copies(home)[0].name}.1234.part").write_bytes(b"half")
    assert launch().window.close()  # the offer is ignored
    person = launch()
    accept_offer(person)
    assert person.text("epoch").startswith("2") and person.state.timeline.settings.lr == 0.123
    assert person.window.isWindowModified() and len(copies(home)) == 1 and not list(home.glob("recovery/.*"))


def test_two_windows_cannot_both_take_the_same_work(launch, dialogs_of, unsaved, home, tmp_path):
    unsaved(first := launch())
    first.window.leave()
    one, other = launch(), launch()
    accept_offer(one)
    accept_offer(other)
    assert other.state.document.is_reader and "Another window" in other.widget("notice").accessibleName()
    assert other.window.close() and len(copies(home)) == 1
    one.state.files.saving.save_to(one.state.document, tmp_path / "kept.backscope")
    one.wait_until(lambda: not list((home / "recovery").iterdir()))


def test_recovered_work_remembers_its_file(launch, dialogs_of, saved_run):
    first = launch(saved_run)
    first.state.set_rate(0.5)
    first.window.leave()
    accept_offer(person := launch())
    person.action("save").trigger()
    dialogs_of(person).wait()
    assert launch(saved_run).state.timeline.settings.lr == 0.5


def test_damaged_work_is_reported_and_kept_until_it_is_discarded(launch, dialogs_of, home):
    (home / "recovery").mkdir(parents=True)
    (home / "recovery" / "old.backscope").write_bytes(b"nonsense")
    accept_offer(person := launch())
    assert "cannot be recovered" in person.widget("notice").accessibleName() and copies(home)
    person.action("discard_recovery").trigger()
    dialogs_of(person).click("Delete")
    assert not copies(home) and not person.action("recover").isEnabled()


def test_an_unexpected_exception_gives_one_dialog_and_a_log(person, dialogs, unsaved, home):
    unsaved(person)
    mishaps = Mishaps(person.state)
    for fault in (lambda: 1 / 0, lambda: [][0]) * 3:
        try:
            fault()
        except Exception:
            mishaps.report(*sys.exc_info())
    assert len(dialogs.all) == 1 and "ZeroDivisionError" in dialogs.question
    log = (home / "errors.log").read_text()
    assert (log.count("ZeroDivisionError"), log.count("IndexError")) == (1, 1)
    dialogs.click("Carry on")
    assert not dialogs.all and copies(home)
