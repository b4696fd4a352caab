import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from backscope.gui.state.training import Pace
from backscope.model.data.builtin import BUILT_IN
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_for


class Student:
    """What a person does in the lab."""

    def __init__(self, person):
        self.person, self.state = person, person.state

    def begin(self, data, **changes):
        data = BUILT_IN[data]() if isinstance(data, str) else data
        self.state.show_run(Run.begin(data, settings_for(data).changed(**changes)))
        self.person.settle()

    def train(self):
        self.state.training.set_pace(Pace.FULL)
        self.person.press("toggle_training")
        self.wait()

    def wait(self):
        self.person.wait_until(lambda: not self.state.training.is_running and not self.state.lab.is_checking)
        self.person.settle()

    def look_at(self, name):
        """Open the lab and scroll down it until the widget is in view."""
        if not self.person.action("show_lab").isChecked():
            self.person.press("show_lab")
        page = self.person.widget("lab_page")
        scroll = page.findChild(QScrollArea)
        for place in range(0, 3000, 300):
            scroll.verticalScrollBar().setValue(place)
            self.person.settle()
            self.person.wait_until(lambda: page.is_up_to_date)
        widget = self.person.widget(name)
        scroll.ensureWidgetVisible(widget)
        self.person.settle()
        return widget

    def click(self, widget, point=None):
        assert widget.isVisible()
        point = QPointF(widget.rect().center()) if point is None else point
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier, point.toPoint())
        self.person.settle()


@pytest.fixture
def student(person):
    return Student(person)
