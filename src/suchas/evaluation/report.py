"""Scores as text: Markdown tables that also line up in a terminal."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import isnan

from suchas.evaluation.comparison import BASELINES, Comparison, Trial
from suchas.evaluation.gold import GoldScores
from suchas.export.controls import one_line

_NAMED = 10
_IMPORTANT = 15
_SOURCES = {"w": "prose", "q": "query log", "t": "tables", "k": "Wikipedia dump"}


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Names on the left, and figures aligned on the right."""
    lines = [[one_line(cell).replace("|", r"\|") for cell in line] for line in (header, *rows)]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    padded = ([line[0].ljust(widths[0]), *map(str.rjust, line[1:], widths[1:])] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in padded)


def figure(score: float | None) -> str:
    return "-" if score is None or isnan(score) else f"{score:.3f}"


def describe_gold(scores: GoldScores) -> str:
    cut = scores.accepted
    paragraphs = [
        f"{scores.returned:,} returned and {scores.wanted:,} wanted, seeds aside.\n"
        f"AP {scores.average_precision:.3f}, coverage {scores.coverage:.1%}.\n"
        f"At the cut-off ({cut.rank:,} accepted): "
        f"precision {cut.precision:.3f}, recall {cut.recall:.3f}, F1 {cut.f1:.3f}."
    ]
    columns = 4 if any(one.attribute_precision is not None for one in scores.at) else 3
    rows = [[f"{one.rank:,}", *map(figure, (one.precision, one.recall, one.attribute_precision))] for one in scores.at]
    if rows:
        paragraphs.append(table(["K", "P@K", "R@K", "Attribute P@K"][:columns], [row[:columns] for row in rows]))
    for title, names in (("Not returned", scores.missed), ("Accepted, but not in the gold list", scores.wrong)):
        if names:
            more = f"; and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
            paragraphs.append(one_line(f"{title}: {'; '.join(names[:_NAMED])}{more}"))
    return "\n\n".join(paragraphs) + "\n"


def describe_comparison(found: Comparison) -> str:
    paragraphs = [
        f"{found.members:,} yes and {found.others:,} no, in {found.folds} folds. AP is the mean over the folds, among "
        "the names that a system proposes.\np is from a paired test; under 0.05, a gap is unlikely to be chance.",
        _trials("System", found.systems, found),
    ]
    if found.ablations:
        paragraphs.append(_trials("Features", found.ablations, found))
    if found.absent:
        absent = ", ".join(f"{source} ({_SOURCES[source]})" for source in found.absent)
        paragraphs.append(f"Left out, since the sources give no such features: {absent}.")
    if found.importances:
        paragraphs.append(describe_importances("Feature of ES-all", found.importances))
    return "\n\n".join(paragraphs) + "\n"


def describe_importances(title: str, importances: Mapping[str, float]) -> str:
    return table([title, "Importance"], [[name, f"{share:.1%}"] for name, share in importances.items()][:_IMPORTANT])


def _trials(title: str, trials: Mapping[str, Trial], found: Comparison) -> str:
    rows = [
        [name, figure(trial.average_precision), f"{trial.coverage:.1%}"]
        + [figure(None if name == base else trial.p_value(found.systems[base])) for base in BASELINES]
        for name, trial in trials.items()
    ]
    return table([title, "AP", "Coverage", *(f"p vs {base}" for base in BASELINES)], rows)
