import unicodedata

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from suchas.text.folding import fold, key
from suchas.text.inflection import forms, relatives
from suchas.text.tokens import Mark, Tokens, term_hashes

NAMES = st.text("abcZé ßŁ'-.,東京Ж1+\u00ad\u00a0\u0301", max_size=14)


def words_of(text):
    tokens = Tokens(text)
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Côte d’Ivoire", "COTE D'IVOIRE"),
        ("Trinidad & Tobago", "Trinidad and Tobago"),
        ("The Gambia", "Gambia"),
        ("Łódź", "Lodz"),
        ("Straße", "STRASSE"),
        ("Ice\u00adland", "Iceland"),
        ("ＡＢＣ", "abc"),
        ("São Paulo", unicodedata.normalize("NFD", "São Paulo")),
    ],
)
def test_spellings_of_one_name_share_a_key_and_a_hash(one, other):
    assert key(one) == key(other)
    assert len(set(term_hashes([one, other]))) == 1


def test_signs_and_letters_that_matter_are_kept():
    names = ["C", "C++", "C#", "Niger", "Nigeria", "U2", "U", "東京", "京東"]
    assert len(set(map(key, names))) == len(set(term_hashes(names))) == len(names)


@given(st.text(max_size=30))
def test_folding_twice_changes_nothing(text):
    assert fold(fold(text)) == fold(text)


@given(NAMES)
def test_a_name_hashes_as_its_key_does(name):
    assert term_hashes([name])[0] == term_hashes([key(name)])[0]


@given(NAMES, NAMES)
def test_different_keys_hash_differently(one, other):
    assume(key(one) != key(other))
    assert len(set(term_hashes([one, other]))) == 2


@given(st.text(max_size=60))
def test_byte_offsets_agree_with_utf8(text):
    tokens = Tokens(text)
    assert tokens.byte_offsets(tokens.starts).tolist() == [len(text[:start].encode()) for start in tokens.starts]


def test_a_span_hashes_the_same_wherever_it_stands():
    tokens = Tokens("He met Lars Ahlfors. Index: Ahlfors, Lars")
    wanted = term_hashes(["Lars Ahlfors"])
    assert tokens.hash(np.array([2]), np.array([4])) == wanted
    assert tokens.hash_swapped(np.array([5]), np.array([6]), np.array([7])) == wanted


def test_words_keep_their_accents_and_lose_their_possessives():
    decomposed = unicodedata.normalize("NFD", "São José")
    assert words_of(f"O'Neill's {decomposed} 東京") == ["O'Neill", "s", *decomposed.split(), "東", "京"]


def test_an_initial_does_not_end_a_sentence():
    text = "Dr. J. Cook sailed. He landed in St. Helena.\nmore"
    starts = np.flatnonzero(Tokens(text).has(Mark.SENTENCE))
    assert [words_of(text)[n] for n in starts] == ["Dr", "He", "more"]


def test_word_forms():
    assert forms("countries")[-1] == "country"
    assert "actresses" in forms("actress")
    assert "Africa" in relatives("African")


def test_a_long_text_is_hashed_and_located_as_short_ones_are():
    names = [f"Straße{n} d’Évry" if n % 7 else f"東 Łódź{n}" for n in range(9000)]
    text = " ".join(names)
    tokens, first = Tokens(text), 2 * np.arange(len(names))
    assert tokens.hash(first, first + 2)[::50].tolist() == term_hashes(names[::50]).tolist()
    starts = tokens.starts[::500]
    assert tokens.byte_offsets(starts).tolist() == [len(text[:start].encode()) for start in starts]
