"""Each folder of tests/cases has sources, seeds, and the table that the command must give. The data is invented."""

import csv
import io
from pathlib import Path

import pytest
from click.testing import CliRunner

from suchas.cli import main

CASES = Path(__file__).parent / "cases"
KINDS = [
    "address-column",
    "bare-superscript-note",
    "ditto-marks",
    "embedded-app-state",
    "json-ld-only",
    "notes-shorten-a-table",
    "one-page-per-item",
    "price-split-in-spans",
    "rating-in-attribute",
    "same-name-twice",
    "saved-page-side-files",
    "second-file-drops-rows",
    "second-file-respells-names",
    "sentence-a-line",
    "several-pages",
    "sponsored-cards",
    "struck-out-old-price",
    "table-continued-without-header",
    "table-in-comment",
    "value-in-machine-attribute",
]


@pytest.mark.parametrize("kind", KINDS)
def test_the_command_gives_the_expected_table(kind):
    case = CASES / kind
    arguments = ["expand", "--seeds", str(case / "seeds.csv"), "--from", str(case / "sources"), "--format", "csv"]
    if (case / "about.txt").exists():
        arguments += ["--about", (case / "about.txt").read_text().strip()]
    done = CliRunner().invoke(main, arguments)
    assert done.exit_code == 0, done.output
    header, *expected = csv.reader(io.StringIO((case / "expected.csv").read_text(encoding="utf-8")))
    rows = csv.DictReader(io.StringIO(done.stdout.removeprefix("\ufeff")))
    # A spreadsheet's guard on a cell that starts like a formula is no part of its text.
    assert sorted([row[column].removeprefix("'") for column in header] for row in rows) == sorted(expected)
