"""What the wiki, and Wikidata, already have on each entity."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from suchas.errors import SuchasError
from suchas.model import Entity, Progress, WikiMatch
from suchas.sources.wiki.kind import Kind, Verdict
from suchas.sources.wiki.titles import is_list, likely_titles, qualifier
from suchas.sources.wiki.wiki import Article, Wiki
from suchas.sources.wiki.wikidata import Item, Wikidata
from suchas.text.folding import key
from suchas.text.names import natural_order, strip_qualifier

_ALIASES_TRIED = 2
_NAMESAKES_READ = 12


@dataclass
class _Lookup:
    """What has been found for one entity so far."""

    entity: Entity
    member: str = ""
    articles: dict[str, tuple[Verdict, Article]] = field(default_factory=dict)  # by title
    is_shared_name: bool = False  # it leads to a disambiguation page
    items: list[tuple[Verdict, Item]] | None = None  # None: Wikidata was not asked

    def judged(self, verdict: Verdict) -> list[Article]:
        return [article for given, article in self.articles.values() if given is verdict]

    @property
    def is_open(self) -> bool:
        return not self.member and not self.judged(Verdict.SAME)


@dataclass(frozen=True)
class StatusCheck:
    wiki: Wiki
    wikidata: Wikidata | None
    kind: Kind
    members: Mapping[str, str]  # each member's title, and its Wikidata item where that is known
    most_lookups: int | None  # how many names may have a request to themselves; None for any number
    note: Callable[[str], None]
    progress: Progress

    def apply(self, entities: Sequence[Entity]) -> list[Entity]:
        """The entities with `wiki` set. They come best first, and the single requests go to the best."""
        by_name = {key(strip_qualifier(title)): title for title in self.members}
        cases = [_Lookup(entity, _member(entity, by_name)) for entity in entities]
        self.progress("Checking the wiki", 0, 0)
        self._read([(case, self._guesses(case.entity)) for case in cases if case.is_open])
        unsettled = [case for case in cases if case.is_open]
        chosen = unsettled[: self.most_lookups]
        self._search_wiki(chosen)
        if self.wikidata:
            self._search_wikidata(self.wikidata, [case for case in chosen if case.is_open])
        if beyond := len(unsettled) - len(chosen):
            self.note(
                f"The last {beyond:,} names were looked up by their likely titles alone, and not on Wikidata. "
                f"--max-lookups {len(unsettled)} searches for them too."
            )
        return [replace(case.entity, wiki=self._match(case)) for case in cases]

    def _guesses(self, entity: Entity) -> list[str]:
        names = (entity.name, *entity.aliases[:_ALIASES_TRIED])
        titles = [title for name in names for title in likely_titles(name)]
        return titles + [f"{strip_qualifier(entity.name)} ({each})" for each in self.kind.qualifiers]

    def _read(self, wanted: Sequence[tuple[_Lookup, Iterable[str]]]) -> None:
        """Judge the article behind each of these titles, all read in batches."""
        articles = self.wiki.articles(title for _, titles in wanted for title in titles)
        for case, titles in wanted:
            for article in (articles[title] for title in titles if title in articles):
                if article.title in self.members:
                    case.member = article.title
                elif article.disambiguation or qualifier(article.title) == "disambiguation":
                    case.is_shared_name = True
                elif not is_list(article.title) and article.title not in case.articles:
                    case.articles[article.title] = self.kind.judge_article(case.entity, article), article

    def _search_wiki(self, cases: Sequence[_Lookup]) -> None:
        wanted = []
        for done, case in enumerate(cases):
            self.progress("Searching the wiki", done, len(cases))
            # Where no page has the name, Wikidata's search finds the same articles, and one request is enough.
            if case.articles or case.is_shared_name or not self.wikidata:
                titles = self.wiki.namesakes(case.entity.name)
                titles.sort(key=lambda title: not self.kind.fits(qualifier(title)))
                wanted.append((case, titles[:_NAMESAKES_READ]))
        self._read(wanted)

    def _search_wikidata(self, wikidata: Wikidata, cases: Sequence[_Lookup]) -> None:
        found: list[tuple[_Lookup, list[tuple[Verdict, Item]]]] = []
        try:
            for done, case in enumerate(cases):
                self.progress("Searching Wikidata", done, len(cases))
                name = strip_qualifier(case.entity.name)
                items = wikidata.named(name)
                if not items and natural_order(name) != name:
                    items = wikidata.named(natural_order(name))
                judged = ((self.kind.judge_description(case.entity, item.description), item) for item in items)
                found.append((case, [each for each in judged if each[0] is not Verdict.NAMESAKE]))
            titles = wikidata.articles(list(dict.fromkeys(item.id for _, items in found for _, item in items)))
        except SuchasError as error:
            self.note(f"Wikidata was not checked. {error}")
            return
        self._read([(case, [titles[item.id] for _, item in items if item.id in titles]) for case, items in found])
        for case, fitting in found:
            case.items = [(verdict, item) for verdict, item in fitting if item.id not in titles]

    def _match(self, case: _Lookup) -> WikiMatch:
        if case.member:
            return WikiMatch("in_category", case.member, self.members[case.member])
        same, unsure = case.judged(Verdict.SAME), case.judged(Verdict.UNSURE)
        checked, items = case.items is not None, case.items or []
        if len(same) == 1:
            return WikiMatch("lacks_category", same[0].title, same[0].item, checked)
        if same or unsure:
            return WikiMatch("ambiguous", wikidata_checked=checked)
        sure = [item for verdict, item in items if verdict is Verdict.SAME]
        if len(sure) == 1:
            return WikiMatch("wikidata_only", item=sure[0].id, wikidata_checked=True)
        return WikiMatch("ambiguous" if items or case.is_shared_name else "missing", wikidata_checked=checked)


def _member(entity: Entity, by_name: Mapping[str, str]) -> str:
    """A seed is a member under any of its names. Another entity may only share an alias with one."""
    names = (entity.name, *entity.aliases) if entity.seed else (entity.name,)
    return next((by_name[key(name)] for name in names if key(name) in by_name), "")
