"""A stored array reads as numpy's does, however it is cut into pieces and however little of it may stay decoded."""

import numpy as np
import pytest

from suchas.index.manifest import DamagedIndexError
from suchas.index.storage import paged
from suchas.index.storage.files import ArrayFile, InShard, checksum_of, write_arrays
from suchas.index.storage.strings import pack_strings, strings_at

ROWS = 60_000


def sample(kind, chance):
    return {
        "sorted": lambda: np.cumsum(chance.integers(0, 9, ROWS)),
        "hashes": lambda: chance.integers(0, 2**64, ROWS, np.uint64),
        "signed": lambda: chance.integers(-1, 5000, ROWS, np.int32),
        "flags": lambda: chance.random(ROWS) < 0.1,
        "counts": lambda: chance.poisson(1, (ROWS, 12)).astype(np.float32),
        "vectors": lambda: chance.integers(-60, 60, (ROWS, 7), np.int8),
        "text": lambda: chance.integers(97, 110, 30 * ROWS, np.uint8),
    }[kind]()


def write(path, name, array, chance):
    write_arrays(path, [(name, piece) for piece in np.split(array, np.sort(chance.integers(0, len(array), 5)))])


@pytest.mark.parametrize("cache_bytes", [paged.CACHE_BYTES, 40_000])
@pytest.mark.parametrize("kind", ["sorted", "hashes", "signed", "flags", "counts", "vectors", "text"])
def test_every_way_of_reading_agrees_with_numpy(tmp_path, monkeypatch, kind, cache_bytes):
    monkeypatch.setattr(paged, "CACHE_BYTES", cache_bytes)
    chance = np.random.default_rng(0)
    array = sample(kind, chance)
    write(tmp_path / "file", kind, array, chance)
    for _ in range(8):
        stored, size = ArrayFile(tmp_path / "file")[kind], len(array)
        low, high = np.sort(chance.integers(0, size, 2)).tolist()
        few, many = chance.integers(-size, size, 6), chance.integers(0, size, (50, 4))
        keys = [low, -1 - low, few, few[:0], slice(low, low + 3000), slice(-5, None), slice(high, low), many]
        for key in [*keys, *([(few, 2), (many, 0), (many, many % 5), (slice(low, high), 1)] if array.ndim > 1 else [])]:
            assert np.array_equal(stored[key], array[key])
            assert stored[key].dtype == array.dtype
        if array.ndim > 1:
            assert np.array_equal(stored[:, 3][few], array[few, 3])
        assert np.array_equal(stored.read(low, high), array[low:high])
        for rows in (few[:0], np.sort(few % size), np.sort(np.append(many, [0, 0, size - 1]))):
            assert np.array_equal(stored.pick(rows), array[rows])
    assert np.array_equal(stored.take(few + size, 0, mode="clip"), array.take(few + size, 0, mode="clip"))
    assert np.array_equal(stored == array[3], array == array[3])
    assert np.array_equal(stored, array)


@pytest.mark.parametrize("side", ["left", "right"])
def test_a_long_sorted_array_is_searched_without_being_decoded(tmp_path, monkeypatch, side):
    monkeypatch.setattr(paged, "_SEARCHED_WHOLE", 0)
    monkeypatch.setattr(paged, "CACHE_BYTES", 200_000)
    monkeypatch.setattr(paged.PagedArray, "whole", pytest.fail)
    chance = np.random.default_rng(1)
    array = sample("sorted", chance)
    write(tmp_path / "file", "a", array, chance)
    values = np.append(chance.integers(0, array[-1], 40), [-1, array[0], array[-1], array[-1] + 1])
    assert np.array_equal(
        np.searchsorted(ArrayFile(tmp_path / "file")["a"], values, side), array.searchsorted(values, side)
    )


def test_arrays_are_joined_by_copying_or_pointing(tmp_path):
    arrays = [{"n": np.arange(size), **pack_strings("text", ["é" * size, "b"])} for size in (3000, 0, 5)]
    paths = [tmp_path / str(number) for number in range(3)]
    for path, some in zip(paths, arrays, strict=True):
        write_arrays(path, some.items())
    files = list(map(ArrayFile, paths))
    assert strings_at(files[2], "text", np.array([1, 0])) == ["b", "ééééé"]
    pointed = [("text", InShard(file["text"], number)) for number, file in enumerate(files)]
    write_arrays(tmp_path / "joined", [*pointed, *(("n", file["n"]) for file in files)])
    joined = ArrayFile(tmp_path / "joined", files.__getitem__)
    for name in ("n", "text"):
        assert np.array_equal(joined[name], np.concatenate([some[name] for some in arrays]))


def test_an_array_from_the_middle_of_a_message_is_stored(tmp_path):
    """Dask hands its workers such arrays."""
    unaligned = np.frombuffer(b"x" + np.arange(9).tobytes(), np.int64, offset=1)
    write_arrays(tmp_path / "file", [("n", unaligned)])
    assert ArrayFile(tmp_path / "file")["n"].tolist() == list(range(9))


def test_no_changed_byte_goes_unnoticed(tmp_path):
    path, arrays = tmp_path / "file", {"n": np.arange(1500) % 7, **pack_strings("text", ["Ghana", "Kenya"])}
    assert write_arrays(path, arrays.items()) == checksum_of(path)
    whole = path.read_bytes()
    for at in range(len(whole) - 4):  # only a build reads the checksum of the whole file
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
        assert checksum_of(path) is None
        with pytest.raises(DamagedIndexError):
            [np.asarray(array) for array in ArrayFile(path).values()]
