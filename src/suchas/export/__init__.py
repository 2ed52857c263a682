"""Write a result in the formats that other tools read. The command, the API and the app all come through here."""

from __future__ import annotations

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from suchas.collector import collector_paused
from suchas.errors import SuchasError, require
from suchas.export.atomic import check_writable, write_atomically
from suchas.export.options import ExportOptions
from suchas.export.overwriting import check_replaceable
from suchas.export.rows import cited_sources
from suchas.model import ResultTable
from suchas.sources.files.own import origin_of, remember

__all__ = ["FORMATS", "ExportOptions", "Format", "check", "format_of", "left_out", "remembered", "render", "write"]


@dataclass(frozen=True)
class Format:
    """One export format: how it is named, and what writes it."""

    title: str
    endings: tuple[str, ...]  # the first is the one to give a new file
    media_type: str
    writer: str  # "module.function" in this package, imported on first use
    binary: bool = False
    needs: tuple[str, str] | None = None  # an optional module, and the extra that brings it


DEFAULTS = ExportOptions()

_TSV = "text/tab-separated-values"
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_PARQUET = "application/vnd.apache.parquet"

FORMATS = {
    "csv": Format("CSV", (".csv",), "text/csv", "plain.wide_csv"),
    "tsv": Format("TSV", (".tsv", ".tab"), _TSV, "plain.wide_tsv"),
    "xlsx": Format("Excel workbook, with evidence", (".xlsx",), _XLSX, "workbook.xlsx", binary=True),
    "long-csv": Format("Long CSV, for OpenRefine", (".long.csv",), "text/csv", "plain.long_csv"),
    "json": Format("JSON", (".json",), "application/json", "plain.whole_json"),
    "jsonl": Format("JSON Lines", (".jsonl", ".ndjson"), "application/x-ndjson", "plain.json_lines"),
    "parquet": Format("Parquet", (".parquet",), _PARQUET, "frames.parquet", True, needs=("polars", "parquet")),
    "markdown": Format("Markdown table", (".md", ".markdown"), "text/markdown", "plain.markdown"),
    "list": Format("Plain list of names", (".txt",), "text/plain", "plain.names"),
    "html": Format("HTML report", (".html", ".htm"), "text/html", "report.report"),
    "spacy": Format("spaCy EntityRuler patterns", (".spacy.jsonl",), "application/x-ndjson", "spacy.spacy_patterns"),
    "wikitable": Format("Wikitable", (".wiki", ".wikitext"), "text/plain", "wikitext.wikitable"),
    "infobox": Format("Infobox stubs", (".infobox.wiki",), "text/plain", "wikitext.infoboxes"),
    "quickstatements": Format("QuickStatements V1", (".qs",), "text/plain", "wikidata.quickstatements"),
    "mixnmatch": Format("Mix'n'match catalogue", (".mixnmatch.tsv",), _TSV, "wikidata.mixnmatch"),
}


def format_of(path: str | Path) -> str:
    """The format whose ending is the longest that `path` has."""
    name = Path(path).name.lower()
    fits = {ending: format for format, spec in FORMATS.items() for ending in spec.endings if name.endswith(ending)}
    if not fits:
        endings = ", ".join(spec.endings[0] for spec in FORMATS.values())
        raise SuchasError(f'The ending of "{path}" names no format. Choose one with --format, or use one of {endings}.')
    return fits[max(fits, key=len)]


def check(format: str, options: ExportOptions = DEFAULTS) -> Format:
    """Raise now whatever `render` would raise for any result."""
    if format not in FORMATS:
        raise SuchasError(f'There is no format "{format}". Choose one of {", ".join(FORMATS)}.')
    spec = FORMATS[format]
    if spec.needs:
        require(*spec.needs, f"Writing {spec.title}")
    if format == "quickstatements" and not (options.properties or options.create):
        raise SuchasError(
            "QuickStatements needs to know what to write. Map attributes to properties, as in "
            "--property born=P569, or pass --create to make items for missing entities."
        )
    return spec


def render(result: ResultTable, format: str, options: ExportOptions = DEFAULTS) -> bytes:
    """The bytes of a file in `format`. Text is UTF-8."""
    module, function = check(format, options).writer.split(".")
    with collector_paused():
        return getattr(import_module(f"{__name__}.{module}"), function)(result, options)


def left_out(result: ResultTable, format: str, options: ExportOptions = DEFAULTS) -> list[str]:
    """Sentences that say what of `result` the format could not take."""
    if format != "quickstatements":
        return []
    from suchas.export import wikidata

    return wikidata.left_out(result, options)


def write(result: ResultTable, path: str | Path, format: str | None = None, options: ExportOptions = DEFAULTS) -> None:
    """Write `path` whole or not at all, in `format` or in the one that its ending names. Never replace a source."""
    format = format or format_of(path)
    check_writable(path)
    if origin_of(os.path.expanduser(path)) != "export":
        check_replaceable(path, cited_sources(result))
    write_atomically(path, remembered(result, render(result, format, options)))


def remembered(result: ResultTable, content: bytes) -> bytes:
    """`content`, an export of `result`, which no folder will now offer as a source, wherever it is saved or copied."""
    remember(content, cited_sources(result))
    return content
