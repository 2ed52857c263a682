"""Write a file so that a failure leaves the old one as it was."""

from __future__ import annotations

import os
import stat
from pathlib import Path

from suchas.errors import SuchasError


def check_writable(path: str | Path) -> None:
    """Fail now if `path` is a folder, has no folder, or may not be written."""
    target = _target(path)
    if os.path.isdir(target):
        raise SuchasError(f'"{path}" is a folder. Name a file to write, such as "{Path(path, "result.csv")}".')
    if not os.path.isdir(target.parent):
        raise SuchasError(f'Cannot write "{path}": there is no folder "{target.parent}". Create it first.')
    if not os.access(target if os.path.exists(target) else target.parent, os.W_OK):
        raise SuchasError(f'Cannot write "{path}": permission denied. Choose another place.')


def write_atomically(path: str | Path, content: bytes) -> None:
    """Write a draft beside `path`, then rename it. A pipe or a device is written directly."""
    target = _target(path)
    try:
        if _is_stream(target):
            target.write_bytes(content)
        else:
            _replace(target, content)
    except OSError as error:
        raise SuchasError(
            f'Cannot write "{path}": {error.strerror}. Close any program that has it open, or choose another place.'
        ) from error


def _target(path: str | Path) -> Path:
    """Where a link leads, so that the link survives."""
    given = Path(os.path.expanduser(path))
    return given if _is_stream(given) else Path(os.path.realpath(given))


def _is_stream(path: Path) -> bool:
    """A pipe or a device, which a rename would destroy."""
    return os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path)


def _replace(target: Path, content: bytes) -> None:
    draft = target.with_name(f".suchas-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
