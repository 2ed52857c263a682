import csv
import io
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from prose import CLASSES, LABELS, write_labels, write_larder

import suchas
from suchas.api import make_query
from suchas.cli import main
from suchas.model import Seed
from suchas.ranking.learned import GeneralRanker, shipped
from suchas.ranking.rules import ConfidenceRanker
from suchas.review import Decision, Query, append_entries
from suchas.training.per_class import Labelled, fit, train_class
from suchas.trees import Trees

SEEDS = ["basil", "copper"]  # of two kinds, so that only labels can say which is wanted


@pytest.fixture(scope="module")
def larder(tmp_path_factory):
    return str(write_larder(tmp_path_factory.mktemp("larder")))


@pytest.fixture(autouse=True)
def in_a_folder_with_labels(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_labels(tmp_path / "labels.csv", LABELS)


def train(*arguments):
    return CliRunner().invoke(main, ["train", *arguments], catch_exceptions=False)


def best_names(larder, model):
    return [entity.name for entity in suchas.expand(SEEDS, sources=[larder], model=model, top=12) if not entity.seed]


@pytest.mark.parametrize("preset", [[], ["--preset", "b4"], ["--preset", "ES-all"]])
@pytest.mark.parametrize("wanted", ["herbs", "metals"])
def test_labels_decide_what_ranks_first(larder, tmp_path, preset, wanted):
    labelled = {name: kind == wanted for kind, names in CLASSES.items() for name in names[:-4]}
    write_labels(tmp_path / "labels.csv", labelled)
    run = train(*SEEDS, "--from", larder, "--labels", "labels.csv", *preset, "-o", "ranker.txt")
    assert run.exit_code == 0, run.stderr
    assert set(best_names(larder, "ranker.txt")) <= set(CLASSES[wanted])


def test_refining_keeps_the_default_trees_and_is_repeatable(larder, tmp_path):
    for name, labels in (("one.txt", LABELS), ("other.txt", dict(reversed(LABELS.items())))):
        train_class(make_query(SEEDS), larder, labels, tmp_path / name)
    assert (tmp_path / "one.txt").read_bytes() == (tmp_path / "other.txt").read_bytes()
    default, refined = shipped().trees.trees, Trees.load("one.txt").trees
    assert refined[: len(default)] == default
    assert len(refined) > len(default)


@pytest.mark.parametrize(
    "base",
    [None, GeneralRanker(Trees(("b", "unseen"), ([0, 0.5, 1, -1.0, [1, 0.0, 0, 0.3, 0.6]],), shipped().trees.about))],
)
def test_the_file_scores_as_the_fitted_model_does(base):
    chance = np.random.default_rng(0)
    features = {name: np.where(chance.random(200) < 0.2, np.nan, chance.random(200)) for name in "abc"}
    rows = Labelled(features["a"] > features["b"], np.ones(200, bool), features, np.zeros(200))
    fitted = fit(rows, base)
    assert fitted.trees({}).predict(features, 200) == pytest.approx(fitted.predict(rows), abs=1e-3)
    assert set(list(fitted.importances())[:2]) == {"a", "b"}


def test_a_sample_is_a_labels_file_without_seeds_or_labelled_names(larder, tmp_path):
    write_labels(tmp_path / "done.csv", {"sage": True, "zinc": False})
    arguments = (*SEEDS, "--from", larder, "--sample", "40", "--labels", "done.csv", "--preset", "b4")
    assert train(*arguments, "-o", "sample.csv").exit_code == 0
    text = (tmp_path / "sample.csv").read_bytes()
    assert train(*arguments).stdout_bytes == text
    rows = list(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))))
    assert len({row["name"] for row in rows} - {*SEEDS, "sage", "zinc"}) == 40
    assert all(row["name"] in row["quote"] and not row["label"] for row in rows)

    with (tmp_path / "sample.csv").open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(row | {"label": "yes" if row["name"] in CLASSES["herbs"] else "no"} for row in rows)
    run = train(*SEEDS, "--from", larder, "--labels", "sample.csv", "--preset", "b4", "-o", "ranker.txt")
    assert run.exit_code == 0
    assert "left out" not in run.stderr


