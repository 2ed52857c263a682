"""The whole pipeline, on small sites with overlapping lists."""

import re
from dataclasses import replace

import numpy as np
import pytest
from prose import HERB_SENTENCES, HERBS, METAL_SENTENCES, METALS

import suchas
from suchas.model import Document
from suchas.steps import Extraction

UNION = [
    "France",
    "Italy",
    "Spain",
    "Poland",
    "Sweden",
    "Ireland",
    "Malta",
    "Greece",
    "Austria",
    "Belgium",
    "Finland",
    "Portugal",
]
OUTSIDE = ["Norway", "Switzerland", "Iceland", "Serbia", "Albania", "Moldova", "Ukraine", "Andorra"]
PRESIDENTS = ["John Adams", "Thomas Jefferson", "James Madison", "James Monroe", "John Quincy Adams", "Andrew Jackson"]
MENU = "<nav><a href=/>Home</a> <a href=/about>About us</a> <a href=/contact>Contact</a></nav>"


def page(site, title, names):
    items = "".join(f"<li>{name}</li>" for name in names)
    return Document(
        f"https://{site}.example/{title[:9]}", f"<title>{title}</title>{MENU}<h1>{title}</h1><ul>{items}</ul>", "html"
    )


@pytest.fixture(scope="module")
def europe():
    return suchas.open_sources(
        [
            page("atlas", "Countries of Europe", sorted(UNION + OUTSIDE)),
            page("travel", "Travel in Europe", (UNION + OUTSIDE)[::-1]),
            page("civics", "Member states of the European Union", UNION),
            page("school", "Rivers", ["Rhine", "Danube", "Loire", "Tagus"]),
        ]
    )


def names(result):
    return {entity.name for entity in result}


def test_about_chooses_between_a_set_and_its_superset(europe):
    assert names(suchas.expand(["France", "Italy"], sources=europe, about="European Union members")) == set(UNION)
    assert names(suchas.expand(["France", "Italy"], sources=europe, about="countries of Europe")) == {*UNION, *OUTSIDE}


def test_a_negative_example_demotes_its_lists_and_an_exclusion_does_not(europe):
    assert names(suchas.expand(["France", "Italy"], sources=europe, negatives=["Norway"])) == set(UNION)
    hidden = suchas.expand(["France", "Serbia"], sources=europe, exclude=["norway", "France"])
    assert names(hidden) == {*UNION, *OUTSIDE} - {"Norway", "France"}


def test_top_gives_that_many_with_the_seeds_first_and_equal_input_gives_equal_output(europe):
    result = suchas.expand(["Italy", "France"], sources=europe, top=5)
    assert [entity.name for entity in result][:2] == ["Italy", "France"]
    assert len(result) == 5
    assert result.to_dict() == suchas.expand(["Italy", "France"], sources=list(europe.documents), top=5).to_dict()


def test_every_entity_has_a_true_quote_that_names_it(europe):
    pages = {document.source: document.content for document in europe.documents}
    for entity in suchas.expand(["France", "Italy"], sources=europe, top=30):
        assert entity.found_by
        assert entity.evidence
        for evidence in entity.evidence:
            assert any(name in evidence.quote for name in (entity.name, *entity.aliases))
            assert "".join(evidence.quote.split()) in re.sub(r"<.*?>|\s", "", pages[evidence.source])


def test_variants_merge_and_namesakes_do_not():
    inverted = ["Adams, John", "Jefferson, Thomas", "Madison, James", "Monroe, James", "Jackson, Andrew"]
    pages = [
        page("a", "Presidents", PRESIDENTS),
        page("b", "Early presidents", inverted),
        page("c", "Presidential portraits", ["THOMAS JEFFERSON", "JAMES MADISON", "J. Monroe", "ANDREW JACKSON"]),
    ]
    result = suchas.expand(["Thomas Jefferson", "James Madison"], sources=pages)
    assert sorted(entity.name for entity in result) == sorted(PRESIDENTS)
    assert "J. Monroe" in next(entity for entity in result if entity.name == "James Monroe").aliases


def test_pages_that_lack_the_seeds_are_reached_through_other_members():
    pages = [page("a", "States", UNION[:9]), page("b", "More states", UNION[1:9]), page("c", "Members", UNION[2:])]
    ranked = suchas.expand(
        ["France", "Italy"], sources=[*pages, page("d", "Rivers", ["Rhine", "Loire", "Tagus"])], top=12
    )
    assert names(ranked) == set(UNION)


def test_copies_and_pages_of_one_site_are_not_independent_witnesses():
    spam = [page("spam", f"{n} states", ["France", "Italy", "Spain", "Atlantis", UNION[3 + n]]) for n in range(4)]
    honest = [
        page(site, "States", ["France", "Italy", "Spain", "Portugal", UNION[7 + n]]) for n, site in enumerate("abcd")
    ]
    copies = [replace(spam[0], source=f"https://copy{n}.example/") for n in range(5)]
    scores = {e.name: e.score for e in suchas.expand(["France", "Italy"], sources=spam + honest + copies, top=20)}
    assert scores["Portugal"] > scores["Atlantis"]


