"""Data in a network's own terms, for a network that was made on other data of the same kind."""

from dataclasses import replace

import msgspec
import numpy as np

from backscope.model.data.dataset import Dataset, Split
from backscope.model.network.model import Signature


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
