"""The output options that the commands share. Results go to standard output or a file, notes to standard error."""

from __future__ import annotations

import functools
import io
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from suchas import export, limits
from suchas.cli import table
from suchas.cli.query_options import Command, with_options
from suchas.errors import SuchasError
from suchas.export import atomic
from suchas.export.controls import one_line, printable
from suchas.export.overwriting import check_replaceable, lost_input
from suchas.export.rows import has_wiki, tally, unexplained_seeds
from suchas.sources.files.own import origin_of
from suchas.text.wording import counted, some
from suchas.userfiles.content import STANDARD_INPUT

if TYPE_CHECKING:
    from suchas.result import Result

TABLE = "table"
LISTED = 5  # how many skipped sources or absent seeds are named


@dataclass(frozen=True)
class Output:
    """Where and in which format the user wants a result."""

    format: str = TABLE
    path: Path | None = None
    options: export.ExportOptions = export.DEFAULTS
    columns: tuple[str, ...] = ()  # the attributes to keep; all, if there are none

    def check(self, inputs: Sequence[str] = ()) -> None:
        """Fail now, not after the work, if the result could not be written or would replace one of `inputs`."""
        if self.path:
            check_output(self.path, inputs)
        if self.format == TABLE:
            return
        spec = export.check(self.format, self.options)
        if spec.binary and not self.path and sys.stdout.isatty():
            raise click.UsageError(f"A terminal cannot show {self.format}. Add -o result{spec.endings[0]}.")

    def show(self, result: Result, explain: str | None = None, summary: str | None = None) -> None:
        """Write the result, then its notes. The explanation of a name takes the place of a printed table.

        `summary` takes the place of the count of what was found, and of the note on columns left empty.
        """
        result = _with_columns(result, self.columns) if self.columns else result
        if explain is None:
            self._show_result(result, summary)
        elif self.format == TABLE and not self.path:
            say(printable(result.explain(explain)).rstrip() + "\n")
        else:
            self._show_result(result, summary)
            click.echo(printable(result.explain(explain)).rstrip(), err=True)
        show_report(result)

    def _show_result(self, result: Result, summary: str | None) -> None:
        hidden: Sequence[str] = ()
        if self.format != TABLE:
            self._write(export.remembered(result, export.render(result, self.format, self.options)))
        elif self.path:
            self._write(export.remembered(result, click.unstyle(table.draw(result, None)[0]).encode()))
        elif len(result):
            text, hidden = table.draw(result, shutil.get_terminal_size().columns if sys.stdout.isatty() else None)
            if not sys.stdout.isatty():  # as in `> pages/table.txt`
                export.remembered(result, click.unstyle(text).encode())
            say(text)
        note((summary or _summary(result)) + (f" Wrote {self.path}." if self.path else ""))
        if not summary and (empty := _unfilled(result)):
            note(f"No values were found for {_quoted(empty)}. Check the examples' values against the sources.")
        if hidden:
            note(f"No room for {_quoted(hidden, 12)}. Choose with --column, or add -o result.xlsx.")
        for sentence in export.left_out(result, self.format, self.options):
            note(sentence)

    def _write(self, content: bytes) -> None:
        if self.path:
            atomic.write_atomically(self.path, content)
        else:
            say(content)


def _with_columns(result: Result, wanted: Sequence[str]) -> Result:
    """`result` with only the `wanted` columns. An unknown one gets a note, since an error would waste the run."""
    known = {column.casefold(): column for column in result.columns}
    if unknown := [name for name in wanted if name.casefold() not in {"name", *known}]:
        note(f"There is no column {_quoted(unknown)}. The attributes are: {_quoted(result.columns, 30) or 'none'}.")
    kept = tuple(dict.fromkeys(known[name.casefold()] for name in wanted if name.casefold() in known))
    entities = (
        replace(entity, attributes={name: entity.attributes[name] for name in kept if name in entity.attributes})
        for entity in result
    )
    return replace(result, entities=tuple(entities), columns=kept)


def check_output(path: str | Path, inputs: Sequence[str]) -> None:
    """Fail now, not after the work, if `path` could not be written or would replace one of `inputs`."""
    atomic.check_writable(path)
    check_replaceable(path, [each for given in inputs for each in _read_through(given)])
    if STANDARD_INPUT in inputs and _is_on_standard_input(Path(path).expanduser()):
        raise lost_input(path)


def _read_through(given: str) -> list[str]:
    """The files and folders that an input stands for. A review stands for its own sources too."""
    path = os.path.expanduser(given)
    if origin_of(path) == "decisions":
        from suchas.review import read_review

        with suppress(SuchasError):  # a labelling sheet, or a damaged review, which is reported when it is read
            query = read_review(path).query
            return [given, *query.sources, query.own_wiki]
    return [] if given == STANDARD_INPUT else [given]


