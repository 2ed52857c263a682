"""What the wiki, and Wikidata, already have on each entity."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar
from urllib.parse import urlsplit

from suchas.errors import SuchasError
from suchas.model import Entity, Note, Progress, WikiMatch
from suchas.sources.web.mediawiki import BATCH
from suchas.sources.wiki.kind import Verdict
from suchas.sources.wiki.member_names import MemberNames, match_article
from suchas.sources.wiki.members import Category
from suchas.sources.wiki.spellings import Match, compare, script_of, short_title, sound_key
from suchas.sources.wiki.titles import is_list, likely_titles, qualifier, title_in
from suchas.sources.wiki.wiki import Article, Wiki
from suchas.sources.wiki.wikidata import Item, Wikidata
from suchas.text.names import natural_order, strip_qualifier

_ALIASES_TRIED = 2
_NAMESAKES_READ = 20
_FAILURES_IN_A_ROW = 2  # each has been retried already; after this many, a service is left alone
_T = TypeVar("_T")


@dataclass(frozen=True)
class Finding:
    match: WikiMatch
    is_another_kind: bool = False  # the row links to an article on something unlike the members
    has_failed: bool = False  # a request failed, so asking again may tell more


@dataclass
class _Lookup:
    """What has been found for one entity so far."""

    entity: Entity
    member: str = ""
    articles: dict[str, tuple[Verdict, Article]] = field(default_factory=dict)  # by title
    linked: Article | None = None  # the article that the row itself links to, under the row's name
    in_doubt: bool = False  # the name leads to a disambiguation page, or is nearly a member's
    is_searched: bool = False
    wiki_failed: bool = False
    wikidata_failed: bool = False
    items: list[tuple[Verdict, Item]] = field(default_factory=list)  # those with no article
    wikidata_checked: bool = False

    def judged(self, verdict: Verdict) -> list[Article]:
        return [article for given, article in self.articles.values() if given is verdict]

    @property
    def is_open(self) -> bool:
        return not (self.member or self.linked or self.judged(Verdict.SAME))


class _Requests:
    """Requests to one service, whose failures cost only their own answers."""

    def __init__(self) -> None:
        self.error: SuchasError | None = None
        self._failures = 0

    def try_again(self) -> None:
        """Allow one more request, on which the answers so far depend."""
        self._failures = min(self._failures, _FAILURES_IN_A_ROW - 1)

    def attempt(self, request: Callable[[], _T]) -> _T | None:
        if self._failures >= _FAILURES_IN_A_ROW:
            return None
        try:
            answer = request()
        except SuchasError as error:
            self.error, self._failures = error, self._failures + 1
            return None
        self._failures = 0
        return answer


class StatusCheck:
    """Gives each entity its status. At most `most_lookups` names get a search of their own; None is no limit."""

    def __init__(
        self,
        wiki: Wiki,
        wikidata: Wikidata | None,
        category: Category,
        most_lookups: int | None,
        note: Note,
        progress: Progress,
    ) -> None:
        self._wiki, self._wikidata, self._category, self._kind = wiki, wikidata, category, category.kind
        self._most_lookups, self._note, self._progress = most_lookups, note, progress
        self._members = set(category.members)
        self._member_names = MemberNames(category)
        self._scripts = set(map(script_of, category.members)) | {""}
        self._ask_wiki, self._ask_wikidata = _Requests(), _Requests()

    def apply(self, entities: Sequence[Entity]) -> list[Finding]:
        """A finding for each entity. They come best first, and the single requests go to the best."""
        lookups = [self._by_name(entity) for entity in entities]
        self._read([(each, self._guesses(each.entity)) for each in lookups if each.is_open], are_names=True)
        unsettled = [each for each in lookups if each.is_open]
        chosen = unsettled[: self._most_lookups]
        self._search_wiki(chosen)
        if self._wikidata:
            self._search_wikidata(self._wikidata, [each for each in chosen if each.is_open and not each.wiki_failed])
        matches = self._with_claims(_missing_once(entities, [self._match(each) for each in lookups]))
        self._explain(lookups, matches, len(unsettled) - len(chosen))
        return [
            Finding(
                match,
                bool(each.linked and self._kind.is_another_kind(each.linked)),
                each.wiki_failed or each.wikidata_failed or bool(self._wikidata and match.claims is None),
            )
            for each, match in zip(lookups, matches, strict=True)
        ]

    def _by_name(self, entity: Entity) -> _Lookup:
        """Start a look-up from the members' names. A shared alias settles a seed, and puts another row in doubt."""
        match, titles = self._member_names.closest(entity.name)
        links_elsewhere = self._wiki.normalise(self._linked_title(entity)) not in ("", *titles)
        is_sure = match > Match.NEAR and len(titles) == 1
        if titles and (
            entity.seed or (is_sure and (not links_elsewhere or compare(entity.name, titles[0]) > Match.NEAR))
        ):
            return _Lookup(entity, member=titles[0])
        by_alias = [
            self._member_names.closest(alias) for alias in entity.aliases[: None if entity.seed else _ALIASES_TRIED]
        ]
        shared = [found[0] for how, found in by_alias if how is Match.EXACT]
        if not titles and (short := _without_epithet(entity.name)) != entity.name:  # "James I of England"
            titles = [title for title in self._member_names.closest(short)[1] if short_title(title) == title]
        return _Lookup(entity, shared[0] if shared and entity.seed else "", in_doubt=bool(titles or shared))

    def _linked_title(self, entity: Entity) -> str:
        """The title that the row's own link leads to, if that is a whole page of this wiki."""
        with suppress(ValueError):
            link, wiki = urlsplit(entity.link), urlsplit(self._wiki.address)
            if link.netloc and link.netloc.replace(".m.", ".") == wiki.netloc and not link.fragment:
                return title_in(entity.link)
        return ""

    def _guesses(self, entity: Entity) -> list[str]:
        names = (entity.name, *entity.aliases[:_ALIASES_TRIED])
        titles = [self._linked_title(entity), *(title for name in names for title in likely_titles(name))]
        titles += [f"{strip_qualifier(entity.name)} ({each})" for each in self._kind.qualifiers]
        return list(dict.fromkeys(map(self._wiki.normalise, filter(None, titles))))

    def _read(self, wanted: Sequence[tuple[_Lookup, Sequence[str]]], are_names: bool) -> None:
        """Judge the article behind each title. Unless the titles `are_names` of the entity, it must bear its name."""
        titles = list(dict.fromkeys(title for _, some in wanted for title in some))
        articles: dict[str, Article] = {}
        unread: set[str] = set()
        for start in range(0, len(titles), BATCH):
            self._progress("Checking the wiki", start, len(titles))
            batch = titles[start : start + BATCH]
            if (found := self._ask_wiki.attempt(partial(self._wiki.articles, batch))) is None:
                unread.update(batch)
            articles |= found or {}
        for lookup, some in wanted:
            lookup.wiki_failed |= not unread.isdisjoint(some)
            link = self._wiki.normalise(self._linked_title(lookup.entity))
            for title in (title for title in some if title in articles):
                match = Match.EXACT if are_names else match_article(lookup.entity.name, articles[title])
                if match and not (lookup.member or lookup.linked):
                    self._judge(lookup, articles[title], match, is_linked=title == link)

    def _judge(self, lookup: _Lookup, article: Article, match: Match, is_linked: bool) -> None:
        if article.title in self._members:
            lookup.member = article.title if match > Match.NEAR else ""
            lookup.in_doubt = True
        elif article.disambiguation or qualifier(article.title) == "disambiguation":
            lookup.in_doubt |= match is Match.EXACT
        elif article.title in self._category.left_out and not is_list(article.title) and match is Match.EXACT:
            lookup.member = article.title
        elif not is_list(article.title) or is_list(lookup.entity.name):
            verdict = self._kind.judge_article(lookup.entity, article)
            if is_linked and match_article(lookup.entity.name, article):
                lookup.linked = article
            elif is_linked or (verdict is Verdict.SAME and match is Match.NEAR):
                verdict = Verdict.UNSURE  # a row may link to something related, as a song does to its album
            lookup.in_doubt |= article.lists_namesakes and match is Match.EXACT
            lookup.articles.setdefault(article.title, (verdict, article))

    def _search_wiki(self, lookups: Sequence[_Lookup]) -> None:
        wanted = []
        for done, lookup in enumerate(lookups):
            self._progress("Searching the wiki", done, len(lookups))
            titles = self._ask_wiki.attempt(partial(self._wiki.namesakes, lookup.entity.name))
            lookup.is_searched = True
            lookup.wiki_failed |= titles is None
            unread = [title for title in titles or () if title not in lookup.articles]
            unread.sort(key=lambda title: (title not in self._members, not self._kind.fits(qualifier(title))))
            lookup.in_doubt |= len(unread) > _NAMESAKES_READ
            wanted.append((lookup, unread[:_NAMESAKES_READ]))
        self._ask_wiki.try_again()
        self._read(wanted, are_names=False)

    def _search_wikidata(self, wikidata: Wikidata, lookups: Sequence[_Lookup]) -> None:
        for done, lookup in enumerate(lookups):
            self._progress("Searching Wikidata", done, len(lookups))
            answer = self._ask_wikidata.attempt(partial(_items_named, wikidata, lookup.entity.name))
            items, lookup.wikidata_checked = answer or ([], False)
            lookup.wikidata_failed = answer is None
            judged = ((self._kind.judge_description(lookup.entity, item.description), item) for item in items)
            lookup.items = [each for each in judged if each[0] is not Verdict.NAMESAKE]
        ids = list(dict.fromkeys(item.id for lookup in lookups for _, item in lookup.items))
        self._ask_wikidata.try_again()
        titles = self._ask_wikidata.attempt(partial(wikidata.articles, ids))
        if titles is None:  # any of the items may have an article
            for lookup in (lookup for lookup in lookups if lookup.items):
                lookup.items = [(Verdict.UNSURE, item) for _, item in lookup.items]
                lookup.wikidata_checked, lookup.wikidata_failed = False, True
            return
        wanted = [(each, [titles[item.id] for _, item in each.items if item.id in titles]) for each in lookups]
        self._read(wanted, are_names=True)
        for lookup in lookups:
            lookup.items = [(verdict, item) for verdict, item in lookup.items if item.id not in titles]

    def _match(self, lookup: _Lookup) -> WikiMatch:
        found = partial(WikiMatch, wikidata_checked=lookup.wikidata_checked, language=self._wiki.language)
        if lookup.member:
            article = self._category.articles.get(lookup.member)
            return found("in_category", lookup.member, article.item if article else "")
        same = lookup.judged(Verdict.SAME)
        if lookup.linked:
            same = [lookup.linked] if lookup.articles[lookup.linked.title][0] is not Verdict.NAMESAKE else []
        if len(same) == 1:
            is_unseen = self._wiki.may_add(same[0], self._category.title)
            return found("unchecked" if is_unseen else "lacks_category", same[0].title, same[0].item)
        if same or lookup.linked or lookup.judged(Verdict.UNSURE):
            return found("ambiguous")
        if lookup.wiki_failed or not lookup.is_searched or self._wiki.why_partial:
            return found("ambiguous" if lookup.in_doubt else "unchecked")
        sure = [item for verdict, item in lookup.items if verdict is Verdict.SAME]
        if len(sure) == 1:
            return found("wikidata_only", item=sure[0].id)
        # Transliteration is too loose to show that a name in another script has no article.
        is_foreign = script_of(lookup.entity.name) not in self._scripts
        return found("ambiguous" if lookup.items or lookup.in_doubt or is_foreign else "missing")

    def _with_claims(self, matches: Sequence[WikiMatch]) -> list[WikiMatch]:
        """`matches` with their Wikidata items' claims, which exports need; None where those were not read."""
        gaps_first = sorted(matches, key=lambda match: match.status == "in_category")
        ids = list(dict.fromkeys(match.item for match in gaps_first if match.item))
        claims: dict[str, Mapping[str, tuple[str, ...]]] = {}
        if wikidata := self._wikidata:
            self._progress("Reading Wikidata's claims", 0, 0)
            self._ask_wikidata.attempt(lambda: claims.update(wikidata.claims(ids[: self._most_lookups])))
        return [replace(match, claims=claims.get(match.item)) if match.item else match for match in matches]

    def _explain(self, lookups: Sequence[_Lookup], matches: Iterable[WikiMatch], past_the_budget: int) -> None:
        unchecked = Counter(bool(match.article) for match in matches if match.status == "unchecked")
        if error := self._ask_wiki.error:
            failed = sum(each.wiki_failed and each.is_open for each in lookups)
            self._note(f"{failed:,} of the names could not be looked up on the wiki. {error}")
        if error := self._ask_wikidata.error:
            failed = sum(each.wikidata_failed for each in lookups)
            what = f"for {failed:,} of the names" if failed else "for what its items claim"
            self._note(f"Wikidata was not checked {what}. {error}")
        if past_the_budget:
            self._note(
                f"The last {past_the_budget:,} names were looked up by their likely titles alone, so none is called "
                f"missing. --max-lookups {past_the_budget + (self._most_lookups or 0)} searches for them too."
            )
        if self._wiki.why_partial and unchecked[False]:
            self._note(f"{self._wiki.why_partial}, so a name that it lacks is unchecked, not missing.")
        if unchecked[True]:
            self._note(
                f"A template may add this category to {unchecked[True]:,} of the articles, which a dump does not show. "
                "They are unchecked."
            )


