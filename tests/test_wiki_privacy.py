"""A wiki on the user's disk stays there. A server on loopback stands in for every Wikipedia."""

# ruff: noqa: F811
import pytest
from click.testing import CliRunner
from local_sites import dns, serve  # noqa: F401
from local_wiki import CATEGORY, write_dump

import suchas
from suchas.cli import main


@pytest.fixture
def wikipedia(serve, monkeypatch, tmp_path):
    site = serve()
    monkeypatch.setenv("SUCHAS_WIKIPEDIA_URL", site.url + "/{language}/api.php")
    monkeypatch.chdir(tmp_path)
    return site


@pytest.mark.parametrize("sources", [[], ["--from", "wiki.xml"]])
@pytest.mark.parametrize("dump", ["ms/part.xml", "en/part.xml", "old", "simple", "de.wikipedia.org/part.xml"])
def test_a_path_that_exists_wins_over_a_wikipedias_name(wikipedia, tmp_path, dump, sources):
    (tmp_path / dump).parent.mkdir(exist_ok=True)
    write_dump(tmp_path / dump)
    write_dump(tmp_path / "wiki.xml")
    run = CliRunner().invoke(main, ["category", CATEGORY, "--wiki", dump.partition("/")[0], *sources])
    assert "King-Size Canary" in run.stdout, run.stderr
    assert "--contact" not in run.stderr
    assert not wikipedia.visits


def test_an_index_is_both_the_wiki_and_the_source(wikipedia, tmp_path):
    suchas.build_index([write_dump(tmp_path / "wiki.xml")], into="ms", workers=1)
    (tmp_path / "wiki.xml").unlink()
    run = CliRunner().invoke(main, ["category", CATEGORY, "--wiki", "ms"], env={"SEARXNG_URL": wikipedia.url})
    assert "King-Size Canary" in run.stdout, run.stderr
    assert (
        'Did you mean "MGM' in CliRunner().invoke(main, ["category", "MGM animted short films", "--wiki", "ms"]).stderr
    )
    assert not wikipedia.visits


def test_a_folder_called_en_is_not_the_default_wiki(wikipedia, tmp_path):
    (tmp_path / "en").mkdir()
    CliRunner().invoke(main, ["category", CATEGORY])
    assert wikipedia.paths() == ["/en/api.php"]