def _is_on_standard_input(path: Path) -> bool:
    """Whether standard input has the content of `path`, as after `cat FILE |`. The input can still be read."""
    if not path.is_file() or not 0 < path.stat().st_size <= limits.USER_FILE_BYTES:
        return False
    given = sys.stdin.buffer.read(limits.USER_FILE_BYTES + 1)
    sys.stdin = io.TextIOWrapper(io.BytesIO(given))
    return given == path.read_bytes()


def say(content: str | bytes) -> None:
    """Write to standard output. Text must already be free of a page's control characters."""
    if isinstance(content, str):
        encoding = sys.stdout.encoding or "utf-8"
        if not encoding.lower().startswith("utf"):
            content = content.replace("─", "-").replace("…", "~")
        content = content.encode(encoding, "replace").decode(encoding)
    try:
        click.echo(content, nl=False, color=False if os.environ.get("NO_COLOR") else None)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def note(message: str) -> None:
    """Write a line to standard error."""
    click.echo(one_line(message), err=True)


def show_report(result: Result) -> None:
    """Write a run's notes, absent seeds and skipped sources to standard error."""
    report = result.report
    for sentence in report.notes:
        click.echo(printable(sentence), err=True)
    if unsaid := unexplained_seeds(result):
        note(f"Not found in any source: {_quoted(unsaid)}.")
    for skipped in report.sources_skipped[:LISTED]:
        note(f"Skipped {skipped.source}: {skipped.reason}")
    if len(report.sources_skipped) > LISTED:
        note(f"Skipped {len(report.sources_skipped) - LISTED:,} more; --format json lists them all.")


def _summary(result: Result) -> str:
    if not len(result):
        return "Found nothing."
    seeds, found, below = tally(result)
    given = "category's members" if has_wiki(result) else counted(seeds, "seed") if seeds else "seeds"
    return (
        f"Found {found:,} beyond the {given}, in {counted(result.report.sources_used, 'source')}."
        + f" {below:,} more {'is' if below == 1 else 'are'} below the cut-off." * bool(below)
    )


def _unfilled(result: Result) -> list[str]:
    found = [entity for entity in result if not entity.seed]
    return [column for column in result.columns if found and not any(entity.cell(column) for entity in found)]


def _quoted(names: Sequence[str], most: int = LISTED) -> str:
    return some(names, most, quote='"')


def _parse_properties(ctx: click.Context, param: click.Parameter, pairs: Sequence[str]) -> dict[str, str]:
    parts = [pair.rpartition("=") for pair in pairs]
    if not all(column for column, _, _ in parts):
        raise click.BadParameter("write it as ATTRIBUTE=PROPERTY, such as born=P569.")
    return {column.strip(): target.strip() for column, _, target in parts}


_OPTIONS = (
    click.option(
        "--format",
        type=click.Choice([TABLE, *export.FORMATS], case_sensitive=False),
        metavar="FORMAT",
        help=f"One of {TABLE}, {', '.join(export.FORMATS)}. By default the ending of -o decides, else {TABLE}.",
    ),
    click.option("-o", "--output", "output_path", metavar="FILE", help="Write this file instead of printing."),
    click.option("--column", "columns", multiple=True, metavar="NAME", help="Keep only this attribute. Repeatable."),
    click.option("--label", default="", metavar="TEXT", help="spacy: the entity label. By default, --about."),
    click.option("--infobox", default="Infobox", metavar="TEMPLATE", help='infobox: such as "Infobox film".'),
    click.option(
        "--property",
        "properties",
        multiple=True,
        callback=_parse_properties,
        metavar="ATTRIBUTE=P123",
        help="quickstatements, mixnmatch: an attribute's Wikidata property. Repeat it for more.",
    ),
    click.option("--instance-of", default="", metavar="Q5", help="quickstatements, mixnmatch: the items' class."),
    click.option("--label-language", default="", metavar="CODE", help="quickstatements: the wiki's by default."),
    click.option("--create", is_flag=True, help="quickstatements: make items for entities checked as missing."),
)


def output_options(function: Command) -> Command:
    """Add the output options to a command, which receives them as `output`."""

    @functools.wraps(function)
    def with_output(
        *args: Any, format: str | None, output_path: str | None, columns: tuple[str, ...], **kwargs: Any
    ) -> Any:
        path = Path(output_path) if output_path and output_path != "-" else None
        try:
            options = export.ExportOptions(
                **{each.name: kwargs.pop(each.name) for each in fields(export.ExportOptions)}
            )
            format = format or (export.format_of(path) if path else TABLE)
        except SuchasError as error:
            raise click.UsageError(str(error)) from error
        return function(*args, output=Output(format, path, options, columns), **kwargs)

    return with_options(with_output, _OPTIONS)
