"""From a name or a path to a data set."""

from backscope.model.arrays import Report, unreported
from backscope.model.data.builtin import BUILT_IN
from backscope.model.data.dataset import Dataset, DataSource
from backscope.model.errors import BackscopeError


def load_data(source: DataSource, report: Report = unreported) -> Dataset:
    if source.name in BUILT_IN:
        return BUILT_IN[source.name]()
    raise BackscopeError(f"{source.name}: no such data set; choose from {', '.join(BUILT_IN)}")
