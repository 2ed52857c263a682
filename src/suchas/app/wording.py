"""Decisions, changes and places, in words."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import PurePath

from suchas.export.rows import is_web_address
from suchas.review import Decision, Query
from suchas.review.rows import shown
from suchas.review.table import Changes
from suchas.text.wording import counted, some

_DONE = {
    "accept": "Accepted {name}",
    "reject": "Rejected {name}",
    "clear": "Took back the verdict on {name}",
    "correct": "Corrected {column} of {name}",
    "rename": "Renamed {name} to {to}",
    "merge": "Merged {name} into {to}",
    "unalias": "Removed the spelling {alias} from {name}",
    "split": "Split {alias} off {name}",
    "column": "Added the column {column}",
    "keep": "Kept the column {column}",
    "hide": "Hid the column {column}",
    "remove": "Removed the column {column}",
    "reset": "Showed the column {column}",
}


def describe_decision(decision: Decision) -> str:
    name = counted(len(decision.names), "row") if decision.names else shown(decision.name)
    return _DONE[decision.action].format(name=name, to=shown(decision.to), column=decision.column, alias=decision.alias)


def describe_changes(changes: Changes) -> str:
    """The rest of a sentence, as in "adds Togo and Mali, and removes Peru"."""
    added = [*([some(changes.added)] if changes.added else []), *_columns(changes.added_columns)]
    removed = [*([some(changes.removed)] if changes.removed else []), *_columns(changes.removed_columns)]
    parts = [
        *([f"adds {' and '.join(added)}"] if added else []),
        *([f"removes {' and '.join(removed)}"] if removed else []),
        *([f"changes {counted(len(changes.cells), 'cell')}"] if changes.cells else []),
    ]
    return "; ".join(parts) or f"adds and removes no rows{', but reorders them' if changes.reordered else ''}"


def describe_sources(query: Query) -> str:
    if query.source in ("web", "demo"):
        return "The web" if query.source == "web" else "The demo pages"
    return some([source_label(source) for source in query.sources]) or "Your own sources"


def source_label(source: str) -> str:
    """An address without its scheme, or a file without its folder."""
    return source.partition("://")[2] if is_web_address(source) else PurePath(source).name or source


def _columns(columns: Sequence[str]) -> list[str]:
    return [f"the column{'s' if len(columns) > 1 else ''} {some(columns)}"] if columns else []
