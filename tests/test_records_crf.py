"""The semi-Markov CRF against brute force, its optimiser, and the record graph."""

import numpy as np
import pytest

from suchas.extractors.records.labels.crf import (
    NAME,
    OTHER,
    UNLABELLED,
    Lattice,
    Training,
    best_fields,
    marginals,
    segment_scores,
    viterbi,
)
from suchas.extractors.records.labels.graph import (
    Symbols,
    aligned_segments,
    build_graph,
    empirical_distribution,
    interpolate,
    nearest_records,
    regularise,
)
from suchas.extractors.records.labels.lbfgs import minimise

LABELS = 3


def lattice_of(sizes, longest):
    segments = [
        (record, first, length)
        for record, size in enumerate(sizes)
        for first in range(size)
        for length in range(1, min(longest, size - first) + 1)
    ]
    record, first, length = np.array(segments).T
    allowed = np.ones((len(segments), LABELS), bool)
    allowed[:, OTHER] = length == 1
    return Lattice(np.array(sizes), record, first, length, allowed)


def labellings(lattice, record, position=0):
    """Every way to label one record, as lists of (segment, label)."""
    if position == lattice.sizes[record]:
        yield []
    for segment in np.flatnonzero((lattice.record == record) & (lattice.first == position)):
        for rest in labellings(lattice, record, position + lattice.length[segment]):
            for label in np.flatnonzero(lattice.allowed[segment]):
                yield [(segment, label), *rest]


@pytest.fixture(params=range(5))
def problem(request):
    random = np.random.default_rng(request.param)
    lattice = lattice_of(random.integers(1, 6, 3).tolist(), longest=3)
    lattice.allowed[:, 2] &= random.random(len(lattice.record)) > 0.2
    features = random.integers(1, 9, (4, len(lattice.record)))
    weights = random.normal(size=(9, LABELS))
    weights[0] = 0
    return lattice, features, weights, segment_scores(weights, features, lattice.allowed)


def test_the_partition_function_and_the_marginals(problem):
    lattice, _, _, scores = problem
    log_partition, log_marginals = marginals(lattice, scores)
    expected = np.zeros(scores.shape)
    for record in range(3):
        every = list(labellings(lattice, record))
        potentials = np.exp([sum(scores[step] for step in labelling) for labelling in every])
        assert log_partition[record] == pytest.approx(np.log(potentials.sum()))
        for labelling, potential in zip(every, potentials, strict=True):
            for step in labelling:
                expected[step] += potential / potentials.sum()
    assert np.exp(log_marginals) == pytest.approx(expected)


def test_large_scores_do_not_overflow():
    lattice = lattice_of([400], longest=1)
    log_partition, _ = marginals(lattice, np.full((400, LABELS), 50.0))
    assert log_partition[0] == pytest.approx(400 * (50 + np.log(LABELS)))


def test_the_viterbi_path(problem):
    lattice, _, _, scores = problem
    labelling = viterbi(lattice, scores)
    for record in range(3):
        every = list(labellings(lattice, record))
        used = np.flatnonzero((labelling != UNLABELLED) & (lattice.record == record))
        path = list(zip(used, labelling[used], strict=True))
        assert path in every
        assert sum(scores[step] for step in path) == pytest.approx(max(sum(scores[s] for s in one) for one in every))


def test_the_gradient(problem):
    lattice, features, weights, scores = problem
    training = Training(lattice, features, viterbi(lattice, scores), np.array([1, 0.01, 0.5]), weights / 2, gamma=0.3)
    point = weights.ravel()
    slopes = [
        (training.objective(point + step)[0] - training.objective(point - step)[0]) / 2e-6
        for step in np.eye(len(point))[LABELS:] * 1e-6
    ]
    assert training.objective(point)[1][LABELS:] == pytest.approx(slopes, abs=1e-5)


def test_training_learns_a_labelling(problem):
    lattice, _, _, scores = problem
    own_feature, wanted = np.arange(1, len(scores) + 1)[None], viterbi(lattice, scores)
    weights = Training(lattice, own_feature, wanted, np.ones(3), np.zeros((len(scores) + 1, LABELS)), 0.01).fit(30)
    assert viterbi(lattice, segment_scores(weights, own_feature, lattice.allowed)).tolist() == wanted.tolist()


def test_best_fields_covers_each_record_with_no_label_twice(problem):
    lattice, _, _, scores = problem
    scores[:, 2] -= 100
    labelling = best_fields(lattice, scores)
    for record in range(3):
        used = np.flatnonzero((labelling != UNLABELLED) & (lattice.record == record))
        assert list(zip(used, labelling[used], strict=True)) in list(labellings(lattice, record))
        assert labelling[used].tolist().count(NAME) == 1


def test_lbfgs_finds_the_minimum_of_a_narrow_valley():
    curvature, lowest = np.array([1.0, 30.0, 400.0]), np.array([3.0, -2.0, 0.5])
    found = minimise(lambda x: (curvature @ (x - lowest) ** 2, 2 * curvature * (x - lowest)), np.zeros(3), 30)
    assert found == pytest.approx(lowest, abs=1e-3)


def symbols(text):
    words = text.split()
    return Symbols([hash(word) % 2**40 for word in words], [0, *np.cumsum([word != "<br>" for word in words]).tolist()])


RECORDS = [
    symbols("0 : cleaning house <br> rel 0"),
    symbols("0 : blue monday <br> rel 0"),
    symbols("0 : scat <br> by joe b"),
]


def test_the_alignment_of_section_4_1():
    assert list(aligned_segments(*RECORDS[:2])) == [
        (0, 1, 0, 1),
        (1, 1, 1, 1),
        (2, 2, 2, 2),
        (4, 1, 4, 1),
        (5, 1, 5, 1),
    ]
    assert nearest_records(RECORDS, 1) == pytest.approx({(0, 1): 5 / 7, (0, 2): 3 / 7})


def test_a_label_reaches_aligned_segments_through_the_graph():
    lattice = lattice_of([6, 6, 6], longest=2)
    segment = {key: at for at, key in enumerate(zip(lattice.record, lattice.first, lattice.length, strict=True))}
    labelling = np.where((lattice.record == 2) & (lattice.length == 1), OTHER, UNLABELLED)
    labelling[segment[2, 2, 1]] = NAME
    empirical = empirical_distribution(lattice, labelling, np.array([False, False, True]))
    assert empirical[segment[2, 1, 2]].tolist() == [0.5, 0.5, 0]

    graph, even = build_graph(lattice, RECORDS, 1), np.full(empirical.shape, 1 / LABELS)
    regularised = regularise(even, empirical, graph, mu=0.1, steps=20)
    assert regularised.sum(1) == pytest.approx(1)
    assert regularised[segment[1, 2, 2], NAME] > 0.9  # "blue monday" reaches "scat" only through "cleaning house"
    assert regularised[segment[1, 0, 2]].tolist() == even[0].tolist()

    scores = np.where(lattice.allowed, 0.0, -np.inf)
    assert interpolate(scores, empirical, graph, mu=0.1, nu=1.0, steps=20) == pytest.approx(scores)
    assert interpolate(scores, empirical, graph, mu=0.1, nu=0.2, steps=20)[segment[1, 2, 2]].argmax() == NAME
