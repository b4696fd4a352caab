"""Saving and opening a `.backscope` file: a zip archive of `run.json` and `.npy` arrays."""

import zipfile
from collections.abc import Callable
from functools import cache, partial
from itertools import count, pairwise
from pathlib import Path
from typing import BinaryIO

import msgspec
import numpy as np

from backscope.model.arrays import Array, Report, unreported
from backscope.model.data.builtin import BUILT_IN
from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.errors import BackscopeError
from backscope.model.files.archive import member_of, open_archive, read_array, write_array
from backscope.model.files.atomic import atomic_write, same_file
from backscope.model.files.manifest import (
    VERSION,
    BranchEntry,
    CheckpointEntry,
    Header,
    Manifest,
    SamplesEntry,
    SegmentEntry,
    View,
)
from backscope.model.limits import MAX_BRANCHES, MAX_MANIFEST_BYTES, MAX_RUN_FILE_BYTES, MAX_SEGMENTS, require_at_most
from backscope.model.network.model import Signature
from backscope.model.network.optimizers import OPTIMIZERS
from backscope.model.text import printable
from backscope.model.training.learner import Checkpoint
from backscope.model.training.plan import Plan
from backscope.model.training.run import Branch, Run, model_at
from backscope.model.training.segment import Segment

SUFFIX = ".backscope"
_MANIFEST = "run.json"
_ARRAY_HEADER_BYTES = 128


def save_run(run: Run, path: Path, view: View | None = None, report: Report = unreported) -> None:
    require_not_data(run, path)
    with atomic_write(path) as file:
        write_run(run, file, view, report)


def require_not_data(run: Run, path: Path) -> None:
    """Refuse to write over the file that the run learns from."""
    if run.source and run.source.name not in BUILT_IN and same_file(path, Path(run.source.name)):
        raise BackscopeError(f"{path}: that is the run's data; write to another file")


def write_run(run: Run, file: BinaryIO, view: View | None = None, report: Report = unreported) -> None:
    arrays: dict[int, tuple[str, Array]] = {}

    def name(values: Array) -> str:
        """The array's name in the archive. One that checkpoints share is written once."""
        return arrays.setdefault(id(values), (f"arrays/{len(arrays)}.npy", values))[0]

    def carried(split: Split) -> SamplesEntry:
        return SamplesEntry(name(split.inputs), None if split.targets is None else name(split.targets))

    numbers = {segment: number for number, segment in enumerate(run.segments)}
    data = run.data if run.data and run.data.is_carried else None
    manifest = Manifest(
        format="backscope",
        version=VERSION,
        title=printable(run.title),
        about=printable(run.about),
        notation="row" if run.notation == "row" else "column",
        signature=run.branches[0].tip.plan.signature,
        source=run.source and msgspec.structs.replace(run.source, name=printable(run.source.name)),
        train=carried(data.train) if data else None,
        test=carried(data.test) if data and data.test is not data.train else None,
        segments=[_entry(segment, numbers[segment.parent] if segment.parent else None, name) for segment in numbers],
        branches=[BranchEntry(branch.name, numbers[branch.tip]) for branch in run.branches],
        view=view or View(),
    )
    text = msgspec.json.encode(manifest)
    # Never write what could not be opened again, least of all over a file that can.
    require_at_most(len(text), MAX_MANIFEST_BYTES, "bytes of settings and metrics")
    array_bytes = sum(values.nbytes + _ARRAY_HEADER_BYTES for _, values in arrays.values())
    require_at_most(len(text) + array_bytes, MAX_RUN_FILE_BYTES, "bytes")
    try:
        _decoded(text)
    except msgspec.ValidationError as error:
        raise BackscopeError(f"the run holds a number that cannot be saved ({error})") from error
    if not all(np.isfinite(kept.parameters).all() for segment in numbers for kept in segment.checkpoints):
        raise BackscopeError("the run's weights are not finite")
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_MANIFEST), text, zipfile.ZIP_DEFLATED)
        for done, (member, values) in enumerate(arrays.values()):
            report(done / len(arrays))
            write_array(archive, member, values)


def _entry(segment: Segment, parent: int | None, name: Callable[[Array], str]) -> SegmentEntry:
    plan = segment.plan
    return SegmentEntry(
        parent=parent,
        note=segment.note,
        fingerprint=segment.fingerprint,
        architecture=plan.architecture,
        settings=plan.settings,
        train_count=plan.train_count,
        seen=plan.seen,
        diverges=segment.diverges,
        checkpoints=[
            CheckpointEntry(kept.step, name(kept.parameters), [name(m) for m in kept.moments], kept.updates)
            for kept in segment.checkpoints
        ],
        metrics=segment.metrics,
    )


