"""What workbooks and Word files share: a zip archive, or Office's older container."""

from __future__ import annotations

import io
import zipfile

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.userfiles.content import OLD_OFFICE

ENCRYPTED = "it is encrypted; save a copy without the password"
DAMAGED = "it is damaged or cut short"

_ENCRYPTED_PART = "EncryptedPackage".encode("utf-16-le")


def check_package(data: bytes) -> None:
    """Refuse a file that is encrypted, that is no archive, or that would unpack past the limit."""
    if data.startswith(OLD_OFFICE):
        if _ENCRYPTED_PART in data:
            raise SuchasError(ENCRYPTED)
        return
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            # zipfile reads no more of a member than its stated size.
            if sum(member.file_size for member in archive.infolist()) > limits.USER_FILE_BYTES:
                raise LimitError(f"it unpacks to more than the limit of {limits.USER_FILE_BYTES // limits.MB} MB")
            manifest = "META-INF/manifest.xml"
            if manifest in archive.namelist() and b"encryption-data" in archive.read(manifest):
                raise SuchasError(ENCRYPTED)
    except SuchasError:
        raise
    except Exception as error:  # zipfile and zlib raise many kinds
        raise SuchasError(DAMAGED) from error
