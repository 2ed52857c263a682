"""The manual's examples run as written, on small files of our own and with every service on loopback."""

# ruff: noqa: F811
import csv
import re
import shlex
import shutil

import click
import pytest
from click.testing import CliRunner
from local_sites import dns, searxng, serve  # noqa: F401
from local_wiki import mediawiki, wikidata  # noqa: F401
from manual import AFRICA, PAGES, SITE, blocks, write_examples_files

import suchas
from suchas.cli import main

# These are parsed, and then skipped with their reason.
CANNOT_RUN = {
    r"\w://": "it names another machine",
    r"^suchas serve": "it runs until it is stopped; the browser tests start it",
    r"--tasks": "it takes minutes; test_train.py runs a small one",
}
ON_A_LARGE_CORPUS = {"benchmarks.md", "ranking.md"}


def commands(language, text):
    lines = text.replace("\\\n", " ").splitlines() if language in ("", "sh") else []
    return [line for line in lines if line.startswith("suchas ")]


def obstacle(path, line):
    if path.name in ON_A_LARGE_CORPUS:
        return "it needs a large corpus"
    return next((why for pattern, why in CANNOT_RUN.items() if re.search(pattern, line)), None)


def examples(path):
    """What can be run on a page, in order: each a language and its text."""
    for language, text in blocks(path):
        if language == "python" and path.name not in ON_A_LARGE_CORPUS:
            yield language, text
        yield from (("sh", line) for line in commands(language, text) if not obstacle(path, line))


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    write_examples_files(folder)
    suchas.build_index([folder / "pages"], into=folder / "my.index", workers=1)
    return folder


@pytest.fixture
def on_loopback(files, serve, tmp_path, monkeypatch):
    shutil.copytree(files, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    sites = [serve({"/": html}) for html in SITE.values()]
    monkeypatch.setenv("SEARXNG_URL", serve(searxng(*(site.url for site in sites))).url)
    monkeypatch.setenv("SUCHAS_WIKIPEDIA_URL", serve().url + "/api.php")
    monkeypatch.setenv("SUCHAS_WIKIDATA_URL", serve(wikidata({})).url + "/api.php")
    monkeypatch.setenv("SUCHAS_ALLOW_NETWORKS", "127.0.0.0/8")


def label_as_a_reader_would(path):
    with open(path, encoding="utf-8", newline="") as file:
        names = [row["name"] for row in csv.DictReader(file)]
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "label"), *((name, "yes" if name in AFRICA else "no") for name in names)])


@pytest.mark.usefixtures("on_loopback")
@pytest.mark.parametrize("path", [path for path in PAGES if any(examples(path))], ids=lambda path: path.name)
def test_a_pages_examples_run_in_order(path, request, monkeypatch):
    names = {}
    for language, text in examples(path):
        if language == "python":
            exec(compile(text, path.name, "exec"), names)
            continue
        arguments = shlex.split(text, comments=True)[1:]
        if arguments[0] == "category" and "--wiki" not in arguments:
            monkeypatch.setenv("SUCHAS_WIKIPEDIA_URL", request.getfixturevalue("mediawiki"))
        run = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert run.exit_code == 0, f"{text}\n{run.stderr}"
        assert not re.search("Found (0|nothing)|no column", run.stderr) or "--exclude" in arguments, text
        if "--sample" in arguments:
            label_as_a_reader_would(arguments[arguments.index("-o") + 1])


NOT_RUN = [
    (line, why)
    for path in PAGES
    for block in blocks(path)
    for line in commands(*block)
    if (why := obstacle(path, line))
]


@pytest.mark.parametrize(("line", "why"), NOT_RUN, ids=[line[:60] for line, _ in NOT_RUN])
def test_an_example_that_cannot_run_here_still_parses(line, why):
    _, name, *arguments = shlex.split(line, comments=True)
    context = click.Context(main)
    main.get_command(context, name).make_context(name, arguments, parent=context)
    pytest.skip(f"parsed but not run, since {why}")
