"""Small inputs of each kind, and the means to compare two indexes."""

import gzip
import hashlib
import json
import random
from xml.sax.saxutils import escape

from suchas.index.manifest import read_manifest
from suchas.index.storage.files import ArrayFile

PLANETS = ["Mercury", "Venus", "Earth", "Mars", "Jupiter", "Saturn", "Uranus", "Neptune"]
METALS = ["Lithium", "Sodium", "Potassium", "Rubidium", "Caesium", "Francium"]
SITEINFO = (
    '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="de"><siteinfo><sitename>Test</sitename>'
    '<base>https://wiki.example/wiki/Start</base><namespaces><namespace key="0" />'
    '<namespace key="6">Datei</namespace><namespace key="14">Kategorie</namespace></namespaces></siteinfo>\n'
)


def page(names, title="A list"):
    return f"<html><title>{title}</title><body><ul>{''.join(f'<li>{name}</li>' for name in names)}</ul></body></html>"


def noise(number, words=200):
    """Text that packs as badly as real text does."""
    chance = random.Random(number)
    return " ".join("".join(chance.choices("abcdefghijklmnop", k=6)) for _ in range(words))


def warc_record(url, body, kind="response", status="200 OK", http="Content-Type: text/html", extra=""):
    block = body.encode() if isinstance(body, str) else body
    if kind == "response":
        block = f"HTTP/1.1 {status}\r\n{http}\r\n\r\n".encode() + block
    media = "application/http; msgtype=response" if kind == "response" else "text/plain"
    header = (
        f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: 2024-05-06T07:08:09Z\r\n{extra}"
        f"Content-Type: {media}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return header.encode() + block + b"\r\n\r\n"


def dump_page(title, text, namespace=0, extra=""):
    return (
        f"<page><title>{escape(title)}</title><ns>{namespace}</ns>{extra}"
        f"<revision><text>{escape(text)}</text></revision></page>\n"
    )


def dump(*pages):
    return (SITEINFO + "".join(pages) + "</mediawiki>").encode()


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def write_corpus(folder, pages=60):
    """A WARC that can be cut, a stream that cannot, and loose pages."""
    folder.mkdir()
    bodies = (page([*(PLANETS if n % 2 else METALS), *noise(n, 2).split()]) + f"<p>{noise(n)}" for n in range(pages))
    records = (gzip.compress(warc_record(f"https://site{n}.example/", body)) for n, body in enumerate(bodies))
    (folder / "crawl.warc.gz").write_bytes(b"".join(records))
    texts = [{"text": f"Planets such as Venus, Mars and Saturn. {noise(-n)}"} for n in range(1, pages // 3)]
    (folder / "texts.jsonl.gz").write_bytes(gzip.compress(json_lines(*texts)))
    (folder / "planets.html").write_text(page(PLANETS, "Planets"))
    (folder / "metals.html").write_text(page(METALS, "Alkali metals"))
    return folder


def contents(index):
    """A digest of every byte that a query can read."""
    manifest = read_manifest(index)
    files = [*manifest.shards, *sorted(manifest.reduced.iterdir())]
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files]


def holds(index, word):
    return any(word.encode() in ArrayFile(shard)["text"].tobytes() for shard in read_manifest(index).shards)
