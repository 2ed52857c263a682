"""A query reads the passage around each mention, so no passage may grow with the length of a line."""

import numpy as np
import pytest

from suchas.index.read.corpus import Corpus
from suchas.model import Document

SENTENCE = "The ferry from Malta calls at Sicily in the morning. "


def passage_sizes(text):
    corpus = Corpus.of([Document("a.txt", text, "text")], pytest.fail)
    return np.diff(corpus.passage_starts), corpus.passage_is_prose


def test_a_stray_tab_does_not_make_a_long_line_one_row():
    sizes, prose = passage_sizes("Ferries\t" + SENTENCE * 500)
    assert (sizes.max(), prose.sum()) == (11, 499)


def test_text_without_punctuation_is_cut_into_passages():
    sizes, _ = passage_sizes(SENTENCE.lower().replace(".", "") * 500)
    assert sizes.tolist() == [1000] * 5
