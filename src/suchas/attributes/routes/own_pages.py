"""The pages that are about the members, and how likely each is to be about a namesake."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from suchas.arrays.pairs import distinct_pairs
from suchas.arrays.ragged import changes, distinct, highest, numbered
from suchas.attributes.routes.names import Form
from suchas.attributes.routes.windows import Windows, among, doc_spans, ranks
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, Word

if TYPE_CHECKING:
    from suchas.attributes.routes.members import Members

_EXTRA_TITLE_WORDS = 4
_PAGES_PER_MEMBER = 5
_ALIKE = 0.3
_PREFIXED = 0.4  # the share of the likeliest pages with more words before the name, as for a sheet of surnames
_SMALL = int(Word.FUNCTION_WORDS | Word.ABBREVIATIONS)
LEAD_WORDS = 60
_TITLE_WORTH = np.array([1, 1.5, 1, 0.5, 0.5])  # by form, in choosing among a name's pages


class OwnPages(NamedTuple):
    """The documents whose title is a member's name, in the order of the corpus. Some are about namesakes."""

    member: np.ndarray
    doc: np.ndarray
    form: np.ndarray
    similarity: np.ndarray  # of its lead to the leads of the other members' pages
    rank: np.ndarray  # among its member's pages

    def where(self, kept: np.ndarray) -> OwnPages:
        return OwnPages(*(array[kept] for array in self))


def own_pages(members: Members) -> OwnPages:
    corpus, names = members.corpus, members.names
    known = np.flatnonzero(names.terms >= 0)
    titled, docs = corpus.subject_of.gather(names.terms[known], 2 * _PAGES_PER_MEMBER)
    # Titles that hold a name and a few more words.
    which, first = members.postings
    doc = corpus.docs_at(first)
    size = corpus.subject_sizes[doc].astype(np.int64)
    extra = size - names.phrases.size[which]
    at = np.flatnonzero((first - corpus.doc_starts[doc] <= extra) & (extra > 0) & (extra <= _EXTRA_TITLE_WORDS))
    at = at[ranks(which[at], -extra[at]) < 2 * _PAGES_PER_MEMBER]
    at = at[names.phrases.matches(which[at], first[at]) & ~among(names.own_terms, corpus.doc_subjects[doc[at]])]
    member, doc = names.owner[np.append(known[titled], which[at])], np.append(docs, doc[at])
    form = np.append(names.form[known[titled]], np.full(len(at), Form.INSIDE))
    before = np.maximum(first[at] - 1, 0)
    prefixed = (first[at] > corpus.doc_starts[doc[len(docs) :]]) & ~among(members.topic.terms, corpus.word_at[before])
    prefixed = np.append(np.zeros(len(docs), bool), prefixed & (corpus.classes[before] & _SMALL == 0))
    order = np.lexsort((form, member, doc))
    order = order[changes(doc[order], member[order]) & ~among(members.hidden, doc[order])]
    member, doc, form, prefixed = member[order], doc[order], form[order], prefixed[order]
    similarity = _similarity(members, member, doc, form)
    rank = ranks(member, similarity * _TITLE_WORTH[form] - 1e-3 * form)
    kept = rank < np.ceil(_PAGES_PER_MEMBER * members.attention[member])
    # "Isaac Barnard" is about Barnard, the college, only if it reads like the other members' pages.
    kept &= (form < Form.INSIDE) | (similarity >= _ALIKE)
    # Where the others' pages bear just their names, "West Papua" is not about Papua.
    leading = prefixed[kept & (rank == 0)]
    kept &= ~prefixed | (leading.sum() >= _PREFIXED * len(leading))
    # Only a page that bears just the name takes the place of one that is left out.
    rank[kept] = np.where(form[kept] < Form.INSIDE, ranks(member[kept], -rank[kept]), rank[kept])
    return OwnPages(member, doc, form, similarity, rank).where(kept)


def leads(corpus: Corpus, docs: np.ndarray, words: int = LEAD_WORDS) -> Windows:
    first, last = doc_spans(corpus, docs)
    return Windows(corpus, first, np.minimum(last, first + words))


def _similarity(members: Members, member: np.ndarray, docs: np.ndarray, form: np.ndarray) -> np.ndarray:
    """Rare words that a lead shares with other members' leads, or with `about`, tell it from a namesake's."""
    windows = leads(members.corpus, docs)
    content = ~windows.is_a(Word.FUNCTION_WORDS) & ~windows.has(Mark.NUMBER)
    content &= windows.words >= 0  # -1 is a word that the vocabulary lacks
    page, word = distinct_pairs(windows.owner[content], windows.words[content])
    vocabulary, word = numbered(word)
    rarity = np.log(1 + len(members.corpus.word_at) / 100 / (members.corpus.occurrences.sizes(vocabulary) + 1))
    voting = members.accepted[member[page]] & (form[page] < Form.SHORT)
    holders = np.bincount(distinct_pairs(word[voting], member[page[voting]]).first, minlength=len(vocabulary))
    share = (holders[word] - voting) / max(len(distinct(member[page[voting]])) - 1, 1)
    shared = np.bincount(page, share**2 * rarity[word], len(docs)) + 2 * np.nan_to_num(members.topic.coverage(windows))
    return shared / (np.median(highest(member, shared, members.count)[distinct(member)]) + 0.1) if len(docs) else shared
