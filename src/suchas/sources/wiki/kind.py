"""Decide whether an article or a Wikidata item is about one of our entities, or about a namesake."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from enum import Enum

from suchas.model import Entity
from suchas.sources.wiki.titles import head_noun, qualifier
from suchas.sources.wiki.wiki import Article
from suchas.text.dates import date_readings, find_dates, is_date
from suchas.text.folding import fold
from suchas.text.inflection import stems
from suchas.text.values import same_value
from suchas.text.wordlists import COPULAS, DIGRESSIONS

_COPULA = re.compile(rf"^.*? (?:{'|'.join(COPULAS.split())}) ")
_RESEMBLES = 0.5
_DIGRESSION = re.compile(rf" (?:{'|'.join(DIGRESSIONS.split())}) ")


class Verdict(Enum):
    SAME = "same"
    UNSURE = "unsure"
    NAMESAKE = "namesake"


class Kind:
    """What the members of a category are, as its title and their articles put it."""

    def __init__(self, category: str, members: Sequence[Article]) -> None:
        definitions = [member.definition for member in members]
        # Capitals mark nationalities and makers, which namesakes share. German nouns have them too.
        common = [" ".join(filter(_may_be_noun, _COPULA.sub("", each, count=1).split())) for each in definitions]
        head, typical = set(stems(head_noun(category))), _typical(definitions)
        self._title = set(stems(category))
        self._nouns = head | (_typical(common) or (typical if head.isdisjoint(typical) else set()))
        self._templates = {member.infobox.template for member in members} - {""}
        self._categories = {category for member in members for category in member.categories}
        self.words = self._title | typical
        qualifiers = Counter(filter(None, (qualifier(member.title) for member in members)))
        likeliest = [each for each, _ in qualifiers.most_common(2)]
        self.qualifiers = list(dict.fromkeys([*likeliest, head_noun(category).lower().removesuffix("s")]))
        self._value_counts = Counter(fold(each[0]) for member in members for each in member.infobox.fields.values())
        self._members = len(members)
        # "1970 births" and "Grammy Award winners" do not say what their members are, so no article is unlike them.
        called_so = sum(not head.isdisjoint(stems(f"{each.definition} {each.infobox.template}")) for each in members)
        self._is_a_kind = called_so >= len(members) / 2

    def has_their_infobox(self, article: Article) -> bool:
        return article.infobox.template in self._templates

    def is_defined_alike(self, article: Article) -> bool:
        """Whether the first sentence says that its subject is one of these, and not that it is about them."""
        said = _COPULA.split(article.definition, maxsplit=1)
        return len(said) > 1 and self.fits(re.split(" of ", said[1])[0])

    def is_another_kind(self, article: Article) -> bool:
        """Whether the members are plainly of one kind, and this article's subject is plainly not."""
        has_other_infobox = bool(article.infobox.template) and not self.has_their_infobox(article)
        is_filed_apart = self._categories.isdisjoint(article.categories)
        return self._is_a_kind and has_other_infobox and is_filed_apart and not self.fits(article.definition)

    def judge_article(self, entity: Entity, article: Article) -> Verdict:
        template = article.infobox.template
        label = f"{qualifier(article.title)} {article.definition}"
        same_infobox, other_infobox = template in self._templates, bool(template and self._templates)
        same_sort = same_infobox or self.fits(label)
        # Whatever its infobox, an article is no sure namesake if it is filed with the members elsewhere.
        may_be_one = same_sort or not self._is_a_kind or not self._categories.isdisjoint(article.categories)
        agreed, contradicted = self._facts(entity, article.infobox.fields, " ".join(article.paragraphs))
        if contradicted > agreed:
            return Verdict.UNSURE if may_be_one and (agreed or contradicted == 1) else Verdict.NAMESAKE
        resembles = (
            _share(self.words, " ".join([label, *article.categories])) >= _RESEMBLES
            or _share(self._title, " ".join([*article.paragraphs, *article.categories])) > _RESEMBLES
        )
        if same_sort:
            return Verdict.SAME if agreed or resembles else Verdict.UNSURE
        if may_be_one and not (agreed and resembles):
            return Verdict.UNSURE
        if other_infobox:
            return Verdict.UNSURE if agreed and resembles else Verdict.NAMESAKE
        if agreed or resembles:
            return Verdict.SAME if agreed and resembles else Verdict.UNSURE
        return Verdict.NAMESAKE if stems(label) else Verdict.UNSURE

    def judge_description(self, entity: Entity, description: str) -> Verdict:
        """Whether a Wikidata description, such as "1957 animated short film", is of `entity`."""
        agreed, _ = self._facts(entity, {}, description)
        years, ours = _years(description), {year for each in _cells(entity) if is_date(each) for year in _years(each)}
        if self.fits(description):
            return Verdict.UNSURE if years and ours and years.isdisjoint(ours) else Verdict.SAME
        related = agreed or _share(self._title, description) >= _RESEMBLES
        return Verdict.UNSURE if related or not description else Verdict.NAMESAKE

    def fits(self, definition: str) -> bool:
        """Whether these words call their subject what the members are called."""
        return not self._nouns.isdisjoint(stems(_DIGRESSION.split(definition)[0]))

    def _facts(self, entity: Entity, fields: Mapping[str, Sequence[str]], text: str) -> tuple[int, int]:
        """How many of the entity's cells the article bears out, and how many its infobox contradicts."""
        agreed = contradicted = 0
        folded = f" {fold(text)} "
        for column in entity.attributes:
            ours = [value.text for value in entity.cell(column)]
            theirs = fields.get(column, ())
            in_text = any(f" {fold(one)} " in folded for one in ours if len(one) > 3)
            if in_text or any(_overlap(one, other) for one in ours for other in theirs):
                agreed += any(map(self._is_distinctive, ours))
            elif ours and theirs and _can_conflict(ours[0], theirs[0]):
                contradicted += 1
        return agreed, contradicted

    def _is_distinctive(self, value: str) -> bool:
        """Whether `value` tells members apart. One that most have, such as their country, does not."""
        return self._value_counts[fold(value)] <= max(2, self._members // 2)


def _may_be_noun(word: str) -> bool:
    return word.islower() and not word.rstrip(",.;").endswith(("lly", "tly", "ed", "ing"))


def _typical(definitions: Sequence[str]) -> set[str]:
    counts = Counter(stem for each in definitions for stem in set(stems(each)) if not stem.isdigit())
    return {stem for stem, count in counts.items() if count >= max(2, len(definitions) / 2)}


def _share(wanted: set[str], text: str) -> float:
    return len(wanted.intersection(stems(text))) / len(wanted) if wanted else 0.0


def _cells(entity: Entity) -> list[str]:
    return [value.value for column in entity.attributes for value in entity.cell(column)]


def _overlap(one: str, other: str) -> bool:
    """Whether two values roughly agree. A shared year or word is enough, since sources differ in detail."""
    if is_date(one) and is_date(other):
        return same_value(one, other) or not _years(one).isdisjoint(_years(other))
    return same_value(one, other) or not set(stems(one)).isdisjoint(stems(other))


def _can_conflict(one: str, other: str) -> bool:
    """Whether a difference counts: it does for dates and names, but quantities vary with unit and year."""
    return (is_date(one) and is_date(other)) or not re.search(r"\d", one + other)


def _years(text: str) -> set[int]:
    """The last two figures of each year, as "11/27/43" gives no more."""
    dates = [text[start:end] for start, end in find_dates(text)]
    lone = {int(date) % 100 for date in dates if date.isdecimal()}
    return lone | {reading.year % 100 for date in dates for reading in date_readings(date).values()}
