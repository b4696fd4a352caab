import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from backscope.gui.input.answer import wording
from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.network.model import Signature
from backscope.model.numbers import figures
from backscope.model.training.run import Run
from backscope.model.training.settings import settings_for


def row_of(table, row, columns=None):
    model = table.model()
    titles = (model.headerData(at, Qt.Orientation.Horizontal) for at in range(columns or model.columnCount()))
    return {title: model.index(row, at).data() for at, title in enumerate(titles)}


def selected(table):
    return [index.row() for index in table.selectionModel().selectedRows()]


def show_table(person, rows, columns, **changes):
    random = np.random.default_rng(0)
    split = Split(random.normal(size=(rows, columns)), random.integers(3, size=rows))
    signature = Signature((columns,), "classify", ("<b>ash", "elm", "oak"))
    data = Dataset("Trees", DataSource("/trees.csv"), split.head(200), split, signature)
    person.state.show_run(Run.begin(data, settings_for(data).changed(**changes)))
    person.settle()
    return person.widget("sample_table"), split


def test_the_selected_row_drives_the_graph_and_follows_it(person):
    assert not person.widget("sample_table").isVisible()
    person.open_preset("feedforward")
    table, state = person.widget("sample_table"), person.state
    assert row_of(table, 0) == {"x₁": "1", "x₂": "0.5", "x₃": "−1", "ŷ": "0.6325", "y": "1"}
    third = table.visualRect(table.model().index(2, 1)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=third)
    assert state.shown.sample == 2
    person.key(Qt.Key.Key_Up)
    assert state.shown.sample == 1
    person.press("previous_sample")
    assert selected(table) == [0]


def test_a_samples_loss_and_gradient_stand_apart_from_the_batchs(launch):
    person = launch(preset="feedforward")
    trace = person.state.shown.trace
    alone = trace.varied(inputs=trace.a[0][:1], targets=trace.y[:1])
    texts = [each.text() for each in person.widget("sample_totals").findChildren(QLabel)]
    for title, each in (("this sample", alone), ("batch of 4", trace)):
        expected = [title, figures(each.loss, 4), figures(np.linalg.norm(each.gradient.all_weights), 4)]
        assert texts[texts.index(title) :][:3] == expected


def test_it_is_live_in_training_and_hides_its_outputs_on_demand(launch):
    person = launch(preset="xor")
    table = person.widget("sample_table")
    before = row_of(table, 1)["ŷ"]
    person.press("step_forward")
    person.settle()
    assert before != row_of(table, 1)["ŷ"] == figures(person.state.shown.trace.output[1, 0], 4)
    person.action("check_answers").trigger()
    assert row_of(table, 1)["ŷ"] == "?"


def test_a_lone_sample_stands_on_end(launch):
    person = launch(preset="mazur")
    assert row_of(person.widget("sample_table"), 1) == {"xᵢ": "0.1", "ŷᵢ": "0.7729", "yᵢ": "0.99"}
    assert not person.widget("prediction").isVisible(), "the table has every output, and none comes first"
    assert wording(person.state)[:2] == ("0.751, 0.773", "ŷ₁, ŷ₂")
    person.open_preset("feedforward")
    assert (person.text("prediction"), person.text("sureness")) == ("0.6325", "ŷ")


def test_a_large_table_keeps_the_answers_in_front(person):
    table, split = show_table(person, 20_000, 80)
    person.press("previous_sample")
    person.settle()
    names = person.state.shown.signature.output_names
    assert selected(table) == [19_999]
    assert row_of(table, 19_999, 3) == {
        "ŷ": names[person.state.shown.answer],
        "y": names[split.targets[-1]],
        "x₁": figures(split.inputs[-1, 0], 4),
    }


def test_a_large_network_fills_its_column_from_a_job(person):
    table, _ = show_table(person, 200, 5, hidden=(800, 800))
    person.wait_until(lambda: row_of(table, 0)["ŷ"] != "…")
    assert row_of(table, 0)["ŷ"] == person.state.shown.signature.output_names[person.state.shown.answer]
