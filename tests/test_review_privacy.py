"""Nothing from a review made on local sources reaches a search provider or a wiki unless the user chooses that."""

# ruff: noqa: F811
import json

import pytest
from click.testing import CliRunner
from local_sites import page as html
from local_sites import searxng, serve  # noqa: F401

import suchas
from suchas.cli import main

STAFF = ("Ada Quill", "Ben Rusk", "Cy Tarn", "Di Voss", "Ed Wyle")
EXAMPLES = {"seeds": [{"name": name} for name in STAFF[:2]]}
DUMP = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="en">
<siteinfo><sitename>Test</sitename><namespaces><namespace key="14">Category</namespace></namespaces></siteinfo>
{}</mediawiki>"""
ARTICLE = "<page><title>{0}</title><ns>0</ns><revision><text>'''{0}''' [[Category:Staff]]</text></revision></page>"


@pytest.fixture
def outside(serve, monkeypatch, tmp_path):
    """One loopback server that stands for the search provider and for Wikipedia."""
    site = serve({"/": html(*STAFF)})
    service = serve(searxng(site.url))
    monkeypatch.setenv("SEARXNG_URL", service.url)
    monkeypatch.setenv("SUCHAS_WIKIPEDIA_URL", f"{service.url}/api.php")
    monkeypatch.setenv("SUCHAS_ALLOW_NETWORKS", "127.0.0.0/8")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "staff.html").write_text(html(*STAFF))
    (tmp_path / "wiki.xml").write_text(DUMP.format("".join(map(ARTICLE.format, STAFF[:2]))))
    return service


def write_review(**query):
    """A review of version 1, in which one row was accepted."""
    lines = {"format": "suchas-review", "version": 1}, {"do": "query", **query}, {"do": "accept", "name": "Cy Tarn"}
    with open("suchas-review.jsonl", "w") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return file.name


@pytest.mark.parametrize("command", [["expand"], ["category", "Staff", "--wiki", "wiki.xml"], ["train", "-o", "r.txt"]])
def test_a_command_with_no_sources_does_not_search_for_a_private_review(outside, command):
    result = CliRunner().invoke(main, [*command, "--review", write_review(**EXAMPLES, source="given")])
    assert outside.visits == []
    assert result.exit_code != 0
    assert "--from" in result.stderr


def test_nor_does_the_library(outside):
    with pytest.raises(suchas.SuchasError, match="your own sources"):
        suchas.expand(review=write_review(**EXAMPLES))
    assert outside.visits == []


def test_a_review_of_the_demo_stays_on_the_demo(outside):
    review = write_review(seeds=[{"name": "Neil Armstrong"}, {"name": "Alan Bean"}], source="demo")
    assert "Buzz Aldrin" in [entity.name for entity in suchas.expand(review=review)]
    assert outside.visits == []


def test_a_review_of_the_web_searches_the_web(outside):
    result = suchas.expand(review=write_review(**EXAMPLES, source="web"), web=suchas.WebSettings(host_delay=0))
    assert "Ed Wyle" in [entity.name for entity in result]
