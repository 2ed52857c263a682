import json
import shlex

import pytest
from click.testing import CliRunner

import suchas
from suchas import demo
from suchas.cli import main

MISSIONS = {
    "Armstrong": 11,
    "Aldrin": 11,
    "Conrad": 12,
    "Bean": 12,
    "Shepard": 14,
    "Mitchell": 14,
    "Scott": 15,
    "Irwin": 15,
    "Young": 16,
    "Duke": 16,
    "Cernan": 17,
    "Schmitt": 17,
}


@pytest.fixture(scope="module")
def result():
    return suchas.expand(demo.SEEDS, sources=[demo.PAGES], about=demo.ABOUT)


def test_the_demo_finds_the_twelve_and_their_missions(result):
    found = sorted((entity.name.split()[-1], [value.value for value in entity.cell("mission")]) for entity in result)
    assert found == sorted((name, [f"Apollo {number}"]) for name, number in MISSIONS.items())


def test_dates_from_different_pages_agree(result):
    (aldrin,) = [entity for entity in result if entity.name == "Buzz Aldrin"]
    (born,) = aldrin.cell("born")
    assert born.value == "1930-01-20"
    assert len({item.source for item in born.evidence}) > 1


def test_the_command_that_it_prints_gives_the_same_output():
    run = CliRunner().invoke(main, ["demo", "--top", "14"], catch_exceptions=False)
    prompt, program, *arguments = shlex.split(run.stderr.splitlines()[0])
    assert (prompt, program, arguments[0]) == ("$", "suchas", "expand")
    assert "Harrison Schmitt" in run.stdout
    assert CliRunner().invoke(main, arguments).stdout == run.stdout


def test_columns_are_chosen_and_a_wrong_one_is_reported():
    columns = ["--column", "BORN", "--column", "mission", "--column", "height"]
    run = CliRunner().invoke(main, ["demo", *columns, "--format", "json"])
    result = json.loads(run.stdout)
    assert result["columns"] == list(result["entities"][0]["attributes"]) == ["born", "mission"]
    assert 'There is no column "height". The attributes are: "mission", "born"' in run.stderr
