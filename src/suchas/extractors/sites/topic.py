"""Narrow a site's items to those that `about` means: of a gazetteer's countries, the African ones."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from suchas.extractors.sites.cuts import WHOLE
from suchas.extractors.sites.fitting import Example
from suchas.extractors.sites.learning import learn_routes
from suchas.extractors.sites.locators import Locator
from suchas.extractors.sites.page import ItemPage, squeeze
from suchas.extractors.sites.spots import SeedPage
from suchas.text.folding import words
from suchas.text.inflection import forms, relatives

_MOST_WORDS = 8
_SURE = 0.4  # the weight of a rule that may put a row under the cut-off


@dataclass(frozen=True)
class Topic:
    """A word of `about`, and the fields whose value it is on every seed's page."""

    word: str
    fields: tuple[Locator, ...]

    def holds(self, page: ItemPage) -> bool:
        """Whether one of those fields has the word. A page that lacks them all is given the benefit of the doubt."""
        texts = [squeeze(passage.text) for field in self.fields for passage in field.find(page)]
        return not texts or any(self.word in text for text in texts)


def learn_topics(about: str, pages: Sequence[SeedPage]) -> tuple[Topic, ...]:
    topics = []
    for word in about.split()[:_MOST_WORDS]:
        for form in dict.fromkeys([*forms(word), *relatives(word)]) if len(word) > 3 and words(word) else ():
            if all(page.whole_elements(form) for page in pages):
                routes = learn_routes([Example(page, [form]) for page in pages], form)
                rules = (route[0] for route in routes)
                if fields := tuple(rule.locator for rule in rules if rule.cut == WHOLE and rule.weight >= _SURE):
                    topics.append(Topic(squeeze(form), fields))
                    break
    return tuple(topics)
