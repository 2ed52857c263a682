"""Time the reading of one table from each kind of file, against the same table as an HTML page.

    python benchmarks/files.py [ROWS]...

Each figure is the CPU time of a whole query, and its ratio to that for the page.
"""

from __future__ import annotations

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import suchas

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import office_files as files


def contents(count: int) -> dict[str, str | bytes]:
    rows = [[f"{files.word()} {files.word()}", files.word(), str(1000 + n % 900)] for n in range(count)]
    rows[:2] = files.ROWS[:2]
    table = [files.HEADER, *rows]

    def fill(book: Any) -> None:
        sheet = book.add_worksheet()
        for number, row in enumerate(table):
            sheet.write_row(number, 0, row)

    return {
        "html": "<table>" + "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in table) + "</table>",
        "csv": files.delimited(table),
        "json": json.dumps([dict(zip(files.HEADER, row, strict=True)) for row in rows]),
        "xlsx": files.workbook(fill),
        "docx": files.word_file(table),
        "pdf": files.pdf(*[files.drawn([files.HEADER, *rows[at : at + 40]]) for at in range(0, count, 40)]),
    }


def measure(count: int, folder: Path) -> dict[str, float]:
    seconds = {}
    for kind, content in contents(count).items():
        path = folder / f"table.{kind}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        start = time.process_time()
        found = len(suchas.expand(files.SEEDS, sources=path))
        seconds[kind] = time.process_time() - start
        if found != count:
            raise SystemExit(f"{kind}: {found:,} rows of {count:,}")
    return seconds


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure(10, Path(folder))  # imports
        for count in map(int, sys.argv[1:] or ["200", "2000", "20000"]):
            seconds = measure(count, Path(folder))
            figures = (f"{kind} {spent:.2f} s ({spent / seconds['html']:.1f}x)" for kind, spent in seconds.items())
            print(f"{count:,} rows:", ", ".join(figures))


if __name__ == "__main__":
    main()
