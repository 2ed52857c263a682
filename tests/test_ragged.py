from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from suchas.arrays.ragged import Rows, best, find, numbered, pointers, runs, tally

NUMBERS = st.lists(st.integers(0, 9), max_size=30)


def array(values):
    return np.array(values, np.int64)


@given(NUMBERS)
def test_tally_and_numbering_agree_with_python(values):
    keys, counts = tally(array(values))
    assert dict(zip(keys.tolist(), counts.tolist(), strict=True)) == Counter(values)
    distinct, which = numbered(array(values))
    assert distinct.tolist() == sorted(set(values))
    assert distinct[which].tolist() == values


@given(NUMBERS, NUMBERS)
def test_find(held, asked):
    keys = sorted(set(held))
    assert find(array(keys), array(asked)).tolist() == [keys.index(n) if n in keys else -1 for n in asked]


@given(NUMBERS, st.integers(0, 40))
def test_best_is_a_stable_sort_cut_short(values, count):
    assert best(array(values), count).tolist() == sorted(range(len(values)), key=lambda n: -values[n])[:count]


@given(st.lists(st.tuples(st.booleans(), st.booleans()), max_size=20))
def test_runs(flags):
    expected = []
    for n, (inside, joined) in enumerate(flags):
        if inside and joined and expected and expected[-1][1] == n:
            expected[-1][1] += 1
        elif inside:
            expected.append([n, n + 1])
    first, last = runs(np.array([f[0] for f in flags], bool), np.array([f[1] for f in flags], bool))
    assert np.stack([first, last], axis=1).tolist() == expected


@given(st.lists(NUMBERS, min_size=1, max_size=5), st.integers(1, 5))
def test_rows_are_sampled_evenly_and_without_repeats(lists, most):
    rows = Rows(pointers(array(list(map(len, lists)))), array([n for row in lists for n in row]))
    owner, slots = rows.slots(np.arange(len(lists)), most)
    assert np.bincount(owner, minlength=len(lists)).tolist() == [min(len(row), most) for row in lists]
    assert len(set(slots.tolist())) == len(slots)
    assert all(rows.starts[row] <= slot < rows.starts[row + 1] for row, slot in zip(owner, slots, strict=True))
