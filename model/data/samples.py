"""What every reader of the user's files gives, and how it becomes a data set: split, encoded and scaled."""

from dataclasses import dataclass

import msgspec
import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.column import Column
from backscope.model.data.dataset import Dataset, DataSource, Split, scaling_named
from backscope.model.data.encoding import choose_inputs, input_rows, match_inputs
from backscope.model.data.lookalikes import picture_classes
from backscope.model.data.pictures import Pictures
from backscope.model.data.targets import class_numbers, quantities, usual_task
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_MAGNITUDE
from backscope.model.network.model import Scaling, Signature
from backscope.model.text import counted, dimensions, listed

_HOLD_OUT_EVERY = 5
_MOST_HELD_OUT = 10_000


@dataclass(frozen=True, eq=False)
class Samples:
    inputs: Pictures | list[Column]
    targets: list[Column]
    """One column, except in a regression of several values. None of it is missing."""
    notes: list[str]
    train_count: int | None = None
    """How many of the first samples are for training, if the files say so."""
    target_name: str | None = None


def build_dataset(title: str, source: DataSource, samples: Samples, like: Signature | None) -> Dataset:
    notes, inputs, count = [*samples.notes], samples.inputs, len(samples.targets[0].values)
    if count < 2 and not like:
        raise BackscopeError("it has only one sample")
    task = like.task if like else source.task or usual_task(samples.targets, of_pictures=isinstance(inputs, Pictures))
    names, targets = (class_numbers if task == "classify" else quantities)(samples.targets, like)
    if isinstance(inputs, Pictures) and not like:
        names = picture_classes(names, targets, title)
    if task == "classify":
        notes.append(f"It is a classification, into {len(names):,} classes: {listed(names, 12)}.")
    else:
        notes.append("It is a regression: the target is a quantity, standardised for training.")
    train, test = _split(targets if task == "classify" else np.zeros(count, int), samples.train_count, notes)
    if isinstance(inputs, Pictures):
        rows, ink = _pixel_rows(inputs, like, notes)
        signature = Signature(inputs.shape, task, names, Scaling("unit", factor=(1 / ink,)), full_ink=ink)
    else:
        chosen = match_inputs(inputs, like, notes) if like else choose_inputs(inputs, train, notes)
        rows = input_rows(chosen, train, like, notes)
        signature = Signature((len(chosen),), task, names, input_names=tuple(each.name for each in chosen))
    learned, tested = (Split(np.ascontiguousarray(rows[part]), targets[part]) for part in (train, test))
    tested = learned if np.array_equal(train, test) else tested
    if not like and not isinstance(inputs, Pictures):
        signature = _standardised(signature, learned, [each.category is None for each in chosen])
        notes.append("Numbers are standardised with the mean and deviation of the training samples.")
    if not like and task == "regress":
        scaling = scaling_named("standard", Signature((len(names),), task, names), Split(targets[train], None))
        signature = msgspec.structs.replace(signature, target_scaling=scaling)
    source = DataSource(source.name, samples.target_name, source.task)
    held_out = samples.train_count is None
    return Dataset(title, source, learned, tested, like or signature, tuple(notes), held_out=held_out)


def _split(classes: Array, train_count: int | None, notes: list[str]) -> tuple[Array, Array]:
    """The numbers of the training samples, mixed, and of the test samples. It hangs on nothing but the classes."""
    mixed = np.random.RandomState(0).permutation(len(classes))  # a stream that no numpy will change
    if train_count is not None:
        notes.append(f"It comes split into {train_count:,} training and {len(mixed) - train_count:,} test samples.")
        return mixed[mixed < train_count], np.arange(train_count, len(mixed))
    if len(classes) < 2 * _HOLD_OUT_EVERY:
        notes.append(f"With only {counted(len(classes), 'sample')}, all are used both to train and to test.")
        return np.arange(len(classes)), np.arange(len(classes))
    by_class = np.argsort(classes[mixed], kind="stable")
    every = max(_HOLD_OUT_EVERY, len(classes) // _MOST_HELD_OUT)
    is_test = np.zeros(len(classes), bool)
    is_test[by_class[every - 1 :: every]] = True
    if (could_spare := is_test & (np.bincount(classes)[classes[mixed]] > 1)).any():
        is_test = could_spare  # a class's only sample is needed for training
    notes.append(f"{(~is_test).sum():,} samples are for training, and {is_test.sum():,} are held out to test.")
    return mixed[~is_test], mixed[is_test]


def _pixel_rows(pictures: Pictures, like: Signature | None, notes: list[str]) -> tuple[Array, float]:
    size = dimensions(pictures.shape)
    notes.append(f"The samples are pictures of {size} pixels.")
    if like and (pictures.rows.shape[1] != like.input_size or (like.is_picture and pictures.shape != like.input_shape)):
        raise BackscopeError(f"its pictures are {size}, but the network takes {dimensions(like.input_shape)}")
    if like and like.is_picture and (like.full_ink > pictures.full_ink or like.full_ink < pictures.rows.max()):
        notes.append(f"Pixel values were scaled to the network's range, 0 to {like.full_ink:g}.")
        return pictures.rows * np.float32(like.full_ink / pictures.full_ink), like.full_ink
    return pictures.rows, pictures.full_ink


def _standardised(signature: Signature, train: Split, is_number: list[bool]) -> Signature:
    """Inputs of 0 or 1 stay as they are: standardising a rare word would make it huge."""
    scaling = scaling_named("standard", signature, train)
    shift, factor = np.where(is_number, scaling.shift, 0), np.where(is_number, scaling.factor, 1)
    if factor.max() > MAX_MAGNITUDE:
        raise BackscopeError(f"the numbers in {signature.input_names[factor.argmax()]!r} are too tiny to train on")
    return msgspec.structs.replace(
        signature, scaling=Scaling("standard", tuple(shift.tolist()), tuple(factor.tolist()))
    )
