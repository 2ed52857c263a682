"""The quick ways to sort and number hashes agree with numpy's own."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from suchas.arrays.hashes import first_uses, number_hashes, sort_hashes

# Repeats, and hashes that differ only in the low bits that the sort borrows.
HASHES = st.lists(st.integers(0, 9) | st.integers(2**64 - 9, 2**64 - 1) | st.integers(0, 2**64 - 1), max_size=40)


@settings(derandomize=True)
@given(HASHES)
def test_hashes_are_sorted_and_numbered_as_by_numpy(values):
    hashes = np.array(values, np.uint64)
    distinct, first, which = np.unique(hashes, return_index=True, return_inverse=True)
    assert [found.tolist() for found in sort_hashes(hashes)] == [sorted(values), hashes.argsort(stable=True).tolist()]
    assert [found.tolist() for found in number_hashes(hashes)] == [distinct.tolist(), which.tolist()]
    assert np.flatnonzero(first_uses(hashes)).tolist() == sorted(first)
