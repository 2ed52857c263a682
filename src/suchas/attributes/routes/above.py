"""Values in the title or the heading above a member's name."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import changes, distinct, numbered, spread
from suchas.attributes.routes.candidates import NO_ROUTE, ValueCandidates, route, together
from suchas.attributes.routes.context import CLOSE, Context
from suchas.attributes.routes.documents import series_of, titles
from suchas.attributes.routes.names import Form, Mentions
from suchas.attributes.routes.own_pages import LEAD_WORDS
from suchas.attributes.routes.question import Question
from suchas.attributes.routes.shapes import Found, Kind
from suchas.attributes.routes.windows import Windows, among, doc_spans
from suchas.text.tokens import Mark, Word

_HEADING_WORDS = 6
_PAGE_PASSAGES = 3000  # in which headings are looked for


def in_titles(text: Context) -> ValueCandidates:
    """The other way round: the page is about the value, and names the member. "Accra … is the capital of Ghana"."""
    question, name, corpus, windows = text.question, text.passages.name, text.windows.corpus, text.windows
    passage = np.flatnonzero(text.is_named & (text.features["passage.offset"] < 4 * LEAD_WORDS))
    docs, which = numbered(corpus.docs_at(name.first[passage]))
    title = titles(corpus, docs)
    # What follows a comma only tells the page from its namesakes': "Salvador, Bahia".
    commas = np.flatnonzero(title.has(Mark.COMMA) & title.has(Mark.SPACE) & all("," not in t for t in question.texts))
    found = question.shape.find(title, np.zeros(len(docs), bool), question.terms[:0], commas)
    found = found.where(changes(title.owner[found.first]))
    slot = np.full(len(docs), -1)
    slot[title.owner[found.first]] = np.arange(len(found.first))
    kept = (slot[which] >= 0) & (text.features["passage.offset"][passage] >= np.diff(title.bounds)[which])
    spelling = np.append(title.spelling(found.first, found.last), NO_ROUTE)[slot[which]]
    kept &= corpus.subject_sizes[docs][which] > 0  # a page with no title opens with something else
    kept &= ~question.members.names.is_name(name.member[passage], spelling)
    passage, which, found = passage[kept], which[kept], found.where(slot[which[kept]])
    first, size = title.tokens[found.first], found.last - found.first
    # A page that opens with its own title is quoted from there to the name.
    body = first + np.diff(title.bounds)[which]
    opening = Windows(corpus, body, np.minimum(body + size, name.first[passage]))
    repeats = opening.spelling(opening.bounds[:-1], opening.bounds[1:]) == title.spelling(found.first, found.last)
    first = np.where(repeats, body, first)
    quoted = np.where(repeats & (name.first[passage] - body < 2 * LEAD_WORDS), name.last[passage], first + size)
    is_kin = question.kinship(found.term) > 0
    features = {feature: values[passage] for feature, values in text.features.items()}
    word = windows.before(text.is_content, text.name_first[passage], passage)
    cued, stated = features["name.after_cue"] <= CLOSE, features["name.heading_link"] <= 1
    start = np.maximum(text.name_first[passage] - 3, windows.bounds[passage])
    routes = {
        "layout": route("title", series_of(corpus, docs)[which]),
        "before": route("title", is_kin, windows.spelling(start, text.name_first[passage])),
        "word": np.where(word >= 0, route("title", windows.words[word], stated), NO_ROUTE),
        "rule": route("title", is_kin, cued, stated, features["passage.topic"] >= 0.4),
    }
    # The heading's word is said of the title if it follows the verb, or "and", in the page's first sentence.
    name_first, opens_later = text.name_first[passage], text.passages.first[passage] > body
    for label, flags, idle in (("cue", text.is_cue, text.idle), ("heading", text.is_heading, text.spoken)):
        cue = windows.before(flags, name_first, passage)
        verb = windows.before(windows.is_a(Word.COPULAS | Word.CONJUNCTIONS), cue, passage)
        slack = idle[name_first] - idle[verb] + 2 * opens_later
        features[f"{label}.slack"] = np.where((cue >= 0) & (verb >= 0), slack, np.nan)
    features["cue.share"] = text.flag(text.cue_share, windows.before(text.is_cue, name_first, passage))
    features["in.title"] = np.ones(1)
    member, scope = name.member[passage], name.first[passage]
    return ValueCandidates(member, first, first + size, quoted, found.identity, found.term, scope, routes, features)


def in_headings(question: Question, listed: Mentions) -> ValueCandidates:
    """The nearest short line above each name that holds a value. A name must be of the examples' kin to count."""
    corpus = question.members.corpus
    docs = corpus.docs_at(listed.first)
    start, end = (corpus.passages_at(edge) for edge in doc_spans(corpus, distinct(docs)))
    first, last = corpus.passage_spans(
        spread(start + (corpus.subject_sizes[distinct(docs)] > 0), np.minimum(end, start + _PAGE_PASSAGES))[1]
    )
    names = question.members.mentions.first[question.members.mentions.form <= Form.VARIANT]
    named = np.searchsorted(names, first) < np.searchsorted(names, last)
    short = (last > first) & (last - first <= _HEADING_WORDS) & ~named
    windows = Windows(corpus, first[short], last[short])
    found: Found = question.shape.find(windows, np.zeros(windows.count, bool), question.terms[:0])
    kept = np.bincount(windows.owner, windows.has(Mark.CELL) & ~windows.opens[:-1])[windows.owner[found.first]] == 0
    if question.kind is Kind.TEXT:
        is_example = among(distinct(question.identities), found.identity)
        worded, doc = among(question.cues, windows.words[found.last - 1]), corpus.docs_at(windows.tokens[found.first])
        # Where the examples' headings end in the column's word, the others' do too: "American League", not "East".
        strict = among(distinct(doc[kept & is_example & worded]), doc)
        kept &= worded | ~strict & ((question.kinship(found.term) > 0) | is_example)
    found = found.where(kept)
    found = found.where(changes(windows.owner[found.first]))
    tokens = windows.tokens[found.first]
    above = np.searchsorted(tokens, listed.first) - 1
    under = np.append(corpus.docs_at(tokens), -1)[above] == docs
    listed, found, first = listed.where(under), found.where(above[under]), tokens[above[under]]
    last = first + found.last - found.first
    # Any short line after the heading may be another heading, of a kind that the examples do not show.
    shorts = windows.tokens[windows.bounds[:-1]]
    skipped = np.searchsorted(shorts, listed.first) - np.searchsorted(shorts, first, "right")
    setting = corpus.marks[listed.first] & Mark.GAP, windows.opens[found.first], skipped > 0
    routes = {
        "layout": route("heading", series_of(corpus, docs[under]), *setting),
        "rule": route("heading", setting[2]),
    }
    features = {
        "name.form": listed.form,
        "value.distance": listed.first - last,
        "value.lines": skipped,
        "value.has_cue": among(question.cues, windows.words[found.last - 1]),
        "value.fills": (last - first) / np.diff(windows.bounds)[windows.owner[found.first]],
    }
    candidates = ValueCandidates(
        listed.member, first, last, last, found.identity, found.term, listed.first, routes, features
    )
    reaches_past = (question.is_given(listed.member, found.identity) & (skipped > 0)).any()
    return together([candidates]).where((skipped == 0) | reaches_past)
