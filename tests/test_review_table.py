"""The table that a review holds: saving it, and replacing it with a new ranking."""

from hypothesis import given, settings
from hypothesis import strategies as st

from suchas import Entity, Evidence, Result, Seed, Value
from suchas.review import Decision, Query, Review, ReviewFile
from suchas.review.entries import View
from suchas.review.table import Table, chosen_rows, compare, in_set, replaced

QUERY = Query((Seed("Ghana"), Seed("Kenya")))


def entity(name, score=0.9, aliases=(), **cells):
    values = {c: (Value(v, v, evidence=(Evidence("atlas.html", f"{name} {v}"),)),) for c, v in cells.items()}
    return Entity(name, score, aliases, attributes=values)


def table(*entities, columns=("capital",)):
    return Table(Result(entities, columns), "fingerprint")


def cells(result, column="capital"):
    return [(entity.name, [value.value for value in entity.cell(column)]) for entity in result]


def test_a_saved_table_is_read_back_and_the_next_takes_its_place(tmp_path):
    file, second = ReviewFile(tmp_path / "review.jsonl"), table(entity("Togo", capital="Lo\u2028mé\r"))
    file.save_table(table(entity("Mali"), entity("Chad")), QUERY)
    file.append(View("Mali"), Decision("accept", "Togo"), View("Togo"))
    file.save_table(second)
    read = ReviewFile.read(file.path)
    assert (read.table(), read.review.labels(), read.review.view) == (second, {"Togo": True}, View("Togo"))
    assert "Mali" not in file.path.read_text(encoding="utf-8")


def test_namesakes_are_judged_and_corrected_one_by_one_and_teach_the_ranker_nothing():
    found = table(*(entity("Newbridge", capital=county) for county in ("Kildare", "Gwent", "Fife")))
    first, second, _ = (row.name for row in Review([QUERY]).reviewed_rows(found.found))
    review = Review([QUERY, Decision("reject", first), Decision("correct", second, column="capital", values=("X",))])
    assert cells(chosen_rows(replaced(found, found, review), review)) == [("Newbridge", ["X"]), ("Newbridge", ["Fife"])]
    assert review.negatives == ()


def test_a_verdict_does_not_reach_another_row_that_has_the_name_as_an_alias():
    found = table(entity("DR Congo", aliases=("Congo",)), entity("Congo"))
    assert [each.name for each in Review([QUERY, Decision("reject", "Congo")]).apply(found.found)] == ["DR Congo"]


def test_a_rename_of_version_1_onto_another_row_leaves_that_row_its_values():
    found = table(entity("Niger", capital="Niamey"), entity("Nigeria", capital="Abuja"))
    assert cells(Review([QUERY, Decision("rename", "Niger", to="Nigeria")]).apply(found.found)) == [
        ("Nigeria", ["Abuja"])
    ]


def test_a_merged_row_keeps_its_values_when_the_next_run_joins_the_two_itself():
    found = table(entity("Burma", capital="Rangoon"), entity("Myanmar", capital="Naypyidaw"))
    run = table(entity("Burma", aliases=("Myanmar",), capital="Rangoon"))
    review = Review([QUERY, Decision("merge", "Burma", to="Myanmar")])
    assert cells(chosen_rows(replaced(found, run, review), review)) == [("Myanmar", ["Naypyidaw"])]


NAMES = st.sampled_from(["Mali", "Chad", "Togo", "Peru", "Niger", "Laos"])
ENTITIES = st.builds(entity, NAMES, st.sampled_from([0.1, 0.6, 0.9]), capital=st.sampled_from("xyz"))
TABLES = st.lists(ENTITIES, unique_by=lambda e: e.name).map(lambda e: table(*sorted(e, key=lambda e: -e.score)))
DECISIONS = st.one_of(
    st.builds(Decision, st.sampled_from(["accept", "reject", "clear"]), NAMES),
    st.builds(Decision, st.sampled_from(["merge", "rename"]), NAMES, NAMES),
    st.builds(Decision, st.sampled_from(["split", "unalias"]), NAMES, alias=NAMES),
    st.builds(Decision, st.just("correct"), NAMES, column=st.just("capital"), values=st.just(("typed",))),
)


@settings(max_examples=300)
@given(TABLES, TABLES, st.lists(DECISIONS, max_size=6))
def test_no_ranking_removes_an_accepted_or_corrected_row_and_its_changes_are_told_exactly(before, run, decisions):
    review = Review([QUERY, *decisions])
    after = replaced(before, run, review)
    old, new = (dict(cells(chosen_rows(each, review))) for each in (before, after))
    for row in review.reviewed_rows(before.found):
        if in_set(row, review) and row.decided and (row.verdict or row.decided.cells):
            assert new[row.entity.name] == ["typed"] if row.decided.cells else row.entity.name in new
    changes = compare(before, after, review)
    assert (set(changes.added), set(changes.removed)) == (new.keys() - old.keys(), old.keys() - new.keys())
    assert len(new) == len(chosen_rows(after, review))


def test_recovery_skips_a_damaged_decision_and_the_undo_that_cancelled_it(tmp_path):
    file = ReviewFile(tmp_path / "review.jsonl")
    file.append(QUERY, Decision("accept", "Togo"), Decision("reject", "Mali"), Decision("undo"))
    file.path.write_text(file.path.read_text().replace('"Mali"', '"Mali'))
    assert ReviewFile.read(file.path, skip_damaged=True).review.labels() == {"Togo": True}
