import contextlib
import datetime
import io
import sys
import zipfile

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from suchas import Seed, SuchasError, limits
from suchas.errors import LimitError
from suchas.userfiles import as_seeds, read_gold, read_labels, read_names, read_seeds

CLEAN = "name,capital,code\nGhana,Accra,0233\nTogo,Lomé,NA\n"
SEEDS = [
    Seed("Ghana", {"capital": ("Accra",), "code": ("0233",)}),
    Seed("Togo", {"capital": ("Lomé",), "code": ("NA",)}),
]
GHANA, TOGO = (
    '{"name": "Ghana", "capital": "Accra", "code": "0233"}',
    '{"name": "Togo", "capital": ["Lomé"], "code": "NA"}',
)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="seeds.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


def workbook(**sheets):
    """Each sheet maps a cell's address to the row that starts there."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"default_date_format": "dd/mm/yyyy"}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            for address, row in rows.items():
                sheet.write_row(address, row)
    return file.getvalue()


TABLES = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "declared delimiter": "sep=;\n" + CLEAN.replace(",", ";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed accent": CLEAN.replace("é", "e\u0301"),
    "title": "West Africa\n\n" + CLEAN,
    "padded title": "West Africa,,\nMay 3, 2024,\n,,\n" + CLEAN,
    "title and another name column": "Some countries\nExported:,today\n" + CLEAN.replace("name", "Country"),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "spaces": CLEAN.replace(",", " , ").replace("\n", "\u00a0\n"),
    "quotes": '"name", "capital", "code"\n"Ghana", "Accra", "0233"\n"Togo", "Lomé", "NA"',
    "capitals": CLEAN.replace("name", "NAME"),
    "unknown name column": CLEAN.replace("name", "Republic"),
    "name column last": "capital,code,name\nAccra,0233,Ghana\nLomé,NA,Togo\n",
    "other name column last": "capital,code,Country\nAccra,0233,Ghana\nLomé,NA,Togo\n",
    "duplicates": CLEAN + "GHANA,ACCRA,\nTogo,Lomé,NA\n",
    "repeated header": CLEAN + CLEAN,
    "trailing delimiter": CLEAN.replace("\n", ",\n"),
    "data frame index": ",name,capital,code\n0,Ghana,Accra,0233\n1,Togo,Lomé,NA\n",
    "comment": "# checked in May\n" + CLEAN + "# more to come\n",
    "units and total": CLEAN.replace("code\n", "code\n,,(ITU)\n") + "Total,,2\n",
    "Markdown": "|name|capital|code|\n|---|---|---|\n|Ghana|Accra|0233|\n|Togo|Lomé|NA|\n",
    "code fence": f"```csv\n{CLEAN}```\n",
    "JSON": f"[{GHANA}, {TOGO}]",
    "JSON Lines": f"{GHANA}\r\n\r\n{TOGO}\r\n",
    "JSON in a wrapper": f'{{"about": "x", "seeds": [{GHANA}, {TOGO}]}}',
    "JSON by column": '{"Country": ["Ghana", "Togo"], "capital": ["Accra", "Lomé"], "code": ["0233", "NA"]}',
    "JSON by name": '{"Ghana": {"capital": "Accra", "code": "0233"}, "Togo": {"capital": "Lomé", "code": "NA"}}',
    "JSON rows": '[["name", "capital", "code"], ["Ghana", "Accra", "0233"], ["Togo", "Lomé", "NA"]]',
    "workbook": workbook(
        Notes={"A1": ["Read me first"]},
        Data={
            "B2": ["West Africa"],
            "B4": ["Country", "capital", "code"],
            "B5": ["Ghana", "Accra", "0233"],
            "B7": ["Togo", "Lomé", "NA"],
        },
    ),
}


@pytest.mark.parametrize("ending", [".csv", ".txt"])
@pytest.mark.parametrize("form", TABLES)
def test_every_form_of_a_table_gives_the_same_seeds(saved, form, ending):
    seeds = read_seeds(saved(TABLES[form], "seeds" + ending))
    assert seeds == SEEDS
    assert list(seeds[0].attributes) == ["capital", "code"]


@pytest.mark.parametrize(
    "content",
    [
        "Ghana\nKorea, South\n",
        "Name\nGhana\nKorea, South",
        'Countries\nGhana\n"Korea, South"\n',
        "My favourites\n\nCountry\nGhana\nKorea, South\n",
        "To look up:\n- Ghana\n- Korea, South\n",
        "1. Ghana\n2. Korea, South\n",
        'Ghana,,\n"Korea, South",,\n',
        '["Ghana", " Korea, South", "ghana", null]',
        "\x1b[32mGhana\x1b[0m\nKorea, South\n",
        workbook(Sheet={"A1": ["country"], "A2": ["Ghana"], "A3": ["Korea, South"]}),
    ],
    ids=range(10),
)
@pytest.mark.parametrize("ending", [".csv", ".txt"])
def test_every_form_of_a_list_gives_the_same_seeds(saved, content, ending):
    assert read_seeds(saved(content, "seeds" + ending)) == [Seed("Ghana"), Seed("Korea, South")]


@pytest.mark.parametrize(
    "names",
    [
        ["Ahlfors, Lars", "Douglas, Jesse"],
        ["C", "C++", "C#", "1984", "None", "NA", "!!!"],
        ['"Weird Al" Yankovic', "[Rec]", "Total"],
        ["Rock", "Country", "Jazz"],
        ["東京", "Москва", "القاهرة"],
    ],
)
def test_awkward_names_are_kept(saved, names):
    assert [seed.name for seed in read_seeds(saved("\n".join(names), "seeds.txt"))] == names


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ("Rank,Cartoon,Director\n1,Scat Cats,Hanna\n2,Tops with Pops,Barbera\n", "Scat Cats"),
        ("Director,Title\nHanna,Scat Cats\n", "Scat Cats"),
        ("Title,Author\n1984,George Orwell\n", "1984"),
        ("Country,Official name\nGhana,Republic of Ghana\n", "Ghana"),
        ("First name,Last name,born\nLars,Ahlfors,1907\n", "Lars Ahlfors"),
        ("item,itemLabel\nhttp://www.wikidata.org/entity/Q117,Ghana\n", "Ghana"),
        ("Pays;Superficie\nGhana;238,5\nTogo;56,8\n", "Ghana"),
    ],
)
def test_the_name_column_is_found(saved, content, name):
    assert read_seeds(saved(content))[0].name == name


def test_names_in_one_line(saved):
    assert read_names(saved("Ghana, Kenya, Togo\n")) == ["Ghana", "Kenya", "Togo"]
    assert read_names(saved("Ghana;Korea, South")) == ["Ghana", "Korea, South"]
    assert read_names(saved("Korea, South\n")) == ["Korea, South"]


def test_a_choice_is_reported(saved):
    notes = []
    read_seeds(saved(CLEAN), notes.append)
    assert not notes
    read_seeds(saved(CLEAN.replace("name", "Republic") + "Total,,2\n"), notes.append)
    assert 'column "Republic"' in notes[0]
    assert "line 4 is left out" in notes[1]


def test_values_are_kept_as_typed(saved):
    (seed,) = read_seeds(saved('[{"name": "x", "a": 1.50, "b": "53,2", "c": null, "aka": ["y"]}]', "a.json"))
    assert seed == Seed("x", {"a": ("1.50",), "b": ("53,2",), "c": ()}, ("y",))
    rows = {"A1": ["name", "day", "size", "by"], "A2": [1984, datetime.date(1949, 6, 8), 0.1 + 0.2, "Hanna; Barbera"]}
    (seed,) = read_seeds(saved(workbook(Sheet=rows)))
    assert seed == Seed("1984", {"day": ("1949-06-08",), "size": ("0.3",), "by": ("Hanna", "Barbera")})


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read_seeds("-") == SEEDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no names"),
        ("name,capital\n", "holds no names"),
        ("Ghana,1957\nKenya,1963\n", "no header"),
        ("Ahlfors, Lars\nDouglas, Jesse\n", "one name or a header"),
        ("Country,Title\nFrance,Amélie\n", 'under "Country" or under "Title"'),
        ("Cartoon,Director\n,Hanna\n", '"Cartoon", is empty'),
        ("name,capital\nGhana,Accra\n,Lomé\n", "line 3: A name is empty"),
        ("name,capital\nGhana,Accra\nKorea, South,Seoul\n", 'line 3 has "Seoul" under no header'),
        ('name,capital\nGhana,"Accra\nTogo,Lomé\n', "opens on line 2"),
        ('[{"name": "Ghana"},\n {"name": }]', "line 2, column 11 is not valid JSON"),
        ('[{"name": "Ghana", "capital": {"en": "Accra"}}]', "item 1: A value is a nested"),
        ('{"schema": 2, "entities": []}', "schema 2"),
        ("[" * 100_000, "nested too deeply"),
        ("<!DOCTYPE html><p>Ghana", "a document"),
        (b"\x89PNG\0\0", "not text"),
        (b"PK\x03\x04 cut short", "not a workbook"),
    ],
    ids=range(16),
)
def test_an_ambiguous_or_broken_file_names_the_cause(saved, content, message):
    with pytest.raises(SuchasError, match=rf"seeds\.csv: .*{message}"):
        read_seeds(saved(content))


def test_a_missing_file_suggests_its_neighbour(saved):
    with pytest.raises(SuchasError, match=r"no such file. Did you mean .*seeds\.csv"):
        read_seeds(saved(CLEAN).with_name("seed.csv"))


@pytest.mark.parametrize(
    "content",
    [
        "name,label\nGhana,yes\nParis,no\nTogo,\nghana,Y\n",
        "Ghana,1\nParis,0\n",
        "Ghana, yes\nParis, no\n",
        "+\tGhana\n-\tParis\n",
        "Is member;Country;landlocked\nTRUE;Ghana;no\nFALSE;Paris;no\n",
        "name,score,seed,label\nGhana,1,true,accept\nParis,0,false,reject\n",
        '{"Ghana": true, "Paris": false}',
        '{"name": "Ghana", "label": 1}\n{"name": "Paris", "label": 0}\n',
    ],
)
def test_labels(saved, content):
    assert read_labels(saved(content)) == {"Ghana": True, "Paris": False}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ghana\nParis\n", "holds no labels"),
        ("name,label\nGhana,yes\nParis,maybe\n", 'line 3 has the label "maybe"'),
        ("name,label\nGhana,yes\nGHANA,no\n", "line 2 and line 3 .* opposite"),
        ("name,coastal,african\nGhana,yes,yes\n", 'under "coastal" or "african"'),
    ],
)
def test_unclear_labels_are_refused(saved, content, message):
    with pytest.raises(SuchasError, match=message):
        read_labels(saved(content))


def test_gold_has_aliases(saved):
    gold = read_gold(saved("name,aliases\nCôte d'Ivoire,Ivory Coast; RCI\n"))
    assert gold == [Seed("Côte d'Ivoire", {}, ("Ivory Coast", "RCI"))]


def test_names_to_exclude_need_no_header_and_may_be_none(saved):
    assert read_names(saved("Ghana,1957\nKenya,1963\n")) == ["Ghana", "Kenya"]
    assert read_names(saved("Ghana,Accra\nKenya,Nairobi\n")) == ["Ghana", "Kenya"]
    assert read_names(saved("")) == []


def test_limits(saved, monkeypatch):
    with pytest.raises(LimitError, match="longer than 1,000"):
        read_seeds(saved("x" * 1001))
    with pytest.raises(LimitError, match="reaches to XFD1048576"):
        read_seeds(saved(workbook(Sheet={"A1": ["Ghana"], "XFD1048576": ["Togo"]})))
    monkeypatch.setattr(limits, "SEEDS", 2)
    with pytest.raises(LimitError, match="more than 2 seeds"):
        read_seeds(saved("Ghana\nTogo\nMali\n"))
    assert len(read_gold(saved("Ghana\nTogo\nMali\n"))) == 3


def test_size_is_limited_after_decompression(saved, monkeypatch):
    monkeypatch.setattr(limits, "USER_FILE_BYTES", limits.MB)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2 * limits.MB)
    for content in (packed.getvalue(), "Ghana\n" * limits.MB):
        with pytest.raises(LimitError, match="more than 1 MB"):
            read_names(saved(content))


def test_seeds_from_python_values():
    import pandas

    assert as_seeds(["Ghana", " GHANA ", {"Name": "Togo", "area": 56785, "capital": None}]) == [
        Seed("Ghana"),
        Seed("Togo", {"area": ("56785",), "capital": ()}),
    ]
    assert as_seeds("Ghana") == [Seed("Ghana")]
    frame = pandas.DataFrame({"name": ["Ghana", "Togo"], "area": [None, 56785]})
    assert as_seeds(frame) == [Seed("Ghana", {"area": ()}), Seed("Togo", {"area": ("56785",)})]


@pytest.mark.parametrize("examples", [None, [None], [" "], [{"capital": "Accra"}], [("Ghana", "Accra")]])
def test_other_python_values_are_refused(examples):
    with pytest.raises(SuchasError):
        as_seeds(examples)


PIECES = [*',;\t|"\n []{}:#-', "name", "Ghana", "label", "yes", "1", '"name":', '"entities":', '"schema":1,', "sep="]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("".join(pieces))
    with contextlib.suppress(SuchasError):
        assert all(read_names(path))
        assert all(read_labels(path))
