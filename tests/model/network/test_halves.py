from threading import Event

import numpy as np
import pytest

from backscope.model.network import halves
from backscope.model.network.optimizers import UpdateRule


@pytest.mark.parametrize(("rows", "inner", "columns"), [(130, 500, 517), (517, 500, 130), (1, 13_000, 1000)])
def test_a_large_product_has_the_same_bits_whether_or_not_the_second_core_is_free(rows, inner, columns):
    rng = np.random.default_rng(0)
    left, right = rng.random((rows, inner), np.float32), rng.random((inner, columns), np.float32)
    shared, released = halves.product(left, right), Event()
    halves._second_core.submit(released.wait)
    try:
        alone = halves.product(left, right, out=np.empty_like(shared))
    finally:
        released.set()
    assert np.array_equal(shared, alone)
    assert np.allclose(shared, left.astype(float) @ right, rtol=1e-4)


def test_a_large_update_reaches_every_parameter_once():
    count = 300_001
    parameters, gradient = np.zeros(count), np.linspace(1, 2, count)
    UpdateRule(0.5, "adam", (np.zeros(count), np.zeros(count))).apply(parameters, gradient, count)
    assert np.allclose(parameters, -0.5)