def test_a_review_gives_the_query_and_the_labels(larder, tmp_path):
    append_entries(tmp_path / "review.jsonl", Query(tuple(map(Seed, SEEDS))))
    for name in (*CLASSES["herbs"][1:12], *CLASSES["metals"][1:12]):
        append_entries(tmp_path / "review.jsonl", Decision("accept" if LABELS[name] else "reject", name))
    assert "--from" in train("--review", "review.jsonl", "-o", "ranker.txt").stderr
    assert train("--review", "review.jsonl", "--from", larder, "-o", "ranker.txt").exit_code == 0
    assert Trees.load("ranker.txt").about["labels"] == {"yes": 11, "no": 11}


def test_examples_that_are_in_no_source_are_named(larder):
    assert 'any source: "timme"' in train("basil", "timme", "--from", larder, "--sample", "5").stderr
    run = train("bazil", "timme", "--from", larder, "--labels", "labels.csv", "-o", "ranker.txt")
    assert (run.exit_code, "None of the examples" in run.stderr) == (1, True)


def test_a_few_unknown_names_are_named_and_left_out(larder, tmp_path):
    write_labels(tmp_path / "labels.csv", LABELS | {"parslee": True})
    run = train(*SEEDS, "--from", larder, "--labels", "labels.csv", "-o", "ranker.txt")
    assert run.exit_code == 0
    assert 'no source has the name: "parslee"' in run.stderr


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (dict.fromkeys(CLASSES["herbs"], True), "and 0 no"),
        ({name: n < 3 for n, name in enumerate(["oak", "elm", "ash", "yew", "fir", "sage"])}, "5 of the 6 labelled"),
    ],
)
def test_labels_that_cannot_teach_are_refused(larder, tmp_path, labels, message):
    write_labels(tmp_path / "labels.csv", labels)
    run = train(*SEEDS, "--from", larder, "--labels", "labels.csv", "-o", "ranker.txt")
    assert (run.exit_code, message in run.stderr) == (1, True)
    assert not (tmp_path / "ranker.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o ranker.txt", "--sample"),
        ("--labels labels.csv", "-o ranker.txt"),
        ("--labels labels.csv -o labels.csv", "would be lost"),
        ("--sample 5 -o labels.csv", "would be lost"),
        ("--sample 5 -o labels.xlsx", "is CSV"),
        ("--labels labels.csv --preset b3 -o ranker.txt", "b4 or es-all"),
        ("--labels labels.csv --hold-out out -o ranker.txt", "--tasks"),
        ("--tasks absent.jsonl -o ranker.txt", "absent.jsonl"),
    ],
)
def test_wrong_usage_names_the_next_step(larder, tmp_path, arguments, message):
    before = (tmp_path / "labels.csv").read_bytes()
    run = train(*SEEDS, "--from", larder, *arguments.split())
    assert run.exit_code in (1, 2)
    assert message in run.stderr
    assert (tmp_path / "labels.csv").read_bytes() == before


def test_lightgbm_is_needed_to_train_but_not_to_rank(larder, monkeypatch):
    arguments = (*SEEDS, "--from", larder, "--labels", "labels.csv", "--preset", "es-all", "-o", "ranker.txt")
    train(*arguments)
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    assert ".[train]" in train(*arguments).stderr
    assert set(best_names(larder, "ranker.txt")) <= set(CLASSES["herbs"])


def test_the_trained_presets_ask_for_a_model(larder):
    with pytest.raises(suchas.SuchasError, match="suchas train --preset b4"):
        suchas.expand(SEEDS, sources=[larder], preset="b4")


def test_the_rule_ranker_gives_each_confidence_an_equal_say():
    features = {"small": np.array([0.01, 0.006, 0, 0]), "large": np.array([0, 60, 90, np.nan])}
    scores = ConfidenceRanker(("small", "large", "absent")).score(features, 4)
    assert 1 == scores[1] > scores[0] == scores[2] > scores[3] == 0
