"""Hold the pages of a large folder compressed, so that a whole site fits in memory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import fields

from suchas.model import Document

_PLAIN_CHARS = 64_000_000  # that are held as they are, since reading those again costs nothing


class PackedDocument(Document):
    """A document whose content is unpacked each time that it is read."""

    __slots__ = ("_packed",)

    @property
    def content(self) -> str:
        import zstandard

        return zstandard.decompress(self._packed).decode(errors="surrogatepass")  # type: ignore[attr-defined]

    @content.setter
    def content(self, text: str) -> None:
        import zstandard

        # The copy frees the rest of the buffer, which is as large as the text.
        packed = bytes(memoryview(zstandard.compress(text.encode(errors="surrogatepass"), 1)))
        object.__setattr__(self, "_packed", packed)


def packed_if_many(documents: Iterable[Document]) -> Iterator[Document]:
    """The same documents. Past the first few megabytes, the plain pages among them are packed."""
    chars = 0
    for document in documents:
        chars += len(document.content)
        if chars > _PLAIN_CHARS and type(document) is Document and document.format == "html":
            yield PackedDocument(**{field.name: getattr(document, field.name) for field in fields(document)})
        else:
            yield document
