"""Read the manual's pages, and write the files that their examples name."""

import bz2
import re
from pathlib import Path

from local_sites import page
from local_wiki import CARTOONS, write_dump

from suchas.review import Decision, Query, append_entries
from suchas.userfiles import as_seeds

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

AFRICA = {
    "Ghana": "Accra",
    "Kenya": "Nairobi",
    "Togo": "Lomé",
    "Mali": "Bamako",
    "Niger": "Niamey",
    "Senegal": "Dakar",
    "Uganda": "Kampala",
    "Zambia": "Lusaka",
    "Angola": "Luanda",
    "Malawi": "Lilongwe",
    "Benin": "Porto-Novo",
}
ELSEWHERE = ["Peru", "Chile", "Nepal", "Norway", "Jordan", "Cuba", "Japan", "Spain"]


def blocks(path):
    """The language and the text of each block of code."""
    return _BLOCK.findall(path.read_text(encoding="utf-8"))


def prose(path):
    return _BLOCK.sub("", path.read_text(encoding="utf-8"))


def sections(path):
    """The text under each heading, by the heading's anchor."""
    _, *parts = re.split(r"^#+ (.*)$", prose(path), flags=re.MULTILINE)
    return {
        re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-"): text
        for title, text in zip(parts[::2], parts[1::2], strict=True)
    }


def links(path, text):
    """The file and the anchor of each link within the project."""
    targets = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text)
    return [(path.parent / file if file else path, anchor) for file, anchor in targets]


def table(title, header, rows):
    cells = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    heads = "".join(f"<th>{text}</th>" for text in header)
    return f"<html><title>{title}</title><body><h1>{title}</h1><table><tr>{heads}</tr>{cells}</table></body></html>"


SITE = {
    "africa.html": table("African countries", ["Country", "Capital"], AFRICA.items()),
    "members.html": page(*sorted(AFRICA)),
    "world.html": page(*sorted([*AFRICA, *ELSEWHERE])),
    "cartoons.html": table(
        "MGM cartoons", ["Title", "Directed by", "Premiere"], [(name, *facts) for name, facts in CARTOONS.items()]
    ),
}


def write_examples_files(folder):
    sentences = (f"Visitors fly to {name} every day. Trade with {name} is growing." for name in [*AFRICA, *ELSEWHERE])
    files = {
        **{f"pages/{name}": html for name, html in SITE.items()},
        "pages/travel.txt": "\n".join([*sentences, "They toured countries such as Ghana, Kenya and Peru."]),
        "logs/queries.txt": "".join(f"{name} flag\n" for name in AFRICA),
        "capitals.csv": "name,capital\nGhana,Accra\nKenya,Nairobi\n",
        "africa.csv": "name\n" + "\n".join(AFRICA),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    dump = write_dump(folder / "enwiki.xml.bz2")
    dump.write_bytes(bz2.compress(dump.read_bytes()))
    query = Query(tuple(as_seeds(["Ghana", "Kenya"])))
    append_entries(folder / "suchas-review.jsonl", query, Decision("reject", "Peru"))
