"""Rosters with several posts and titles, lines with fields in any order, and names spread over sections."""

import random
from itertools import product

import pytest
from one_page import table_of

FIRST = ["Ana", "Bo", "Dmitri", "Farah", "Jean-Luc", "Mei J.", "Omar"]
LAST = ["Abara", "de Vries", "García López", "Li", "O'Neill", "Smith-Jones"]
POSTS = [
    *(f"Minister of {field}" for field in ("Finance", "Health", "Trade and Industry", "Arts, Culture and Heritage")),
    *(f"Minister for {field}" for field in ("Sport", "Youth", "Women", "the Environment")),
    "Attorney General",
    "Chief Whip",
]


def people(chance, count):
    return chance.sample([" ".join(pair) for pair in product(FIRST, LAST)], count)


def each(template, values):
    return "".join(map(template.format, values))


ROSTERS = {
    "paragraphs": lambda name, posts: (
        f"<div><h3>{name}</h3>{each('<p class=post>{}</p>', posts)}<a href=/>More</a></div>"
    ),
    "lists": lambda name, posts: f"<div><h3>{name}</h3><ul>{each('<li>{}', posts)}</ul><p>Tel: 555 0100</p></div>",
    "breaks": lambda name, posts: f"<div><h4>{name}</h4><p>{each('{}<br>', posts)}Email: desk@gov.example</p></div>",
    "posts first": lambda name, posts: f"<div>{each('<div class=post>{}</div>', posts)}<div class=n>{name}</div></div>",
    "definitions": lambda name, posts: f"<dt>{name}{each('<dd>{}', posts)}",
    "blank names": lambda name, posts: f"<tr><td>{name}<td>" + "<tr><td><td>".join(posts),
}


@pytest.mark.parametrize("titled", [False, True])
@pytest.mark.parametrize("most_shown", [1, 2])
@pytest.mark.parametrize("layout", ROSTERS)
def test_a_person_has_all_their_posts_and_no_title(tmp_path, layout, most_shown, titled):
    chance = random.Random(1)
    counts = [1, most_shown, 3, 1, 4, 2, 1, 2, 3, 1]
    rows = [(name, chance.sample(POSTS, count)) for name, count in zip(people(chance, 10), counts, strict=True)]
    forms = (
        ["The Hon {} MP", "The Hon {} MP", "Senator the Hon {}", "The Rt Hon Dr {} KC MP", "{}"] if titled else ["{}"]
    )
    page = "".join(ROSTERS[layout](forms[n % len(forms)].format(name), posts) for n, (name, posts) in enumerate(rows))
    page = f"<table><tr><th>Name<th>Post{page}</table>" if layout == "blank names" else page
    found = table_of(tmp_path, page, [{"name": name, "post": posts} for name, posts in rows[:2]])
    assert found == sorted((name, "; ".join(posts)) for name, posts in rows)


@pytest.mark.parametrize("form", ["{}, {}", "<b>{}</b>, {}"])
def test_degrees_that_no_list_has_come_off_too(tmp_path, form):
    names, degrees = people(random.Random(3), 6), ["Ph.D.", "MD", "Sc.D.", "OTR/L, CHT", "M.B.B.S.", "MEd"]
    lines = [
        form.format(*pair) if n < 2 else ", ".join(pair) for n, pair in enumerate(zip(names, degrees, strict=True))
    ]
    assert table_of(tmp_path, each("<li>{}", lines), names[:2]) == sorted((name,) for name in names)


def test_a_cell_gives_only_the_lines_that_the_examples_take_from_it(tmp_path):
    rows = [(name, f"desk{n}@gov.example") for n, name in enumerate(people(random.Random(4), 6))]
    body = "".join(f"<tr><td>{name}<td>{mail}{f'<br>555 010{n}' * (n % 2)}" for n, (name, mail) in enumerate(rows))
    seeds = [{"name": name, "email": mail} for name, mail in rows[:2]]
    assert table_of(tmp_path, f"<table><tr><th>Name<th>Contact{body}", seeds) == sorted(rows)


