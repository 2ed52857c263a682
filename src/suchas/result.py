"""What a run returns."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from suchas import export
from suchas.export import frames, schema
from suchas.model import Entity, ResultTable
from suchas.text.folding import key

if TYPE_CHECKING:
    import pandas
    import polars

_RANK = re.compile(r"is number \d+ of \d+")


@dataclass(frozen=True)
class Result(ResultTable):
    """A table that can explain and save itself."""

    explainer: Callable[[str], str] | None = field(default=None, repr=False, compare=False)

    def __repr__(self) -> str:
        names = [repr(entity.name) for entity in self.entities[:5]] + ["..."] * (len(self) > 5)
        return f"<Result of {len(self):,} entities [{', '.join(names)}], columns {list(self.columns)}>"

    def explain(self, name: str) -> str:
        """Say why `name` ranks where it does, or why it is absent."""
        return self.explainer(name) if self.explainer else "This result was not made by a run, so it holds no reasons."

    def reordered(self, entities: Iterable[Entity]) -> Result:
        """This result with some of its entities in another order, which `explain` then counts by."""
        rows = tuple(entities)

        def explain(name: str) -> str:
            wanted = key(name)
            rank = next((n for n, row in enumerate(rows, 1) if wanted in map(key, (row.name, *row.aliases))), None)
            place = f"is number {rank} of {len(rows)}" if rank else "is past the rows that you asked for"
            return _RANK.sub(place, self.explain(name), count=1)

        return replace(self, entities=rows, explainer=explain)

    def to_dict(self) -> dict[str, Any]:
        """Everything in the result, as plain values. This is what `--format json` prints."""
        return schema.dump(self)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Result:
        """The result that `to_dict` gave `data` for."""
        return cls(**schema.load(data))

    def to_pandas(self) -> pandas.DataFrame:
        """One row for each entity, with the columns of the CSV export."""
        return frames.to_pandas(self)

    def to_polars(self) -> polars.DataFrame:
        """One row for each entity, with the columns of the CSV export."""
        return frames.to_polars(self)

    def save(self, path: str | Path, format: str | None = None, **options: Any) -> None:
        """Write a file in `format`, or in the one that its ending names. `options` are those of `ExportOptions`."""
        export.write(self, path, format, export.ExportOptions(**options))

    def _repr_html_(self) -> str:
        from suchas.export.report import notebook_table

        return notebook_table(self)
