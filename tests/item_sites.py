"""Invented shops with a page for each item, in several templates, with the table that each should give."""

import json
import random
from html import escape

from suchas.model import Document

FIRST = "Misty Copper Night Harbour Lantern Orchard Winter Pebble Fen Amber Silver Smoky Golden Quiet Wild".split()  # noqa: SIM905
SECOND = "Ridge Kettle Garden Ember Meadow River Temple Valley Cloud Forest Island Peak".split()  # noqa: SIM905
KINDS = ["Oolong", "Assam", "Jasmine", "Sencha", "Rooibos", "Chai"]
BRANDS = ["Halden Leaf", "Brewmoor", "Tarn & Sons", "Quillon", "Ørsted Tehus"]
ORIGINS = ["Taiwan", "India", "Japan", "Kenya", "Sri Lanka", "Nepal"]
NOTES = ["malty", "floral", "smoky", "stone fruit", "grassy", "honey", "citrus peel"]
COLUMNS = ("price", "brand", "origin", "weight", "notes")


def make_items(count, seed=0):
    """The first two have every field. Any other may lack its brand, its origin or its notes."""
    chance, items = random.Random(seed), {}
    while len(items) < count:
        name = " ".join(map(chance.choice, (FIRST, SECOND, KINDS))) + (f" No. {len(items)}" if count > 300 else "")
        item = {
            "name": name,
            "price": [f"{chance.randint(4, 40)}.{chance.randrange(5, 100, 5):02}"],
            "brand": [chance.choice(BRANDS)],
            "origin": [chance.choice(ORIGINS)],
            "weight": [f"{chance.choice([50, 75, 100, 125, 250])} g"],
            "notes": chance.sample(NOTES, chance.randint(2 if not items else 1, 3)),
        }
        absent = [c for c in ("brand", "origin", "notes") if len(items) > 1 and chance.random() < 0.25]
        items.setdefault(name, {column: values for column, values in item.items() if column not in absent})
    return list(items.values())


def _each(item, pattern, join=", "):
    shown = ((column, join.join(map(escape, item[column]))) for column in COLUMNS[1:] if column in item)
    return "".join(pattern.format(label=column.title(), name=column, value=value) for column, value in shown)


def _table(item):
    rows = _each(item, "<tr><th>{label}</th><td>{value}</td></tr>")
    return f"<h1>{item['name']}</h1><p class=price>£{item['price'][0]}</p><table>{rows}</table>"


def _terms(item):
    terms = _each(item, "<dt>{label}</dt><dd>{value}</dd>", "</dd><dd>")
    return f"<h1>{item['name']} <i>leaf</i></h1><dl><dt>Price</dt><dd>{item['price'][0]} EUR</dd>{terms}</dl>"


def _lines(item):
    lines = _each(item, "<b>{label}:</b> {value}<br>", " / ")
    return f"<center><font size=5>{item['name']}</font></center><p><b>Our price:</b> ${item['price'][0]}<br>{lines}</p>"


def _one_line(item):
    return f"<h1>{item['name']}</h1><p>{_each(item, '<i>{label}:</i> {value} ')}<i>Price:</i> {item['price'][0]}</p>"


def _classes(item):
    notes = "".join(f"<span class=tag>{note}</span>" for note in item.get("notes", ()))
    fields = _each({c: v for c, v in item.items() if c != "notes"}, "<div class='fact {name}'>{value}</div>")
    old = "<del class=price>99.00</del> " if len(item["name"]) % 3 == 0 else ""
    return (
        f"<h1>{item['name']}</h1><div class=buy>{old}<b class=price>{item['price'][0]}</b></div>{fields}<p>{notes}</p>"
    )


def _pairs(item):
    pairs = _each(item, "<div class=row><span class=k>{label}</span><span class=v>{value}</span></div>")
    price = f"<div class=row><span class=k>Cost</span><span class=v>{item['price'][0]} each</span></div>"
    return f"<h1>{item['name']}</h1><section>{pairs}{price}</section>"


