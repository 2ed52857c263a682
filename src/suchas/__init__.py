"""Name a few things; get the rest of the set as a table, with a source for every cell."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from suchas.collector import collector_paused
from suchas.errors import SuchasError

if TYPE_CHECKING:
    from suchas.api import expand
    from suchas.api.category import expand_category
    from suchas.api.fill import fill
    from suchas.index.build.update import build_index
    from suchas.model import Entity, Evidence, Report, Seed, Value
    from suchas.query.sources import open_sources
    from suchas.result import Result
    from suchas.sources.web.settings import WebSettings
    from suchas.systems import default_system

__version__ = "0.1.0"
__all__ = [
    "Entity",
    "Evidence",
    "Report",
    "Result",
    "Seed",
    "SuchasError",
    "Value",
    "WebSettings",
    "build_index",
    "default_system",
    "expand",
    "expand_category",
    "fill",
    "open_sources",
]

# Imported on first use, so that `suchas --help` does not wait for numpy.
_HOMES = {
    "Entity": "model",
    "Evidence": "model",
    "Report": "model",
    "Result": "result",
    "Seed": "model",
    "Value": "model",
    "WebSettings": "sources.web.settings",
    "build_index": "index.build.update",
    "default_system": "systems",
    "expand": "api",
    "expand_category": "api.category",
    "fill": "api.fill",
    "open_sources": "query.sources",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'suchas' has no attribute {name!r}")
    with collector_paused():
        return getattr(import_module(f"suchas.{_HOMES[name]}"), name)