def load_run(path: Path, report: Report = unreported) -> tuple[Run, View]:
    """The run, with its data if that is built in or carried. Data in a file of its own is for the caller to attach."""
    with open_archive(path, "a Backscope file", MAX_RUN_FILE_BYTES) as archive:
        manifest = _read_manifest(archive)
        array = cache(partial(read_array, archive))
        total, done = sum(len(entry.checkpoints) for entry in manifest.segments), count()

        @cache
        def weights(name: str) -> Array:
            report(next(done) / total)
            values = array(name)
            _require(values.dtype.kind == "f" and bool(np.isfinite(values).all()), "its weights are not finite")
            return values

        segments: list[Segment] = []
        for entry in manifest.segments:
            _require_sizes(entry, archive)
            segments.append(_segment(entry, manifest.signature, segments, weights, array))
        _require(all(branch.tip < len(segments) for branch in manifest.branches), "a branch has no segment")
        branches = [Branch(branch.name, segments[branch.tip]) for branch in manifest.branches]
        run = Run(manifest.title, branches, manifest.source, about=manifest.about, notation=manifest.notation)
        if manifest.train:
            train = _split(manifest.train, manifest.signature, array)
            test = _split(manifest.test, manifest.signature, array) if manifest.test else train
            run.attach(Dataset(manifest.title, DataSource(""), train, test, manifest.signature))
        elif manifest.source and manifest.source.name in BUILT_IN:
            run.attach(BUILT_IN[manifest.source.name]())
        view = manifest.view
        _require((view.branch or 0) < len(branches), "its view names a branch that is not there")
        if (view.step or 0) > view.branch_of(run).end:
            view = msgspec.structs.replace(view, step=None)
        _require(len(view.inputs) in (0, manifest.signature.input_size), "its saved input does not fit the network")
        _require((view.target or 0) < len(manifest.signature.output_names), "its saved target is not a class")
        _require(all(view.strokes), "its drawing has an empty stroke")
        return run, view


def _read_manifest(archive: zipfile.ZipFile) -> Manifest:
    if _MANIFEST not in archive.namelist():
        raise BackscopeError(f"it is not a Backscope file: it has no {_MANIFEST}")
    length = archive.getinfo(_MANIFEST).file_size
    require_at_most(length, MAX_MANIFEST_BYTES, "bytes of settings and metrics")
    with archive.open(_MANIFEST) as file:
        return _decoded(file.read(length))


def _decoded(text: bytes) -> Manifest:
    version = msgspec.json.decode(text, type=Header).version
    if version > VERSION:
        raise BackscopeError(f"it was saved by a newer Backscope (format {version}; this one reads up to {VERSION})")
    manifest = msgspec.json.decode(text, type=Manifest)
    require_at_most(len(manifest.branches), MAX_BRANCHES, "branches")
    require_at_most(len(manifest.segments), MAX_SEGMENTS, "changes in mid-run")
    return manifest


def _require_sizes(entry: SegmentEntry, archive: zipfile.ZipFile) -> None:
    """Refuse an array that is far too large for the network before it is unpacked."""
    most = entry.architecture.parameter_count * entry.settings.dtype.itemsize + 32 * _ARRAY_HEADER_BYTES
    for name in {name for kept in entry.checkpoints for name in (kept.parameters, *kept.moments)}:
        _require(member_of(archive, name).file_size <= most, "an array does not fit the network")


def _segment(
    entry: SegmentEntry,
    signature: Signature,
    earlier: list[Segment],
    weights: Callable[[str], Array],
    array: Callable[[str], Array],
) -> Segment:
    start = entry.checkpoints[0].step
    plan = Plan(entry.architecture, signature, entry.settings, entry.train_count, start, entry.seen)
    _require(entry.parent is None or entry.parent < len(earlier), "a segment comes before its parent")
    parent = None if entry.parent is None else earlier[entry.parent]
    _require(parent.start <= start <= parent.end if parent else start == 0, "a segment starts outside its parent")
    layout = (entry.architecture.sizes, entry.architecture.biases)
    _require(
        all(layout == (s.plan.architecture.sizes, s.plan.architecture.biases) for s in earlier[:1]), "its layers differ"
    )
    for steps in ([kept.step for kept in entry.checkpoints], [metric.step for metric in entry.metrics]):
        _require(all(a < b for a, b in pairwise(steps)), "its steps are out of order")
    _require(
        all(len(metric.gradient_sizes) in (0, entry.architecture.depth) for metric in entry.metrics),
        "its metrics do not fit the network",
    )
    checkpoints = []
    for kept in entry.checkpoints:
        parameters, *moments = parts = [weights(kept.parameters), *map(array, kept.moments)]
        expected = ((entry.architecture.parameter_count,), entry.settings.dtype)
        _require(all((part.shape, part.dtype) == expected for part in parts), "an array does not fit the network")
        _require(
            len(moments) in (0, len(OPTIMIZERS[entry.settings.optimizer].moments)), "the optimizer's state is amiss"
        )
        checkpoints.append(Checkpoint(kept.step, parameters, tuple(moments), kept.updates))
    model_at(plan, checkpoints[0])  # refuses a signature that does not fit the network
    return Segment(plan, checkpoints, parent, entry.note, entry.fingerprint, entry.metrics, entry.diverges)


def _split(entry: SamplesEntry, signature: Signature, array: Callable[[str], Array]) -> Split:
    inputs, targets = array(entry.inputs), None if entry.targets is None else array(entry.targets)
    fits = inputs.ndim == 2 and inputs.size > 0 and inputs.shape[1] == signature.input_size
    fits = fits and all(p is None or (p.dtype.kind in "iuf" and np.isfinite(p).all()) for p in (inputs, targets))
    if fits and targets is not None:
        outputs = len(signature.output_names)
        if signature.task == "regress":
            fits = targets.shape == (len(inputs), outputs)
        else:
            fits = (
                targets.shape == (len(inputs),) and targets.dtype.kind != "f" and np.isin(targets, range(outputs)).all()
            )
    _require(bool(fits), "its samples do not fit the network")
    return Split(inputs, targets)


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise BackscopeError(f"it is damaged: {fault}")
