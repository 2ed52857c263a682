"""Turn a category's members into seeds: names, their variants, and infobox values under a few columns."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import mean

from rapidfuzz import fuzz

from suchas.model import Seed
from suchas.sources.wiki.lead import Fields, LeadReader
from suchas.sources.wiki.titles import is_list
from suchas.sources.wiki.wiki import Article
from suchas.text.folding import fold, key
from suchas.text.names import same_name, strip_qualifier
from suchas.text.wordlists import INFOBOX_NAMES

DESCRIBED = 30  # members whose infoboxes are read
COLUMNS = 20
_ALIASES = 12
_SHORTEST_ALIAS = 3
# Fields that repeat for each office or era, and those that only name, date or rank another field.
_AUXILIARY = re.compile(
    r".*(?:(?<!_km)(?<!_m)\d|[-_ ](?:type|title|rank|lang|as[-_ ]of|change|prefix|suffix|magnitude|sq_mi))"
)


def make_seeds(
    titles: Sequence[str], articles: Mapping[str, Article], synonyms: Mapping[str, Sequence[str]]
) -> list[Seed]:
    """One seed for each distinct name. Those with the most values come first, and otherwise the order is kept."""
    names = {title: strip_qualifier(title) for title in titles}
    uses = Counter(map(key, names.values()))
    # Two members of one name would lend each other their values.
    unique = {title: articles[title] for title in titles if title in articles and uses[key(names[title])] == 1}
    fields = _fields(list(unique.values())[:DESCRIBED])
    columns = choose_columns(list(fields.values()))
    variants = {title: _variants(names[title], unique.get(title), synonyms.get(names[title], ())) for title in titles}
    uses.update(key(variant) for found in variants.values() for variant in found)
    seeds: dict[str, Seed] = {}
    for title, name in names.items():
        own = fields.get(title, {})
        attributes = {column: own.get(column, ()) for column in columns} if own else {}
        aliases = tuple(variant for variant in variants[title] if uses[key(variant)] == 1)
        seeds.setdefault(key(name) or name, Seed(name, attributes, aliases[:_ALIASES]))
    return sorted(seeds.values(), key=lambda seed: 2 * sum(map(bool, seed.attributes.values())) <= len(columns))


def _fields(articles: Sequence[Article]) -> dict[str, Fields]:
    fields: dict[str, Fields] = {article.title: _infobox_fields(article) for article in articles}
    if bare := [article for article in articles if not fields[article.title]]:
        reader = LeadReader([(fields[each.title], each.paragraphs[0]) for each in articles if fields[each.title]])
        fields |= {article.title: reader.read(article.paragraphs[0]) for article in bare}
    return fields


def _infobox_fields(article: Article) -> Fields:
    fields = article.infobox.fields
    return {
        name: values
        for name, values in fields.items()
        if key(name) not in INFOBOX_NAMES.split()
        and not ("name" in name.lower() and same_name(values[0], article.title))
        and values[0] not in fields  # "largest_city = capital" points at another field
    }


def choose_columns(infoboxes: Sequence[Fields]) -> list[str]:
    """The fields that most members fill, in the infoboxes' order. Among equals, the ones nearer the top are kept."""
    places: dict[str, list[float]] = defaultdict(list)
    values: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for fields in infoboxes:
        for place, (name, found) in enumerate(fields.items()):
            places[name].append(place / len(fields))
            values[name].add(found)
    described = sum(map(bool, infoboxes))

    def usefulness(name: str) -> float:
        is_constant = len(places[name]) > 2 and len(values[name]) == 1
        return len(places[name]) / described - 0.3 * mean(places[name]) - 0.5 * is_constant

    usual = [name for name in places if 4 * len(places[name]) >= described]
    plain = [name for name in usual if not _is_auxiliary(name, usual) and not _is_small_constant(values[name])]
    return sorted(sorted(plain, key=usefulness, reverse=True)[:COLUMNS], key=lambda name: mean(places[name]))


def _is_small_constant(values: set[tuple[str, ...]]) -> bool:
    """Whether all members share one small number, which would match any column of small numbers."""
    return len(values) == 1 and bool(re.fullmatch(r"[+−-]?\d\d?", next(iter(values))[0]))


def _is_auxiliary(name: str, names: Sequence[str]) -> bool:
    dates_another = name.endswith("_year") and name.removesuffix("_year") in names
    return dates_another or bool(_AUXILIARY.fullmatch(name.lower()))


def _variants(name: str, article: Article | None, synonyms: Sequence[str]) -> list[str]:
    """The lead's names, then synonyms, then redirects. Those that the lead uses or that resemble the name go first."""
    found = list(synonyms)
    if article:
        lead, folded = fold(" ".join(article.paragraphs)), fold(name)
        redirects = [strip_qualifier(title) for title in article.redirects if not is_list(title)]
        redirects.sort(key=lambda each: (fold(each) not in lead, -fuzz.token_sort_ratio(fold(each), folded), each))
        found = [*article.bold_names, *found, *redirects]
    distinct = {key(name): name}
    for variant in found:
        if len(key(variant)) >= _SHORTEST_ALIAS or not variant.isascii():
            distinct.setdefault(key(variant), variant)
    return [variant for folded_key, variant in distinct.items() if folded_key and variant != name]
