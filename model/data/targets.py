"""From a column of answers to class numbers, or to quantities."""

import numpy as np

from backscope.model.arrays import Array
from backscope.model.data.cells import key, name_key
from backscope.model.data.column import Column
from backscope.model.data.lookalikes import labels_of
from backscope.model.errors import BackscopeError
from backscope.model.limits import MAX_CLASSES, require_at_most
from backscope.model.network.model import Signature, Task
from backscope.model.text import listed

CLASS_NAMES = ("label", "labels", "class", "species", "variety", "digit")
_MOST_NUMBERED_CLASSES = 20


def looks_like_classes(column: Column) -> bool:
    """Words, or a few whole numbers that come again and again."""
    few = column.distinct <= max(2, len(column.values) / 3)
    return few and (column.is_text or (column.distinct <= _MOST_NUMBERED_CLASSES and column.is_whole))


def usual_task(targets: list[Column], *, of_pictures: bool) -> Task:
    first = targets[0]
    are_labels = first.is_whole and (of_pictures or name_key(first.name) in CLASS_NAMES)
    are_classes = first.is_text or looks_like_classes(first) or (are_labels and first.distinct <= MAX_CLASSES)
    return "classify" if len(targets) == 1 and are_classes else "regress"


def class_numbers(targets: list[Column], like: Signature | None) -> tuple[tuple[str, ...], Array]:
    """The classes' names, and each sample's number among them. With `like`, they are that model's classes."""
    target = targets[0]
    if len(targets) > 1:
        raise BackscopeError(f"each sample has {len(targets)} target values, which are not one class")
    require_at_most(target.distinct, MAX_CLASSES, f"classes in {target.name!r}")
    names, places = target.categories()
    if like:
        spellings = (labels_of(like.output_names), like.output_names)
        known = {key(name): at for spelling in spellings for at, name in enumerate(spelling)}
        exact = {name: at for at, name in enumerate(like.output_names)}
        if unknown := [name for name in names if key(name) not in known]:
            raise BackscopeError(
                f"{target.name!r} has classes that the network does not know ({listed(unknown)}); "
                f"it knows {listed(like.output_names, 12)}"
            )
        places = np.array([exact.get(name, known[key(name)]) for name in names])[places]
        names = list(like.output_names)
    elif len(names) < 2:
        raise BackscopeError(
            f"every sample has the same {target.name!r}, so there is nothing to learn; choose another target"
        )
    return tuple(names), places.astype(np.uint8 if len(names) <= 256 else np.uint16)


def quantities(targets: list[Column], like: Signature | None) -> tuple[tuple[str, ...], Array]:
    """The names of what is predicted, and a row of values for each sample."""
    if targets[0].is_text:
        raise BackscopeError(f"{targets[0].name!r} holds words, such as {targets[0].values[0][:40]!r}, not quantities")
    require_at_most(len(targets), MAX_CLASSES, "target values for a sample")
    names = tuple(target.name for target in targets)
    if like:
        ours, theirs = list(map(name_key, like.output_names)), list(map(name_key, names))
        both_named = targets[0].named and like.input_names and not ours[0].startswith("column")
        if len(ours) != len(theirs) or (both_named and ours != theirs):
            raise BackscopeError(f"the network predicts {listed(like.output_names)}, not {listed(names)}")
        names = like.output_names
    return names, np.stack([target.values for target in targets], axis=1).astype(float)
