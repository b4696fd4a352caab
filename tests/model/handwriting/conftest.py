import pytest

from backscope.assets import READER
from backscope.model.files.run_file import load_run


@pytest.fixture(scope="session")
def reader():
    return load_run(READER)[0].model
