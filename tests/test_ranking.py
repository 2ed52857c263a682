"""What the default ranker promises: the seeds' senses, verdicts as labels, and one ranking over all sources."""

from dataclasses import replace

import numpy as np
import pytest
from world import make_world

import suchas
from suchas.api import make_query
from suchas.index.read.corpus import Corpus
from suchas.model import Document
from suchas.network import Networks
from suchas.pipeline.ranking import rank
from suchas.query.search import Search
from suchas.ranking.ends import Cuts
from suchas.ranking.learned import shipped
from suchas.steps import log_odds
from suchas.training.networks import Plan, Rows, fit_networks

WORLD = make_world()
ARTICLES = {
    "Amazon (company)": "Amazon is an American company that sells books.",
    "Amazon": "The Amazon is a long river in South America.",
    "Nile": "The Nile is a long river in Africa.",
    "Pablo Picasso": "Pablo Picasso was a Spanish painter. Later, Picasso lived in France.",
    "Claude Monet": "Claude Monet was a French painter. Later, Monet kept a garden.",
    "Anger": "Anger is an American drama film. It won no prizes.",
    "Joy": "Joy is an American comedy film. It won two prizes.",
    "Feelings": "In some houses anger and joy, or joy and anger, rule by turns, and so anger never ends joy.",
}


@pytest.fixture(scope="module")
def sources():
    return suchas.open_sources(WORLD.documents)


def search(*seeds, about=None):
    corpus = Corpus.of([Document(title, text, "text", title) for title, text in ARTICLES.items()], pytest.fail)
    return Search(make_query(seeds, about), corpus)


def defined_as(found, word):
    return (found.corpus.senses.zones(found.corpus.terms([word]))[found.meaning.senses] == 0).tolist()


def test_a_seed_takes_the_sense_that_the_others_have():
    assert defined_as(search("Amazon", "Nile"), "river") == [True, True]


def test_about_chooses_a_sense():
    assert defined_as(search("Amazon", "Zeta", about="companies"), "company")[0]


@pytest.mark.parametrize("seeds", [("Picasso", "Monet"), ("picasso", "monet")])
def test_a_short_seed_stands_for_its_full_name(seeds):
    found = search(*seeds)
    assert [terms[0] for terms in found.seed_terms] == found.corpus.terms(["Pablo Picasso", "Claude Monet"]).tolist()
    assert not found.meaning.lower_case


@pytest.mark.parametrize("sequel", ["In the end, Marlowe won, and Tenko went home.", "It rained."])
def test_a_surname_stands_for_the_undefined_name_that_goes_with_the_other_seeds(sequel):
    texts = [f"On day {n}, Ada Marlowe played against Boris Tenko. {sequel}" for n in range(3)]
    texts += [f"In chapter {n}, Philip Marlowe takes a case. As ever, Marlowe is not paid." for n in range(5)]
    corpus = Corpus.of([Document(str(n), text, "text") for n, text in enumerate(texts)], pytest.fail)
    found = Search(make_query(["Marlowe", "Tenko"]), corpus)
    assert [terms[0] for terms in found.seed_terms] == corpus.terms(["Ada Marlowe", "Boris Tenko"]).tolist()


def test_a_seed_does_not_stand_for_another_seed():
    texts = [f"On day {n}, it rained in Virginia. It was dry in West Virginia that day." for n in range(4)]
    corpus = Corpus.of([Document(str(n), text, "text") for n, text in enumerate(texts)], pytest.fail)
    found = Search(make_query(["Virginia", "West Virginia"]), corpus)
    assert [terms[0] for terms in found.seed_terms] == corpus.terms(["Virginia", "West Virginia"]).tolist()


def test_common_nouns_do_not_take_the_senses_of_titles():
    meaning = search("anger", "joy").meaning
    assert meaning.lower_case
    assert meaning.senses.tolist() == [-1, -1]


def test_the_head_of_about_is_not_a_possessor():
    assert search("Amazon", "Nile", about="South America's rivers").kind == "river"


def test_a_function_word_with_a_capital_is_part_of_about():
    def words(about):
        return [topic.word for topic in search("Amazon", "Nile", about=about).topics]

    assert words("albums by The Who") == ["albums", "Who"]
    assert words("People Who Sing") == words("People who Sing") == ["People", "Sing"]


def accepted(sources, seeds, **options):
    return {row.name for row in suchas.expand(seeds, sources=sources, about="Orlan Prize winners", **options)}


def test_rejecting_one_row_leaves_the_rest_of_its_list(sources):
    seeds, rejected = WORLD.laureates[:2], WORLD.laureates[6]
    before = accepted(sources, seeds) & set(WORLD.laureates)
    assert len(before) > 10
    assert before - accepted(sources, seeds, negatives=[rejected]) == {rejected}


def test_accepting_rows_of_the_table_leaves_the_rest_as_it_was(sources):
    before = accepted(sources, WORLD.laureates[:2])
    shown = [name for name in WORLD.laureates if name in before]
    assert accepted(sources, shown[:8]) == before


def test_a_source_that_is_unsure_of_the_set_adds_no_rows(sources):
    names = ", ".join([*WORLD.laureates[:2], *WORLD.callings["physicist"][:20]])
    page = Document("party.txt", f"Among the guests at the opening were {names} and the mayor.", "text")
    query = make_query(WORLD.laureates[:2], "Orlan Prize winners")
    _, small = rank(query, [*sources.corpora, Corpus.of([page], pytest.fail)], suchas.default_system())
    guests = small.search.corpus.terms(
        [name for name in WORLD.callings["physicist"][:20] if name not in WORLD.laureates]
    )
    assert small.scores[np.isin(small.candidates.terms, guests)].max() < 0.5


