"""Train a network, and print how it does after each epoch."""

import argparse
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from threading import Event
from typing import Any

import msgspec

from backscope.model.commands.console import add_json_option, progress_bar, say, say_json
from backscope.model.commands.model_option import require_own_data
from backscope.model.data.dataset import DataSource
from backscope.model.data.loading import load_data
from backscope.model.errors import BackscopeError, naming
from backscope.model.exchange.exporting import require_run_name
from backscope.model.exchange.matching import attach_data
from backscope.model.exchange.opening import READERS
from backscope.model.exchange.subject import Subject
from backscope.model.files.atomic import require_writable, same_file
from backscope.model.files.manifest import View
from backscope.model.files.run_file import SUFFIX, load_run, require_not_data, save_run
from backscope.model.numbers import figures, percent
from backscope.model.presets.catalogue import PRESETS, preset_named
from backscope.model.training.metrics import Metric
from backscope.model.training.run import Branch, Run
from backscope.model.training.settings import ABOUT, Settings, settings_for
from backscope.model.training.training import carry_on, train_run

_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", help=f"start from a preset: {', '.join(PRESETS)}")
    parser.add_argument("--data", help="mnist (the default), digits8, a toy set's name, or a path")
    parser.add_argument("--target", metavar="COLUMN", help="the column of a table to predict")
    parser.add_argument("--task", choices=("classify", "regress"), help="if the target's look would mislead")
    parser.add_argument("--resume", metavar="FILE", type=Path, help="train a saved run for --epochs more")
    parser.add_argument("--out", metavar="FILE", type=Path, help="save the run as a .backscope file")
    add_json_option(parser)
    group = parser.add_argument_group(
        "settings",
        "The defaults suit the data. Those shown are for MNIST. --epochs does not stretch the schedule, so that a "
        "resumed run equals an uninterrupted one: for a longer run, give --horizon too.",
    )
    for name, about in ABOUT.items():
        default = getattr(Settings(), name)
        shown = " ".join(map(_as_typed, default if about.per_layer else [default]))
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=_yes_or_no if about.kind is bool else str.lower if about.kind is str else about.kind,
            nargs="*" if about.per_layer else None,
            metavar={int: "N", float: "X", str: "NAME", bool: "yes|no"}[about.kind],
            help=about.help
            + (f": {', '.join(about.choices)}" if about.choices else "")
            + ("" if default is None else f" ({shown})"),
        )


def execute(arguments: argparse.Namespace) -> int:
    out = arguments.out
    if (arguments.target or arguments.task) and not arguments.data:
        raise BackscopeError("--target and --task describe the file that --data names")
    if arguments.resume and (arguments.preset or arguments.task):
        raise BackscopeError("--preset and --task are for a new run, so they cannot go with --resume")
    if out:
        require_run_name(out)
        require_writable(out)
    changes = {name: getattr(arguments, name) for name in ABOUT if getattr(arguments, name) is not None}
    run, view = _resume(arguments, changes) if arguments.resume else (_begin(arguments, changes), View())
    branch = view.branch_of(run)
    if out:
        require_not_data(run, out)
    epochs = changes.get("epochs", branch.tip.plan.settings.epochs)
    if not arguments.json:
        _introduce(Subject(run, view), epochs, arguments)
    is_finished = False
    with _interruption() as interrupted:
        try:
            is_finished = _train(run, branch, epochs, arguments, interrupted)
        finally:
            if out:
                _save(Subject(run, view), arguments, is_finished=is_finished)
    return 0 if is_finished else 130


def _begin(arguments: argparse.Namespace, changes: dict[str, Any]) -> Run:
    preset = preset_named(arguments.preset) if arguments.preset else None
    if preset and not arguments.data:
        return preset.begin(**changes)
    with progress_bar("Reading") as report:
        data = load_data(DataSource(arguments.data or "mnist", arguments.target, arguments.task), report)
    return preset.begin(data, **changes) if preset else Run.begin(data, settings_for(data).changed(**changes))


