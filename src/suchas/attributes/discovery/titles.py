"""What documents' titles tell: which are about the set itself."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np

from suchas.arrays.ragged import distinct
from suchas.attributes.headings import label_words
from suchas.index.read.corpus import Corpus
from suchas.query.search import Search
from suchas.sources.wiki.titles import tidy, title_in

ROWS_PER_MEMBER = 1.5  # a table with more lists events, not the members
_SHARED_WORD = 0.25
_STEM = 5
_HEAD = re.compile(r"(?i)^(?:.*?\blists? of )?(.*?)(?: (?:of|in|by|to|is|are|was|were) |$)", re.DOTALL)
_SITE_NAME = re.compile(r" [-–—|] ")


class Topicality:
    """Tells a list that describes the members as such from one about their part in some event or other topic.

    A column called "Votes" needs its page's title to mean anything. So each word of the title must be explained: by
    `about`, by the list's own labels, or by the titles of a quarter of the pages that list the set. So where only
    a few pages list it, all that they say is wanted.
    """

    def __init__(self, search: Search, lists: np.ndarray) -> None:
        corpus = search.corpus
        pages = set(map(_title_words, titles_of(corpus, distinct(corpus.list_docs[lists]))))
        counts = Counter(word for title in pages for word in title)
        shared = {word for word, count in counts.items() if count > _SHARED_WORD * len(pages)}
        self._topic = _stems(label_words(search.query.about) | shared) - {"list"}

    def holds(self, title: str, name_label: str, labels: Iterable[str], ahead: Iterable[str] = ()) -> bool:
        """`ahead` are the labels before the names'. A "List of towns" with "Town" there only mentions the states.

        One word may go unexplained if the names stand under the set's own word, and not under "Winner".
        """
        head = _stems(_head_words(title))
        if head & _stems(label_words(" ".join(ahead))) - _stems(label_words(name_label)):
            return False
        if head and not head & self._topic:  # the "Flag of the United States" has a table of the states, and its stars
            return False
        stems = _stems(_title_words(title))
        rest = stems - self._topic - _stems(label_words(" ".join(labels))) - {"list"}
        spare = _stems(label_words(name_label)) <= self._topic | {"name"} and not any(map(str.isdigit, rest))
        return (not stems or bool(stems & self._topic)) and len(rest) <= spare


def is_roster(title: str, name_label: str) -> bool:
    """Whether an undated page is a list of what stands under this label, as its title or a bare "Name" shows."""
    words, kind = _title_words(title), label_words(name_label)
    # In a "List of chapters", the names are those of chapters.
    fits = "list" not in words if kind == {"name"} else bool(kind) and kind <= _head_words(title)
    return fits and not any(map(str.isdigit, words))


def _stems(words: Iterable[str]) -> set[str]:
    return {word[:_STEM] for word in words if len(word) > 2 or word.isdigit()}


def titles_of(corpus: Corpus, docs: np.ndarray) -> list[str]:
    """A page without one goes by the words that end its web address, or else by its first line."""
    first = corpus.doc_starts[docs]
    titles = corpus.texts.spans(first, corpus.passage_spans(corpus.passages_at(first))[1])
    untitled = np.flatnonzero(corpus.subject_sizes[docs] == 0)
    for n, (source, _) in zip(untitled.tolist(), corpus.texts.sources(docs[untitled]), strict=True):
        titles[n] = title_in_address(source) or titles[n]
    return titles


def title_in_address(source: str) -> str:
    """The words that end a web address, if there are several and they name no file."""
    name = tidy(title_in(source).rpartition("/")[2]) if source.startswith("http") else ""
    return name if " " in name and not re.search(r"\.\w+$", name) else ""


def _head_words(title: str) -> frozenset[str]:
    """What a page is about: "towns" in "List of towns in Ohio"."""
    return label_words(_HEAD.findall(_SITE_NAME.split(title, 1)[0])[0])


def _title_words(title: str) -> frozenset[str]:
    return label_words(_SITE_NAME.split(title, 1)[0])
