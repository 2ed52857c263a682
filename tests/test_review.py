"""The review file, and what its decisions do to seeds and results."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchas import Entity, Evidence, Result, Seed, SuchasError, Value
from suchas.review import Decision, Query, Review, append_entries, read_review

QUERY = Query((Seed("Ghana", {"capital": ("Accra",)}), Seed("Kenya")), about="African countries")
ATLAS, GUIDE = Evidence("atlas.html", "Ivory Coast Abidjan"), Evidence("guide.html", "Côte d'Ivoire: Yamoussoukro")
RESULT = Result(
    (
        Entity("Ghana", 1.0, seed=True),
        Entity(
            "Ivory Coast",
            0.9,
            evidence=(ATLAS,),
            attributes={"capital": (Value("Abidjan", "Abidjan", evidence=(ATLAS,)),)},
        ),
        Entity("Peru", 0.6, aliases=("Republic of Peru",)),
        Entity(
            "Côte d'Ivoire",
            0.4,
            evidence=(GUIDE,),
            attributes={"capital": (Value("Yamoussoukro", "Yamoussoukro", evidence=(GUIDE,)),)},
        ),
    ),
    columns=("capital",),
    explainer=lambda name: f"reasons for {name}",
)
MERGE = Decision("merge", "Ivory Coast", to="Côte d'Ivoire")


def review(*decisions):
    return Review([QUERY, *decisions])


def capitals(entity):
    return [(value.value, value.rival, value.evidence) for value in entity.attributes["capital"]]


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "review.jsonl"
    append_entries(path, QUERY)
    append_entries(path, Decision("accept", "Togo"))
    return path


def test_every_kind_of_entry_is_read_back(path):
    decisions = [
        Decision("reject", "Peru"),
        Decision("clear", "Peru"),
        Decision("correct", "Togo", column="capital", values=("Lomé", "a\u2028b\nc")),
        Decision("rename", "Togo", to="Togolese Republic"),
        Decision("column", column="code", examples={"Ghana": "GH", "Mali": "ML"}),
        MERGE,
        Decision("accept", names=("Mali", "Chad")),
        Decision("split", "Peru", alias="Republic of Peru"),
        Decision("hide", column="code"),
    ]
    for decision in decisions:
        append_entries(path, decision)
    assert read_review(path).query == QUERY
    assert read_review(path).decisions[1:] == decisions


def test_a_file_cut_anywhere_in_its_last_line_loses_only_that_line(path):
    before = path.read_bytes()
    append_entries(path, Decision("reject", "Perú"))
    whole = path.read_bytes()
    for end in range(len(before), len(whole) - 1):
        path.write_bytes(whole[:end])
        assert read_review(path).labels() == {"Togo": True}
    assert append_entries(path, Decision("reject", "Laos")).labels() == {"Togo": True, "Laos": False}


def test_a_file_saved_by_a_windows_editor_reads_the_same(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n").strip())
    assert append_entries(path, Decision("reject", "Laos")).labels() == {"Togo": True, "Laos": False}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"format": "suchas-review", "version": 3}\n', "version 3"),
        ("name,capital\nGhana,Accra", "not a review file"),
        ("Ghana", "not a review file"),
        ('{"format": "suchas-review", "version": 1}\n{"do": "accept"}\n', "Line 2"),
        ('{"format": "suchas-review", "version": 1}\n{"do": "acc\n{"do": "undo"}\n', "Line 2"),
    ],
)
def test_another_file_is_refused_and_left_alone(path, content, message):
    path.write_text(content)
    with pytest.raises(SuchasError, match=message):
        append_entries(path, Decision("accept", "Togo"))
    assert path.read_text() == content


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SuchasError, match="absent"):
        read_review(tmp_path / "absent.jsonl")


def test_accepted_rows_become_seeds_and_rejected_ones_negatives():
    reviewed = review(Decision("accept", "Togo"), Decision("reject", "KENYA"), Decision("reject", "Republic of Peru"))
    assert [seed.name for seed in reviewed.seeds([Seed("Mali"), Seed("ghana")])] == ["Mali", "ghana", "Togo"]
    assert reviewed.negatives == ("KENYA", "Republic of Peru")
    assert "Peru" not in [entity.name for entity in reviewed.apply(RESULT)]


def test_a_new_column_teaches_through_its_two_rows():
    seeds = review(Decision("column", column="code", examples={"Ghana": "GH", "Mali": "ML"})).seeds([])
    assert seeds == [
        Seed("Ghana", {"capital": ("Accra",), "code": ("GH",)}),
        Seed("Kenya"),
        Seed("Mali", {"code": ("ML",)}),
    ]


def test_a_merge_keeps_the_better_rank_the_chosen_name_and_all_evidence():
    _, entity, _ = review(MERGE).apply(RESULT)
    assert (entity.name, entity.aliases, entity.score) == ("Côte d'Ivoire", ("Ivory Coast",), 0.9)
    assert entity.evidence == (GUIDE, ATLAS)
    assert capitals(entity) == [("Yamoussoukro", False, (GUIDE,)), ("Abidjan", True, (ATLAS,))]


def test_a_correction_keeps_only_a_source_that_gave_it():
    def correct(*values):
        decision = Decision("correct", "Ivory Coast", column="capital", values=values)
        return review(MERGE, decision).apply(RESULT).entities[1]

    assert capitals(correct("Abidjan")) == [("Abidjan", False, (ATLAS,)), ("Yamoussoukro", True, (GUIDE,))]
    assert capitals(correct("Bingerville"))[0] == ("Bingerville", False, ())
    assert correct().cell("capital") == ()


def test_a_renamed_row_is_still_looked_up_as_the_pages_spell_it():
    reviewed = review(Decision("rename", "Peru", to="Piruw"), Decision("accept", "Piruw"))
    assert reviewed.labels() == {"Peru": True}
    assert reviewed.apply(RESULT).entities[2].name == "Piruw"
    assert reviewed.apply(RESULT).explain("Piruw") == "reasons for Peru"


NAMES = st.sampled_from([entity.name for entity in RESULT] + ["Togo"])
DECISIONS = st.one_of(
    st.builds(Decision, st.sampled_from(["accept", "reject", "clear"]), NAMES),
    st.builds(Decision, st.sampled_from(["merge", "rename"]), NAMES, NAMES),
    st.builds(Decision, st.just("correct"), NAMES, column=st.just("capital"), values=st.just(("Abidjan",))),
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(DECISIONS, max_size=8), DECISIONS)
def test_any_history_can_be_undone_and_leaves_one_row_per_thing(history, last):
    reviewed = review(*history)
    result = reviewed.apply(RESULT)
    assert review(*history, last, Decision("undo")).apply(RESULT) == result
    assert reviewed.apply(result) == result
    assert len({entity.name for entity in result}) == len(result)
    assert [entity.score for entity in result] == sorted((entity.score for entity in result), reverse=True)
    assert not {seed.name for seed in reviewed.seeds([])} & set(reviewed.negatives)
