"""Word's docx: headings, paragraphs, lists and tables, without the pictures."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator

import mammoth

from suchas import limits
from suchas.errors import LimitError, SuchasError
from suchas.model import Document, OnSkip
from suchas.sources.formats import html
from suchas.sources.formats.office import DAMAGED, check_package
from suchas.userfiles.content import OLD_OFFICE
from suchas.userfiles.number_formats import rezipped

# A table of contents is not one of the document's own lists.
_STYLES = "\n".join(["p[style-name='Title'] => h1:fresh", "p[style-name^='toc '] => nav > p:fresh"])
_BODY = "word/document.xml"
_RAISED = re.compile(rb'<w:position w:val="(?:[4-9]|[1-9]\d)"/>')  # in half points


def convert(data: bytes, source: str, on_skip: OnSkip) -> Iterator[Document]:
    check_package(data)
    if data.startswith(OLD_OFFICE):
        raise SuchasError("it is in Word's format of before 2007; save it as docx")
    try:
        body = mammoth.convert_to_html(
            _prepared(data),
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    except LimitError:
        raise
    except Exception as error:  # zipfile, the XML parser and mammoth raise many kinds
        raise SuchasError(DAMAGED) from error
    if body:
        yield Document(source, html.page(html.title_of(source), [body]), "html")


def _prepared(data: bytes) -> io.BytesIO:
    """The file, if it is within the limit, with raised text marked as superscript.

    mammoth does not see text that is merely raised, so such a footnote mark would become a number's last digit.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist() if part.filename.endswith(".xml")) > limits.WORD_BYTES:
            raise LimitError(
                f"its text unpacks to more than the limit of {limits.WORD_BYTES // limits.MB} MB; split it"
            )
        body = archive.read(_BODY) if _BODY in archive.namelist() else b""
        marked, count = _RAISED.subn(b'<w:vertAlign w:val="superscript"/>', body)
        return io.BytesIO(rezipped(archive, {_BODY: marked}) if count else data)
