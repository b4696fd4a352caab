import pytest

from backscope.model.data.builtin import digits8, mnist
from backscope.model.data.toys import toy
from backscope.model.errors import BackscopeError
from backscope.model.training.editing import layer_changes, layers_of, mended, needs_new_run, next_width, settings_on
from backscope.model.training.run import Run
from backscope.model.training.settings import ABOUT, Settings, settings_for


def plan_of(data, **changes):
    return Run.begin(data, settings_for(data).changed(**changes)).branches[0].tip.plan


@pytest.mark.parametrize(
    ("before", "change", "followed"),
    [
        ({}, {"output_activation": "sigmoid"}, {"loss": "binary-cross-entropy"}),
        ({}, {"output_activation": "tanh"}, {"loss": "mean-squared-error"}),
        ({}, {"loss": "binary-cross-entropy"}, {"output_activation": "sigmoid"}),
        ({}, {"softmax_derivative": "diagonal"}, {"loss": "half-squared-error"}),
        ({}, {"optimizer": "sgd"}, {"lr": 0.3}),
        (
            {"loss": "half-squared-error", "softmax_derivative": "diagonal"},
            {"output_activation": "relu"},
            {"softmax_derivative": "exact"},
        ),
    ],
)
def test_what_must_follow_a_change_does_and_nothing_else(before, change, followed):
    settings = Settings().changed(**before)
    result = mended(settings, digits8(), change)
    assert {name: getattr(result, name) for name in settings.differences(result)} == change | followed


def test_counts_past_the_data_mean_all_of_it():
    result = mended(Settings(train_size=5), digits8(), {"batch_size": 10**6, "train_size": 10**6})
    assert (result.batch_size, result.train_size) == (len(digits8().train), None)


@pytest.mark.parametrize("data", ["moons", "spiral", "waves"])
def test_any_two_choices_in_a_row_give_a_network_or_a_reason(data):
    data, names = toy(data), ("loss", "output_activation", "softmax_derivative")
    choices, refused = [{name: choice} for name in names for choice in ABOUT[name].choices], []
    for first in choices:
        for second in choices:
            plan = plan_of(data)
            for change in (first, second):
                try:
                    settings = mended(plan.settings, data, change)
                    needs_new_run(plan, settings)
                except BackscopeError as error:
                    refused.append(str(error))
                else:
                    plan = Run.begin(data, settings).branches[0].tip.plan
                    assert getattr(settings, *change) in change.values()
    assert bool(refused) == (data.signature.task == "regress")
    assert all("quantities" in reason or "one output" in reason for reason in refused)


def test_only_another_shape_or_start_needs_a_new_run():
    plan = plan_of(toy("moons"))
    changes = [
        {"activation": "relu"},
        {"dropout": 0.1},
        {"seed": 3},
        {"hidden": (3,)},
        {"loss": "binary-cross-entropy"},
    ]
    assert [needs_new_run(plan, plan.settings.changed(**each)) for each in changes] == [False, False, True, True, True]


def test_removing_a_layer_keeps_the_others_as_they_were():
    plan = plan_of(
        toy("moons"), hidden=(5, 4, 3), activation=("relu", "gelu", "tanh"), biases=(False, True, True, False)
    )
    layers = layers_of(plan.architecture)
    assert layer_changes(plan.settings, layers) == {}
    del layers[1]
    assert (
        layers_of(plan.settings.changed(**layer_changes(plan.settings, layers)).architecture(plan.signature)) == layers
    )


def test_widths_go_one_by_one_and_then_in_strides():
    assert [next_width(width, wider=True) for width in (1, 8, 12, 100, 128)] == [2, 9, 16, 128, 192]
    assert [next_width(width, wider=False) for width in (1, 2, 100)] == [1, 1, 96]


def test_settings_go_along_to_data_of_the_same_kind_only():
    own = settings_for(toy("moons")).changed(hidden=(3,))
    assert settings_on(toy("spiral"), own, toy("moons")) == own
    assert settings_on(toy("waves"), own, toy("moons")) == settings_for(toy("waves"))
    assert settings_on(mnist(), own, toy("moons")) == Settings()
