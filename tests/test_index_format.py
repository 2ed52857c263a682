"""What an index on disk relies on. An index that a release wrote must keep opening, and keep its answers."""

import pytest

from suchas.index.analyse.shard import write_shard
from suchas.index.build.reduce import REDUCED_FILES, reduce_shards
from suchas.index.manifest import FORMAT_VERSION
from suchas.index.schema import FAMILIES, Chunk, Count, Cue, DocKind, ListKind, Reading
from suchas.index.storage import read_arrays
from suchas.model import Document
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
    Chunk: "NAME PHRASE TAIL PART JOINED ENDING",
    Count: "OCCURRENCES CHUNKS DOCUMENTS PROSE CAPITALISED LOWER_CASE WIKI TABLES LISTS LINKS EXACT_QUERIES QUERIES",
}
# By file and type. "*" stands for each family of contexts.
ARRAYS = {
    "shard": {
        "bool": "definiens.head token.prose",
        "float32": "query.count",
        "int32": """chunk.term cue.id definiens.definition definiens.token doc.file doc.signature doc.subject entry.term
            list.column list.cues list.signature list.size list.table token.word""",
        "int64": """definition.copula definition.start doc.byte doc.chars doc.html.starts doc.retrieved.starts
            doc.source.starts doc.token query.size query.token table.cells table.columns
            table.header.starts""",
        "uint16": "token.marks",
        "uint32": """cell.end cell.start chunk.first cues.listed cues.support entry.token signatures.listed
            signatures.support terms.listed terms.support token.start""",
        "uint64": "cues.hash doc.site signatures.hash terms.hash",
        "uint8": """chunk.kind chunk.size doc.html doc.kind doc.retrieved doc.source doc.subject_size entry.size
            list.kind list.label_words list.reading table.header text token.bytes token.classes""",
    },
    "vocabulary": {
        "int32": "signatures.shard",
        "uint32": "terms.listed terms.support",
        "uint64": "cues.hash signatures.hash terms.hash",
    },
    "text": {
        "bool": "passage.prose",
        "int32": "doc.subject token.term token.word",
        "int64": "doc.chars doc.token passage.token",
        "uint16": "token.marks",
        "uint64": "doc.site",
        "uint8": "doc.kind doc.subject_size token.classes token.size",
    },
    "lists": {
        "int32": "cue.id entry.term",
        "int64": "list.cues list.size",
        "uint32": "entry.token list.doc",
        "uint8": "entry.size list.kind list.label_words list.reading",
    },
    "postings": {
        "float32": "term.counts",
        "float64": "*.events",
        "int32": "term.shapes",
        "int64": "cued.size listings.size mentions.size shard.doc shard.list shard.token subjects.size words.size",
        "uint32": "cued listings mentions subjects words",
    },
    "contexts": {
        "float32": "*.context.total *.term.norm *.term.total",
        "int32": "*.context *.term",
        "int64": "*.context.size *.term.size",
        "uint16": "*.context.count *.term.count",
        "uint64": "*.context.key",
    },
}


def test_the_pins_are_for_this_version():
    assert FORMAT_VERSION == 1, "Pin the new version's hashes, codes and arrays in this file."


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
    write_shard([Document("page", "<ul><li>Ghana<li>Kenya<li>Mali</ul>", "html")], tmp_path / "shard", pytest.fail)
    reduce_shards([tmp_path / "shard"], tmp_path, lambda step, function, calls: [function(*call) for call in calls])
    assert ["shard", *REDUCED_FILES] == list(ARRAYS), CHANGED
    for file, types in ARRAYS.items():
        pinned = {
            name.replace("*", family): kind
            for kind, names in types.items()
            for name in names.split()
            for family in FAMILIES
        }
        assert {name: array.dtype.name for name, array in read_arrays(tmp_path / file).items()} == pinned, CHANGED