def _across(item):
    held = [column for column in COLUMNS if column in item]
    header = "".join(f"<th>{column.title()}</th>" for column in held)
    cells = "".join(f"<td>{escape(', '.join(item[column]))}</td>" for column in held)
    return f"<h1>{item['name']}</h1><table><tr>{header}</tr><tr>{cells}</tr></table>"


def _json_ld(item):
    data = {"@type": "Product", "name": item["name"], "offers": {"price": item["price"][0]}}
    data |= {column: item[column] for column in COLUMNS[1:] if column in item}
    return f"<h1>{item['name']}</h1><div id=app></div><script type=application/ld+json>{json.dumps(data)}</script>"


def _state(item):
    return f"<h1>{item['name']}</h1><div id=app></div><script>window.state = {json.dumps({'tea': item})};</script>"


def _attributes(item):
    fields = _each({c: v for c, v in item.items() if c != "notes"}, '<meta itemprop={name} content="{value}">')
    notes = "".join(f"<li>{note}</li>" for note in item.get("notes", ()))
    return f"<h1>{item['name']}</h1><i class=cost data-amount={item['price'][0]}></i>{fields}<ul class=n>{notes}</ul>"


TEMPLATES = {
    template.__name__.lstrip("_"): template
    for template in (_table, _terms, _lines, _one_line, _classes, _pairs, _across, _json_ld, _state, _attributes)
}


def framed(title, body):
    menu = "".join(f"<li><a href=/{name}>{name}</a>" for name in (*KINDS, *map(escape, BRANDS), "About us"))
    return (
        f"<!doctype html><meta charset=utf-8><title>{title}</title><header><nav><ul>{menu}</ul></nav></header>"
        f"<main>{body}</main><footer><p>Phone: 01632 960 001</p><p>Free delivery over £30.00</p></footer>"
    )


def cards(items, numbers):
    return "".join(
        f"<li class=card><h3><a href=item-{n}.html>{items[n]['name']}</a></h3>"
        f"<span class=price>£{items[n]['price'][0]}</span></li>"
        for n in numbers
    )


def make_site(items, template, seed=0):
    """By file name, a page for each item with a list of related ones, and some pages of other kinds."""
    chance, pages = random.Random(seed), {}
    for n, item in enumerate(items):
        related = cards(
            items, [other for other in chance.sample(range(len(items)), chance.randint(0, 4)) if other != n]
        )
        title = "The Tea Shop" if template == "lines" else f"{item['name']} | The Tea Shop"
        body = f"<article>{TEMPLATES[template](item)}</article><aside><h2>You may like</h2><ul>{related}</ul></aside>"
        pages[f"item-{n}.html"] = framed(title, body)
    others = {
        "about": ("About us", "<p>We have sold tea since 1987.</p>"),
        "delivery": (
            "Delivery",
            "<table><tr><th>Standard</th><td>£3.50</td></tr><tr><th>Next day</th><td>£7</td></table>",
        ),
        "news": ("How to brew oolong", "<article><p class=by>by Ada</p><p>Warm the pot first.</p></article>"),
        "offers": ("Offers", f"<ul>{cards(items, range(2, min(len(items), 6)))}</ul>"),
    }
    for name, (title, body) in others.items():
        pages[f"{name}.html"] = framed(f"{title} | The Tea Shop", f"<h1>{title}</h1>{body}")
    return pages


def documents(pages, base="https://tea.example/"):
    return [Document(base + name, html, "html") for name, html in pages.items()]


def table_of(result, columns=None):
    """A result's rows, shaped as the items are."""
    columns = result.columns if columns is None else columns
    cells = ({c: [value.text for value in row.cell(c)] for c in columns if row.cell(c)} for row in result)
    return in_order({"name": row.name, **own} for row, own in zip(result, cells, strict=True))


def in_order(rows):
    return sorted(rows, key=lambda row: (row["name"], repr(sorted(row.items()))))
