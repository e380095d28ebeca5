import tracemalloc

import numpy as np
import pytest

from wsi_lib import Senses, Use, Uses, make_method


def numbered(n):
    return Uses("bank", "bank", tuple(Use(str(i), f"bank {i % 7}", (0, 4)) for i in range(n)))


@pytest.mark.parametrize("n", [1, 5])
def test_singletons_are_ordinary_senses(n):
    found = make_method("singletons").fit(numbered(n)).senses_
    plain = Senses.from_labels("bank", found.ids, np.arange(n))
    assert (found.names, found.as_key()) == (plain.names, plain.as_key())
    for name in ("weights", "labels", "confidence"):
        np.testing.assert_array_equal(getattr(found, name), getattr(plain, name))


def test_singletons_store_no_matrix_of_uses_by_senses():
    method, uses = make_method("singletons").fit(numbered(2)), numbered(n := 1000)
    tracemalloc.start()
    method.fit(uses).senses_.as_key()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * n * n  # a quarter of such a matrix
