"""What an index on disk relies on. An index that a release wrote must keep opening, and keep its answers."""

import suchas
from suchas.index.manifest import FORMAT_VERSION, read_manifest
from suchas.index.schema import FAMILIES, Count, Cue, DocKind, ListKind, Reading
from suchas.index.storage.files import ArrayFile
from suchas.text.tokens import Tokens, stable_hash, term_hashes

CHANGED = (
    "The stored index format has changed. Bump FORMAT_VERSION in index/manifest.py, write a migration for indexes "
    "of the previous version, and then pin the new values here."
)
TERM_HASHES = {
    "Ghana": 0x9D00EB0AB0DF2E03,
    "Côte d’Ivoire": 0x47E9BE54F4D3B110,
    "The Bank of England": 0x95CE7B4DB0DD9A88,
    "Trinidad and Tobago": 0xBFD575D864E63776,
    "Straße 17": 0x60DC45679D51F2E4,
    "C++": 0x5C944FDE81F233CB,
    "Москва": 0x979E6B2239933F3A,
    "東京": 0xDE4A4210BCFC3878,
}
CODES = {
    DocKind: "HTML TEXT WIKI QUERIES",
    ListKind: "COLUMN ITEMS LINKS BLOCKS LINES SERIES",
    Reading: "HEAD FIRST SECOND EVERY SWAPPED ASIDE",
    Cue: "HEADER CAPTION HEADING TITLE BESIDE CROSSED",
    Count: "OCCURRENCES CHUNKS DOCUMENTS PROSE CAPITALISED LOWER_CASE WIKI TABLES LISTS LINKS EXACT_QUERIES QUERIES",
}
# By file, then type. "*" stands for each family of contexts.
ARRAYS = {
    "shard": {
        "int32": "cue.id doc.file doc.signature list.cues list.signature list.size",
        "int64": """cues.cuts doc.body_char doc.byte doc.bytes doc.char doc.chars doc.html.starts
            doc.retrieved.starts doc.source.starts doc.token signatures.cuts table.bytes
            table.cells.starts table.columns.starts table.header.starts table.size table.token
            token.breaks wiki.cuts wiki.value.starts""",
        "uint16": "token.marks",
        "uint32": "cell.byte cell.bytes cell.size cell.token entry.token token.gap token.start",
        "uint64": "cues.hash doc.site entry.swapped_hash signatures.hash wiki.hash",
        "uint8": """doc.html doc.kind doc.retrieved doc.source entry.size list.kind list.label_words
            list.reading table.header text token.classes wiki.value""",
    },
    "vocabulary": {
        "int32": "terms.id terms.position",
        "int64": "wiki.entry",
        "uint64": "cues.hash terms.hash wiki.hash",
    },
    "text": {
        "bool": "passage.prose",
        "float64": "*.events",
        "int32": "cue.id doc.subject entry.term token.term token.word",
        "int64": """doc.byte doc.bytes doc.chars doc.html.starts doc.retrieved.starts doc.source.starts
            doc.token list.cues.starts list.starts passage.token shard.byte shard.token table.bytes
            table.cells.starts table.columns.starts table.header.starts table.size table.token
            wiki.value.starts""",
        "uint16": "token.marks",
        "uint32": "cell.byte cell.bytes cell.size cell.token entry.token list.doc token.gap token.start",
        "uint64": "doc.site",
        "uint8": """doc.html doc.kind doc.retrieved doc.source doc.subject_size entry.size list.kind
            list.label_words list.reading table.header text token.classes token.size wiki.value""",
    },
    "postings": {
        "float32": "*.context.total term.counts",
        "int32": "*.context term.shapes",
        "int64": "*.context.starts cued.starts listings.starts mentions.starts subjects.starts words.starts",
        "uint16": "*.context.count",
        "uint32": "cued listings mentions subjects words",
        "uint64": "*.context.key",
    },
    "contexts": {
        "float32": "*.term.norm *.term.total",
        "int32": "*.term",
        "int64": "*.term.starts",
        "uint16": "*.term.count",
    },
}


def test_the_pins_are_for_this_version():
    assert FORMAT_VERSION == 2, "Pin the new version's hashes, codes and arrays in this file."


def test_hashes_are_unchanged():
    assert dict(zip(TERM_HASHES, term_hashes(list(TERM_HASHES)).tolist(), strict=True)) == TERM_HASHES, CHANGED
    assert Cue.TITLE.of(term_hashes(["Ghana"])).tolist() == [0xC70E38BFE8662420], CHANGED
    assert stable_hash("example.org") == 0xB52DE8738DB2DA24, CHANGED


def test_codes_are_unchanged():
    for kind, names in CODES.items():
        assert {code.value: code.name for code in kind} == dict(enumerate(names.split())), CHANGED
    tokens = Tokens("Accra is the capital (since 1957),\tand a port.")
    assert tokens.marks.tolist() == [45056, 1, 1, 1, 65, 16385, 2192, 1, 1], CHANGED
    assert tokens.classes.tolist() == [0, 5, 19, 0, 1, 0, 25, 19, 0], CHANGED


def test_stored_arrays_keep_their_names_and_types(tmp_path):
    (tmp_path / "page.html").write_text("<ul><li>Ghana<li>Kenya<li>Mali</ul>")
    suchas.build_index(tmp_path / "page.html", tmp_path / "index")
    manifest = read_manifest(tmp_path / "index")
    for file, types in ARRAYS.items():
        stored = ArrayFile(manifest.shards[0] if file == "shard" else manifest.reduced / file)
        pinned = {
            name.replace("*", family): kind
            for kind, names in types.items()
            for name in names.split()
            for family in FAMILIES
        }
        assert {name: array.dtype.name for name, array in stored.items()} == pinned, CHANGED
