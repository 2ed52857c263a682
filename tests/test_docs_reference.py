"""The manual's reference pages keep up with the code."""

import dataclasses
import inspect
import re
import tomllib

import click
import pytest
from click.testing import CliRunner
from manual import PAGES, ROOT, blocks, links, prose, sections

import suchas
from suchas import export, limits, trees
from suchas.cli import COMMANDS, main
from suchas.index import manifest
from suchas.review import file as review_file
from suchas.sources.web import cache
from suchas.systems import PRESETS
from suchas.userfiles import layout

DOCS = ROOT / "docs"


def code_words(text):
    return {word for code in re.findall(r"`([^`]+)`", text) for word in re.findall(r"[\w-]+", code)}


def documented(page, anchor):
    """The words in code under a heading, and in the sections that it links to."""
    text = sections(DOCS / page)[anchor]
    return code_words(text + "".join(sections(path)[to] for path, to in links(DOCS / page, text) if to))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_documented(name):
    command = main.get_command(click.Context(main), name)
    flags = {flag for option in command.params if isinstance(option, click.Option) for flag in option.opts}
    assert flags - documented("commands.md", f"suchas-{name}") == set()


def test_every_documented_option_exists():
    commands = [main, *(main.get_command(click.Context(main), name) for name in COMMANDS)]
    flags = {"--help", *(flag for command in commands for option in command.params for flag in option.opts)}
    assert {word for word in code_words(prose(DOCS / "commands.md")) if word.startswith("--")} <= flags


@pytest.mark.parametrize("name", ["expand", "expand_category", "open_sources", "build_index"])
def test_every_parameter_is_documented(name):
    assert set(inspect.signature(getattr(suchas, name)).parameters) - documented("api.md", name) == set()


def test_every_public_name_and_field_is_documented():
    classes = suchas.Seed, suchas.Entity, suchas.Value, suchas.Evidence, suchas.Report
    names = {*suchas.__all__, *(field.name for each in classes for field in dataclasses.fields(each))}
    names |= {name for name, _ in inspect.getmembers(suchas.Result, inspect.isroutine) if not name.startswith("_")}
    assert names - code_words(prose(DOCS / "api.md")) == set()
    assert {field.name for field in dataclasses.fields(suchas.WebSettings)} <= documented("web.md", "settings")


def test_every_export_preset_and_extra_is_documented():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["optional-dependencies"]
    assert set(export.FORMATS) <= code_words(prose(DOCS / "exports.md"))
    assert {*PRESETS, *extras} <= code_words(prose(DOCS / "commands.md"))


def test_the_limits_are_those_of_the_code():
    rows = re.findall(r"^\| `(\w+)` \| ([\d,]+)( MB)? \|", prose(DOCS / "limits.md"), re.MULTILINE)
    listed = {name: int(number.replace(",", "")) * (limits.MB if unit else 1) for name, number, unit in rows}
    assert listed == {name: value for name, value in vars(limits).items() if name.isupper() and name != "MB"}


def test_the_formats_versions_are_those_of_the_code():
    assert dict(re.findall(r"^\| \[([\w ]+)\]\S+ \| (\d+) \|", prose(DOCS / "limits.md"), re.MULTILINE)) == {
        "Index": str(manifest.FORMAT_VERSION),
        "Ranker": str(trees.FORMAT),
        "Review": str(review_file.VERSION),
        "JSON result": str(layout.SCHEMA),
        "Web cache": cache._FOLDER.removeprefix("web-v"),
    }


def test_the_architecture_names_real_modules_and_every_extractor():
    text = prose(DOCS / "architecture.md")
    paths = set(re.findall(r"`([\w/]+(?:\.py|/))`", text)) - {"src/suchas/"}
    assert [path for path in paths if not (ROOT / "src" / "suchas" / path).exists()] == []
    assert {extractor.name for extractor in suchas.default_system().extractors} <= code_words(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(page):
    targets = links(page, prose(page))
    assert [(path.name, to) for path, to in targets if not path.exists() or (to and to not in sections(path))] == []


def test_the_readme_lists_every_page_and_gives_the_test_command_of_ci():
    readme = ROOT / "README.md"
    assert set(PAGES) - {readme} <= {path for path, _ in links(readme, prose(readme))}
    assert f"\n{blocks(readme)[1][1].strip()} " in (ROOT / ".ci" / "run").read_text(encoding="utf-8")


def test_the_readmes_table_is_the_demos():
    rows = re.findall(r"^\| \w+ \w+ \| Apollo .* \|$", prose(ROOT / "README.md"), re.MULTILINE)
    printed = CliRunner().invoke(main, ["demo", "--format", "markdown"]).stdout
    assert rows
    assert [row for row in rows if row not in printed] == []


def test_the_readmes_figures_are_those_of_the_benchmarks():
    figures = re.compile(r"\d?\.\d+|\d+%")
    measured = figures.findall(prose(DOCS / "benchmarks.md"))
    assert set(figures.findall(sections(ROOT / "README.md")["figures"])) <= set(measured)
