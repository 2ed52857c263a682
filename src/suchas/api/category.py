"""From a wiki's category to the members that it lacks (Bing et al. 2013)."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import suchas
from suchas.api import make_query
from suchas.api.web import search_sources
from suchas.errors import SuchasError
from suchas.index.manifest import is_index
from suchas.index.opening import open_index
from suchas.model import ACCEPTED, Entity, Note, Progress, Seed, Skipped, ignore, no_progress
from suchas.result import Result
from suchas.review import read_review
from suchas.sources.web.search import WIDER_WEB
from suchas.sources.web.settings import WebSettings
from suchas.sources.web.waiting import cancellable
from suchas.sources.wiki import locate
from suchas.sources.wiki.dumped import dump_files
from suchas.sources.wiki.live import LiveWiki
from suchas.sources.wiki.members import Category, read_category
from suchas.sources.wiki.other_kinds import demote_other_kinds
from suchas.sources.wiki.seeds import make_seeds
from suchas.sources.wiki.status import Finding, StatusCheck
from suchas.sources.wiki.stored import StoredWiki
from suchas.sources.wiki.wiki import Wiki
from suchas.sources.wiki.wordnet import WordNet
from suchas.text.folding import key
from suchas.text.names import strip_qualifier

if TYPE_CHECKING:
    from suchas.query.sources import Sources
    from suchas.steps import System


@dataclass(frozen=True)
class Members:
    """What a category holds, as seeds for a query."""

    title: str
    seeds: list[Seed]
    category: Category


@dataclass(frozen=True)
class OpenCategory:
    """A category and its wiki, read once for any number of runs. The wiki is asked about each name only once."""

    wiki: Wiki
    location: str | Path  # of the wiki, as the user gave it
    examples: Members
    settings: WebSettings
    notes: list[str]
    skipped: list[Skipped]
    findings: dict[str, Finding] = field(default_factory=dict)  # by the row's name

    def search(self, seeds: Sequence[Seed], about: str, progress: Progress) -> Sources:
        """The pages that a web search finds, less the wiki's own. An index or a private dump is read instead."""
        if _is_index(self.location):
            return suchas.open_sources(self.location, progress=progress)
        if not locate.may_search(self.wiki, self.settings):
            self.notes.append(f"Only the dump itself was read, since its names may be private. {WIDER_WEB}")
            return suchas.open_sources(self.location, progress=progress)
        settings = locate.searching(self.wiki, self.settings)
        return search_sources(make_query(seeds, about), settings, progress, beyond_wiki=self.wiki.address)

    def compare(self, result: Result, progress: Progress, top: int | None = None, all_columns: bool = False) -> Result:
        """`result`, with each entity's status, and with what the category lacks first."""
        notes = list(self.notes)
        new = [entity for entity in result if entity.name not in self.findings]
        findings = self.findings | dict(
            zip((each.name for each in new), self._check(new, notes.append, progress), strict=True)
        )
        self.findings.update((name, finding) for name, finding in findings.items() if not finding.has_failed)
        if len(self.findings) == len(findings):  # what was said of these findings holds for later runs too
            self.notes[:] = dict.fromkeys(notes)
        entities = [replace(entity, wiki=findings[entity.name].match) for entity in result]
        by_article = {name for name, finding in findings.items() if finding.is_another_kind}
        entities = demote_other_kinds(entities, self.examples.category, by_article, notes.append)
        skipped = (*self.skipped, *result.report.sources_skipped)
        report = replace(result.report, notes=(*dict.fromkeys(notes), *result.report.notes), sources_skipped=skipped)
        return _gaps_first(replace(result, entities=tuple(entities), report=report), top, all_columns)

    def _check(self, entities: Sequence[Entity], note: Note, progress: Progress) -> list[Finding]:
        wikidata = locate.wikidata_for(self.wiki, self.settings)
        if wikidata is None:
            is_live = isinstance(self.wiki, LiveWiki)
            why = "this wiki is not a Wikipedia (SUCHAS_WIKIDATA_URL turns it on)" if is_live else "the wiki is a dump"
            note(f"Wikidata was not checked: {why}.")
        lookups = locate.most_lookups(self.wiki, self.settings)
        with cancellable(progress) as report:
            return StatusCheck(self.wiki, wikidata, self.examples.category, lookups, note, report).apply(entities)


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
    dump or of an index of one. `depth` is how many levels of subcategories count as members. The other options are
    those of `expand`.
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
        raise SuchasError(
            "Give the wiki as a language code, the address of an api.php, or the path of a dump or an index."
        )
    if not isinstance(depth, int) or depth < 0:
        raise SuchasError(f"The depth is {depth!r}. Give 0 for the category alone, or the levels below it to read.")
    if top is not None and (not isinstance(top, int) or top < 1):
        raise SuchasError(f"top is {top!r}. Give the number of rows wanted, or None to end where the set does.")


def _is_index(wiki: str | Path) -> bool:
    return is_index(os.path.expanduser(wiki))


def _indexed(folder: str | Path, progress: Progress) -> Wiki:
    lookup = open_index(folder, progress).wiki_store.lookup
    if not lookup("site"):
        raise SuchasError(
            f'The index "{folder}" holds no categories. Index a MediaWiki dump into it, even if suchas 0.1.0 already '
            "has, or give the dump as --wiki and the index as --from."
        )
    return StoredWiki(lookup, Path(folder).name)


def check_wiki(wiki: str | Path, web: WebSettings | None = None, progress: Progress = no_progress) -> None:
    """Raise SuchasError now if `wiki` is no wiki. Only a dump's header is read, and no Wikipedia is contacted."""
    if _is_index(wiki):
        _indexed(wiki, progress)
    elif locate.is_local(wiki):
        dump_files(wiki, ignore)
    elif not locate.is_wikipedia(wiki):
        with cancellable(progress):
            locate.open_live(str(wiki), web or WebSettings())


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
        site = (
            _indexed(where, report) if _is_index(where) else locate.open_wiki(where, settings, skipped.append, report)
        )
        examples = read_members(site, title, depth, lexicon, notes.append, report)
    return OpenCategory(site, where, examples, settings, notes, skipped)


def read_members(
    wiki: Wiki, title: str, depth: int, wordnet: WordNet | None, note: Note, progress: Progress
) -> Members:
    progress("Reading the category", 0, 0)
    category = read_category(wiki, title, depth, note, progress)
    titles = category.members
    synonyms = wordnet.synonyms(map(strip_qualifier, titles), category.kind.words) if wordnet else {}
    return Members(category.title, make_seeds(titles, category.articles, synonyms), category)


def _without(seeds: Sequence[Seed], strays: Iterable[object]) -> list[Seed]:
    """The seeds less those that the user ruled out, since a category may hold a page that is no member."""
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
