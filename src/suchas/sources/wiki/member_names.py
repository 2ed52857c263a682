"""Recognise a category's member under any of its names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from suchas.sources.wiki.members import Category
from suchas.sources.wiki.spellings import Match, compare, numbers_in, short_title, sound_key
from suchas.sources.wiki.titles import qualifier
from suchas.sources.wiki.wiki import Article
from suchas.text.folding import fold, key

_NEAREST, _LEAST_SIMILARITY = 10, 55


def match_article(name: str, article: Article) -> Match:
    """How closely `name` agrees with the best of the article's names. "George I" is only near "George I of Greece"."""
    best = _best(name, article.title, article.names)
    lacks_epithet = compare(name, article.title) < compare(name, short_title(article.title))
    return min(best, Match.NEAR) if lacks_epithet else best


def _best(name: str, title: str, names: Iterable[str]) -> Match:
    shortened = min(compare(name, short_title(title)), Match.TRANSLITERATED)
    best = max([shortened, *(compare(name, other) for other in names)])
    tells_them_apart = qualifier(name) and qualifier(title) and key(qualifier(name)) != key(qualifier(title))
    # William III was William II in Scotland, as his lead says, but that name is first of all another king's.
    own, titled = numbers_in(name), numbers_in(title)
    is_renumbered = own and titled and own.isdisjoint(titled)
    return min(best, Match.NEAR) if tells_them_apart or is_renumbered else best


class MemberNames:
    def __init__(self, category: Category) -> None:
        articles = category.articles
        self._names = {title: articles[title].names if title in articles else [title] for title in category.members}
        self._by_title = {fold(title): title for title in category.members}
        self._by_sound: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))  # by its first letter
        for title, names in self._names.items():
            for sound in map(sound_key, (*names, short_title(title))):
                self._by_sound[sound[:1]][sound].add(title)

    def closest(self, name: str) -> tuple[Match, list[str]]:
        """The members that `name` matches best, and how well."""
        if title := self._by_title.get(fold(name)):
            return Match.EXACT, [title]
        sound = sound_key(name)
        sounds = self._by_sound.get(sound[:1], {})
        near = process.extract(sound, sounds.keys(), scorer=fuzz.ratio, limit=_NEAREST, score_cutoff=_LEAST_SIMILARITY)
        titles = sorted({title for other, _, _ in near for title in sounds[other]})
        matches = {title: _best(name, title, self._names[title]) for title in titles}
        best = max(matches.values(), default=Match.NONE)
        return best, [title for title, match in matches.items() if best and match == best]
