"""The other way round: the page is about the value, and its opening names the member."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes
from suchas.attributes.routes.candidates import NO_CANDIDATES, Routes, ValueCandidates, route
from suchas.attributes.routes.clauses import Clauses
from suchas.attributes.routes.places import Anchors, Places
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.reading import BRIDGED
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import Windows, among, running
from suchas.index.read.corpus import Corpus
from suchas.text.tokens import Mark, Word

LEAD_WORDS = 150
_SENTENCE_WORDS = 70


class Leads:
    """Mentions in the opening of a page that begins with its own title, and the span of that title there."""

    def __init__(self, where: Places, question: Question, anchors: Anchors) -> None:
        corpus = where.corpus
        anchors = anchors.where(anchors.first - corpus.doc_starts[corpus.docs_at(anchors.first)] < 2 * LEAD_WORDS)
        docs, passage = corpus.docs_at(anchors.first), corpus.passages_at(anchors.first)
        start = corpus.doc_starts[docs].astype(np.int64)
        opening = corpus.passage_spans(corpus.passages_at(start))[1].astype(np.int64)
        title, body = _past_article(corpus, start), _past_article(corpus, opening)
        # The title knows where a name such as "Gone with the Wind" ends, unless the text words it otherwise.
        size = np.maximum(corpus.subject_sizes[docs] - (title - start), 1)
        whole = corpus.word_at.take(body + size - 1, mode="clip") == corpus.word_at.take(title + size - 1, mode="clip")
        whole &= corpus.doc_subjects[docs] >= 0
        subject = np.where(whole, corpus.doc_subjects[docs], corpus.term_at[body])
        kept = (subject >= 0) & (corpus.word_at[body] == corpus.word_at[title]) & corpus.passage_is_prose[passage]
        kept &= (anchors.first > body) & (anchors.first < body + LEAD_WORDS)
        kept &= question.names_members | ~where.is_member(subject)
        self.anchors, self.subject = anchors.where(kept), subject[kept].astype(np.int64)
        self.first = np.where(whole & (title > start) & (body > opening), opening, body)[kept]
        self.last = (body + np.where(whole, size, corpus.size_at[body]))[kept]
        self.sentence = corpus.passage_spans(passage[kept])[0].astype(np.int64)
        self._corpus, self._question = corpus, question

    def candidates(self, routes: list[Routes]) -> ValueCandidates:
        identity = self._question.shape.identities_of(Windows(self._corpus, self.first, self.last))
        return ValueCandidates(self.anchors.member, self.first, self.last, identity, self.sentence, routes)


def in_subjects(where: Places, question: Question, anchors: Anchors, kin: np.ndarray) -> ValueCandidates:
    if question.shape.kind is not Kind.TEXT:
        return NO_CANDIDATES
    leads = Leads(where, question, anchors)
    return leads.candidates([_by_word(where, question, leads, kin), *_by_clause(where, question, leads)])


def _by_word(where: Places, question: Question, leads: Leads, kin: np.ndarray) -> Routes:
    """Each content word that leads up to the name."""
    before = Windows(where.corpus, np.maximum(leads.anchors.first - 10, leads.sentence), leads.anchors.first)
    known = among(question.cues, before.words) | among(where.topic_words, before.words)
    stranger = running(before.has(Mark.CAPITAL) & ~before.has(Mark.SENTENCE) & ~before.adjectives() & ~known)
    direct = stranger[before.bounds[before.owner + 1]] == stranger[1:]
    at = np.flatnonzero(direct & ~before.is_a(Word.FUNCTION_WORDS) & ~before.has(Mark.NUMBER))
    owned, owner = running(among(question.words["of"], before.words)), before.owner[at]
    cued = among(question.cues, before.words[at]) & (owned[np.minimum(at + 6, before.bounds[owner + 1])] > owned[at])
    likely = among(kin, leads.subject)[owner]
    worded = route("subject", likely, np.where(cued, -1, before.words[at]))
    prior = BRIDGED * cued * np.where(likely, 1, 0.8) * question.cue_worth
    return Routes(owner, worded, np.where(cued, 1.5, 3) * question.doubt, prior, roaming=True)


def _by_clause(where: Places, question: Question, leads: Leads) -> list[Routes]:
    """ "Accra … is the capital of Ghana", "It is the capital of Ghana", "… is a port and the capital of Ghana"."""
    if not question.is_noun or not len(leads.anchors):
        return []
    low = np.maximum(leads.sentence, leads.anchors.first - _SENTENCE_WORDS)
    windows = Windows(where.corpus, low, leads.anchors.last)
    clauses = Clauses(where, question, windows)
    articles, copulas = clauses.predicates(leads.anchors.first - low + windows.bounds[:-1], windows.bounds[1:])
    owner = windows.owner[articles]
    verbs = np.flatnonzero(windows.is_a(Word.COPULAS))
    verbs = verbs[changes(windows.owner[verbs])]
    main = np.full(len(low), len(windows))
    main[windows.owner[verbs]] = verbs
    joined = windows.is_a(Word.CONJUNCTIONS)[articles - 1] & (main[owner] < articles)
    about_it = (low <= leads.first) | among(question.words["it"], windows.words[windows.bounds[:-1]])
    kept = about_it[owner] & ((copulas == main[owner]) | joined)
    return [clauses.routes(owner[kept], main[owner[kept]])]


def _past_article(corpus: Corpus, tokens: np.ndarray) -> np.ndarray:
    return np.minimum(tokens + (corpus.classes[tokens] & Word.ARTICLES.value > 0), len(corpus.classes) - 1)
