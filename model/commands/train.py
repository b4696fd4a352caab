"""Train a network, and print how it does after each epoch."""

import argparse
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event
from typing import Any

import msgspec

from backscope.model.commands.console import add_json_option, progress_bar, say, say_json
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.data.loading import load_data
from backscope.model.errors import BackscopeError
from backscope.model.exchange.matching import data_for_run
from backscope.model.files.manifest import View
from backscope.model.files.run_file import load_run, save_run
from backscope.model.numbers import figures, percent
from backscope.model.presets.catalogue import PRESETS, preset_named
from backscope.model.training.metrics import Metric
from backscope.model.training.run import Branch, Run
from backscope.model.training.settings import ABOUT, Settings, settings_for
from backscope.model.training.training import train_run

_YES_OR_NO = {"yes": True, "true": True, "no": False, "false": False}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--preset", metavar="NAME", help=f"start from a preset: {', '.join(PRESETS)}")
    parser.add_argument("--data", help="mnist (the default), digits8, a toy set's name, or a path")
    parser.add_argument("--target", metavar="COLUMN", help="the column of a table to predict")
    parser.add_argument("--task", choices=("classify", "regress"), help="if the target's look would mislead")
    parser.add_argument("--resume", metavar="FILE", type=Path, help="train a saved run for --epochs more")
    parser.add_argument("--out", metavar="FILE", type=Path, help="save the run as a .backscope file")
    add_json_option(parser)
    group = parser.add_argument_group("settings", "The defaults suit the data. Those shown are for MNIST.")
    for name, about in ABOUT.items():
        default = getattr(Settings(), name)
        shown = " ".join(map(str, default)) if about.per_layer else default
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
    changes = {name: getattr(arguments, name) for name in ABOUT if getattr(arguments, name) is not None}
    run, branch, view = _resume(arguments, changes) if arguments.resume else _begin(arguments, changes)
    plan = branch.tip.plan
    if not arguments.json:
        for note in run.require_data().notes:
            say(note)
        say(f"{run.require_data().title}: {'-'.join(map(str, plan.architecture.sizes))}, {plan.settings.summary}")
    if arguments.out:
        save_run(run, arguments.out, view)  # so that a place that cannot be written is found before the work
    try:
        with _interruption() as interrupted:
            _train(run, branch, changes.get("epochs", plan.settings.epochs), arguments, interrupted)
    finally:
        if arguments.out:
            with _interruption():
                save_run(run, arguments.out, view)
            if not arguments.json:
                say(f"Saved {arguments.out}")
    return 130 if interrupted.is_set() else 0


def _begin(arguments: argparse.Namespace, changes: dict[str, Any]) -> tuple[Run, Branch, View]:
    source = DataSource(arguments.data or "mnist", arguments.target, arguments.task)
    if arguments.preset:
        run = preset_named(arguments.preset).begin(_load(source) if arguments.data else None, **changes)
    else:
        data = _load(source)
        run = Run.begin(data, settings_for(data).changed(**changes))
    return run, run.branches[0], View()


def _resume(arguments: argparse.Namespace, changes: dict[str, Any]) -> tuple[Run, Branch, View]:
    if arguments.preset:
        raise BackscopeError("--preset starts a new run, so it cannot go with --resume")
    run, view = load_run(arguments.resume)
    if arguments.data:
        run.attach(_load(DataSource(arguments.data, arguments.target), run))
    elif run.data is None:
        if run.source is None or not Path(run.source.name).exists():
            missing = f"its data is no longer at {run.source.name}" if run.source else "it has no data"
            raise BackscopeError(f"{arguments.resume}: {missing}; give it with --data")
        run.attach(_load(run.source, run))
    branch = run.branches[-1 if view.branch is None else view.branch]
    before = branch.tip.plan.settings
    after = before.changed(**{name: value for name, value in changes.items() if name != "epochs"})
    if after != before:
        run.change(branch, branch.tip.checkpoints[-1], settings=after)
    return run, branch, msgspec.structs.replace(view, step=None)


def _load(source: DataSource, run: Run | None = None) -> Dataset:
    with progress_bar("Reading") as report:
        return data_for_run(run, source, report) if run else load_data(source, report)


def _train(run: Run, branch: Branch, epochs: int, arguments: argparse.Namespace, interrupted: Event) -> None:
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
                return


def _print_epoch(epoch: int, seconds: float, metric: Metric, *, as_json: bool) -> None:
    if as_json:
        fields = {name: getattr(metric, name) for name in ("train_loss", "test_loss", "test_accuracy")}
        say_json({"epoch": epoch, "seconds": seconds, **fields})
        return
    accuracy = "" if metric.test_accuracy is None else f"  test accuracy {percent(metric.test_accuracy, 2)}"
    losses = f"train loss {figures(metric.train_loss, 4):<9} test loss {figures(metric.test_loss, 4):<9}"
    say(f"epoch {epoch:>3}  {seconds:6.2f} s  {losses}{accuracy}")


@contextmanager
def _interruption() -> Iterator[Event]:
    """Turn Ctrl+C into a flag, so that it never lands in the middle of recording or saving."""
    interrupted = Event()
    numbers = (signal.SIGINT, signal.SIGTERM)
    handlers = [signal.signal(number, lambda *_: interrupted.set()) for number in numbers]
    try:
        yield interrupted
    finally:
        for number, handler in zip(numbers, handlers, strict=True):
            signal.signal(number, handler)


def _yes_or_no(text: str) -> bool:
    if text.lower() not in _YES_OR_NO:
        raise argparse.ArgumentTypeError(f"say yes or no, not {text!r}")
    return _YES_OR_NO[text.lower()]
