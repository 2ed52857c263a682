"""The folder that a browser saves beside a page: scripts, styles, and the frames of adverts and trackers."""

from __future__ import annotations

import os
import re

# What browsers call the folder in each of Windows's languages.
_SUFFIX = re.compile(
    r"[_.-](files|dateien|fichiers|archivos|arquivos|ficheiros|fitxers|fitxategiak|bestanden|filer|file|tiedostot"
    r"|pliki|soubory|elemei|fajlovi|datoteke|failid|fails|bylos|dosyalar|файлы)$",
    re.IGNORECASE,
)
_PAGE_ENDINGS = (".html", ".htm", ".xhtml", ".HTML", ".HTM", ".php.html", ".php")
_BROWSERS_OWN = re.compile(r"saved_resource|.*\.js\.download$")
_FRAME = re.compile(rb"<i?frame[\s>]", re.IGNORECASE)
_SHELL_BYTES = 1 << 20
_SHELL_CHARS = 200  # a page that says no more than this only frames its content


def holds_side_files(folder: str) -> bool:
    """Whether `folder` is such a folder. It is not if its page is only a frame for it, as Excel's "Web page" is."""
    stem, count = _SUFFIX.subn("", folder.rstrip(os.sep))
    if not count:
        return False
    page = next((stem + ending for ending in _PAGE_ENDINGS if os.path.isfile(stem + ending)), None)
    try:
        if page is None:  # it may have been renamed
            return any(map(_BROWSERS_OWN.match, os.listdir(folder)))
        with open(page, "rb") as file:
            return not _is_shell(file.read(_SHELL_BYTES))
    except OSError:
        return False


def _is_shell(html: bytes) -> bool:
    if len(html) == _SHELL_BYTES or not _FRAME.search(html):
        return False
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style", "noscript", "iframe"])
    if tree.body is None:  # a frameset
        return True
    return len("".join(tree.body.text().split())) <= _SHELL_CHARS and not tree.css_first("tr + tr, li + li")
