"""Synonyms from a WordNet that the user has, in Princeton's database format."""

from __future__ import annotations

import zipfile
from collections.abc import Collection, Iterable
from pathlib import Path

from suchas.errors import SuchasError
from suchas.text.folding import key
from suchas.text.inflection import stems

_NOUNS = "data.noun"


class WordNet:
    """`path` is data.noun, a folder that holds it or its dict folder, or a zip file such as NLTK's."""

    def __init__(self, path: str | Path) -> None:
        try:
            self._lines = _read(Path(path).expanduser()).decode(errors="replace").splitlines()
        except (OSError, zipfile.BadZipFile):
            self._lines = []
        if not any(map(_lemmas, self._lines)):
            raise SuchasError(f'"{path}" is not a WordNet. Give the folder that holds its {_NOUNS}.')

    def synonyms(self, names: Iterable[str], kind: Collection[str]) -> dict[str, list[str]]:
        """The other lemmas of the one sense of each name whose gloss best fits the stems in `kind`.

        "Georgia" must not take "Peach State" in a set of countries, and a film's title is seldom in WordNet as a film.
        """
        wanted = {key(name): name for name in names}
        senses: dict[str, list[tuple[int, list[str]]]] = {}
        for line in self._lines:
            lemmas = _lemmas(line)
            for name in {wanted[each] for each in map(key, lemmas) if each in wanted}:
                fit = len(set(stems(line.partition(" | ")[2])).intersection(kind))
                senses.setdefault(name, []).append((fit, lemmas))
        found = {}
        for name, readings in senses.items():
            (fit, lemmas), *others = sorted(readings, reverse=True)
            is_sole_proper_name = not others and all(lemma[0].isupper() for lemma in lemmas)
            if is_sole_proper_name or fit > (others[0][0] if others else 0):
                found[name] = [lemma for lemma in lemmas if key(lemma) != key(name)]
        return found


def _read(path: Path) -> bytes:
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return next((archive.read(name) for name in archive.namelist() if name.endswith(_NOUNS)), b"")
    return next((each.read_bytes() for each in (path, path / _NOUNS, path / "dict" / _NOUNS) if each.is_file()), b"")


def _lemmas(line: str) -> list[str]:
    """A synset's line holds its offset, file, part of speech, count in hexadecimal, then each lemma and its number."""
    fields = line.partition(" | ")[0].split()
    if len(fields) < 6 or fields[2] != "n" or not fields[0].isdecimal() or fields[3].strip("0123456789abcdef"):
        return []
    return [lemma.replace("_", " ") for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]
