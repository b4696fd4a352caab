import psutil
import pytest

from tests.gui.monkey import Monkey


@pytest.mark.parametrize("seed", [0, 1])
def test_random_use_raises_nothing_and_leaves_nothing_stale_or_running(person, tmp_path, seed):
    before = set(psutil.Process().children())
    monkey = Monkey(person.window, seed, tmp_path)
    for _ in range(3):
        monkey.play(100)
        monkey.check_that_nothing_is_stale()
    assert len(monkey.fired) > 60
    person.state.close()
    assert set(psutil.Process().children()) <= before
