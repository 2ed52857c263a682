"""HTML: a report in one file, with nothing to load, and a small table for notebooks."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from html import escape
from importlib.resources import files

from suchas.export.controls import encode, printable
from suchas.export.options import ExportOptions
from suchas.export.plot import score_plot
from suchas.export.rows import (
    cell_text,
    claims,
    has_wiki,
    is_web_address,
    name_heading,
    score_text,
    status_text,
    tally,
    unexplained_seeds,
)
from suchas.model import ACCEPTED, Entity, Evidence, ResultTable, Value
from suchas.text.highlight import split_at

QUOTES = 3  # shown for each value
CHUNK = 100  # rows that the browser lays out together, once they come into view
EAGER_ROWS = 1_000  # the evidence of later rows is parsed when they are opened
NOTEBOOK_ROWS = 50
NOTES = 50

# A browser that runs scripts passes over <noscript> as plain text, many times faster than it builds elements.
_SCRIPT = (
    'document.addEventListener("toggle", event => {'
    ' const held = event.target.querySelector("noscript"); if (held) held.outerHTML = held.textContent; }, true);'
)
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(_SCRIPT.encode()).digest()).decode()
_POLICY = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{_SCRIPT_HASH}'"

_SourceLine = Callable[[str, str], str]


def report(result: ResultTable, options: ExportOptions) -> bytes:
    seeds = [entity.name for entity in result if entity.seed]
    title = result.about or (f"Things such as {' and '.join(seeds[:2])}" if seeds else "Result")
    title = escape(title[0].upper() + title[1:])
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    script = f"<script>{_SCRIPT}</script>" if len(result) > EAGER_ROWS else ""
    return encode(
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        f'<meta name="referrer" content="no-referrer">\n<title>{title}</title>\n'
        f"<style>\n{style}</style>{script}</head>\n"
        f"<body><h1>{title}</h1>\n{_overview(result)}\n{_notes(result)}\n{_entities(result)}\n"
        "<footer>Extracted by suchas. Check the evidence before you rely on a value.</footer></body></html>\n"
    )


def notebook_table(result: ResultTable) -> str:
    with_wiki = has_wiki(result)
    header = "".join(f"<th>{escape(text)}</th>" for text in [*_headings(result, with_wiki), "score"])
    rows = []
    for entity in result.entities[:NOTEBOOK_ROWS]:
        cells = [entity.name, *_cells(entity, result.columns, with_wiki), score_text(entity)]
        rows.append("<tr>" + "".join(f"<td>{escape(text)}</td>" for text in cells) + "</tr>")
    shown = f"The first {NOTEBOOK_ROWS} of " if len(result) > NOTEBOOK_ROWS else ""
    notes = "".join(f"<p>{escape(sentence)}</p>" for sentence in result.report.notes)
    return printable(  # the classes keep a notebook from reading "$5 to $6" as mathematics
        f'<div class="tex2jax_ignore mathjax_ignore"><table><thead><tr>{header}</tr></thead>'
        f"<tbody>{''.join(rows)}</tbody></table><p>{shown}{len(result):,} entities</p>{notes}</div>"
    )


def _headings(result: ResultTable, with_wiki: bool) -> list[str]:
    return [name_heading(result), *result.columns, *["wiki"] * with_wiki]


def _cells(entity: Entity, columns: Sequence[str], with_wiki: bool) -> list[str]:
    return [*[cell_text(entity, column) for column in columns], *[status_text(entity)] * with_wiki]


def _overview(result: ResultTable) -> str:
    if not len(result):
        return "<p>Nothing was found.</p>"
    seeds, found, _ = tally(result)
    given = {} if has_wiki(result) else {"given as seeds": seeds}  # `top` may have cut a category's members
    counts = {"found": found, **given, "sources used": result.report.sources_used}
    figures = "".join(f"<div><dt>{count:,}</dt><dd>{label}</dd></div>" for label, count in counts.items())
    return (
        f'<div class="overview"><dl class="card figures">{figures}</dl><figure class="card">'
        f"<figcaption>Score against rank</figcaption>{score_plot([entity.score for entity in result])}</figure></div>"
    )


def _notes(result: ResultTable) -> str:
    notes = [*result.report.notes, *[f'"{name}" was found in no source.' for name in unexplained_seeds(result)]]
    notes += [f"Skipped {skipped.source}: {skipped.reason}" for skipped in result.report.sources_skipped]
    if len(notes) > NOTES:
        notes[NOTES:] = [f"{len(notes) - NOTES:,} more are in the JSON export."]
    items = "".join(f"<li>{escape(sentence)}</li>" for sentence in notes)
    return items and f'<h2>Notes</h2><ul class="notes">{items}</ul>'


def _entities(result: ResultTable) -> str:
    if not len(result):
        return ""
    with_wiki = has_wiki(result)
    headings = _headings(result, with_wiki)
    sample = [[entity.name, *_cells(entity, result.columns, with_wiki)] for entity in result.entities[:CHUNK]]
    widths = [min(max(6, *map(len, column)) + 2, 32) for column in zip(headings, *sample, strict=True)]
    columns = " ".join(f"minmax(0, {width}fr)" for width in widths)
    least = sum(widths) * 0.8 + 2 * len(widths) + 16
    layout = f"--columns: {len(str(len(result))) * 0.6 + 0.4:.1f}rem {columns} 4rem; --least: {least:.0f}ch"
    head = "".join(f"<span>{escape(text)}</span>" for text in ["#", *headings, "score"])
    rows = list(_rows(result, with_wiki))
    chunks = [f'<div class="chunk">{"".join(rows[at : at + CHUNK])}</div>' for at in range(0, len(rows), CHUNK)]
    return (
        '<h2>Entities</h2><p class="hint">Open a row to see the quotes behind it.</p>'
        f'<div class="card entities"><div class="sheet" style="{layout}"><div class="head">{head}</div>\n'
        f"{''.join(chunks)}</div></div>"
    )


def _rows(result: ResultTable, with_wiki: bool) -> Iterator[str]:
    source_line = cache(_source_line)
    past_cut_off = False
    for rank, entity in enumerate(result, start=1):
        kind = "seed" if entity.seed else "below" if entity.score < ACCEPTED else "found"
        if kind == "below" and not past_cut_off:
            past_cut_off = True
            yield '<div class="end">The set ends here</div>'
        cells = "".join([f"<span>{escape(text)}</span>" for text in _cells(entity, result.columns, with_wiki)])
        support = f"<dl>{''.join(_support(entity, result.columns, source_line))}</dl>"
        if rank > EAGER_ROWS:
            support = f"<noscript>{support}</noscript>"
        yield (
            f'<details class="{kind}"><summary><span>{rank}</span><b>{escape(entity.name)}</b>{cells}'
            f'<i style="--s:{entity.score:.0%}">{score_text(entity)}</i></summary>{support}</details>\n'
        )


def _support(entity: Entity, columns: Sequence[str], source_line: _SourceLine) -> Iterator[str]:
    for place, (column, value) in enumerate(claims(entity, columns)):
        spellings = (entity.name, *entity.aliases) if place == 0 else (value.text, value.value)
        opening = (
            f'<dt class="rival"><small>{escape(column)}, outvoted' if value.rival else f"<dt><small>{escape(column)}"
        )
        other_names = (
            f"<small>also {escape('; '.join(entity.aliases))}</small>" if place == 0 and entity.aliases else ""
        )
        yield f"{opening}</small>{escape(value.value)}{other_names}</dt>"
        yield f"<dd>{_quotes(value, spellings, source_line)}</dd>"
    if is_web_address(entity.link):
        yield f"<dt><small>link</small></dt><dd>{_source_line(entity.link, '')}</dd>"


def _quotes(value: Value, spellings: Sequence[str], source_line: _SourceLine) -> str:
    if not value.evidence:
        return "<small>Given by you.</small>"
    quotes = [
        f"<blockquote>{_highlighted(item, spellings)}{source_line(item.source, item.retrieved)}</blockquote>"
        for item in value.evidence[:QUOTES]
    ]
    more = len(value.evidence) - QUOTES
    return "".join(quotes) + (f"<small>and {more:,} more</small>" if more > 0 else "")


def _highlighted(item: Evidence, spellings: Sequence[str]) -> str:
    before, found, after = split_at(item.quote, spellings)
    return f"{escape(before, False)}{found and f'<mark>{escape(found, False)}</mark>'}{escape(after, False)}"


def _source_line(source: str, retrieved: str) -> str:
    text = escape(source)
    if is_web_address(source):
        text = f'<a href="{text}">{text}</a>'
    return f"<small>{text}{retrieved and ', retrieved ' + escape(retrieved)}</small>"
