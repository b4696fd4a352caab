import json
import zipfile

import numpy as np
import pytest

from backscope.model import BackscopeError, Dataset, Network, Run, Settings, evaluate, load_data, resume, train
from backscope.model.data.dataset import DataSource
from backscope.model.files.manifest import VERSION, View
from backscope.model.files.run_file import load_run, save_run
from backscope.model.training.training import train_run


def described(run):
    """Everything that a run holds, in a form that compares bit for bit."""

    def segment(each):
        kept = [(c.step, c.updates, [a.tobytes() for a in (c.parameters, *c.moments)]) for c in each.checkpoints]
        return each.plan, each.note, each.fingerprint, each.metrics, each.diverges, kept

    branches = [(branch.name, [segment(each) for each, _ in branch.stretches]) for branch in run.branches]
    return run.title, run.about, run.notation, run.source, len(run.segments), branches


def rewritten(source, target, edit=lambda manifest: None, **members):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as new:
        manifest = json.loads(old.read("run.json"))
        edit(manifest)
        contents = {name: old.read(name) for name in old.namelist()} | {"run.json": json.dumps(manifest)} | members
        for name, content in contents.items():
            new.writestr(name, content)
    return target


@pytest.fixture
def version_1(fixtures):
    return fixtures / "version-1.backscope"


def test_every_version_has_a_fixture(fixtures):
    assert all((fixtures / f"version-{number}.backscope").exists() for number in range(1, VERSION + 1))


def test_version_1_opens_whole(version_1):
    run, view = load_run(version_1)
    main, other = run.branches
    assert (run.title, run.about, run.data.title) == ("Run on 8×8 digits", "A small run in format 1.", "8×8 digits")
    assert (main.checkpoint_steps, other.checkpoint_steps) == ([0, 1, 2, 3, 5, 6], [0, 1, 2, 3])
    assert main.tip.parent is other.tip.parent
    assert (main.tip.note, main.tip.plan.settings.lr) == ("learning rate 0.005 → 0.01", 0.01)
    assert (other.tip.plan.architecture.switched_off, other.tip.plan.settings.optimizer) == (((1, 1),), "momentum")
    last = main.tip.checkpoints[-1]
    sums = [part.sum() for part in (last.parameters, *last.moments)]
    assert (sums, last.updates) == (pytest.approx([-10.653508, 5.809149, 0.011879532], rel=1e-5), 6)
    assert [metric.step for metric in other.metrics] == [0, 1, 2, 2, 3]
    assert evaluate(run).loss == pytest.approx(other.metrics[-1].test_loss) == pytest.approx(2.4965909)
    assert run.model.signature.reads_digits and run.model.signature.scaling.factor == (1 / 16,)
    strokes = (((0.25, 0.25), (0.75, 0.25), (0.5, 0.875)), ((0.375, 0.5), (0.75, 0.5)))
    assert view == View(branch=1, step=3, strokes=strokes, target=7)
    assert resume(run, 1).branches[-1].end == 6


@pytest.mark.parametrize("precision", ["float32", "float64"])
def test_branches_and_changes_come_back_bit_for_bit_and_still_replay(tmp_path, precision):
    run = resume(train("digits8", hidden=[5], epochs=1, dropout=0.2, precision=precision), 1, batch_size=100)
    at = run.checkpoint_at(run.branches[0], 17)
    edited = Network(run.model.network.architecture, at.parameters).with_parameter(3, 0.25)
    list(train_run(run, run.change(run.branches[0], at, "an edit", network=edited), 1))
    view = View(branch=0, step=7, sample=4, inputs=(0.1,) * 64)
    save_run(run, tmp_path / "a.backscope", view)
    again, seen = load_run(tmp_path / "a.backscope")
    assert (described(again), seen) == (described(run), view)
    replayed = [each.checkpoint_at(each.branches[1], 31).parameters for each in (run, again)]
    np.testing.assert_array_equal(*replayed)


def test_samples_with_no_home_travel_in_the_file(tmp_path):
    moons = load_data("moons")
    data = Dataset("mine", DataSource(""), moons.train.head(6), moons.test.head(3), moons.signature)
    save_run(Run.begin(data, Settings(hidden=(2,)), "caf\udce9"), tmp_path / "a.backscope")
    run, _ = load_run(tmp_path / "a.backscope")
    assert (run.title, run.data.fingerprint) == ("caf\\udce9", data.fingerprint)
    np.testing.assert_array_equal(run.data.test.inputs, moons.test.inputs[:3])


def first_segment(**changes):
    return lambda manifest: manifest["segments"][0].update(changes)


@pytest.mark.parametrize(
    ("edit", "members", "cause"),
    [
        (lambda m: m.update(version=VERSION + 1, segments="another shape"), {}, "newer Backscope"),
        (lambda m: m.update(format="other"), {}, "not a Backscope file"),
        (lambda m: m["segments"][0]["architecture"].update(sizes=[99_999, 99_999, 10]), {}, "more than the limit"),
        (lambda m: m.update(branches=m["branches"] * 501), {}, "1,002 branches"),
        (lambda m: m["branches"][0].update(tip=9), {}, "a branch has no segment"),
        (lambda m: m["segments"][0]["checkpoints"][0].update(parameters="gone"), {}, "gone is missing"),
        (first_segment(parent=0), {}, "before its parent"),
        (first_segment(), {"arrays/0.npy": bytes(2_000_000)}, "does not fit the network"),
        (first_segment(), {"run.json": "[" * 100_000}, "not a Backscope file"),
        (first_segment(), {"run.json": " " * 64_000_001}, "more than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_clear_message(version_1, tmp_path, edit, members, cause):
    with pytest.raises(BackscopeError, match=f"bad.backscope: .*{cause}"):
        load_run(rewritten(version_1, tmp_path / "bad.backscope", edit, **members))


def test_truncated_foreign_and_missing_files(version_1, tmp_path):
    path, whole = tmp_path / "bad.backscope", version_1.read_bytes()
    with pytest.raises(BackscopeError, match=r"bad.backscope: No such file"):
        load_run(path)
    for content in (b"", b"a,b\n1,2\n", whole[:40], whole[: len(whole) // 2], whole[:-1]):
        path.write_bytes(content)
        with pytest.raises(BackscopeError, match="not a Backscope file, or it is damaged or cut short"):
            load_run(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("letter.txt", "hello")
    with pytest.raises(BackscopeError, match=r"it has no run.json"):
        load_run(path)


def test_a_view_past_the_end_shows_the_end(version_1, tmp_path):
    path = rewritten(version_1, tmp_path / "a.backscope", lambda manifest: manifest["view"].update(step=99))
    assert load_run(path)[1].step is None


def test_what_could_not_be_opened_again_is_not_saved_over_what_can(version_1, tmp_path):
    path, (run, view) = tmp_path / "a.backscope", load_run(version_1)
    save_run(run, path, view)
    with pytest.raises(BackscopeError, match="cannot be saved"):
        save_run(run, path, View(inputs=(float("nan"),) * 64))
    assert load_run(path)[1] == view
