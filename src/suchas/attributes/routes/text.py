"""Values in the sentences and lines around a member's name, and on its own pages."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import highest, places
from suchas.attributes.routes.candidates import NO_ROUTE, ValueCandidates, route
from suchas.attributes.routes.context import CLOSE, FAR, Context, gap_to
from suchas.attributes.routes.documents import series_of
from suchas.attributes.routes.names import Form
from suchas.attributes.routes.question import terms_of
from suchas.attributes.routes.shapes import Kind
from suchas.attributes.routes.windows import among, passage_spans, running
from suchas.query.search import Features
from suchas.text.tokens import Mark, Word, mix
from suchas.text.wordlists import UNREALISED

_LONGEST_INFIX = 7
_LOOSE = 3  # idle words
_FIELD = Mark.CELL | Mark.BAR | Mark.OPEN


class TextValues:
    """Each array has an entry for each value in the passages."""

    def __init__(self, text: Context) -> None:
        self.text, windows, passages = text, text.windows, text.passages
        edges = np.append(text.name_first, text.name_last)
        found = text.question.shape.find(windows, passages.is_prose, text.question.kin[0], edges)
        owner = windows.owner[found.first]
        # A value at the edge of a window may go on beyond it.
        marks = windows.corpus.marks
        cut_low, cut_high = (marks[edge] & (Mark.SENTENCE | Mark.CELL) == 0 for edge in (passages.first, passages.last))
        whole = ~(windows.opens[found.first] & cut_low[owner]) & ~(windows.opens[found.last] & cut_high[owner])
        is_name = (found.first <= text.name_first[owner]) & (found.last >= text.name_last[owner]) & text.is_named[owner]
        self.found = found = found.where(whole & ~is_name)
        self.owner = owner = windows.owner[found.first]
        self.first, self.last, self.is_named = found.first, found.last, text.is_named[owner]
        self.after = found.first >= text.name_last[owner]
        # The words between the name and the value run from `near` to `far`.
        self.near = np.where(self.after, text.name_last[owner], found.last)
        self.far = np.maximum(np.where(self.after, found.first, text.name_first[owner]), self.near)
        side = (owner * 2 + self.after)[~found.nested]
        self.ordinal = np.zeros(len(owner), np.int64)
        self.ordinal[~found.nested] = np.where(side % 2, places(side), places(side[::-1])[::-1])
        self.tokens = windows.tokens[found.first]
        self.gap_before = windows.marks[found.first] & Mark.GAP
        self.gap_after = marks[self.tokens + found.last - found.first] & Mark.GAP
        self.lines = self._between(windows.has(Mark.LINE))
        self.is_kin = (text.question.kinship(found.term) > 0) | (text.question.kind is not Kind.TEXT)

    def _between(self, flags: np.ndarray) -> np.ndarray:
        """How many of the gaps between each value and its name are flagged."""
        sums = running(flags)
        return sums[np.minimum(self.far + 1, len(flags))] - sums[self.near + ~self.is_named]

    def _nearest(self, distance: np.ndarray) -> np.ndarray:
        """How much farther each value is than the nearest of its passage that is of the examples' kin."""
        nearness = highest(self.owner, (FAR - distance) * self.is_kin, self.text.windows.count)
        return distance - (FAR - nearness[self.owner])

    def _slack(self, word: np.ndarray) -> np.ndarray:
        """How many idle words stand in the stretch that holds each value, its name and a `word`; NaN for -1.

        It is looser if nothing binds the value to the rest: "Ottawa, Ontario", "a vote in 1994,", "the Niger and".
        """
        text, windows, idle = self.text, self.text.windows, self.text.idle
        # All of an own page's first sentence is about the member, so the words that lead up to `word` are not idle.
        subject = np.where(text.passages.number[self.owner] == 0, self.first, text.name_first[self.owner])
        start = np.minimum.reduce([subject, self.first, word])
        end = np.maximum.reduce([text.name_last[self.owner], self.last, word])
        if text.question.kind is Kind.TEXT:
            verbs = running(windows.is_a(Word.COPULAS))
            beside = (self.far - self.near < 2) & (verbs[self.far] == verbs[self.near])
            loose = beside & ((word < self.near) | (word >= self.far)) & self.is_named
        else:
            loose = (start == self.first) & (idle[self.first] > idle[windows.bounds[self.owner]])
        loose |= (word >= self.last) & windows.is_a(Word.CONJUNCTIONS).take(self.last, mode="clip")
        slack = idle[end] - idle[start] - (idle[self.last] - idle[self.first]) + _LOOSE * loose
        return np.where(word >= 0, slack, np.nan)

    def candidates(self) -> ValueCandidates:
        text, found = self.text, self.found
        features = {name: values[self.owner] for name, values in text.features.items()} | self._features()
        last = self.tokens + self.last - self.first
        name = text.passages.name.where(self.owner)
        routes = self._routes(features)
        candidates = ValueCandidates(
            name.member, self.tokens, last, last, found.identity, found.term, name.first, routes, features
        )
        return candidates.where(self._is_worth_judging(features))

    def _is_worth_judging(self, features: Features) -> np.ndarray:
        """Most names in a sentence have nothing to recommend them, and a line that names a member is about that one."""
        text, windows, prose = self.text, self.text.windows, self.text.passages.is_prose[self.owner]
        nearest = np.minimum.reduce([features[name] for name in ("value.distance", "cue.before", "cue.after")])
        telling = self.is_kin | (nearest <= CLOSE) | (features["value.has_cue"] > 0) | ~prose & (self.ordinal < 5)
        telling |= text.passages.number[self.owner] == 0
        start, end = passage_spans(windows.corpus, self.tokens)
        members = text.question.members
        names = members.mentions.first[
            members.accepted[members.mentions.member] & (members.mentions.form < Form.INSIDE)
        ]
        names = np.sort(np.append(names, text.passages.name.first[text.is_named & ~text.passages.is_prose]))
        elsewhere = self.is_named & (self.lines > 0) & (np.searchsorted(names, start) < np.searchsorted(names, end))
        # A name is its own value only under the heading's word: "Capital: Monaco".
        echo = members.names.is_name(text.passages.name.member[self.owner], windows.spelling(self.first, self.last))
        telling &= ~(prose & self._is_unrealised())
        return telling & ~elsewhere & (~echo | (features["cue.before"] <= 2) & (features["value.connector"] == 0))

    def _is_unrealised(self) -> np.ndarray:
        """Whether the heading's word before each value tells of what did not happen: "applied to join", "never won"."""
        windows = self.text.windows
        cue = windows.before(self.text.is_cue, self.first, self.owner)
        hedged = np.roll(among(terms_of(windows.corpus, UNREALISED.split()), windows.words), 1)
        hedged &= ~windows.has(Mark.CAPITAL | Mark.SENTENCE)
        return (gap_to(cue, self.first) <= CLOSE) & (self.text.flag(hedged, cue) > 0)

    def _features(self) -> Features:
        text, windows, first, last, owner = self.text, self.text.windows, self.first, self.last, self.owner
        cue, next_cue = windows.before(text.is_cue, first, owner), windows.after(text.is_cue, last, owner)
        to_cue = gap_to(cue, first), gap_to(next_cue, last - 1)
        topic, next_topic = windows.before(text.is_topic, first, owner), windows.after(text.is_topic, last, owner)
        to_topic = np.minimum(gap_to(topic, first), gap_to(next_topic, last - 1))
        rival, next_rival = windows.before(text.is_rival, first, owner), windows.after(text.is_rival, last, owner)
        nearer = np.where(to_cue[0] <= to_cue[1], cue, next_cue)
        slack = np.fmin(self._slack(cue), self._slack(next_cue))
        depth = running(windows.has(Mark.OPEN)) - running(windows.has(Mark.CLOSE))
        cues, topics, of_name, kin = map(running, (text.is_cue, text.is_topic, text.of_name, self.is_kin))
        line = np.maximum(windows.before(windows.has(Mark.LINE), first + 1, owner), windows.bounds[owner])
        start = np.searchsorted(owner, owner)
        return {
            "value.distance": self.far - self.near,
            "value.place": self.ordinal,
            "value.kin_place": kin[:-1] - kin[start],
            "value.others": np.bincount(owner, self.is_kin)[owner],
            "value.nearest": self._nearest(self.far - self.near),
            "value.nested": self.found.nested,
            "value.lines": self.lines,
            "value.strangers": text.strangers[self.far] - text.strangers[self.near],
            "value.rivals": text.rivals[self.far] - text.rivals[self.near],
            "value.joints": self._between(np.roll(windows.is_a(Word.CONJUNCTIONS), 1)),
            "value.depth": depth[first + 1] - depth[windows.bounds[owner] + 1],
            "value.before_stop": self.gap_after & ~np.uint16(Mark.SPACE | Mark.HYPHEN) > 0,
            "value.connector": text.connector(first),
            "value.rival_before": gap_to(rival, first) - (self.far - self.near),
            "value.rival_after": gap_to(next_rival, last - 1) - (self.far - self.near),
            "value.slack": text.idle[self.far] - text.idle[self.near],
            "value.before_copula": text.flag(windows.is_a(Word.COPULAS), np.where(windows.opens[last], -1, last)),
            "value.in_name": (of_name[last] - of_name[first]) / (last - first),
            "value.has_cue": cues[last] - cues[first],
            "value.has_topic": (topics[last] - topics[first]) / (last - first),
            "cue.before": to_cue[0],
            "cue.after": to_cue[1],
            "cue.nearest": self._nearest(np.minimum(*to_cue)),
            "cue.strangers": np.where(cue >= 0, text.strangers[first] - text.strangers[cue], np.nan),
            "cue.qualified": text.flag(np.roll(text.is_content & ~text.is_topic, 1), nearer),
            "cue.capitalised": text.flag(windows.has(Mark.CAPITAL), nearer),
            "cue.link": np.where(cue >= 0, text.idle[first] - text.idle[cue], np.nan),
            "cue.slack": slack,
            "topic.slack": np.fmin(self._slack(topic), self._slack(next_topic)),
            "cue.between": cues[self.far] - cues[self.near],
            "topic.distance": to_topic,
            "topic.nearest": self._nearest(to_topic),
            "label.fit": self._label_fit(line),
        }

    def _label_fit(self, line: np.ndarray) -> np.ndarray:
        """For a value that follows a few words at the start of its line or the line above, how well they fit."""
        windows, question = self.text.windows, self.text.question
        above = windows.before(windows.has(Mark.LINE), self.first, self.owner)
        start, labels = np.where(line < self.first, line, above), running(among(question.label_terms, windows.words))
        at = np.flatnonzero((start >= 0) & (self.first - start <= 4) & (labels[self.first] > labels[start]))
        at = at[~self.text.passages.is_prose[self.owner[at]] | (self.gap_before[at] & Mark.COLON > 0)]
        fits = np.zeros(len(line))
        fits[at] = question.fits(windows.corpus.texts.spans(windows.tokens[start[at]], self.tokens[at]))
        return fits

    def _routes(self, features: Features) -> dict[str, np.ndarray]:
        text, windows, first, owner = self.text, self.text.windows, self.first, self.owner
        prose, named, nested = text.passages.is_prose[owner], self.is_named, self.found.nested
        wording = running(mix(np.where(windows.has(Mark.NUMBER), -1, windows.words), windows.marks & Mark.GAP))
        setting = route("setting", named, self.after, features["value.rivals"] > 0)
        # The examples' values are all kin, so a route that is split by kinship says nothing of other values.
        by_kin = route("kin", setting, self.is_kin)
        is_text = text.question.kind is Kind.TEXT
        gap = self.gap_before & (Mark.GAP if is_text else Mark.OPEN | Mark.HYPHEN)  # "May 4, 1949" and "4 May 1949"
        fields = self._between(windows.has(_FIELD) | windows.dashed) * is_text
        series = series_of(windows.corpus, windows.corpus.docs_at(text.passages.first))[owner]
        layout = route("line", series, self.after, gap, self.lines, self.ordinal, fields, nested)
        distance = self.far - self.near
        between = route(
            "infix",
            by_kin,
            wording[self.far] - wording[self.near],
            windows.marks.take(self.far, mode="clip") & Mark.GAP,
        )
        position = route("own", np.minimum(text.passages.number[owner], 2), features["value.kin_place"], by_kin)
        opener = windows.before(windows.has(Mark.LINE), first, owner)
        word = windows.before(text.is_content, first, owner)
        cued = (np.minimum(features["cue.before"], features["cue.after"]) <= CLOSE) & (features["cue.nearest"] <= 0)
        topical = (features["topic.distance"] <= CLOSE) & (features["topic.nearest"] <= 0)
        topical &= features["passage.topic"] >= 0.4
        closest = (features["value.nearest"] <= 0) & (distance <= CLOSE)
        label = route("label", named, windows.words[opener], np.minimum(first - opener, 4), nested)
        before = wording[first] - wording[np.maximum(first - 2, windows.bounds[owner])]
        return {
            "layout": np.where(named & (~prose | (distance <= _LONGEST_INFIX)), layout, NO_ROUTE),
            "label": np.where((opener >= 0) & (~prose | (self.gap_before & Mark.COLON > 0)), label, NO_ROUTE),
            "infix": np.where(named, np.where(distance <= _LONGEST_INFIX, between, NO_ROUTE), position * prose),
            "before": route("before", setting, before, self.gap_before),
            "word": np.where(gap_to(word, first) <= 5, route("word", setting, windows.words[word]), NO_ROUTE),
            "rule": route(
                "rule", named, prose, self.is_kin | cued, cued, topical, closest, features["value.has_cue"] > 0
            ),
        }
