"""Time each export of 30,000 entities: python benchmarks/exports.py [FOLDER to keep the files in]."""

import sys
import time
from pathlib import Path

from suchas import export
from suchas.cli import table
from suchas.model import Entity, Evidence, Value, WikiMatch
from suchas.result import Result

ENTITIES = 30_000
COLUMNS = ("born", "birthplace", "team", "height")


def evidence(number, text):
    sources = (f"https://site-{number % 97}.example/people/{number % 1000}", f"https://archive.example/{number % 300}")
    quote = f"Person {number} | {text} | listed with the other members of group {number % 50}"
    return tuple(Evidence(source, f"{quote}{'.' * place}", "2024-05-01") for place, source in enumerate(sources))


def entity(number):
    """Four attributes, and two quotes for each of them and for the name."""
    name = f"Person Ñ. {number}"
    texts = (f"19{number % 100:02}-03-{number % 28 + 1:02}", f"Town {number}", f"Team {number % 40}", str(number % 200))
    attributes = {
        column: (Value(text, text, evidence=evidence(number, text)),)
        for column, text in zip(COLUMNS, texts, strict=True)
    }
    score = 1 - 0.6 * (number / ENTITIES) ** 3
    wiki = WikiMatch("missing", wikidata_checked=True)
    return Entity(
        name, score, (f"P. {number}",), number < 2, ("records",), evidence(number, name), attributes, "", wiki
    )


def timed(name, function, *arguments):
    start = time.process_time()
    made = function(*arguments)
    print(f"{name:16}{time.process_time() - start:6.2f} s of CPU")
    return made


def main():
    result = Result(tuple(map(entity, range(ENTITIES))), COLUMNS, about="people")
    options = export.ExportOptions(properties={"born": "P569"}, create=True)
    timed("to_dict", result.to_dict)
    timed("table", table.draw, result, 100)
    for format, spec in export.FORMATS.items():
        content = timed(format, export.render, result, format, options)
        for folder in sys.argv[1:]:
            Path(folder, f"result{spec.endings[0]}").write_bytes(content)


if __name__ == "__main__":
    main()
