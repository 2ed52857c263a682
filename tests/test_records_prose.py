"""Prose is no list, however its lines are broken, and reading it takes no more memory than its size calls for."""

import random
import tracemalloc

import pytest

from suchas.extractors.records import extract_records
from suchas.model import Document, Seed

SEEDS = [Seed("France"), Seed("Germany")]
CAPITALS = {"France": "Paris", "Germany": "Berlin", "Italy": "Rome", "Spain": "Madrid"}


def sentences(count):
    chance = random.Random(0)
    subjects = ["The harbour", "A new bridge", "Wheat", "The council", "Nobody", "France", "Germany"]
    verbs = ["was opened", "has been praised", "is still expected", "went unnoticed"]
    ends = ["on Monday", "after the storm, which had lasted for days", "by most of those who came", "in the north"]
    return [f"{chance.choice(subjects)} {chance.choice(verbs)} {chance.choice(ends)}." for _ in range(count)]


def read(text, seeds=SEEDS, kind="text"):
    return [record for found in extract_records(Document("a", text, kind), seeds) for record in found.records]


@pytest.mark.parametrize(("joint", "kind"), [("\n", "text"), ("\n\n", "text"), ("  ", "text"), ("<p>", "html")])
def test_sentences_are_not_records(joint, kind):
    assert read(joint.join(sentences(200)), kind=kind) == []


def test_sentences_without_full_stops_are_not_records():
    assert read("\n".join(sentence[:-1] for sentence in sentences(200))) == []


def test_plain_lines_that_repeat_in_threes_are_records():
    things = {"Amber Lantern": "Hull", "Birch Stool": "Ely", "Cedar Chest": "York", "Delft Jug": "Bath"}
    things |= {"Elm Ladder": "Leeds", "Flint Knife": "Derby"}
    text = "\n".join(f"{name}\nMade in {town}\n${len(name)}.50" for name, town in things.items())
    assert [record.name for record in read(text, [Seed("Amber Lantern"), Seed("Birch Stool")])] == list(things)


def test_lines_that_fill_one_template_are_records():
    text = "\n".join(f"{name} has its capital in {capital}." for name, capital in CAPITALS.items())
    found = read(text, [Seed(seed.name, {"capital": (CAPITALS[seed.name],)}) for seed in SEEDS])
    assert {record.name: record.fields["capital"][0].text for record in found} == CAPITALS


def test_names_set_off_from_their_sentences_are_records():
    text = "\n".join(f"{name}: its capital has long been {capital}." for name, capital in CAPITALS.items())
    assert [record.name for record in read(text)] == list(CAPITALS)


def test_a_list_inside_a_very_long_line_is_found():
    prose = " ".join(sentences(500)).replace("France", "It").replace("Germany", "It")
    found = read(f"{prose} We saw countries such as France, Germany, Italy and Spain. {prose}")
    assert [record.name for record in found] == list(CAPITALS)


def test_a_very_long_line_of_names_is_read_whole():
    names = ["France", *(f"Land {number}" for number in range(2_000)), "Germany", "Italy"]
    assert [record.name for record in read(", ".join(names))] == names


@pytest.mark.parametrize("change", [str, str.lower])
def test_prose_on_one_line_takes_bounded_memory(change):
    middle = " ".join(sentences(5_000)).replace("France", "It").replace("Germany", "It")
    text = change(f"It reached France, at last. {middle} It reached Germany, at last.")
    tracemalloc.start()
    found, peak = read(text), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == []
    assert peak < 50 * len(text)
