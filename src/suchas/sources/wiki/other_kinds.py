"""Rows that the wiki shows to be things of another kind: a band's home town, or a monarch's house."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

from suchas.model import ACCEPTED, Entity, Note
from suchas.sources.wiki.members import Category
from suchas.sources.wiki.spellings import short_title
from suchas.text.cells import split_values
from suchas.text.folding import key
from suchas.text.names import strip_qualifier
from suchas.text.wording import some

_BELOW_THE_CUT = ACCEPTED - 0.01
_NAMED = 10
_USES_OF_A_VALUE = 1.5  # on average, in a field that sorts the members into groups


def demote_other_kinds(
    entities: Sequence[Entity], category: Category, by_article: Collection[str], note: Note
) -> list[Entity]:
    """`entities`, with those of another kind put below the cut-off. `by_article` names some that are known to be."""
    values = _attribute_values(category)

    def is_another_kind(entity: Entity) -> bool:
        fits_the_wiki = entity.wiki is not None and entity.wiki.status in ("in_category", "lacks_category")
        is_shown = entity.score >= ACCEPTED and not entity.seed and not fits_the_wiki
        return is_shown and (entity.name in by_article or key(entity.name) in values)

    others = dict.fromkeys(entity.name for entity in entities if is_another_kind(entity))
    if others:
        named = some(list(others), _NAMED, quote='"')
        note(f"Put below the cut-off, as the wiki shows them to be things of another kind: {named}.")
    return [replace(each, score=_BELOW_THE_CUT) if each.name in others else each for each in entities]


def _attribute_values(category: Category) -> set[str]:
    """The keys of what several members' infoboxes give as an attribute, such as an origin or a genre.

    A field such as "successor" holds the members' own kind. It names one of them somewhere, or seldom repeats a value.
    """
    members = {key(name) for title in category.members for name in (strip_qualifier(title), short_title(title))}
    fields: dict[str, Counter[str]] = defaultdict(Counter)
    for title, article in category.articles.items():
        own = {key(strip_qualifier(title)), key(short_title(title))}
        held = {
            (name.rstrip("0123456789"), key(part))
            for name, values in article.infobox.fields.items()
            for value in values
            for part in (value, *split_values(value, at_and=False))
        }
        for name, value in held:
            if value not in own:
                fields[name][value] += 1
    peers = {value for counts in fields.values() if not members.isdisjoint(counts) for value in counts}
    shared = (counts for counts in fields.values() if counts.total() >= _USES_OF_A_VALUE * len(counts))
    return {value for counts in shared for value, count in counts.items() if count > 1} - peers
