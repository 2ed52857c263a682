"""An output never replaces an input, and a folder's results are not read back as its sources."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from corpus_files import PLANETS, page
from sample_result import countries, mathematicians

import suchas
from suchas import export
from suchas.cli import main
from suchas.review.entries import Query
from suchas.sources.files.locations import list_files

FORMATS = [name for name in export.FORMATS if name != "quickstatements"]
REVIEW = '{"format": "suchas-review", "version": 1}\n'


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("pages").mkdir()
    Path("pages/planets.html").write_text(page(PLANETS))
    Path("seeds.csv").write_text("name\nMars\nVenus\n")


def run(*arguments, input=None):
    return CliRunner().invoke(main, list(arguments), input, catch_exceptions=False)


def expand(*arguments, input=None):
    return run("expand", "Mars", "Venus", *arguments, input=input)


def listed(source="pages"):
    return [os.path.basename(file) for file in list_files(source, pytest.fail)]


@pytest.mark.parametrize(
    "source", ["pages", ".", "pages/*.html", "**/*", "~/pages", "links", "link", "file://{}/pages"]
)
@pytest.mark.parametrize("output", ["pages/planets.html", "~/pages/planets.html", "links/a.html", "hard.html"])
def test_a_source_is_never_replaced(tmp_path, source, output):
    Path("links").mkdir()
    Path("links/a.html").symlink_to("../pages/planets.html")
    Path("link").symlink_to("pages")
    os.link("pages/planets.html", "hard.html")
    done = expand("--from", source.format(tmp_path), "-o", output)
    assert (done.exit_code, "is one of the inputs" in done.stderr) == (1, True)
    assert Path("pages/planets.html").read_text() == page(PLANETS)


@pytest.mark.parametrize(
    "command",
    [
        "category Planets --wiki absent.xml --from pages -o pages/notes.txt",
        "category Planets --wiki absent.xml --wordnet pages -o pages/notes.txt",
        "train Mars Venus --from pages --labels seeds.csv -o pages/notes.txt",
        "train --tasks seeds.csv --from pages --hold-out pages -o ranker.txt",
        "evaluate Mars Venus --from pages --gold seeds.csv --plot pages/logo.svg",
    ],
)
def test_every_command_refuses_to_replace_an_input(command):
    Path("pages/notes.txt").write_text("Mars")
    Path("pages/logo.svg").write_text("<svg/>")
    assert "is one of the inputs" in run(*command.split()).stderr


def test_the_file_on_standard_input_is_an_input():
    seeds = Path("seeds.csv").read_text()
    assert "is one of the inputs" in expand("--from", "pages", "--seeds", "-", "-o", "seeds.csv", input=seeds).stderr
    assert Path("seeds.csv").read_text() == seeds
    assert expand("--from", "pages", "--exclude", "-", "-o", "seeds.csv", input="Earth\n").exit_code == 0
    assert "Earth" not in Path("seeds.csv").read_text()


@pytest.mark.parametrize("source", ["my.index", "pages"])
def test_no_file_of_an_index_is_replaced(source):
    suchas.build_index(["pages"], "my.index", workers=1)
    for file in [file for file in Path("my.index").rglob("*") if file.is_file()]:
        assert "would be lost" in expand("--from", source, "--format", "json", "-o", str(file)).stderr
    for _ in range(2):
        assert expand("--from", "my.index", "-o", "my.index/result.csv").exit_code == 0


@pytest.mark.parametrize("content", [REVIEW, "name,label,quote,source\nMars,yes,,\n"])
def test_decisions_are_neither_read_as_sources_nor_replaced(content):
    Path("pages/mine.jsonl").write_text(content)
    assert listed() == ["planets.html"]
    assert "review or labels" in expand("--from", "pages", "-o", "pages/mine.jsonl").stderr


def test_the_sources_that_a_review_names_are_inputs():
    query = Query((suchas.Seed("Mars"), suchas.Seed("Venus")), sources=("pages",))
    Path("review.jsonl").write_text(REVIEW + json.dumps(query.to_dict()) + "\n")
    assert "is one of the inputs" in run("expand", "--review", "review.jsonl", "-o", "pages/planets.html").stderr


def test_saving_from_python_spares_the_sources():
    result = suchas.expand(["Mars", "Venus"], sources="pages")
    with pytest.raises(suchas.SuchasError, match="is one of the inputs"):
        result.save("pages/planets.html")


@pytest.mark.parametrize("format", ["table", *FORMATS])
def test_an_export_among_the_sources_changes_nothing_and_can_be_written_again(format):
    path = Path("pages/result" + (export.FORMATS[format].endings[0] if format in FORMATS else ".txt"))
    written = set()
    for _ in range(2):
        assert expand("--from", "pages", "--format", format, "-o", str(path)).exit_code == 0
        written.add(path.read_bytes())
    assert len(written) == 1
    os.rename("pages", "moved")
    assert listed("moved") == listed("moved/*") == ["planets.html"]
    assert listed(f"moved/{path.name}") == [path.name]


@pytest.mark.parametrize("result", [countries(), mathematicians()])
@pytest.mark.parametrize(
    "format", ["csv", "tsv", "long-csv", "xlsx", "parquet", "json", "jsonl", "markdown", "html", "mixnmatch"]
)
def test_a_downloaded_export_is_known_by_its_content(result, format):
    Path("pages/download").write_bytes(export.render(result, format))
    assert listed() == ["planets.html"]


def test_a_redirected_list_is_known_but_not_the_users_own_list_of_the_same_names():
    with open("pages/names.txt", "wb") as file:
        command = "-m suchas expand Mars Venus --from pages --format list"
        subprocess.run([sys.executable, *command.split()], stdout=file, check=True)
    shutil.copyfile("pages/names.txt", "pages/mine.txt")
    os.utime("pages/mine.txt", (0, 0))
    assert listed() == ["mine.txt", "planets.html"]


@pytest.mark.parametrize("format", ["list", "table"])
def test_a_copy_of_a_piped_list_is_known(format):
    Path("pages/copy.txt").write_bytes(expand("--from", "pages", "--format", format).stdout_bytes)
    assert listed() == ["planets.html"]


def test_a_source_that_its_export_repeats_stays_a_source():
    Path("lists").mkdir()
    Path("lists/moons.txt").write_text("Io\nEuropa\nGanymede\nCallisto\nTitan\n")
    suchas.expand(["Io", "Europa"], sources="lists").save("moons.txt")
    assert Path("moons.txt").read_bytes() == Path("lists/moons.txt").read_bytes()
    assert listed("lists") == ["moons.txt"]


def test_an_export_that_is_named_as_an_input_is_not_replaced():
    expand("--from", "pages", "-o", "result.csv")
    assert "is one of the inputs" in expand("--from", "pages", "--exclude", "result.csv", "-o", "result.csv").stderr


def test_the_seeds_own_file_is_no_source():
    Path("pages/seeds.txt").write_text("Mars\nVenus\n")
    done = run("expand", "--seeds", "pages/seeds.txt", "--from", "pages", "--format", "json")
    assert "Neptune" in done.stdout
    assert "seeds.txt" not in done.stdout
    assert len(suchas.open_sources("pages", without=["pages/seeds.txt"]).documents) == 1


def test_the_gold_list_is_no_source():
    Path("pages/gold.csv").write_text("\n".join(["name", *PLANETS, "Pluto", "Ceres"]))
    command = ["evaluate", "Mars", "Venus", "--gold", "pages/gold.csv", "--from"]
    assert run(*command, "pages").stdout == run(*command, "pages/planets.html").stdout != ""


def test_the_workbooks_filter_has_its_defined_name():
    countries().save("a.xlsx")
    assert b"_xlnm._FilterDatabase" in zipfile.ZipFile("a.xlsx").read("xl/workbook.xml")
