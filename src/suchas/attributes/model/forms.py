"""Values as they are spelt, and how far they resemble the examples and the other members' values."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Prefix

from suchas.arrays.hashes import number_hashes
from suchas.arrays.pairs import count_distinct
from suchas.arrays.ragged import highest, numbered
from suchas.attributes.routes.reading import Reading
from suchas.attributes.routes.shapes import Kind, quantity
from suchas.attributes.routes.windows import among
from suchas.index.read.corpus import Corpus
from suchas.index.read.matrix import ContextMatrix
from suchas.query.search import Features
from suchas.text.dates import date_readings
from suchas.text.folding import key, words
from suchas.text.inflection import forms

_SIGN = re.compile(r"(?:(?<![^\s(])[-−])?[$€£¥₹]?$")
_UNIT = re.compile(r"[%°]?")
_RUNS = re.compile(r"(.)\1+|(?<=Aa)(?: Aa)+")
_CONTEXTS = 150  # of one value


def spell(corpus: Corpus, reading: Reading, at: np.ndarray) -> list[str]:
    """Some candidates in the sources' own words, with the signs and the closing bracket that a span of words lacks."""
    first = reading.candidates.first[at]
    last = reading.candidates.last[at] - _is_padded(corpus, reading, at)
    texts = [" ".join(text.split()) for text in corpus.texts.spellings(first, last)]
    if reading.kind in (Kind.NUMBER, Kind.TEXT):
        signed = [n for n, text in enumerate(texts) if text[:1].isdigit() or "(" in text]
        for n, (before, after) in zip(signed, corpus.texts.margins(first[signed], last[signed]), strict=True):
            text = _SIGN.findall(before)[0] + texts[n] + _UNIT.findall(after)[0]
            texts[n] = text + ")" * (text.count("(") > text.count(")") and after.lstrip("%°").startswith(")"))
    return texts


def _is_padded(corpus: Corpus, reading: Reading, at: np.ndarray) -> np.ndarray:
    """Which end in the heading's word where the examples leave it out: "Labour Party" beside "Conservative"."""
    found, heading = reading.candidates, {form for word in words(reading.heading) for form in forms(word)}
    if reading.kind is not Kind.TEXT or any(heading.intersection(words(text)[-1:]) for text in reading.examples):
        return np.zeros(len(at), bool)

    def padded(some: np.ndarray) -> np.ndarray:
        return among(reading.fillers, corpus.word_at[found.last[some] - 1]) & (found.last - found.first > 1)[some]

    if not (theirs := padded(np.flatnonzero(reading.given))).any():
        return np.zeros(len(at), bool)
    # A value of one member alone is a proper name, such as "Mexico City", unless pages pad the examples as a rule.
    value = number_hashes(found.identity[at])[1]
    return padded(at) & ((count_distinct(found.member[at], by=value)[1][value] > 1) | (theirs.mean() > 0.5))


@lru_cache(maxsize=1 << 14)
def _text_shape(text: str) -> str:
    """ "Aa" for any name, "A" for a code, "Aa a (9 a)" for "In stock (20 available)"."""
    classes = "".join("9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text)
    return _RUNS.sub(r"\1", _RUNS.sub(r"\1", classes))


def describe_forms(
    corpus: Corpus,
    reading: Reading,
    at: np.ndarray,
    texts: list[str],
    belief: np.ndarray,
    one: np.ndarray,
    other: np.ndarray,
) -> Features:
    """`belief` weighs each value as a peer of the others. `one` and `other` pair the values of one member."""
    member = reading.candidates.member[at]
    weight = belief**2 * (reading.accepted & ~reading.is_example)[member]
    shapes, shown = list(map(_text_shape, texts)), Counter(map(_text_shape, reading.examples))
    shape = np.unique(np.array(shapes, str), return_inverse=True)[1]
    length = np.log([len(text) + 1 for text in texts])
    lengths = np.log([len(text) + 1 for text in reading.examples]) if reading.examples else np.full(1, np.nan)
    features = {
        "form.examples": np.array([shown[each] for each in shapes], float) / (shown.total() or np.nan),
        "form.peers": (np.bincount(shape, weight)[shape] - weight) / (weight.sum() - weight + 0.5),
        "form.longer": length - lengths.max(),
        "form.shorter": lengths.min() - length,
    }
    if reading.kind is Kind.TEXT:
        features["form.echo"] = _echo(texts, [reading.names[n] for n in member.tolist()])
        terms = np.append(reading.candidates.term[at], reading.example_terms)
        weights = np.append(weight, np.full(len(reading.example_terms), 1.5))
        for name, matrix in (("contexts", corpus.web), ("definitions", corpus.definitions)):
            features[f"similar.{name}"] = _similarity(matrix, terms, weights)[: len(at)]
        return features
    sizes = {text: _magnitude(text, reading.kind) for text in {*texts, *reading.examples}}
    size = np.array([sizes[text] for text in (*texts, *reading.examples)], float)
    peers = size[np.append(weight >= 0.25, np.ones(len(reading.examples), bool)) & ~np.isnan(size)]
    size = size[: len(at)]
    low, middle, high = np.percentile(peers, (15, 50, 85)) if len(peers) else np.full(3, np.nan)
    scale = (high - low) + (0.3 if reading.kind is Kind.NUMBER else 0.1)
    earlier = size[other] < size[one]
    return features | {
        "size.outlier": np.abs(size - middle) / scale,
        "size.smaller_rival": highest(one[earlier], belief[other[earlier]], len(at)),
        "size.larger_rival": highest(one[~earlier], belief[other[~earlier]], len(at)),
    }


def _echo(texts: list[str], names: list[str]) -> np.ndarray:
    """How much of each value its member's name opens with: demonyms, codes and many towns follow the name."""
    pairs = ((key(text), key(name)) for text, name in zip(texts, names, strict=True))
    return np.array([Prefix.similarity(*pair) / max(min(map(len, pair)), 1) for pair in pairs])


def _magnitude(text: str, kind: Kind) -> float:
    """In powers of ten for a number, and in centuries for a date."""
    if kind is Kind.DATE:
        return next((date.year / 100 for date in date_readings(text).values()), np.nan)
    number = quantity(text)
    return np.nan if number is None else float(np.log10(abs(number) + 1)) if kind is Kind.NUMBER else number / 100


def _similarity(matrix: ContextMatrix, terms: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Each term's mean cosine with the other terms, by their weights, as a share of what is usual among those."""
    found, known = np.full(len(terms), np.nan), np.flatnonzero(terms >= 0)
    if not matrix or not len(known):
        return found
    distinct, which = numbered(terms[known])
    owner, contexts, pmi = matrix.rows(distinct, _CONTEXTS)
    if not len(owner):
        return found
    pmi, weight = np.maximum(pmi, 0), np.minimum(np.bincount(which, weights[known]), 2)
    norms = np.sqrt(np.bincount(owner, pmi**2, len(distinct)))
    unit, weight = pmi / np.maximum(norms[owner], 1e-9), weight * (norms > 0)
    context = numbered(contexts)[1]
    products = np.bincount(owner, unit * np.bincount(context, unit * weight[owner])[context], len(distinct))
    cosines = (products - weight) / (weight.sum() - weight + 0.1)
    usual = (cosines * weight).sum() / (weight.sum() + 0.1)
    found[known] = np.where(norms > 0, cosines / (usual + 0.002), np.nan)[which]
    return found