def test_a_folder_of_plain_text_gives_lower_case_terms(tmp_path):
    for topic, things, sentences in (("herbs", HERBS, HERB_SENTENCES), ("metals", METALS, METAL_SENTENCES)):
        for n, thing in enumerate(things):
            (tmp_path / f"{topic}{n}.txt").write_text(" ".join(sentence.format(thing) for sentence in sentences))
    result = suchas.expand(["basil", "thyme"], sources=[tmp_path])
    assert names(result) == set(HERBS)
    assert "lemon balm" in next(entity for entity in result if entity.name == "lemon balm").evidence[0].quote


def test_an_open_class_is_spread_from_definitions_through_tables():
    painters = ["Claude Monet", "Edgar Degas", "Berthe Morisot", "Mary Cassatt", "Paul Cézanne", "Alfred Sisley"]
    unwritten = ["Camille Pissarro", "Gustave Caillebotte"]
    rivers = ["Seine", "Loire", "Garonne", "Marne", "Oise"]
    leads = [Document(n, f"{n} was a painter of the open air.", "text", n) for n in painters]
    leads += [Document(n, f"The {n} is a river in the land of France.", "text", n) for n in rivers]
    pages = [
        page("a", "Show one", [*painters[2:5], unwritten[0]]),
        page("b", "Show two", [*painters[3:], unwritten[1]]),
    ]
    result = suchas.expand(
        painters[:2], sources=[*leads, *pages, page("c", "Waters", [*rivers, "Yonne"])], about="painters", top=8
    )
    assert names(result) == {*painters, *unwritten}


def test_an_index_and_loose_files_give_one_table(tmp_path):
    (tmp_path / "old.html").write_text(page("a", "States", UNION[:8]).content)
    suchas.build_index([tmp_path / "old.html"], into=tmp_path / "index", workers=1)
    result = suchas.expand(
        ["France", "Italy"], sources=[tmp_path / "index", page("b", "States", UNION[:3] + UNION[8:])]
    )
    assert sorted(entity.name for entity in result) == sorted(UNION)
    assert len(next(entity for entity in result if entity.name == "Spain").evidence) == 2


def test_explain_covers_the_present_the_absent_and_the_hidden(europe):
    result = suchas.expand(["France", "Italy"], sources=europe, about="European Union members", exclude=["Greece"])
    assert "civics.example" in result.explain("malta")
    assert "under the cut-off" in result.explain("Norway")
    assert "not listed or spoken of" in result.explain("Danube") or "under the cut-off" in result.explain("Danube")
    assert "exclude" in result.explain("Greece")
    assert 'Did you mean "Poland"' in result.explain("Polnd")


def test_one_misspelt_seed_is_reported_and_spoils_nothing(europe):
    result = suchas.expand(["France", "Itly", "Spain"], sources=europe, about="European Union members")
    assert names(result) == set(UNION)
    assert result.report.seeds_not_found == ("Itly",)
    assert 'Did you mean "Italy"' in result.report.notes[0]


def test_one_wrong_seed_is_reported_and_spoils_nothing(europe):
    result = suchas.expand(["France", "Italy", "Danube", "Spain"], sources=europe, about="European Union members")
    assert names(result) == {*UNION, "Danube"}
    assert any('"Danube"' in note for note in result.report.notes)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seeds": ["France"]}, "Only one example"),
        ({"seeds": ["Frnce", "Xanadu"]}, 'none of the 4 documents. Did you mean "France"'),
        ({"negatives": ["france"]}, "both an example and a negative"),
        ({"top": 0}, "1 or more"),
        ({"preset": "seal"}, "no preset"),
        ({"preset": "es-all"}, "suchas train"),
        ({"model": "absent.txt"}, "Cannot read the ranker"),
        ({"sources": []}, "No sources"),
    ],
)
def test_a_bad_question_names_its_cause(europe, options, message):
    with pytest.raises(suchas.SuchasError, match=message):
        suchas.expand(**{"seeds": ["France", "Italy"], "sources": europe} | options)


def test_an_empty_result_explains_itself():
    notes = [Document("a", "We went to France by train.", "text"), Document("b", "Italy!", "text")]
    result = suchas.expand(["France", "Italy"], sources=notes)
    assert names(result) == {"France", "Italy"}
    assert "Add examples or sources" in result.report.notes[-1]


def test_a_page_built_by_script_says_so():
    shell = Document(
        "app.html", '<div id="root"></div><script src="app.js"></script><noscript>Enable JavaScript</noscript>', "html"
    )
    with pytest.raises(suchas.SuchasError, match="needs JavaScript"):
        suchas.expand(["France", "Italy"], sources=[shell])


def test_the_papers_count_ranks_by_the_number_of_record_sets(europe):
    scores = {e.name: e.score for e in suchas.expand(["France", "Italy"], sources=europe, preset="bing", top=20)}
    assert scores["Spain"] > scores["Norway"] > 0


def test_users_can_bring_their_own_parts(europe):
    class Rivers:
        name = "rivers"

        def extract(self, search, earlier):
            return Extraction(search.corpus.terms(["Loire"]), np.ones(1), np.full(1, -1))

    class TrustsRivers:
        def score(self, features, count):
            return features["rivers.confidence"]

    default = suchas.default_system()
    system = replace(default, extractors=(*default.extractors, Rivers()), ranker=TrustsRivers())
    loire = suchas.expand(["France", "Italy"], sources=europe, system=system).entities[-1]
    assert loire.name == "Loire"
    assert "rivers" in loire.found_by
