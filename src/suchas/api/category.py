"""From a wiki's category to the members that it lacks (Bing et al. 2013)."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import suchas
from suchas.api import make_query
from suchas.api.web import search_sources
from suchas.errors import SuchasError
from suchas.model import ACCEPTED, Entity, Progress, Seed, Skipped, WikiMatch, no_progress
from suchas.result import Result
from suchas.review import read_review
from suchas.sources.web.search import WIDER_WEB
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.waiting import cancellable
from suchas.sources.wiki import locate
from suchas.sources.wiki.dumped import DumpedWiki
from suchas.sources.wiki.kind import Kind
from suchas.sources.wiki.members import read_category
from suchas.sources.wiki.seeds import DESCRIBED, make_seeds
from suchas.sources.wiki.status import StatusCheck
from suchas.sources.wiki.wiki import Wiki
from suchas.sources.wiki.wordnet import WordNet
from suchas.text.folding import key
from suchas.text.names import strip_qualifier

if TYPE_CHECKING:
    from suchas.query.sources import Sources
    from suchas.steps import System

_ARTICLES_READ = 200  # the other members are seeds by their titles alone


@dataclass(frozen=True)
class Members:
    """What a category holds, as seeds for a query."""

    title: str
    seeds: list[Seed]
    kind: Kind
    items: dict[str, str]  # every member's title, and its Wikidata item where that was read


@dataclass(frozen=True)
class OpenCategory:
    """A category and its wiki, read once for any number of runs. The wiki is asked about each name only once."""

    wiki: Wiki
    location: str | Path  # of the wiki, as the user gave it
    examples: Members
    settings: WebSettings
    notes: list[str]
    skipped: list[Skipped]
    statuses: dict[str, WikiMatch | None] = field(default_factory=dict)

    def search(self, seeds: Sequence[Seed], about: str, progress: Progress) -> Sources:
        """The pages that a web search finds, less the wiki's own. A private dump is read itself instead."""
        if not locate.may_search(self.wiki, self.settings):
            self.notes.append(f"Only the dump itself was read, since its names may be private. {WIDER_WEB}")
            return suchas.open_sources(self.location, progress=progress)
        settings = locate.searching(self.wiki, self.settings)
        return search_sources(make_query(seeds, about), settings, progress, beyond_wiki=self.wiki.address)

    def compare(self, result: Result, progress: Progress, top: int | None = None, all_columns: bool = False) -> Result:
        """`result`, with each entity's status, and with what the category lacks first."""
        if new := [entity for entity in result if entity.name not in self.statuses]:
            self.statuses.update((entity.name, entity.wiki) for entity in self._check(new, progress))
        entities = tuple(replace(entity, wiki=self.statuses[entity.name]) for entity in result)
        notes = (*dict.fromkeys(self.notes), *result.report.notes)
        report = replace(result.report, notes=notes, sources_skipped=(*self.skipped, *result.report.sources_skipped))
        return _gaps_first(replace(result, entities=entities, report=report), top, all_columns)

    def _check(self, entities: Sequence[Entity], progress: Progress) -> list[Entity]:
        wiki, examples, note = self.wiki, self.examples, self.notes.append
        wikidata = locate.wikidata_for(wiki, self.settings)
        if wikidata is None:
            is_dump = isinstance(wiki, DumpedWiki)
            why = "the wiki is a dump" if is_dump else "this wiki is not a Wikipedia (SUCHAS_WIKIDATA_URL turns it on)"
            note(f"Wikidata was not checked: {why}.")
        lookups = locate.most_lookups(wiki, self.settings)
        with cancellable(progress) as report:
            return StatusCheck(wiki, wikidata, examples.kind, examples.items, lookups, note, report).apply(entities)


