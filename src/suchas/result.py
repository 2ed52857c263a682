"""What a run returns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from suchas.model import Entity, Report


@dataclass(frozen=True)
class Result:
    """Entities in rank order, seeds included."""

    entities: tuple[Entity, ...]
    columns: tuple[str, ...] = ()  # the seeds' attributes in their order, then the well-filled new ones
    report: Report = field(default_factory=Report)
    about: str = ""
    explainer: Callable[[str], str] | None = field(default=None, repr=False, compare=False)

    def __iter__(self) -> Iterator[Entity]:
        return iter(self.entities)

    def __len__(self) -> int:
        return len(self.entities)

    def explain(self, name: str) -> str:
        """Say why `name` ranks where it does, or why it is absent."""
        return self.explainer(name) if self.explainer else "This result was not made by a run, so it holds no reasons."
