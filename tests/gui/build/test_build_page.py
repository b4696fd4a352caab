import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from backscope.gui.state.document import Document
from backscope.model.data.builtin import digits8
from backscope.model.data.toys import toy
from backscope.model.presets.catalogue import PRESETS
from backscope.model.training.run import Run
from backscope.model.training.settings import ABOUT, Settings, settings_for


@pytest.fixture
def builder(person):
    person.press("edit_network")
    return person


def click(person, name):
    widget = person.widget(name)
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=QPoint(8, widget.height() // 2))
    person.settle()


def pick(person, name, title):
    box = person.widget(name)
    assert box.findText(title) >= 0
    box.setCurrentText(title)
    box.activated.emit(box.currentIndex())
    person.settle()


def choose_data(person, title):
    menu = person.widget("data_set").menu()
    menu.aboutToShow.emit()
    next(entry for entry in menu.actions() if entry.text() == title).trigger()
    person.settle()


def sizes(person):
    return person.state.shown.model.network.sizes


def test_layers_are_added_resized_and_removed_and_untrained_runs_do_not_pile_up(builder):
    choose_data(builder, "Spiral")
    builder.type_into(builder.widget("setting_lr"), "0,02")
    click(builder, "layer_1_more")
    click(builder, "add_layer")
    builder.type_into(builder.widget("layer_3_width"), "5")
    pick(builder, "layer_3_activation", "ReLU")
    click(builder, "layer_3_biases")
    click(builder, "layer_2_remove")
    architecture = builder.state.shown.model.network.architecture
    assert architecture.sizes == (2, 9, 5, 3)
    assert (architecture.activations, architecture.biases) == (("tanh", "relu", "softmax"), (True, False, True))
    assert builder.text("parameter_count") == "90 weights and biases"
    for _ in range(2):
        click(builder, "layer_1_remove")
    assert sizes(builder) == (2, 3) and builder.text("setting_lr") == "0.02"
    click(builder, "add_layer")
    assert sizes(builder) == (2, 4, 3) and len(builder.state.documents) == 2


def test_every_setting_has_a_control(builder):
    for name in ABOUT.keys() - {"hidden", "activation", "output_activation", "biases"}:
        assert builder.widget(f"setting_{name}").accessibleName() == ABOUT[name].title
    assert not builder.widget("setting_seed").isVisible()
    click(builder, "fold_starting_point")
    assert builder.widget("setting_seed").isVisible()


def test_any_change_to_the_reader_is_a_new_run(builder):
    reader = builder.state.reader
    builder.type_into(builder.widget("setting_batch_size"), "1,000")
    assert builder.state.document is not reader and not reader.changes
    assert (builder.text("epoch"), builder.state.timeline.settings.batch_size) == ("0", 1000)


def test_in_mid_run_a_live_setting_goes_on_and_another_starts_again_beside_the_old_run(builder):
    state = builder.state
    state.show_run(Run.begin(toy("moons"), settings_for(toy("moons")).changed(epochs=100_000)))
    first = state.document
    builder.press("toggle_training")
    builder.wait_until(lambda: state.timeline.step > 0)
    pick(builder, "setting_optimizer", "SGD")
    assert state.document is first and state.training.is_running and state.timeline.step > 0
    assert state.notices.current.text == "Changed to fit: learning rate 0.01 → 0.3."
    click(builder, "layer_1_fewer")
    assert state.document is not first and first in state.documents
    assert state.training.is_running and sizes(builder) == (2, 7, 8, 2)
    assert [rival.document for rival in state.comparing.rivals] == [first]


@pytest.mark.parametrize(
    ("field", "text", "reason"),
    [
        ("layer_1_width", "0", "must be from 1"),
        ("layer_1_width", "2.5", "not a whole number"),
        ("layer_1_width", "999999", "more than the limit"),
        ("setting_lr", "-1", "must be from 0"),
    ],
)
def test_a_number_that_will_not_do_is_refused_with_the_reason(builder, field, text, reason):
    before = builder.text(field)
    builder.type_into(builder.widget(field), text)
    assert reason in builder.state.notices.current.text
    assert builder.text(field) == before and builder.state.document.is_reader


def test_a_loss_that_cannot_fit_is_refused_and_the_box_goes_back(builder):
    choose_data(builder, "Waves")
    pick(builder, "setting_loss", "cross-entropy")
    assert "quantities" in builder.state.notices.current.text
    assert builder.widget("setting_loss").currentText() == "mean squared error"


def test_the_wheel_over_a_box_changes_nothing(builder):
    box, middle = builder.widget("setting_optimizer"), QPointF(10, 10)
    no_button, no_key = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        middle, middle, QPoint(), QPoint(0, 120), no_button, no_key, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(box, wheel)
    assert builder.state.document.is_reader


def test_the_distortion_is_previewed_while_dragging_and_set_on_letting_go(builder):
    builder.state.show_run(Run.begin(digits8(), Settings(hidden=(8,))))
    click(builder, "fold_regularisation")
    slider = builder.widget("distortion_slider")
    pictures = slider.rect().adjusted(0, 24, 0, 0)
    plain, place = slider.grab(pictures).toImage(), [(slider.x_of(0.5), 10)]
    builder.drag(slider, place, release=False)
    assert slider.grab(pictures).toImage() != plain and builder.text("setting_distortion") == "0"
    builder.drag(slider, place)
    assert builder.text("setting_distortion") == "1.5"


def test_quick_changes_to_a_network_that_is_still_being_built_add_up(builder, monkeypatch):
    choose_data(builder, "XOR")
    monkeypatch.setattr("backscope.gui.state.state.QUICK_WEIGHTS", 10)
    for _ in range(3):
        builder.widget("layer_2_more").click()
    assert sizes(builder) == (2, 8, 8, 2) and builder.text("layer_2_width") == "11"
    builder.settle()
    assert sizes(builder) == (2, 8, 11, 2)


def test_a_network_without_data_gets_some_and_keeps_its_weights(builder):
    model = Run.begin(digits8(), Settings(hidden=(8,), seed=5)).model
    builder.state.show_run(Run.of_model(model, Settings(hidden=(8,)), None, "Imported"))
    assert builder.text("data_set") == "Attach data"
    click(builder, "add_layer")
    assert "choose a data set" in builder.state.notices.current.text
    choose_data(builder, "Moons")
    assert "the network takes 64" in builder.state.notices.current.text
    choose_data(builder, "8×8 digits")
    assert builder.text("data_set") == "8×8 digits" and builder.text("test_score").endswith("%")
    assert np.array_equal(builder.state.timeline.checkpoint.parameters, model.network.parameters)


def test_every_preset_can_be_built_on(builder):
    for name in PRESETS:
        builder.state.show_run(PRESETS[name].begin())
        depth = len(sizes(builder))
        builder.widget("add_layer").click()
        builder.wait_until(lambda depth=depth: len(sizes(builder)) == depth + 1, seconds=10)
        assert builder.widget(f"layer_{depth - 1}_width").isVisible()


def test_after_enter_in_a_field_a_letter_is_a_shortcut_again(builder):
    choose_data(builder, "XOR")
    builder.type_into(builder.widget("setting_lr"), "2e-2")
    builder.key(Qt.Key.Key_T)
    assert builder.text("setting_lr") == "0.02" and builder.state.training.is_running


def test_tab_goes_down_the_page(builder):
    click(builder, "add_layer")
    builder.widget("data_set").setFocus()
    names = []
    for _ in range(23):
        builder.key(Qt.Key.Key_Tab)
        names.append(QApplication.focusWidget().objectName())
    assert names[:18:6] == ["layer_1_fewer", "layer_2_fewer", "layer_3_fewer"]
    assert names[18:] == ["output_activation", "output_biases", "add_layer", "setting_loss", "setting_optimizer"]


def test_every_run_with_training_is_kept_and_quick_clicks_leave_no_others(builder, monkeypatch):
    state = builder.state
    state.show_run(Run.begin(toy("xor"), settings_for(toy("xor")).changed(epochs=100_000)))
    builder.press("toggle_training")
    for seconds, clicks, open_runs in ((0.01, 1, 2), (1000, 3, 3)):
        monkeypatch.setattr("backscope.gui.state.building.BREATH_SECONDS", seconds)
        builder.wait_until(lambda: state.timeline.step > 0)
        for _ in range(clicks):
            builder.widget("layer_1_more").click()
        assert len(state.documents) == 1 + open_runs and state.training.is_running


def test_a_large_run_is_prepared_in_the_background_when_it_comes_back(builder, monkeypatch):
    state = builder.state
    state.show_document(first := Document.brought(Run.begin(toy("xor"), settings_for(toy("xor")))))
    click(builder, "add_layer")
    monkeypatch.setattr("backscope.gui.state.state.QUICK_WEIGHTS", 10)
    builder.action("close_run").trigger()
    assert state.document is not first
    builder.settle()
    assert state.document is first and state.documents == [state.reader, first] and sizes(builder) == (2, 8, 8, 2)


def test_an_untrained_network_from_elsewhere_is_kept(builder):
    brought = Document.brought(Run.begin(toy("xor"), settings_for(toy("xor"))))
    builder.state.show_document(brought)
    click(builder, "add_layer")
    assert brought in builder.state.documents and builder.state.document is not brought


def test_a_change_made_while_other_data_is_being_built_on_keeps_that_data(person):
    person.open_preset("divergence")
    building = person.state.building
    person.press("edit_network")
    building.begin(digits8(), Settings(hidden=(9,), input_scale="standard"))
    assert [layer.width for layer in building.layers] == [9, 10]
    building.change(hidden=(7,))
    person.settle()
    assert person.state.shown.trace.network.sizes == (64, 7, 10)
