"""Data in a network's own terms, for a network that was made on other data of the same kind."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from backscope.model.arrays import Report, unreported
from backscope.model.data.builtin import BUILT_IN
from backscope.model.data.dataset import Dataset, DataSource, Split
from backscope.model.data.loading import load_data, table_columns
from backscope.model.exchange.draft import Draft
from backscope.model.network.model import Signature
from backscope.model.training.run import Run


def data_for_run(run: Run, source: DataSource, report: Report = unreported) -> Dataset:
    """The data, lined up with the run's columns and classes. With no target column named, it is the run's."""
    signature = run.model.signature
    if source.target is None and run.source and run.source.target and source.name not in BUILT_IN:
        columns = table_columns(source.name)
        if columns and run.source.target in columns.names:
            source = msgspec.structs.replace(source, target=run.source.target)
    return matched(load_data(source, report, signature), signature)


def attach_data(run: Run, data: Dataset | DataSource, report: Report = unreported) -> None:
    """Give the run this data in its own terms, reading it first if it is only named."""
    run.attach(data_for_run(run, data, report) if isinstance(data, DataSource) else matched(data, run.model.signature))


def attach_own_data(run: Run, report: Report = unreported) -> bool:
    """Read the run's data file, if that is needed and still there. Returns whether the run now has data."""
    if run.data is None and run.source and Path(run.source.name).exists():
        attach_data(run, run.source, report)
    return run.data is not None


def data_for_draft(draft: Draft, source: DataSource, report: Report = unreported) -> Dataset:
    """The data, read in the light of what the draft records."""
    if draft.record:
        return load_data(source, report, draft.record.signature)
    if source.name.lower() in BUILT_IN:
        return load_data(source, report)
    has_classes = draft.class_names or (draft.activations or ("",))[-1] == "softmax"
    task = source.task or ("regress" if draft.regresses else "classify" if has_classes else None)
    source = msgspec.structs.replace(source, task=task)
    data = load_data(source, report)
    ends = [draft.ends(arrangement) for arrangement in draft.arrangements]
    widths = [inputs for inputs, outputs in ends if outputs == len(data.signature.output_names)]
    widths = widths or [inputs for inputs, _ in ends]
    if data.signature.input_size in widths or data.signature.is_picture:
        return data
    # Backscope leaves out columns that never change, but the program that trained this network fed it those too.
    every_column = Signature((widths[0],), data.signature.task, data.signature.output_names)
    return load_data(source, report, every_column)


def matched(data: Dataset, signature: Signature) -> Dataset:
    """`data` with the network's class numbers and range of ink. A file may lack some classes, or order them otherwise.

    Data that cannot be matched comes back as it is, for `Run.attach` to refuse with the reason.
    """
    theirs, names = data.signature, signature.output_names
    classes = None
    if theirs.task == signature.task == "classify" and theirs.output_names != names:
        places = {name: place for place, name in enumerate(names)}
        if not places.keys() >= set(theirs.output_names):
            return data
        classes = np.array([places[name] for name in theirs.output_names])
        theirs = msgspec.structs.replace(theirs, output_names=names)
    ink = signature.full_ink / theirs.full_ink if theirs.is_picture and signature.is_picture else 1
    if classes is None and ink == 1:
        return data

    def converted(split: Split) -> Split:
        targets = split.targets if classes is None or split.targets is None else classes[split.targets]
        return Split(lambda: split.inputs if ink == 1 else split.inputs * np.float32(ink), targets)

    if ink != 1:
        theirs = msgspec.structs.replace(theirs, full_ink=signature.full_ink, scaling=signature.scaling)
    train = converted(data.train)
    test = train if data.test is data.train else converted(data.test)
    return replace(data, train=train, test=test, signature=theirs, version="")
