"""Label every record of a region: its name, and the attributes that the seeds' records show inside their text."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from suchas.extractors.records.arrays import Array
from suchas.extractors.records.config import RecordConfig
from suchas.extractors.records.labels.crf import NAME, OTHER
from suchas.extractors.records.labels.features import rich_features, separator_features
from suchas.extractors.records.labels.free_order import by_votes, field_keys
from suchas.extractors.records.labels.graph import Symbols
from suchas.extractors.records.labels.learning import TrainingBatch, decode, learn
from suchas.extractors.records.labels.segments import Cuts, Segments, lay_labels, learn_cuts, list_segments
from suchas.extractors.records.labels.tokens import Span, Tokens, Window, tokenise, with_tags
from suchas.extractors.records.outline import Outline
from suchas.extractors.records.region import Item, Region, Stretch

# The graph is quadratic in the records that it joins, so only the first batch is learnt from.
_BATCH = 500
_SHORT_LINE = 25
_LONG_LINE = 300
_MOST_LINES = 40

Labels = dict[int, list[Stretch]]
"""One record's stretches of text, by label: NAME, then the attributes in order."""


def label_records(
    outline: Outline, region: Region, derived: Sequence[dict[int, Stretch]], config: RecordConfig
) -> list[Labels]:
    """`derived` has, for each attribute, its stretch in the seeds' records."""
    by_label = dict(enumerate([{at: (own.start, own.end) for at, own in region.seeds.items()}, *derived], NAME))
    reader = _Reader(outline, region, by_label, config.features == "rich")
    order = [*region.seeds, *(at for at in range(len(region.items)) if at not in region.seeds)]
    first, *rest = (sorted(order[at : at + _BATCH]) for at in range(0, len(order), _BATCH))
    labels: list[Labels] = [{} for _ in region.items]

    longest = config.max_length * (3 if reader.name_only else 1)
    tokens = reader.tokens(first)
    spans = _spans(tokens, first, by_label)
    cuts = learn_cuts(tokens, spans) if config.features == "rich" else None
    segments = list_segments(tokens, cuts, spans, len(by_label) + 1, longest)
    labelled = np.array([at in region.seeds for at in first])
    known = np.array([[True, *(at in own or at not in region.seeds for own in by_label.values())] for at in first])
    features = _features(outline, tokens, segments, cuts)
    training = TrainingBatch(segments.lattice, features, lay_labels(segments, spans), labelled, known)
    model, labelling = learn(training, lambda: _symbols(outline, tokens, segments), config)
    if cuts and len(by_label) > 2:
        labelling = by_votes(
            training,
            field_keys(tokens, segments, cuts),
            labelling,
            lambda shift: decode(training.lattice, model.scores(training.lattice, features) + shift, config),
        )
    _collect(labels, first, tokens, segments, labelling)
    for batch in rest:
        tokens = reader.tokens(batch)
        segments = list_segments(tokens, cuts, [], len(by_label) + 1, max(longest, training.lattice.length.max()))
        scores = model.scores(segments.lattice, _features(outline, tokens, segments, cuts))
        _collect(labels, batch, tokens, segments, decode(segments.lattice, scores, config))
    for label, stretches in by_label.items():
        for at, stretch in stretches.items():
            labels[at][label] = [stretch]
    return labels


