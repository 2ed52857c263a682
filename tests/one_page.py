"""Ask for one page's table, and check on the way that the page holds every quote."""

import html
import json
import re

import suchas


def squeezed(text):
    return "".join(text.split())


def table_of(folder, page, seeds, columns=None, name="page.html"):
    """The rows as sorted tuples: the name, then each of the seeds' columns with its values joined."""
    (folder / name).write_text(page, encoding="utf-8")
    result = suchas.expand(seeds, sources=[folder / name])
    decoded = re.sub(r"\\+(u[0-9a-f]{4}|/)", lambda found: json.loads(f'"\\{found[1]}"'), page)
    decoded += "".join(map(html.unescape, re.findall('srcdoc="([^"]*)"', page)))  # a frame's page is escaped once more
    held = squeezed(html.unescape(decoded + re.sub("<[a-z/][^<>]*>", "", decoded)))
    for row in result:
        for evidence in (*row.evidence, *(one for cell in row.attributes.values() for v in cell for one in v.evidence)):
            assert squeezed(evidence.quote) in held
    if columns is None:
        columns = list(dict.fromkeys(key for seed in seeds if isinstance(seed, dict) for key in seed))[1:]
    return sorted((row.name, *("; ".join(value.text for value in row.cell(c)) for c in columns)) for row in result)


def seeds_of(rows, *columns, at=(0, 1)):
    return [{key: value for key, value in zip(("name", *columns), rows[n], strict=True) if value} for n in at]
