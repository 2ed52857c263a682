"""Values in the sentences and lines around a member's name, and on its own pages."""

from __future__ import annotations

import numpy as np

from suchas.arrays.ragged import highest, places
from suchas.attributes.routes.candidates import NO_ROUTE, ValueCandidates, route
from suchas.attributes.routes.context import CLOSE, FAR, Context, gap_to
from suchas.attributes.routes.documents import series_of
from suchas.attributes.routes.names import Form
from suchas.attributes.routes.phrases import listed_terms
from suchas.attributes.routes.shapes import Found, Kind
from suchas.attributes.routes.windows import among, passage_spans, running
from suchas.query.search import Features
from suchas.text.tokens import Mark, Word, mix
from suchas.text.wordlists import UNREALISED

_LONGEST_INFIX = 7
_TOPICAL = 0.4  # the share of `about` that makes a passage one on the set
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
        self._keep(found.where(whole & ~is_name))
        side = (self.owner * 2 + self.after)[~self.found.nested]
        ordinal = np.zeros(len(self.owner), np.int64)
        ordinal[~self.found.nested] = np.where(side % 2, places(side), places(side[::-1])[::-1])
        kept = self._is_worth_judging(ordinal)
        self.ordinal = ordinal[kept]
        self._keep(self.found.where(kept))
        self.gap_before = windows.marks[self.first] & Mark.GAP
        self.gap_after = marks[self.tokens + self.last - self.first] & Mark.GAP

    def _keep(self, found: Found) -> None:
        text, windows, owner = self.text, self.text.windows, self.text.windows.owner[found.first]
        self.found, self.owner, self.first, self.last = found, owner, found.first, found.last
        self.tokens, self.is_named = windows.tokens[found.first], text.is_named[owner]
        self.after = found.first >= text.name_last[owner]
        # The words between the name and the value run from `near` to `far`.
        self.near = np.where(self.after, text.name_last[owner], found.last)
        self.far = np.maximum(np.where(self.after, found.first, text.name_first[owner]), self.near)
        self.lines = self._between(windows.has(Mark.LINE))
        self.is_kin = (text.question.kinship(found.term) > 0) | (text.question.kind is not Kind.TEXT)
        self.cue, self.next_cue = self._either_side(text.is_cue)

    def _either_side(self, flags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nearest flagged position before each value, and after it."""
        windows = self.text.windows
        return windows.before(flags, self.first, self.owner), windows.after(flags, self.last, self.owner)

    def _gap(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        return np.minimum(gap_to(before, self.first), gap_to(after, self.last - 1))

    def _between(self, flags: np.ndarray) -> np.ndarray:
        """How many of the gaps between each value and its name are flagged."""
        sums = running(flags)
        return sums[np.minimum(self.far + 1, len(flags))] - sums[self.near + ~self.is_named]

    def _nearest(self, distance: np.ndarray) -> np.ndarray:
        """How much farther each value is than the nearest of its passage that is of the examples' kin."""
        nearness = highest(self.owner, (FAR - distance) * self.is_kin, self.text.windows.count)
        return distance - (FAR - nearness[self.owner])

    def _slack(self, word: np.ndarray, idle: np.ndarray) -> np.ndarray:
        """How many idle words stand in the stretch that holds each value, its name and a `word`; NaN for -1.

        It is looser if nothing binds the value to the rest: "Ottawa, Ontario", "a vote in 1994,", "the Niger and".
        """
        text, windows = self.text, self.text.windows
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
        loose |= text.is_aside[self.first] & ~text.is_aside[word] & (self.first < word)
        slack = idle[end] - idle[start] - (idle[self.last] - idle[self.first]) + _LOOSE * loose
        return np.where(word >= 0, slack, np.nan)

    def candidates(self) -> ValueCandidates:
        text, found = self.text, self.found
        features = {name: values[self.owner] for name, values in text.features.items()} | self._features()
        last = self.tokens + self.last - self.first
        name = text.passages.name.where(self.owner)
        routes = self._routes(features)
        return ValueCandidates(
            name.member, self.tokens, last, last, found.identity, found.term, name.first, routes, features
        )

    def _is_worth_judging(self, ordinal: np.ndarray) -> np.ndarray:
        """Most names in a sentence have nothing to recommend them, and a line that names a member is about that one."""
        text, windows, members = self.text, self.text.windows, self.text.question.members
        prose, cues = text.passages.is_prose[self.owner], running(text.is_cue)
        promising = text.question.is_promising(text.passages.first) | (text.features["passage.topic"] >= _TOPICAL)
        close = (self.far - self.near <= CLOSE) | ~prose & (ordinal < 5)
        telling = self.is_kin | close & (promising | ~text.is_named)[self.owner]
        telling |= (self._gap(self.cue, self.next_cue) <= CLOSE) | (cues[self.last] > cues[self.first])
        telling |= text.passages.number[self.owner] == 0
        telling &= ~(prose & self._is_unrealised())
        if not text.question.may_echo:
            telling &= (self.first < text.name_first[self.owner]) | (self.last > text.name_last[self.owner])
        at = np.flatnonzero(telling & self.is_named & (self.lines > 0))
        start, end = passage_spans(windows.corpus, self.tokens[at])
        is_sure = members.accepted[members.mentions.member] & (members.mentions.form < Form.INSIDE)
        names = members.mentions.first[is_sure], text.passages.name.first[text.is_named & ~text.passages.is_prose]
        for tokens in map(np.sort, names):
            telling[at] &= np.searchsorted(tokens, start) == np.searchsorted(tokens, end)
        # A name is its own value only under the heading's word: "Capital: Monaco".
        echo = members.names.is_name(text.passages.name.member[self.owner], windows.spelling(self.first, self.last))
        telling[echo] &= (gap_to(self.cue, self.first)[echo] <= 2) & (text.connector(self.first[echo]) == 0)
        return telling

    def _is_unrealised(self) -> np.ndarray:
        """Whether the heading's word before each value tells of what did not happen: "applied to join", "never won"."""
        windows = self.text.windows
        terms = listed_terms(windows.corpus, UNREALISED)
        hedged = np.roll(among(np.sort(terms[terms >= 0]), windows.words), 1)
        hedged &= ~windows.has(Mark.CAPITAL | Mark.SENTENCE)
        return (gap_to(self.cue, self.first) <= CLOSE) & (self.text.flag(hedged, self.cue) > 0)

    def _features(self) -> Features:
        text, windows, first, last, owner = self.text, self.text.windows, self.first, self.last, self.owner
        cue, next_cue = self.cue, self.next_cue
        to_cue = gap_to(cue, first), gap_to(next_cue, last - 1)
        topic, heading = self._either_side(text.is_topic), self._either_side(text.is_heading)
        # A value may end in the heading's word, and so say what it is: "National League".
        heading = np.where(text.is_heading[last - 1] & (last - first > 1), last - 1, heading[0]), heading[1]
        to_topic, (rival, next_rival) = self._gap(*topic), self._either_side(text.is_rival)
        previous, following = text.neighbours(first, last)
        # What `about` has in the words that follow the value, and in the stretch from its name to it.
        stretch = np.minimum(first, text.name_first[owner]), np.maximum(last, text.name_last[owner])
        stretch = np.where(self.is_named, stretch[0], first), stretch[1]
        beside, along = text.question.members.topic.within(
            windows, windows.around(first, last, 0, 5), windows.around(*stretch, 5, 5)
        )
        nearer = np.where(to_cue[0] <= to_cue[1], cue, next_cue)
        slack = np.fmin(self._slack(cue, text.idle), self._slack(next_cue, text.idle))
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
            "value.aside": text.is_aside[first],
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
            "topic.slack": np.fmin(*(self._slack(word, text.idle) for word in topic)),
            "heading.slack": np.fmin(*(self._slack(word, text.spoken) for word in heading)),
            "heading.distance": self._gap(*heading),
            "cue.share": text.flag(text.cue_share, nearer),
            "cue.breaks": np.where(nearer >= 0, np.abs(text.breaks[nearer + 1] - text.breaks[first + 1]), np.nan),
            "value.breaks": text.breaks[self.far] - text.breaks[self.near],
            "value.previous": previous,
            "value.next": following,
            "value.topic": beside,
            "stretch.topic": along,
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
        stated = features["heading.distance"] <= CLOSE
        topical = (features["topic.distance"] <= CLOSE) & (features["topic.nearest"] <= 0)
        topical &= features["passage.topic"] >= _TOPICAL
        closest = (features["value.nearest"] <= 0) & (distance <= CLOSE)
        label = route("label", named, windows.words[opener], np.minimum(first - opener, 4), nested)
        before = wording[first] - wording[np.maximum(first - 2, windows.bounds[owner])]
        kinds = named, prose, self.is_kin | cued, cued, cued & stated, topical, closest, features["value.has_cue"] > 0
        return {
            "layout": np.where(named & (~prose | (distance <= _LONGEST_INFIX)), layout, NO_ROUTE),
            "label": np.where((opener >= 0) & (~prose | (self.gap_before & Mark.COLON > 0)), label, NO_ROUTE),
            "infix": np.where(named, np.where(distance <= _LONGEST_INFIX, between, NO_ROUTE), position * prose),
            "before": route("before", setting, before, self.gap_before),
            "word": np.where(gap_to(word, first) <= 5, route("word", setting, windows.words[word]), NO_ROUTE),
            "rule": route("rule", *kinds),
        }
