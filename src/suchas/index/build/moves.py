"""Recognise indexed files that were moved or renamed, so that the index does not hold them twice.

A name alone proves nothing: people index one batch, delete it, and index another with the same file names. So a move
is believed only when the documents agree.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePath

from suchas.errors import SuchasError
from suchas.index.build.inputs import Input
from suchas.model import Document, ignore
from suchas.sources.files.documents import read_span

Stored = Callable[[str], Iterable[Document]]
_Pair = tuple[Input, Input]  # the file that is gone, and a new one

_FILES_COMPARED = 8
_DOCUMENTS_COMPARED = 50
_NAMESAKES = 20  # a name such as index.html is shared by too many files to suggest anything
_KEPT, _OTHER_KEPT = 0.85, 0.5  # the share of one version's lines that the other has, each way


def find_moves(gone: Sequence[Input], added: Sequence[Input], stored: Stored) -> set[str]:
    """The files in `gone` that one of `added` replaces."""
    by_path = {file.location: file for file in added}
    moved: set[str] = set()
    for old, new in _folder_moves(gone, added):
        pairs = [
            (file, by_path[path])
            for file in gone
            if file.location not in moved
            and file.location.startswith(old)
            and (path := new + file.location.removeprefix(old)) in by_path
        ]
        sample = pairs[:: len(pairs) // _FILES_COMPARED + 1]
        if pairs and 2 * sum(_is_same(pair, stored) for pair in sample) >= len(sample):
            moved |= {file.location for file, _ in pairs}
    by_stamp = {(file.size, file.stamp): file for file in added}
    for file in gone:
        twin = by_stamp.get((file.size, file.stamp))
        if twin and file.location not in moved and _is_same((file, twin), stored):
            moved.add(file.location)
    return moved


def _folder_moves(gone: Sequence[Input], added: Sequence[Input]) -> list[tuple[str, str]]:
    """The (old folder, new folder) pairs that equal file names suggest, the best supported first."""
    by_name: dict[tuple[str, ...], list[str]] = {}
    for file in added:
        for ending in _endings(file.location):
            by_name.setdefault(ending, []).append(file.location)
    support: dict[tuple[str, str], int] = {}
    for file in gone:
        namesakes = next((by_name[ending] for ending in _endings(file.location) if ending in by_name), [])
        for other in namesakes[:_NAMESAKES]:
            folders = _differing_folders(file.location, other)
            support[folders] = support.get(folders, 0) + 1
    return sorted(support, key=lambda folders: -support[folders])[:_NAMESAKES]


def _differing_folders(old: str, new: str) -> tuple[str, str]:
    """Two paths without the ending that they share, each with a closing separator."""
    before, after = old.split(os.sep), new.split(os.sep)
    while min(len(before), len(after)) > 1 and before[-1] == after[-1]:
        del before[-1], after[-1]
    return os.sep.join([*before, ""]), os.sep.join([*after, ""])


def _endings(location: str) -> Iterator[tuple[str, ...]]:
    """A path's last three names, its last two, and its last one."""
    parts = PurePath(location).parts
    return (parts[-size:] for size in (3, 2, 1) if size < len(parts))


def _is_same(pair: _Pair, stored: Stored) -> bool:
    """Whether the new file begins with the old one's documents, give or take some edits."""
    old, new = pair
    try:
        before, after = _lines(stored(old.location)), _lines(read_span(new.spans[0], ignore))
    except (OSError, SuchasError):
        return False
    shared = len(before & after)
    shorter, longer = sorted((len(before), len(after)))
    return shared > 0 and shared >= _KEPT * shorter and shared >= _OTHER_KEPT * longer


def _lines(documents: Iterable[Document]) -> set[str]:
    from suchas.index.analyse.layout import lay_out

    return set(lay_out(islice(documents, _DOCUMENTS_COMPARED), ignore).text().split("\n")) - {""}
