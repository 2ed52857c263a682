from hypothesis import given
from hypothesis import strategies as st

from suchas.attributes.claims import Claim, Witness
from suchas.attributes.readers import from_one_reader
from suchas.attributes.routes import record_claims
from suchas.attributes.values import fuse
from suchas.model import Evidence, Field, Record, RecordSet, Seed
from suchas.steps import Member

NAMES = ("Ghana", "Kenya", "Mali", "Togo")
MEMBERS = [Member(name, (), (), 0.9, n if n < 2 else None) for n, name in enumerate(NAMES)]
SEEDS = [Seed("Ghana", {"Capital": ("Accra",)}), Seed("Kenya", {"Capital": ("Nairobi",)})]


def claim(text, site, weight=0.8, member=2, column="Capital", origin=None):
    witness = Witness(site, site if origin is None else origin)
    return Claim(member, column, text, weight, witness, Evidence(f"site {site}/{origin}", text))


def cell(claims, member=2):
    return [(value.text, value.rival) for value in fuse(claims, MEMBERS, SEEDS)[0][member].get("Capital", ())]


def records(source, rows, column="Capital"):
    return RecordSet(
        source,
        tuple(Record(name, name, 0.9, {column: tuple(Field(text, text) for text in texts)}) for name, *texts in rows),
    )


def among_others(*record_sets):
    return from_one_reader(record_claims(record_sets, MEMBERS), [], [*(seed.attributes for seed in SEEDS), {}, {}])


def test_weak_or_evenly_split_evidence_leaves_the_cell_blank():
    assert cell([claim("Bamako", 1, 0.4)]) == [("Bamako", True)]
    assert cell([claim("Bamako", 1), claim("Timbuktu", 2)]) == [("Bamako", True), ("Timbuktu", True)]


def test_weak_claims_of_several_sites_add_up():
    assert cell([claim("Bamako", site, 0.4) for site in range(3)]) == [("Bamako", False)]


def test_spellings_of_one_value_vote_together():
    claims = [claim("22 September 1960", 1), claim("September 22, 1960", 2), claim("20 June 1960", 3, 0.85)]
    first, second = fuse(claims, MEMBERS, SEEDS)[0][2]["Capital"]
    assert (first.value, first.rival, len(first.evidence)) == ("1960-09-22", False, 2)
    assert (second.value, second.rival) == ("1960-06-20", True)


def test_values_of_one_sure_statement_stand_together():
    assert cell([claim("Bambara", 1), claim("French", 1)]) == [("Bambara", False), ("French", False)]


def test_a_seed_keeps_its_own_value_and_a_source_that_disagrees_is_a_rival():
    claims = [claim("ACCRA", 1, member=0), claim("Kumasi", 2, member=0), claim("Kumasi", 3, member=0)]
    own, rival = fuse(claims, MEMBERS, SEEDS)[0][0]["Capital"]
    assert (own.text, own.value, own.rival, own.evidence[0].quote) == ("Accra", "Accra", False, "ACCRA")
    assert (rival.text, rival.rival) == ("Kumasi", True)


def test_the_seeds_columns_come_first_in_their_order_even_if_empty():
    seeds = [Seed("Ghana", {"Motto": (), "Capital": ("Accra",)}), Seed("Kenya", {"Anthem": ()})]
    claims = [claim(str(n), 1, member=n, column="Rank") for n in range(4)]
    assert fuse(claims, MEMBERS, seeds)[1] == ("Motto", "Capital", "Anthem", "Rank")


def test_one_label_over_different_values_is_two_columns():
    claims = [claim(f"{site}{n}", site, member=n, column="Code") for site in (1, 2) for n in range(4)]
    assert fuse(claims, MEMBERS, SEEDS)[1] == ("Capital", "Code")
    assert fuse(claims, MEMBERS, SEEDS, all_columns=True)[1] == ("Capital", "Code", "Code (2)")


def test_a_lone_page_about_something_else_gives_no_columns():
    witness = Witness(1, -1, is_record=True, digresses=True)
    claims = [Claim(n, "Votes", str(n), 0.9, witness, Evidence("contest", str(n))) for n in range(4)]
    assert fuse(claims, MEMBERS, SEEDS)[1] == ("Capital",)


def test_records_find_their_members_by_any_spelling():
    members = [*MEMBERS, Member("Ivory Coast", ("Côte d'Ivoire",), (), 0.9)]
    found = records("a", [("MALI", "Bamako"), ("Cote d’Ivoire", "Yamoussoukro"), ("Peru", "Lima")])
    assert [(c.member, c.text) for c in record_claims([found], members)] == [(2, "Bamako"), (4, "Yamoussoukro")]


def test_among_other_pages_a_region_with_too_many_values_gives_way():
    cities = [("Ghana", "Accra"), ("Ghana", "Kumasi"), ("Kenya", "Nairobi"), ("Mali", "Mopti"), ("Mali", "Gao")]
    capitals = [("Ghana", "Accra"), ("Kenya", "Nairobi"), ("Mali", "Bamako")]
    claims = among_others(records("a", cities), records("b", capitals))
    assert [text for text, rival in cell(claims) if not rival] == ["Bamako"]


def test_among_other_pages_a_region_with_values_of_another_kind_fills_nothing():
    muddled = [("Ghana", "Accra"), ("Kenya", "Nairobi"), ("Mali", "1960"), ("Togo", "1960")]
    claims = among_others(records("a", muddled), records("b", [("Togo", "Lomé")]))
    assert cell(claims) == [("1960", True)]


texts = st.lists(st.text("abAB1 ,.", min_size=1, max_size=4), min_size=1, max_size=6, unique=True)


@given(st.lists(texts, min_size=1, max_size=3), st.sampled_from(["Capital", "Other"]))
def test_on_one_page_every_field_comes_through_unchanged(rows, column):
    claims = record_claims([records("a", [("Mali", *row) for row in rows], column)], MEMBERS)
    attributes, columns = fuse(claims, MEMBERS, SEEDS)
    assert column in columns
    assert [value.text for value in attributes[2][column]] == list(dict.fromkeys(t for row in rows for t in row))
    assert not any(value.rival for value in attributes[2][column])


@given(st.lists(st.floats(0.3, 0.9), min_size=1, max_size=30))
def test_no_number_of_one_sites_pages_outvotes_two_sites(weights):
    crowd = [claim("Timbuktu", 1, weight, origin=10 + n) for n, weight in enumerate(weights)]
    assert cell([*crowd, claim("Bamako", 2, 0.9), claim("Bamako", 3, 0.9)])[0] == ("Bamako", False)