def test_names_keep_their_titles_if_the_examples_do(tmp_path):
    names = ["Dr Ana Li", "Dr Pepper", "Mr Bo Abara MP", "Sir Omar Li"]
    assert table_of(tmp_path, each("<li>{}", names), names[::2]) == [(name,) for name in names]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("line", ["{} – {};; ", "{} | {}; | ", "{} ({});, ", "{}, {};, "])
def test_optional_fields_are_read_in_any_order(tmp_path, line, seed):
    chance, (template, joint) = random.Random(seed), line.split(";", 1)
    forms = {"price": "{}", "opened": "{}", "seats": "{} seats", "owner": "run by {}"}
    rows, page = [], ""
    for number, name in enumerate(people(chance, 20)):
        values = {
            "price": f"${chance.randrange(10, 99)}.50",
            "opened": f"{chance.choice(['March', 'May'])} {chance.randrange(1, 28)}, {chance.randrange(1990, 2020)}",
            "seats": str(chance.randrange(100, 900)),
            "owner": people(chance, 1)[0],
        }
        shown = chance.sample(list(forms), 4 if number < 2 else chance.randrange(2, 5))
        page += "<li>" + template.format(f"{name} Hall", joint.join(forms[key].format(values[key]) for key in shown))
        rows.append((f"{name} Hall", *(values[key] if key in shown else "" for key in forms)))
    seeds = [dict(zip(("name", *forms), row, strict=True)) for row in rows[:2]]
    assert table_of(tmp_path, page, seeds) == sorted(rows)


SECTIONS = {
    "lists": lambda title, names: f"<h3>{title}</h3><ul>{each('<li>{}', names)}</ul>",
    "bold titles": lambda title, names: f"<p><b>{title}</b>{each('<br>{}', names)}</p>",
    "lines under headings": lambda title, names: f"<h3>{title}</h3><p>{'; '.join(names)}</p>",
    "labelled lines": lambda title, names: f"<p><b>{title}:</b> {'; '.join(names)}</p>",
    "cells": lambda title, names: f"<tr><td>{title}<td>{'<br>'.join(names)}",
}


def sectioned(layout, form):
    names = people(random.Random(2), 22)
    parts = {
        "North": names[:6],
        "South Coast": names[6:7],
        "Isles": names[7:11],
        "Capital": names[11:20],
        "West": names[20:],
    }
    places = ["Inria", "University of California, Davis", "Acme Research"]
    page = "".join(
        SECTIONS[layout](title, [form.format(name, places[len(name) % 3]) for name in own])
        for title, own in parts.items()
    )
    page = f"<table>{page}</table>" if layout == "cells" else page
    return f"<h2>Our agents</h2>{page}<h2>Links</h2><ul><li>How to apply<li>Privacy policy</ul>", names


@pytest.mark.parametrize("seeds", [(0, 7), (2, 13), (6, 20)])
@pytest.mark.parametrize("form", ["{}", "{}, {}", "{} ({})"])
@pytest.mark.parametrize("layout", SECTIONS)
def test_examples_from_two_sections_give_every_section(tmp_path, layout, form, seeds):
    page, names = sectioned(layout, form)
    assert table_of(tmp_path, page, [names[at] for at in seeds]) == sorted((name,) for name in names)


def test_plain_words_under_a_series_of_headings_are_one_list(tmp_path):
    crazes = {"1920s": ["radio", "jazz", "bobs"], "1930s": ["swing", "comics"], "1940s": ["nylons", "jive"]}
    page = "".join(f"<h3>{title}</h3><ul>{each('<li>{}', own)}</ul>" for title, own in crazes.items())
    found = table_of(tmp_path, f"{page}<h3>Shop</h3><ul><li>mugs<li>posters</ul>", ["radio", "jazz"])
    assert found == sorted((name,) for own in crazes.values() for name in own)


def test_lists_nested_in_one_list_are_joined(tmp_path):
    topics = {"Systems": ["kernels", "file stores"], "Networks": ["routing", "radio links"], "Theory": ["proofs"]}
    page = "".join(f"<li>{title}<ul>{each('<li>{}', own)}</ul>" for title, own in topics.items())
    found = table_of(tmp_path, f"<ul>{page}</ul>", ["kernels", "file stores"])
    assert found == sorted((name,) for own in topics.values() for name in own)