def test_lower_case_seeds_give_the_same_rows(sources):
    seeds = WORLD.laureates[:2]
    typed = [seed.lower() for seed in seeds]
    assert accepted(sources, typed) - {*typed, *seeds} == accepted(sources, seeds) - set(seeds)


def test_a_source_without_the_seeds_adds_to_what_another_finds(sources):
    items = "".join(f"<li>{name}</li>" for name in [*WORLD.laureates[2:12], "Ysolde Quarrington"])
    page = Document("new.html", f"<h1>Orlan Prize winners</h1><ul>{items}</ul>", "html")
    query = make_query(WORLD.laureates[:2], "Orlan Prize winners")
    large, small = rank(query, [*sources.corpora, Corpus.of([page], pytest.fail)], suchas.default_system())

    def score(ranking, name):
        return ranking.scores[ranking.candidates.terms == ranking.search.corpus.terms([name])[0]].item()

    assert score(small, "Ysolde Quarrington") > 0.5
    assert score(small, WORLD.laureates[3]) == score(large, WORLD.laureates[3])


def test_a_listed_member_has_its_lists_among_its_reasons(sources):
    query = make_query(WORLD.laureates[:2], "Orlan Prize winners")
    (ranking,) = rank(query, sources.corpora, suchas.default_system())
    row = np.flatnonzero(ranking.candidates.terms == sources.corpora[0].terms([WORLD.laureates[6]])[0]).item()
    assert "It is in the lists that best fit your examples." in ranking.reasons(row)


@pytest.mark.parametrize("seed", range(20))
def test_judging_the_end_keeps_the_order_of_rows_and_gives_chances(seed):
    chance = np.random.default_rng(seed)
    scores = chance.random(chance.choice([1, 2, 15, 400, 5000])) ** chance.choice([0.1, 1, 30])
    features = {"first.odds": chance.normal(size=len(scores)), "defined.kind": chance.random(len(scores))}
    cuts = Cuts(make_query(["Ada", "Boris"]), features, scores, np.arange(len(scores)))
    settled = cuts.settled(shipped().networks["cut_judge"])
    assert sorted(cuts.rows) == list(range(len(scores)))
    assert (np.diff(settled) <= 1e-6).all()
    assert 0 <= settled[-1] <= settled[0] <= 1


def test_a_run_of_rows_that_is_one_list_is_not_cut_in_two():
    scores = np.append(np.linspace(0.7, 0.4, 30), np.full(200, 0.004))
    listed = 1.0 * (scores > 0.1)
    features = {"first.odds": log_odds(scores), **dict.fromkeys(("again.lists.choice", "again.lists.vote"), listed)}
    cuts = Cuts(make_query(["Ada", "Boris"]), features, scores, np.arange(len(scores)))
    assert np.count_nonzero(cuts.settled(shipped().networks["cut_judge"]) >= 0.5) == 30


def test_the_scores_of_a_users_own_ranker_stand(sources):
    class Even:
        def score(self, features, count):
            return np.full(count, 0.55)

    system = replace(suchas.default_system(), ranker=Even())
    (ranking,) = rank(make_query(WORLD.laureates[:2]), sources.corpora, system)
    assert set(ranking.scores) == {0.55}


def test_another_country_in_a_definition_is_a_rival_to_that_of_about():
    lands = ["Dutch", "Danish", "Swiss"]
    leads = {f"Painter{n} Smit": f"a {lands[n % 3]} painter" for n in range(30)} | {"Plain Smit": "a painter of ships"}
    corpus = Corpus.of([Document(name, f"{name} is {to}.", "text", name) for name, to in leads.items()], pytest.fail)
    (ranking,) = rank(
        make_query(["Painter0 Smit", "Painter3 Smit"], "Dutch painters"), [corpus], suchas.default_system()
    )
    rows = np.searchsorted(ranking.candidates.terms, corpus.terms(["Painter6 Smit", "Painter7 Smit", "Plain Smit"]))
    assert ranking.features["defined.lacks_name"][rows].tolist() == [0, 1, 1]
    assert (ranking.features["defined.rival_name"][rows] > 0.5).tolist() == [False, True, False]
    assert (ranking.scores[rows[:2]] >= 0.5).tolist() == [True, False]


def test_networks_learn_true_chances_and_survive_their_header():
    chance = np.random.default_rng(0)
    x, missing = chance.uniform(-1, 1, 40_000), chance.random(40_000) < 0.3
    truth = np.where(missing, 0.8, x**2)
    features = {"x": np.where(missing, np.nan, x), "noise": chance.random(len(x))}
    labels = (chance.random(len(x)) < truth)[:, None]
    fitted = fit_networks([Rows("unit", features, labels, np.ones(len(x)))], Plan(members=2, dropout=0))
    (odds,) = Networks.from_header(fitted.for_header()).predict(features, len(x))
    assert np.abs(1 / (1 + np.exp(-odds)) - truth).mean() < 0.08


def test_a_choosing_network_learns_which_row_of_a_trial_is_best():
    chance = np.random.default_rng(0)

    def trial():
        x = chance.uniform(-1, 1, chance.integers(2, 9)) + chance.normal(0, 2)
        return Rows("unit", {"x": x, "noise": chance.random(len(x))}, (x == x.max())[:, None], np.ones(len(x)))

    fitted = fit_networks([trial() for _ in range(2000)], Plan(members=1, dropout=0, chooses=True))
    unseen = [trial() for _ in range(100)]
    assert sum(one.targets[fitted.predict(one.features, len(one.weights))[0].argmax(), 0] for one in unseen) >= 90
