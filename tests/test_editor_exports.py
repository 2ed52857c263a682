import csv
from dataclasses import replace

import mwparserfromhell
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sample_result import ATLAS, countries, entity, holding, mathematicians, stated

from suchas import Result, SuchasError, export
from suchas.model import WikiMatch

REFERENCE = f'S854\t"{ATLAS}"\tS813\t+2024-05-01T00:00:00Z/11'


def text_of(result, format, **options):
    return export.render(result, format, export.ExportOptions(**options)).decode()


def with_value(value):
    only = entity("Togo", attributes={"x": (stated(value),)}, wiki=WikiMatch("lacks_category", "Togo", "Q945"))
    return Result((only,), ("x",))


def test_the_wikitable_links_names_and_spells_each_source_once():
    text = text_of(mathematicians(), "wikitable")
    links = [str(link) for link in mwparserfromhell.parse(text).filter_wikilinks()]
    assert links[1:] == ["[[John W. Milnor|John Milnor]]", "[[Klaus Roth]]", "[[René Thom]]", "[[Atle Selberg]]"]
    assert "| Alan Baker || 1939-08-19 || ambiguous ||" in text
    assert (text.count(ATLAS), text.count("<ref ")) == (1, 6)


def test_neither_a_local_path_nor_wikipedia_is_cited():
    result = Result(
        (entity("Sahara", source="/home/pages/a.html"), entity("Gobi", source="https://en.wikipedia.org/x"))
    )
    assert "<ref" not in text_of(result, "wikitable")


def test_a_name_cannot_categorise_the_page():
    assert "[[" not in text_of(holding("Category:Spam"), "wikitable")


def test_a_name_with_an_interwiki_prefix_does_not_link_off_the_wiki():
    names = ["M:I-2", "Commons: A History", "wikt : Word", "Star Trek: Voyager"]
    known = entity("CSI: Miami", wiki=WikiMatch("lacks_category", "CSI: Miami"))
    links = mwparserfromhell.parse(text_of(Result((*map(entity, names), known)), "wikitable")).filter_wikilinks()
    assert [str(link.title) for link in links] == [":Star Trek: Voyager", ":CSI: Miami"]


@given(
    st.lists(st.sampled_from(["a", "{{", "}}", "[[", "]]", "|", "''", "<b>", "=", "!!", "&lt;", "~~~~"]), min_size=1)
)
def test_page_text_stays_text_in_wikitext(pieces):
    text = "".join(pieces)
    (template,) = mwparserfromhell.parse(text_of(holding(text), "infobox")).filter_templates()
    assert [parameter.value.strip_code().strip() for parameter in template.params] == [text, text]
    table = text_of(holding(text), "wikitable")
    cells = mwparserfromhell.parse(table).filter_tags(matches=lambda node: node.tag == "td")  # the caption too
    assert [cell.contents.strip_code().strip() for cell in cells[1:]] == [text, text, ""]
    assert "~~" not in table


def test_each_entity_without_an_article_gets_an_infobox():
    templates = mwparserfromhell.parse(
        text_of(mathematicians(), "infobox", infobox="Infobox person")
    ).filter_templates()
    assert {template.name.strip() for template in templates} == {"Infobox person"}
    assert [str(each.get("name").value.nodes[0]).strip() for each in templates] == [
        "Klaus Roth",
        "René Thom",
        "Atle Selberg",
    ]
    assert all(ATLAS in template for template in templates)


def test_an_unchecked_stub_says_so():
    assert text_of(countries(), "infobox").count("Not checked against a wiki") == 3


def test_statements_have_true_precision_and_references():
    assert text_of(mathematicians(), "quickstatements", properties={"Born": "P569"}).splitlines() == [
        f"Q1\tP569\t+1907-04-18T00:00:00Z/11\t{REFERENCE}",
        f"Q2\tP569\t+1931-02-00T00:00:00Z/10\t{REFERENCE}",
        f"Q3\tP569\t+1925-00-00T00:00:00Z/9\t{REFERENCE}",
    ]


def test_only_an_entity_checked_as_missing_is_created():
    assert text_of(mathematicians(), "quickstatements", create=True, instance_of="Q5").splitlines() == [
        "CREATE",
        'LAST\tLen\t"René Thom"',
        'LAST\tAen\t"R. Thom"',
        f'LAST\tP31\tQ5\tS854\t"{ATLAS}"',
    ]
    doubtful = Result(tuple(replace(each, score=0.4) for each in mathematicians()))
    for result in (doubtful, countries()):
        with pytest.raises(SuchasError, match="nothing to write"):
            text_of(result, "quickstatements", create=True)


