import click
import pytest
from rich.cells import cell_len
from sample_result import countries, entity, holding, mathematicians, stated

from suchas import Result
from suchas.cli.table import draw


def lines_of(result, width=None):
    return click.unstyle(draw(result, width)[0]).splitlines()


def test_seeds_and_the_cut_off_are_marked():
    assert lines_of(countries()) == [
        "#  name           capital              code  independence  score",
        "────────────────────────────────────────────────────────────────",
        "1  Ghana          Accra                0233                seed",
        "2  Côte d'Ivoire  Yamoussoukro         0225  1960-08-07    0.97",
        "3  South Africa   Pretoria; Cape Town        1910          0.80",
        "────────────────────── the set ends here ───────────────────────",
        "4  Sahara                                                  0.49",
    ]


def test_the_wiki_status_is_shown():
    assert lines_of(mathematicians())[4].endswith("Wikidata only   0.90")


@pytest.mark.parametrize("width", [24, 40, 60, 80, 200])
def test_the_table_fits_the_width(width):
    attributes = {column: (stated("東京都 " * 30),) for column in "abcdefgh"}
    result = Result((entity("Llanfairpwllgwyngyll " * 5, attributes=attributes),), tuple(attributes))
    assert {cell_len(line) for line in lines_of(result, width)} <= {width - 1, width}


def test_columns_without_room_are_named():
    assert draw(countries(), 46)[1] == ("independence",)
    assert draw(countries(), 80)[1] == ()


def test_nothing_is_cut_without_a_width():
    assert "x" * 500 in lines_of(holding("x" * 500))[2]


def test_a_page_cannot_control_the_terminal():
    lines = draw(holding("a\x1b]0;title\x07\x9b2J\r\nb"), 200)[0].splitlines()
    assert len(lines) == 3
    assert lines[2].isprintable()
