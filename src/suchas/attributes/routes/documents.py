"""What a document as a whole says about the values in it."""

from __future__ import annotations

import numpy as np

from suchas.arrays.pairs import pack
from suchas.arrays.ragged import find, highest, numbered
from suchas.attributes.routes.names import Form
from suchas.attributes.routes.own_pages import LEAD_WORDS, leads
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.windows import Windows, doc_spans, passage_spans, running
from suchas.index.read.corpus import Corpus
from suchas.query.search import Features
from suchas.text.tokens import Mark, mix

_TITLE_WORDS = 24
_LEADS = 15, LEAD_WORDS


def titles(corpus: Corpus, docs: np.ndarray) -> Windows:
    first, last = passage_spans(corpus, corpus.doc_starts[docs])
    return Windows(corpus, first, np.minimum(last, first + _TITLE_WORDS))


def series_of(corpus: Corpus, docs: np.ndarray) -> np.ndarray:
    """A hash that documents share if they are of one site and their titles differ only in numbers."""
    docs, which = numbered(docs)
    windows = titles(corpus, docs)
    sums = running(np.where(windows.has(Mark.NUMBER), np.uint64(0), mix(windows.words, 1)))
    return mix(corpus.doc_sites[docs], np.diff(sums[windows.bounds]))[which]


def describe_documents(question: Question, member: np.ndarray, docs: np.ndarray) -> Features:
    """How far each document is about the set, the column, or its member."""
    members, pages = question.members, question.members.pages
    docs, which = numbered(docs)
    title, named = titles(members.corpus, docs), members.count_in(docs)
    by_doc = {
        "title.topic": members.topic.coverage(title),
        "title.cues": question.keywords.coverage(title),
        "doc.topic": members.topic.between(*doc_spans(members.corpus, docs)),
        "doc.members": np.minimum(named, 20),
        "doc.share": named / max(members.accepted.sum(), 1),
    }
    lead = leads(members.corpus, pages.doc)
    by_page = {
        "page.form": pages.form,
        "page.rank": pages.rank,
        "page.similarity": pages.similarity,
        "page.relative": pages.similarity
        / (highest(pages.member, pages.similarity, members.count)[pages.member] + 1e-6),
        "page.topic": members.topic.coverage(lead),
        # A remake's page names the year of the first film too, but later than its own.
        "page.support": sum(question.row_support(pages.member, leads(members.corpus, pages.doc, n)) for n in _LEADS)
        / 2,
    }
    page = find(pack(pages.doc, pages.member), pack(docs[which], member))
    features = {name: values[which] for name, values in by_doc.items()}
    features["name.longer_pages"] = np.bincount(pages.member, pages.form >= Form.INSIDE, members.count)[member]
    return features | {name: np.append(values, np.nan)[page] for name, values in by_page.items()}