class _Reader:
    """Picks the lines of each record that are worth labelling."""

    def __init__(
        self, outline: Outline, region: Region, by_label: dict[int, dict[int, Stretch]], selective: bool
    ) -> None:
        self.outline, self.items, self.selective = outline, region.items, selective
        self.name_only = selective and len(by_label) == 1
        self.paths, self.reach, self.lines = set(), _LONG_LINE, _MOST_LINES
        for stretches in by_label.values():
            for at, (start, end) in stretches.items():
                item = region.items[at]
                for line in outline.lines_in(start, end):
                    self.paths.add(outline.paths[outline.owners[line]])
                    self.reach = max(self.reach, 2 * (end - max(outline.line_starts[line], item.start)))
                    self.lines = max(self.lines, 2 * abs(line - outline.line_at(item.head_start)))

    def tokens(self, batch: list[int]) -> Tokens:
        windows = [window for record, at in enumerate(batch) for window in self._windows(record, self.items[at])]
        return tokenise(self.outline, windows)

    def _windows(self, record: int, item: Item) -> list[Window]:
        outline = self.outline
        head = outline.line_at(item.head_start)
        lines = (
            outline.lines_in(item.head_start, item.head_end)
            if self.name_only
            else outline.lines_in(item.start, item.end)
        )
        windows = []
        for line in range(max(lines.start, head - self.lines), min(lines.stop, head + self.lines + 1)):
            start, end = max(outline.line_starts[line], item.start), min(outline.line_ends[line], item.end)
            if (
                end - start < _SHORT_LINE
                or line == head
                or not self.selective
                or outline.paths[outline.owners[line]] in self.paths
            ):
                if end - start > self.reach:
                    end = max(outline.text.rfind(" ", start, start + self.reach), start + self.reach // 2 + 1)
                windows.append(Window(record, start, end, line, line - head, line == lines[-1]))
        return windows


def _spans(tokens: Tokens, batch: list[int], by_label: dict[int, dict[int, Stretch]]) -> list[Span]:
    spans: list[Span] = []
    for label, stretches in by_label.items():
        for at, (start, end) in stretches.items():
            record = batch.index(at)
            low, high = tokens.record.searchsorted((record, record + 1)).tolist()
            first = low + int(tokens.ends[low:high].searchsorted(start, "right"))
            after = low + int(tokens.starts[low:high].searchsorted(end))
            if first < after and all(after <= other.first or other.after <= first for other in spans):
                spans.append(Span(first, after, label))
    return spans


def _features(outline: Outline, tokens: Tokens, segments: Segments, cuts: Cuts | None) -> Array:
    return (
        rich_features(outline, tokens, segments, cuts.words) if cuts else separator_features(outline, tokens, segments)
    )


def _symbols(outline: Outline, tokens: Tokens, segments: Segments) -> list[Symbols]:
    """Each record's pieces of text, with the tags between them."""
    tagged, pieces = with_tags(outline, tokens), segments.lattice.length == 1
    first, after = segments.first[pieces], segments.after[pieces]
    symbols, places = tagged.symbols.tolist(), tagged.places[first].tolist()
    for place, word in zip(places, np.add.reduceat(tokens.words, first).tolist(), strict=True):
        symbols[place] = word
    edges = [0, *np.cumsum(segments.lattice.sizes).tolist()]
    records = []
    for low, high in pairwise(edges):
        own = set(places[low:high])
        stop = int(tagged.places[after[high - 1] - 1]) + 2
        kept = [at for at in range(max(places[low] - 1, 0), min(stop, len(symbols))) if at in own or symbols[at] < 0]
        positions = [0, *np.cumsum([at in own for at in kept]).tolist()]
        records.append(Symbols([symbols[at] % (1 << 40) for at in kept], positions))
    return records


def _collect(labels: list[Labels], batch: list[int], tokens: Tokens, segments: Segments, labelling: Array) -> None:
    """Turn labelled segments into stretches. Neighbours with one label are a long value laid in several."""
    used = np.flatnonzero(labelling > OTHER)
    first, after = segments.first[used], segments.after[used]
    columns = (
        segments.lattice.record[used],
        labelling[used],
        first,
        after,
        tokens.starts[first],
        tokens.ends[after - 1],
    )
    previous = None
    for record, label, first_token, after_token, start, end in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        stretches = labels[batch[record]].setdefault(label, [])
        if previous == (record, label, first_token):
            start = stretches.pop()[0]
        stretches.append((start, end))
        previous = (record, label, after_token)
