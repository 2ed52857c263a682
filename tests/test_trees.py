import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from suchas import SuchasError
from suchas.ranking.cutoff import place_cut
from suchas.ranking.learned import SHIPPED
from suchas.systems import choose_system
from suchas.trees import MOST_LEAVES, Trees


@pytest.mark.parametrize("precision", [np.float64, np.float32])
def test_scores_equal_lightgbms_also_where_values_are_missing(tmp_path, precision):
    lightgbm = pytest.importorskip("lightgbm")
    random = np.random.default_rng(0)
    rows = random.normal(size=(3000, 3)).astype(precision)
    labels = rows[:, 0] * rows[:, 1] + rows[:, 2] > 0
    rows[random.random(3000) < 0.2, 0] = np.nan
    booster = lightgbm.train(
        {"objective": "binary", "num_leaves": MOST_LEAVES, "verbose": -1}, lightgbm.Dataset(rows, labels), 20
    )
    (tmp_path / "model.txt").write_text(Trees.from_lightgbm(booster, ("a", "b", "c"), {}).dumps())
    rows[:, 2] = np.nan
    scores = Trees.load(tmp_path / "model.txt").predict({"a": rows[:, 0], "b": rows[:, 1]}, len(rows))
    assert scores == pytest.approx(booster.predict(rows, raw_score=True), abs=1e-3)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text.replace('"suchas_ranker":2', '"suchas_ranker":3'), "format 3"),
        (lambda text: text[:-100], "not a whole ranker"),
        (lambda text: text.replace('"trees":0', '"trees":1'), "not a whole ranker"),
        (lambda text: text.replace('"flagged":[', '"flagged":[0,'), "not a whole ranker"),
        (lambda text: "name,label\n", "not a whole ranker"),
    ],
)
def test_a_file_that_is_no_ranker_of_this_version_is_refused(tmp_path, damage, message):
    (tmp_path / "model.txt").write_text(damage(SHIPPED.read_text()))
    with pytest.raises(SuchasError, match=message):
        choose_system(None, tmp_path / "model.txt")


def test_ranking_needs_no_lightgbm():
    code = "import sys; sys.modules['lightgbm'] = None; from suchas import demo, expand; "
    code += "print(len(expand(demo.SEEDS, sources=[demo.PAGES])))"
    assert int(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout) > 5


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_the_cut_keeps_the_order_and_the_range(chances):
    scores = place_cut(np.sort(chances))
    assert (np.diff(scores) >= 0).all()
    assert scores[0] >= 0
    assert scores[-1] <= 1


def test_the_cut_falls_at_the_gap_even_when_all_chances_are_modest():
    assert (place_cut(np.array([0.4] * 10 + [0.02] * 10)) >= 0.5).tolist() == [True] * 10 + [False] * 10
