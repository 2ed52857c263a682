"""Data frames, and Parquet. Attributes stay text, so that "01234" and "NA" stay what they are."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from suchas.errors import require
from suchas.export.controls import printable
from suchas.export.options import ExportOptions
from suchas.export.rows import Cell, wide_header, wide_rows
from suchas.model import ResultTable
from suchas.userfiles.layout import OWN_COLUMNS

if TYPE_CHECKING:
    import pandas
    import polars


def to_pandas(result: ResultTable) -> pandas.DataFrame:
    library = require("pandas", "pandas", "Result.to_pandas()")
    return library.DataFrame(_rows(result), columns=_header(result)).astype(_types(result, "string"))


def to_polars(result: ResultTable) -> polars.DataFrame:
    library = require("polars", "polars", "Result.to_polars()")
    return library.DataFrame(_rows(result), schema=_types(result, str), orient="row")


def parquet(result: ResultTable, options: ExportOptions) -> bytes:
    file = io.BytesIO()
    to_polars(result).write_parquet(file)
    return file.getvalue()


def _header(result: ResultTable) -> list[str]:
    return list(map(printable, wide_header(result)))


def _rows(result: ResultTable) -> list[list[Cell | None]]:
    return [[(printable(cell) or None) if isinstance(cell, str) else cell for cell in row] for row in wide_rows(result)]


def _types(result: ResultTable, text: object) -> dict[str, object]:
    header = _header(result)
    if result.sheet:
        return dict.fromkeys(header, text)
    own = dict(zip(OWN_COLUMNS, header[-len(OWN_COLUMNS) :], strict=True))
    return dict.fromkeys(header, text) | {own["score"]: float, own["seed"]: bool}