def _resume(arguments: argparse.Namespace, changes: dict[str, Any]) -> tuple[Run, View]:
    if arguments.resume.suffix.lower() in READERS:
        advice = f"backscope export --model {arguments.resume} {arguments.resume.with_suffix(SUFFIX)}"
        raise BackscopeError(f"{arguments.resume}: --resume takes a run; make this network one with `{advice}`")
    run, view = load_run(arguments.resume)
    if arguments.data:
        with progress_bar("Reading") as report:
            attach_data(run, DataSource(arguments.data, arguments.target), report)
    else:
        require_own_data(run, arguments.resume)
    with naming(arguments.resume):
        carry_on(run, view.branch_of(run), changes)
    return run, msgspec.structs.replace(view, step=None)


def _introduce(subject: Subject, epochs: int, arguments: argparse.Namespace) -> None:
    data, plan = subject.run.require_data(), subject.branch.tip.plan
    for note in data.notes:
        say(note)
    if subject.step and data.held_out and not subject.learnt_from(data):
        say("These are not the samples that it was trained on. If the two overlap, it has seen some of the test ones.")
    horizon, end = plan.settings.horizon, plan.place(subject.step)[0] + epochs
    if plan.settings.schedule != "constant" and end > horizon:
        rate = figures(plan.settings.rate_at(end))
        say(f"Past epoch {horizon}, the schedule holds the rate at {rate}. --horizon {end} would stretch it.")
    if arguments.resume and not arguments.out:
        say(f"Without --out, this training is not saved, and {arguments.resume} stays as it is.")
    say(f"{data.title}: {'-'.join(map(str, plan.architecture.sizes))}, {plan.settings.summary}")


def _save(subject: Subject, arguments: argparse.Namespace, *, is_finished: bool) -> None:
    """A run that stopped early replaces no file but the one that it continues, and a diverged run not even that."""
    out = arguments.out
    continues = arguments.resume and same_file(out, arguments.resume) and not subject.branch.tip.diverges
    if out.exists() and not (is_finished or continues):
        out = next(path for number in count(1) if not (path := out.with_stem(f"{out.stem}-stopped-{number}")).exists())
    save_run(subject.run, out, subject.view)
    if not arguments.json:
        say(f"Saved {out}" + ("" if out == arguments.out else f", and left {arguments.out} as it was"))


def _train(run: Run, branch: Branch, epochs: int, arguments: argparse.Namespace, interrupted: Event) -> bool:
    """Returns whether it got to the end."""
    plan, seconds = branch.tip.plan, 0.0
    first = plan.place(branch.end)[0]
    with progress_bar("Training") as report:
        for progress in train_run(run, branch, epochs, early=bool(arguments.out), interval=0.2):
            seconds += progress.seconds
            epoch, offset = plan.place(progress.checkpoint.step)
            report((plan.epochs_at(progress.checkpoint.step) - first) / epochs)
            if progress.metric and not offset:
                _print_epoch(epoch, seconds, progress.metric, as_json=arguments.json)
                seconds = 0.0
            if interrupted.is_set():
                return False
    return True


def _print_epoch(epoch: int, seconds: float, metric: Metric, *, as_json: bool) -> None:
    if as_json:
        fields = {name: getattr(metric, name) for name in ("train_loss", "test_loss", "test_accuracy")}
        say_json({"epoch": epoch, "seconds": seconds, **fields})
        return
    accuracy = "" if metric.test_accuracy is None else f"  test accuracy {percent(metric.test_accuracy, 2)}"
    losses = f"train loss {figures(metric.train_loss, 4):<9} test loss {figures(metric.test_loss, 4):<9}"
    say(f"epoch {epoch:>3}  {seconds:6.2f} s  {losses}{accuracy}".rstrip())


@contextmanager
def _interruption() -> Iterator[Event]:
    """Turn Ctrl+C or a closed terminal into a flag, so that it never lands in the middle of recording or saving."""
    interrupted = Event()
    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:  # nohup has it ignored
        numbers.append(signal.SIGHUP)
    handlers = [signal.signal(number, lambda *_: interrupted.set()) for number in numbers]
    try:
        yield interrupted
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)


def _as_typed(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _yes_or_no(text: str) -> bool:
    if text.lower() not in _YES_OR_NO:
        raise argparse.ArgumentTypeError(f"say yes or no, not {text!r}")
    return _YES_OR_NO[text.lower()]
