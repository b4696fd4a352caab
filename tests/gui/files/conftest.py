import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QFileDialog, QLineEdit

import backscope.model as bs
from backscope.gui.widgets.question import QuestionDialog


class Dialogs:
    """Reads and answers the dialogs over a person's window."""

    def __init__(self, person):
        self.person = person

    @property
    def all(self):
        QApplication.processEvents()
        return [dialog for dialog in self.person.window.findChildren(QDialog) if dialog.isVisible()]

    def top(self, kind=QDialog):
        self.person.wait_until(lambda: any(isinstance(dialog, kind) for dialog in self.all), 10)
        return [dialog for dialog in self.all if isinstance(dialog, kind)][-1]

    @property
    def question(self):
        dialog = self.top(QuestionDialog)
        return f"{dialog.accessibleName()} {dialog.accessibleDescription()}"

    def button(self, title):
        return next(each for each in self.top().findChildren(QAbstractButton) if each.text().startswith(title))

    def click(self, title):
        button = self.button(title)
        assert button.isEnabled()
        button.click()
        self.wait()

    def name_file(self, path):
        chooser = self.top(QFileDialog)
        field = chooser.findChild(QLineEdit, "fileNameEdit")
        field.setText(str(path))
        QTest.keyClick(field, Qt.Key.Key_Return)
        self.wait()

    def wait(self):
        state = self.person.state
        QApplication.processEvents()
        self.person.wait_until(
            lambda: not (self.person.window.isVisible() and (state.files.writer.pending or state.jobs.is_busy()))
        )


@pytest.fixture
def dialogs_of():
    return Dialogs


@pytest.fixture
def dialogs(person):
    return Dialogs(person)


@pytest.fixture
def unsaved():
    """Gives a person's window a small run with a change that is not saved."""

    def make(person, title="Mine"):
        run = bs.train("moons", epochs=1)
        run.title = title
        person.state.show_run(run)
        person.state.set_rate(0.123)
        person.settle()
        return person.state.document

    return make


@pytest.fixture
def saved_run(tmp_path):
    bs.save(bs.train("moons", epochs=3), path := tmp_path / "moons.backscope")
    return path


@pytest.fixture
def table(tmp_path):
    points = np.random.default_rng(0).normal(size=(120, 3))
    rows = [f"{a:.3f},{b:.3f},{c:.3f},{'up' if a + b > 0 else 'down'}" for a, b, c in points]
    (path := tmp_path / "table.csv").write_text("\n".join(["a,b,c,way", *rows]))
    return path
