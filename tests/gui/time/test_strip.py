import backscope.model as bs
from backscope.model.training.run import Run


def test_samples_that_are_all_trained_on_get_one_curve_right_above_the_timeline(person):
    person.open_preset("mazur", epochs=3)
    chart, slider = person.widget("loss_chart"), person.widget("timeline")
    assert person.text("score_name") == "Loss" and person.widget("loss_prompt").isVisible()
    person.press("step_forward")
    person.settle()
    assert chart.test_curve.isVisible() and not chart.train_curve.isVisible()
    assert not person.widget("loss_prompt").isVisible()
    for epoch in (0, 3):
        assert abs(chart.x() + chart.x_of_epoch(epoch) - slider.x() - slider.x_of(epoch / 3)) <= 2

    person.press("show_reader")
    assert person.text("score_name") == "Test accuracy" and chart.train_curve.isVisible()


def test_with_nothing_to_train_the_strip_gives_way_or_says_why(person, tmp_path):
    (path := tmp_path / "sum.json").write_text('{"inputs": [[1]], "weights": [[[3]]], "activations": ["linear"]}')
    sizes = person.window.down.sizes()
    person.state.files.open(path)
    person.settle()
    assert not person.widget("test_score").isVisible()
    person.wait_until(lambda: person.window.down.sizes()[0] >= sum(sizes), seconds=5)
    run = bs.train("moons", epochs=0)
    person.state.show_run(Run.of_model(run.model, run.branches[0].tip.plan.settings, None, "Imported"))
    person.settle()
    assert "without data" in person.text("no_history") and person.window.down.sizes() == sizes


def test_a_notice_that_stays_covers_none_of_the_graph_and_a_passing_one_moves_nothing(person):
    notices, view, bar = person.state.notices, person.widget("network_view"), person.widget("notice")
    place = view.geometry()
    notices.refuse("Wrong. " * 40)
    person.settle()
    assert bar.isVisible() and not bar.geometry().intersects(view.geometry())
    notices.tell("Done.")
    person.settle()
    assert view.geometry() == place and bar.y() > place.center().y()
