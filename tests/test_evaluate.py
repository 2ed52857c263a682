import json
from itertools import product
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from prose import CLASSES, LABELS, write_labels, write_larder

from suchas import Entity, Result, SuchasError, Value
from suchas.api import make_query
from suchas.cli import main
from suchas.evaluation import cross_validate, precision_plot, score_against
from suchas.evaluation.metrics import paired_p_value

GOLD = [
    {"name": "Ghana", "capital": "Accra"},
    {"name": "Togo", "capital": "Lomé", "independence": "27 April 1960"},
    {"name": "Ivory Coast", "aliases": ["Côte d'Ivoire"], "capital": "Yamoussoukro"},
    {"name": "Niger", "capital": "Niamey"},
    {"name": "Mali"},
]


def entity(name, score, seed=False, **cells):
    return Entity(name, score, seed=seed, attributes={column: (Value(text, text),) for column, text in cells.items()})


RESULT = Result(
    (
        entity("Ghana", 1, seed=True, capital="Accra"),
        entity("TOGO", 0.9, Capital="Lome", independence="1960-04-27"),
        entity("Nigeria", 0.8, capital="Abuja"),
        entity("Cote d’Ivoire", 0.7, capital="Abidjan"),
        entity("Ivory Coast", 0.4),
        entity("Mali (country)", 0.3, capital="Bamako"),
    ),
    ("capital",),
)


@pytest.fixture(scope="module")
def larder(tmp_path_factory):
    return str(write_larder(tmp_path_factory.mktemp("larder")))


@pytest.fixture(autouse=True)
def in_a_folder_with_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labels(tmp_path / "labels.csv", LABELS)
    (tmp_path / "gold.json").write_text(json.dumps(GOLD))


def evaluate(*arguments, **options):
    return CliRunner().invoke(main, ["evaluate", *arguments], catch_exceptions=False, **options)


def test_scores_against_a_gold_list():
    scores = score_against(RESULT, GOLD, [1, 3, 10])
    assert (scores.returned, scores.wanted, scores.coverage) == (5, 4, 3 / 4)
    assert scores.average_precision == pytest.approx((1 + 2 / 3 + 3 / 5) / 4)
    assert [(at.precision, at.recall, at.attribute_precision) for at in scores.at] == [
        (1, 1 / 4, 1),
        (2 / 3, 2 / 4, 2 / 3),
        (3 / 10, 3 / 4, 2 / 3),
    ]
    assert scores.accepted.f1 == pytest.approx(4 / 7)
    assert (scores.missed, scores.wrong) == (("Niger",), ("Nigeria",))


def test_an_empty_result_scores_nothing_and_a_gold_list_of_seeds_is_refused():
    assert score_against([], GOLD).average_precision == 0
    with pytest.raises(SuchasError, match="no names but the seeds"):
        score_against(RESULT, ["Ghana"])


@given(st.lists(st.sampled_from("abcdefgh"), max_size=12), st.sets(st.sampled_from("abcdefgh"), min_size=1))
def test_ap_is_at_most_the_coverage_and_equal_to_it_for_a_perfect_order(names, gold):
    right = [name for name in dict.fromkeys(names) if name in gold]
    some, best = (score_against([entity(name, 1) for name in order], sorted(gold)) for order in (names, right + names))
    assert some.average_precision <= some.coverage + 1e-9
    assert best.average_precision == pytest.approx(some.coverage) == len(right) / len(gold)


@given(st.lists(st.integers(-5, 5), max_size=6))
def test_the_paired_test_counts_every_change_of_signs(gaps):
    sums = [sum(signed) for signed in product(*((gap, -gap) for gap in gaps))]
    expected = sum(abs(total) >= abs(sum(gaps)) for total in sums) / len(sums)
    assert paired_p_value(np.array([*gaps, np.nan]) / 10, np.zeros(len(gaps) + 1)) == expected


@pytest.mark.parametrize("saved", ["found.json", "found.csv"])
def test_a_saved_result_is_scored(saved):
    RESULT.save(saved)
    run = evaluate("Ghana", "--result", saved, "--gold", "gold.json", "--at", "1,3")
    assert run.exit_code == 0, run.stderr
    assert "AP 0.567, coverage 75.0%" in run.stdout
    assert "Attribute P@K" in run.stdout
    assert "Not returned: Niger" in run.stdout


def test_a_query_is_run_and_scored(larder, tmp_path):
    (tmp_path / "herbs.txt").write_text("\n".join(CLASSES["herbs"]))
    run = evaluate("basil", "thyme", "--from", larder, "--gold", "herbs.txt", "--preset", "b2", "--format", "json")
    scores = json.loads(run.stdout)
    assert (scores["wanted"], scores["coverage"]) == (len(CLASSES["herbs"]) - 2, 1)
    assert scores["average_precision"] > 0.95


def test_cross_validation_shows_what_labels_add(larder, tmp_path):
    run = evaluate("basil", "copper", "--from", larder, "--labels", "labels.csv", "--no-ablations", "--plot", "p.svg")
    assert run.exit_code == 0, run.stderr
    rows = {cells[1].strip(): cells[2:] for line in run.stdout.splitlines() if (cells := line.split("|"))[1:]}
    assert float(rows["ES-all"][0]) > 0.95 > float(rows["B3"][0])
    assert "10 folds" in run.stdout
    assert "q (query log)" in run.stdout
    legend = {text.text for text in ElementTree.parse(tmp_path / "p.svg").findall(".//{*}text")}
    assert {"B1", "B2", "B3", "B4", "ES-all", "Default", "Default, refined"} <= legend


def test_ablations_cover_the_families_that_have_a_source(larder):
    few = {name: LABELS[name] for names in CLASSES.values() for name in names[1:5]}
    found = cross_validate(make_query(["basil", "copper"]), larder, few)
    assert (found.folds, list(found.ablations)) == (4, ["B4+w", "B4+wF", "B4+wT"])
    assert sum(found.importances.values()) == pytest.approx(1)
    json.dumps(found.to_dict(), allow_nan=False)


def test_labels_without_meaning_are_not_learned_from_the_test_fold(larder):
    lots = np.random.default_rng(0).random(len(LABELS)) < 0.5
    labels = dict(zip(LABELS, lots, strict=True))
    found = cross_validate(make_query(["basil", "copper"]), larder, labels, ablations=False)
    assert found.systems["ES-all"].p_value(found.systems["B3"]) > 0.05
    assert found.systems["ES-all"].average_precision < 0.85


def test_a_plot_keeps_names_as_text_and_stays_small():
    svg = precision_plot({"<b> & co": [0.5] * 100_000, "none": []})
    assert "<b> & co" in {text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")}
    assert len(svg) < 20_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "either --gold"),
        ("--gold gold.json --labels labels.csv", "either --gold"),
        ("--gold gold.json --at 0", "from 1 up"),
        ("--gold gold.json --plot p.png", "is SVG"),
        ("--gold gold.json --model newer.txt", "format 99"),
        ("--labels labels.csv --model newer.txt", "format 99"),
        ("--labels one-kind.csv", "and 0 no"),
    ],
)
def test_wrong_input_names_its_cause(larder, tmp_path, arguments, message):
    (tmp_path / "newer.txt").write_text('{"suchas_ranker": 99}')
    write_labels(tmp_path / "one-kind.csv", dict.fromkeys(CLASSES["herbs"], True))
    run = evaluate("basil", "thyme", "--from", larder, *arguments.split())
    assert run.exit_code in (1, 2)
    assert message in run.stderr