@pytest.mark.parametrize(
    ("value", "target", "literal"),
    [
        ("56785", "P1082:quantity", "56785"),
        ("56785", "P2046:quantity:Q712226", "56785U712226"),
        ("7 minutes", "P2047:quantity", "7U7727"),
        ("1.80 m", "P2048:quantity", "1.80U11573"),
        ("1,246,700 km² (481,400 sq mi)", "P2046:quantity", "1246700U712226"),
        ("Q3792", "P36", "Q3792"),
        ("0228", "P474:string", '"0228"'),
        ("Togo\nCREATE\tx", "P1448:text", 'en:"Togo CREATE x"'),
        ("1452-04-15", "P569", "+1452-00-00T00:00:00Z/9"),
    ],
)
def test_each_type_of_value(value, target, literal):
    (line,) = text_of(with_value(value), "quickstatements", properties={"x": target}).splitlines()
    assert line.split("\t")[2] == literal


@pytest.mark.parametrize(
    ("value", "target"),
    [
        *[(amount, "P2046:quantity") for amount in ("56785", "7 kg", "5 million km2", "12–15 ha")],
        ("5 m", "P1082:quantity"),
        ("Lomé", "P36"),
        ("1960", "P1082"),
        ("3/4/05", "P571"),
        ("1.234", "P1082:quantity"),
        ("a||CREATE", "P1:string"),
    ],
)
def test_a_value_is_never_guessed(value, target):
    with pytest.raises(SuchasError, match='Left out 1 of the values of "x"'):
        text_of(with_value(value), "quickstatements", properties={"x": target})


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Map attributes to properties"),
        ({"properties": {"died": "P570"}}, 'no column "died".*born'),
        ({"properties": {"born": "569"}}, "not a Wikidata property"),
        ({"create": True, "instance_of": "human"}, "not a Wikidata item"),
    ],
)
def test_a_bad_map_is_explained(options, message):
    with pytest.raises(SuchasError, match=message):
        text_of(mathematicians(), "quickstatements", **options)


def test_mixnmatch_confirms_only_members_of_the_category():
    rows = list(csv.DictReader(text_of(mathematicians(), "mixnmatch", instance_of="Q5").splitlines(), delimiter="\t"))
    assert rows[0] == {
        "id": "lars-ahlfors",
        "name": "Lars Ahlfors",
        "desc": "Fields Medalists; born: 1907-04-18",
        "url": ATLAS,
        "type": "Q5",
        "q": "Q1",
        "born": "1907-04-18",
    }
    assert [row["q"] for row in rows[1:]] == [""] * 5


def test_a_mixnmatch_description_starts_no_formula():
    (row,) = csv.DictReader(text_of(holding("=+SUM(A1)"), "mixnmatch").splitlines(), delimiter="\t")
    assert row["desc"].startswith("SUM(A1)")


def test_a_columns_name_gives_its_numbers_a_unit():
    togo = with_value("56785").entities[0]
    result = Result((replace(togo, attributes={"area_km2": togo.cell("x")}),), ("area_km2",))
    assert "\t56785U712226\t" in text_of(result, "quickstatements", properties={"area_km2": "P2046:quantity"})


def test_labels_are_in_the_wikis_language_unless_another_is_named():
    result = Result((entity("Sahara (desert)", wiki=WikiMatch("missing", wikidata_checked=True, language="de")),))
    assert 'LAST\tLde\t"Sahara"' in text_of(Result.from_dict(result.to_dict()), "quickstatements", create=True)
    assert 'LAST\tLmul\t"Sahara"' in text_of(result, "quickstatements", create=True, label_language="mul")


def test_nothing_is_added_that_the_item_has_or_may_have():
    cells = {"released": (stated("1942-08-22"),), "director": (stated("Q5"), stated("Q6"))}
    claims = [{"P577": ("+1942-00-00T00:00:00Z",), "P57": ("Q5",)}, None, {}]
    films = [
        entity(f"Film {n}", attributes=cells, wiki=WikiMatch("wikidata_only", item=f"Q{n}", claims=held))
        for n, held in enumerate(claims, 1)
    ]
    result = Result.from_dict(Result(tuple(films), tuple(cells)).to_dict())
    properties = {"released": "P577", "director": "P57"}
    lines = text_of(result, "quickstatements", properties=properties).splitlines()
    assert [" ".join(line.split("\t")[:3]) for line in lines] == [
        "Q1 P57 Q6",
        "Q3 P577 +1942-08-22T00:00:00Z/11",
        "Q3 P57 Q5",
        "Q3 P57 Q6",
    ]
    said = " ".join(export.left_out(result, "quickstatements", export.ExportOptions(properties=properties)))
    assert "claims of 1 of the items were not read" in said
    assert '1 of the values of "released", as their items have' in said
