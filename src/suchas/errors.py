"""The errors that a user can cause. Each message names the cause and the next step."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType


class SuchasError(Exception):
    """The base of every error that suchas raises on purpose."""


class LimitError(SuchasError):
    """An input is past one of the limits in `suchas.limits`."""


def require(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except (ImportError, OSError) as error:  # OSError: a wheel whose system library is absent
        raise SuchasError(
            f'{purpose} needs {module} ({error}). In your clone of suchas, run: pip install ".[{extra}]"'
        ) from error