def _missing_once(entities: Sequence[Entity], matches: Sequence[WikiMatch]) -> list[WikiMatch]:
    """Two spellings of one gap must not become two articles, so only the first is called missing.

    "Louis II of Anjou" may be the same as "Louis II", but not as "Louis II of Hungary".
    """
    wholes: set[str] = set()
    shorts: set[str] = set()
    checked = list(matches)
    for n, entity in enumerate(entities):
        if matches[n].status == "missing":
            whole, short = (sound_key(name) or name for name in (entity.name, _without_epithet(entity.name)))
            if whole in wholes or whole in shorts or short in wholes:
                checked[n] = replace(matches[n], status="ambiguous")
            else:
                wholes.add(whole)
                shorts.add(short)
    return checked


def _without_epithet(name: str) -> str:
    """The "Mary II" of "Mary II of England". A single word, such as the "Bank" of "Bank of Italy", is too little."""
    return short if " " in (short := short_title(name)) else name


def _items_named(wikidata: Wikidata, name: str) -> tuple[list[Item], bool]:
    bare = strip_qualifier(name)
    items, is_complete = wikidata.named(bare)
    if items or natural_order(bare) == bare:
        return items, is_complete
    items, is_also_complete = wikidata.named(natural_order(bare))
    return items, is_complete and is_also_complete
