"""Refuse an output that would replace something which cannot be made again."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from suchas.errors import SuchasError
from suchas.model import ignore
from suchas.sources.files.locations import INDEX_MARKER, is_url, list_files, local_path
from suchas.sources.files.own import origin_of


def check_replaceable(path: str | Path, inputs: Iterable[str] = ()) -> None:
    """`inputs` are as the user gave them: files, folders, patterns, indexes and addresses.

    An earlier export may be replaced even inside an input folder, unless it is named as an input itself.
    """
    target = Path(os.path.realpath(os.path.expanduser(path)))
    if not target.is_file():
        return
    local = [location for location in map(local_path, inputs) if location and not is_url(location)]
    origin = origin_of(target)
    if any(_is_same(target, each) or (not origin and _is_among(target, each)) for each in local):
        raise lost_input(path)
    if origin == "decisions":
        raise SuchasError(f'"{path}" holds your review or labels, which would be lost. Choose another name.')
    index = next((folder for folder in target.parents if os.path.isfile(folder / INDEX_MARKER)), None)
    if index and origin != "export":
        raise SuchasError(f'"{path}" is part of the index "{index}", which would be lost. Choose another place.')


def lost_input(path: str | Path) -> SuchasError:
    return SuchasError(f'"{path}" is one of the inputs, and would be lost. Choose another name.')


def _is_same(first: str | Path, second: str | Path) -> bool:
    return os.path.exists(second) and os.path.samefile(first, second)


def _is_among(target: Path, source: str) -> bool:
    """Whether a folder or a pattern holds `target`, or a link to it."""
    if os.path.isdir(source) and any(_is_same(folder, source) for folder in target.parents):
        return True
    with suppress(SuchasError):  # a source that is missing is reported when it is read
        return any(_is_same(target, file) for file in list_files(source, ignore))
    return False
