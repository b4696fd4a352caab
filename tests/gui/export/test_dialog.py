from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLineEdit

from backscope.gui.export.kinds import KINDS
from backscope.gui.state.selection import Neuron
from backscope.model import load


def pick(person, title):
    person.key(Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    kinds = person.widget("export_kind")
    place = kinds.visualItemRect(kinds.findItems(title, Qt.MatchFlag.MatchExactly)[0])
    QTest.mouseClick(kinds.viewport(), Qt.MouseButton.LeftButton, pos=place.center())
    person.settle()


def save_as(person, path):
    QTest.mouseClick(person.widget("export_go"), Qt.MouseButton.LeftButton)
    chooser = person.window.findChild(QFileDialog)
    chooser.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    chooser.accept()


def test_it_exports_the_position_and_the_selection_on_screen(person, tmp_path):
    person.open_preset("mazur")
    person.key(Qt.Key.Key_B)
    person.watch()
    person.click_neuron(Neuron(1, 1))
    pick(person, "Vector drawing (SVG)")
    assert "900 × 540" in person.text("export_note") and person.widget("export_preview").content.width() > 400
    save_as(person, tmp_path / "figure")
    person.settle()
    drawing = ElementTree.parse(tmp_path / "figure.svg").getroot()
    assert person.text("caption") in drawing.itertext()
    assert any(each.get("opacity") == "0.44" for each in drawing.iter())  # what the neuron does not touch is dimmed
    assert "Exported figure.svg" in person.state.notices.current.text


def test_it_exports_the_weights_of_the_step_on_show(person, tmp_path):
    person.key(Qt.Key.Key_R)
    person.settle()
    pick(person, "Weights (NumPy)")
    assert "at epoch 0" in person.widget("export_preview").content
    save_as(person, tmp_path / "w.npz")
    person.settle()
    on_show = person.state.timeline.model.network.parameters
    np.testing.assert_array_equal(load(tmp_path / "w.npz").model.network.parameters, on_show)


def test_it_says_what_cannot_be_exported(person):
    person.open_preset("feedforward")
    pick(person, KINDS[0].title)
    for number, kind in enumerate(KINDS):
        person.widget("export_kind").setCurrentRow(number)
        person.settle()
        needs_training = kind.is_time_lapse
        assert ("has not been trained" in person.text("export_note")) == needs_training
        assert person.widget("export_go").isEnabled() != needs_training


@pytest.mark.parametrize("title", ["Animation of the pass (GIF)", "Animation of the pass (WebP)"])
def test_a_long_export_shows_progress_and_cancelling_leaves_nothing(person, tmp_path, title):
    (folder := tmp_path / "out").mkdir()
    pick(person, title)
    person.widget("export_speed").setCurrentText("0.25×")
    save_as(person, folder / "film")
    jobs = person.state.jobs
    person.wait_until(lambda: jobs.shown and jobs.shown.share > 0)
    assert jobs.shown.title.startswith("Exporting film.")
    person.action("deselect").trigger()
    person.settle()
    assert not list(folder.iterdir()) and person.state.notices.current is None
