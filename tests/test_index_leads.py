"""An index may keep only what sets are made of. A wiki's categories and redirects are kept either way."""

import pytest
from corpus_files import dump, dump_page

import suchas
from suchas.index.analyse.leads import without_body_prose
from suchas.index.opening import open_index
from suchas.model import Document
from suchas.sources.wiki.stored import StoredWiki

BODY = "It was mapped by many probes over the years."
MARS = f"""{{{{Infobox planet|moons=2}}}}
'''Mars''' is the fourth planet from the Sun.
== History ==
{BODY}

These have landed on it:
* Viking
* Spirit
* Curiosity
[[Category:Planets|Red]]"""


def test_only_prose_after_the_lead_is_dropped_now_and_in_updates(tmp_path):
    (tmp_path / "wiki.xml").write_bytes(dump(dump_page("Mars", MARS)))
    (tmp_path / "more.html").write_text(
        f"<p>It is a page on Venus.<h2>More</h2><p>{BODY}</p><table><tr><td><p>In a cell it stays."
    )
    suchas.build_index(tmp_path / "wiki.xml", tmp_path / "index", leads_only=True)
    assert suchas.build_index(tmp_path / "more.html", tmp_path / "index").leads_only
    corpus = open_index(tmp_path / "index")
    kept = ["fourth planet", "moons", "History", "have landed", "Curiosity", "page on Venus", "cell it stays"]
    assert [phrase for phrase in [*kept, "probes"] if len(corpus.search(phrase)[0])] == kept


def test_plain_text_keeps_its_first_paragraphs_and_its_lists():
    text = "\n".join([*[BODY * 15] * 3, "Moons:", "Phobos", "Deimos", BODY])
    kept = without_body_prose(Document("a", text, "text")).content
    assert kept.split("\n") == [BODY * 15, BODY * 15, "Moons:", "Phobos", "Deimos"]


def test_an_index_of_whole_documents_is_not_cut_down(tmp_path):
    (tmp_path / "a.txt").write_text(BODY)
    suchas.build_index(tmp_path / "a.txt", tmp_path / "index")
    with pytest.raises(suchas.SuchasError, match="new folder"):
        suchas.build_index(tmp_path / "a.txt", tmp_path / "index", leads_only=True)


def test_a_wiki_outlives_its_dump_and_an_update(tmp_path):
    (tmp_path / "pages").mkdir()
    pages = dump_page("Mars", MARS), dump_page("Red Planet", "#REDIRECT [[Mars]]")
    (tmp_path / "pages/wiki.xml").write_bytes(dump(*pages))
    for text in ("One note.", "Another note."):
        (tmp_path / "pages/note.txt").write_text(text)
        suchas.build_index(tmp_path / "pages", tmp_path / "index")
        (tmp_path / "pages/wiki.xml").unlink(missing_ok=True)
    wiki = StoredWiki(open_index(tmp_path / "index").wiki_store.lookup, "index")
    article = wiki.articles(["Red Planet"])["Red Planet"]
    assert (article.title, article.categories, article.redirects) == ("Mars", ("Planets",), ("Red Planet",))