def expand_category(
    category: str,
    *,
    wiki: str | Path = locate.DEFAULT_WIKI,
    sources: Any = None,
    top: int | None = None,
    below: int = 0,
    depth: int = 0,
    wordnet: str | Path | None = None,
    about: str | None = None,
    negatives: Iterable[str] = (),
    exclude: Iterable[str] = (),
    preset: str | None = None,
    model: str | Path | None = None,
    system: System | None = None,
    review: str | Path | None = None,
    all_columns: bool = False,
    web: WebSettings | None = None,
    progress: Progress = no_progress,
) -> Result:
    """Find what a category lacks. Each entity's `wiki` gives its status; those already in the category come last.

    `category` is a title or an address. `wiki` is a language code, the address of an api.php or the path of an XML
    dump. `depth` is how many levels of subcategories count as members. The other options are those of `expand`.
    """
    _check(category, wiki, depth, top)
    if review and sources is None:
        sources = read_review(review).default_sources()
    opened = open_category(category, wiki, depth=depth, wordnet=wordnet, web=web, progress=progress)
    about = about or opened.examples.title
    negatives = [negatives] if isinstance(negatives, str) else list(negatives)
    seeds = _without(opened.examples.seeds, [*negatives, *(read_review(review).negatives if review else ())])
    result = suchas.expand(
        seeds,
        sources=opened.search(seeds, about, progress) if sources is None else sources,
        about=about,
        top=top and top + len(seeds),
        below=below,
        negatives=negatives,
        exclude=exclude,
        preset=preset,
        model=model,
        system=system,
        review=review,
        all_columns=all_columns,
        web=opened.settings,
        progress=progress,
    )
    return opened.compare(result, progress, top, all_columns)


def _check(category: object, wiki: object, depth: object, top: object) -> None:
    if not isinstance(category, str) or not category.strip():
        raise SuchasError('Give the title or the address of a category, such as "Fields Medalists".')
    if not isinstance(wiki, str | Path) or not str(wiki).strip():
        raise SuchasError("Give the wiki as a language code, the address of an api.php, or the path of a dump.")
    if not isinstance(depth, int) or depth < 0:
        raise SuchasError(f"The depth is {depth!r}. Give 0 for the category alone, or the levels below it to read.")
    if top is not None and (not isinstance(top, int) or top < 1):
        raise SuchasError(f"top is {top!r}. Give the number of rows wanted, or None to end where the set does.")


def open_category(
    category: str,
    wiki: str | Path,
    *,
    depth: int = 0,
    wordnet: str | Path | None = None,
    web: WebSettings | None = None,
    progress: Progress = no_progress,
) -> OpenCategory:
    settings = web or WebSettings()
    notes: list[str] = []
    skipped: list[Skipped] = []
    lexicon = WordNet(wordnet) if wordnet else None
    title, where = locate.split_category(category, wiki)
    with cancellable(progress) as report:
        site = locate.open_wiki(where, settings, skipped.append, report)
        examples = read_members(site, title, depth, lexicon, notes.append, report)
    return OpenCategory(site, where, examples, settings, notes, skipped)


def read_members(
    wiki: Wiki, title: str, depth: int, wordnet: WordNet | None, note: Callable[[str], None], progress: Progress
) -> Members:
    progress("Reading the category", 0, 0)
    category = read_category(wiki, title, depth, note, progress)
    titles = [member.title for member in category.members]
    # What a redirect leads to may be another thing, such as a film's series.
    articles = wiki.articles(member.title for member in category.members[:_ARTICLES_READ] if not member.is_redirect)
    kind = Kind(category.title, [articles[title] for title in titles if title in articles][:DESCRIBED])
    synonyms = wordnet.synonyms(map(strip_qualifier, titles), kind.words) if wordnet else {}
    items = {title: articles[title].item if title in articles else "" for title in titles}
    return Members(category.title, make_seeds(titles, articles, synonyms), kind, items)


def _without(seeds: Sequence[Seed], strays: Iterable[object]) -> list[Seed]:
    """A category may hold a page that the user knows to be no member."""
    unwanted = {key(strip_qualifier(str(name))) for name in strays}
    return [seed for seed in seeds if key(seed.name) not in unwanted]


def _is_member(entity: Entity) -> bool:
    return entity.wiki is not None and entity.wiki.status == "in_category"


def _gaps_first(result: Result, top: int | None, all_columns: bool) -> Result:
    # Members all rank high, so in a large category they would leave no room for what the user came for.
    kept = sorted(result.entities, key=lambda entity: (entity.score < ACCEPTED, _is_member(entity)))[:top]
    gaps = [entity for entity in kept if not _is_member(entity)]
    # An infobox has many fields that no list gives. Their columns would repeat what the wiki has, and hide the rest.
    filled = tuple(column for column in result.columns if any(entity.cell(column) for entity in gaps))
    ordered = result.reordered([*gaps, *filter(_is_member, kept)])
    return ordered if all_columns else replace(ordered, columns=filled)
