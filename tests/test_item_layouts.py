"""Item pages that are awkward in one way each. A case gives a page's body, and the row that it should give."""

import pytest
from item_sites import documents, framed, in_order, make_items, table_of

import suchas

NAMES = [item["name"] for item in make_items(9)]
PEOPLE = ["Ada Quill", "Ben Orrow", "Cleo Marsh", "Dov Fenn", "Eli Tarn", "Fay Lunn", "Gus Vane", "Hal Rook", "Ivy Sol"]
CARE = "<img src=a.jpg><h2>Care</h2><p>Keep dry.</p><button>Save</button>"
CASES = {}


def case(function):
    CASES[function.__name__] = function
    return function


def price(n):
    return f"{11 + 3 * n}.{25 + 5 * n}"


@case
def a_missing_field_is_not_taken_from_a_related_item(n):
    own = f"<p class=price>{price(n)}</p><p>Maker: {PEOPLE[n]}</p>" if n % 3 < 2 else "<p>Sold out</p>"
    card = f"<li><a href=x.html><img src=x.jpg>{NAMES[0]}</a><p class=price>1.99</p><p>Maker: Zed Nix</p></li>"
    row = {"price": price(n), "maker": PEOPLE[n]} if n % 3 < 2 else {}
    more = f"<div class=more><ul>{card}</ul></div>" if n > 1 else ""
    return (
        f"<div class=item><h1>{NAMES[n]}</h1>{CARE}{own}</div>{more}",
        row,
    )


@case
def a_related_item_is_known_by_its_class(n):
    body, row = a_missing_field_is_not_taken_from_a_related_item(n)
    return body.replace("<ul><li>", "<div class=product-tile>").replace("</li></ul>", "</div>"), row


@case
def an_offer_or_a_remark_beside_the_price(n):
    shown = {4: "Was £99.00, now {}", 6: "{} with free delivery"}.get(n, "{}").format(f"£{price(n)}")
    return f"<h1>{NAMES[n]}</h1><p class=price>{shown}</p>{CARE}", {"price": f"£{price(n)}"}


@case
def a_sale_price_that_no_seed_shows(n):
    shown = (
        f"<span class=price>£{price(n)}</span>" if n < 5 else f"<s>£99.00</s> <strong class=now>£{price(n)}</strong>"
    )
    return f"<div id=item><h1>{NAMES[n]}</h1><div class=cost>{shown}</div><p>By {PEOPLE[n]}</p></div>", {
        "price": price(n)
    }


@case
def a_sale_price_that_one_seed_shows(n):
    shown = f"<b class=price>{price(n)}</b>" if n % 2 else f"<b class=price>99.00</b><b class=special>{price(n)}</b>"
    return f"<h1>{NAMES[n]}</h1><div>{shown}</div>", {"price": price(n)}


@case
def figures_with_their_label_after_them(n):
    facts = {"beds": str(n + 2), "baths": str(n + 12), "m²": str(80 + 7 * n)}
    held = {unit: value for at, (unit, value) in enumerate(facts.items()) if n < 2 or at != n % 4}
    shown = "".join(f"<li><b>{value}</b> {unit}</li>" for unit, value in held.items())
    return f"<h1>{NAMES[n]}</h1><ul class=facts>{shown}</ul>", held


@case
def unlabelled_lines_of_different_shapes(n):
    facts = {"phone": f"01632 960 {100 + n}", "mail": f"tea{n}@shop.example", "hours": f"Open {n + 1} am to 6 pm"}
    held = {column: value for at, (column, value) in enumerate(facts.items()) if n < 2 or at != n % 4}
    return f"<h1>{NAMES[n]}</h1><div class=contact>{''.join(f'<p>{value}</p>' for value in held.values())}</div>", held


@case
def lines_that_only_their_shape_tells_apart(n):
    phones = [f"({300 + n}) 555-01{k}{n}" for k in range(1 + (n + 1) % 3)]
    lines = [f"{n + 1} Quay Street", *["Upper floor"] * (n % 2), *phones, *[f"Fax: (300) 555-099{n}"] * (n % 3 > 0)]
    return f"<h1>{NAMES[n]}</h1><p class=contact>{'<br>'.join(lines)}</p>", {"phone": phones}


@case
def the_name_has_a_label_and_no_heading(n):
    return f"<table><tr><td>Title: {NAMES[n]}<tr><td>Maker: {PEOPLE[n]}<tr><td>Made here.</table>", {"maker": PEOPLE[n]}


@case
def fields_in_one_sentence(n):
    line = f"<p class=meta>Directed by {PEOPLE[n]} · {1990 + n} · {90 + n} min</p>"
    return f"<h1>{NAMES[n]}</h1>{line}", {"director": PEOPLE[n], "year": str(1990 + n), "minutes": str(90 + n)}


@case
def the_name_is_a_lesser_heading_and_the_markup_is_numbered(n):
    body = f"<h1>Shop</h1><div id=post-{n} class='post c{n}'><h2>{NAMES[n]}</h2><span id=p{n}>{price(n)}</span></div>"
    return body, {"price": price(n)}


@case
def the_heading_has_more_than_the_name(n):
    return f"<h1><a href=/b>{PEOPLE[n]}</a> {NAMES[n]} ({1990 + n})</h1><p>Stock: {n + 3}</p>", {
        "maker": PEOPLE[n],
        "year": str(1990 + n),
    }


@case
def a_rating_in_a_class_or_a_label(n):
    word = ["One", "Two", "Three", "Four", "Five"][n % 5]
    marks = f"<p class='star-rating {word}'></p><span role=img aria-label='Rated {n % 4 + 1}.5 out of 5'></span>"
    return f"<h1>{NAMES[n]}</h1>{marks}", {"stars": word, "score": f"{n % 4 + 1}.5"}


@case
def addresses(n):
    links = f"<img class=photo src='img/{n}7.jpg'><a class=mail href='mailto:tea{n}@shop.example'>Write</a>"
    return f"<h1>{NAMES[n]}</h1>{links}", {"photo": f"https://tea.example/img/{n}7.jpg", "mail": f"tea{n}@shop.example"}


@case
def several_linked_values_where_the_seeds_have_one(n):
    people = PEOPLE[: n + 1] if n > 1 else [PEOPLE[n]]
    links = " / ".join(f"<a href=/p>{name}</a>" for name in people)
    return f"<h1>{NAMES[n]}</h1><p><b>Cast:</b> {links}</p>", {"cast": people}


@case
def a_list_in_sections(n):
    parts = [
        [f"{n + k + 2}0 g {herb}, chopped" for k, herb in enumerate(herbs)] for herbs in (("mint", "sage"), ("dill",))
    ]
    lists = ("".join(f"<li><b>{line[:4]}</b>{line[4:]}</li>" for line in part) for part in parts[: 1 + n % 2])
    body = "".join(f"<h3>For part {k}</h3><ul class=needs>{items}</ul>" for k, items in enumerate(lists))
    return f"<h1>{NAMES[n]}</h1><section>{body}</section><ol><li>Stir.<li>Serve.</ol>", {
        "needs": [line for part in parts[: 1 + n % 2] for line in part]
    }


@case
def a_value_of_several_paragraphs(n):
    parts = [f"A tea that {PEOPLE[n]} found, by chance; it is rare.", *["Drink it hot."] * (n % 2)]
    return f"<h1>{NAMES[n]}</h1><div id=story>{''.join(f'<p>{part}</p>' for part in parts)}</div>", {
        "story": " ".join(parts)
    }


@case
def one_label_under_two_headings(n):
    rows = "".join(
        f"<h3>{what}</h3><p>total: {size + n} km</p>"
        for what, size in (("Roads", 500), ("Rails", 70))
        if n != 4 or size < 99
    )
    return f"<h1>{NAMES[n]}</h1>{rows}", {"rails": f"{70 + n} km"} | ({} if n == 4 else {"roads": f"{500 + n} km"})


@case
def a_second_layout_labels_the_field(n):
    brand = (
        f"<a class=by href=/b>{PEOPLE[n]}</a>"
        if n < 6
        else f"<table><tr><td>Brand</td><td>{PEOPLE[n]}</td></tr></table>"
    )
    return f"<h1 id=product>{NAMES[n]}</h1><p>Price: {price(n)}</p>{brand}", {"price": price(n), "brand": PEOPLE[n]}


@case
def an_empty_value(n):
    maker = "" if n in (3, 4) else PEOPLE[n]
    facts = f"<div class=k>Maker</div><div>{maker}</div><div class=k>Size</div><div>{n + 5} cm</div>"
    body = f"<h1>{NAMES[n]}</h1><div class=facts>{facts}</div>"
    return body, {"size": f"{n + 5} cm"} | ({"maker": maker} if maker else {})


@case
def the_seeds_share_a_value_that_every_page_advertises(n):
    maker = PEOPLE[max(n, 1)]
    advert = f"<p><span id=featured>{PEOPLE[1]}</span></p><ol><li><a href=/a>All</a><li><a href=/b>{PEOPLE[1]}</a></ol>"
    return f"<h1>{NAMES[n]}</h1><p><em class=maker>{maker}</em></p>{advert}", {"maker": maker}


@case
def a_value_that_many_fields_have(n):
    fields = {f"Feature {letter}": "Yes" if n % 2 else "No" for letter in "ABCDEFGHIJKL"} if n < 2 else {}
    fields["Organic"] = "Yes" if n % 2 else "No"
    rows = "".join(f"<tr><th>{label}<td>{value}" for label, value in fields.items())
    return f"<h1>{NAMES[n]}</h1><table>{rows}</table>", {"organic": fields["Organic"]}


@case
def words_where_the_price_would_be(n):
    shown = f"<span class=price>{price(n)}</span>" if n < 6 else "<a href=/ask>Tell me when it is back</a>"
    return f"<h1>{NAMES[n]}</h1>{CARE}<div id=buy>{shown}</div>", {"price": price(n)} if n < 6 else {}


@case
def another_script(n):
    city = ["東京", "京都", "大阪", "札幌", "奈良"][n % 5]
    return f"<h1>{NAMES[n]}</h1><p>産地：{city}　価格：{1200 + 50 * n}円</p>", {
        "産地": city,
        "価格": str(1200 + 50 * n),
    }


def site_and_rows(name):
    pages, rows = {}, []
    for n, title in enumerate(NAMES):
        body, row = CASES[name](n)
        pages[f"{n}.html"] = framed("The Tea Shop", body)
        rows.append({"name": title} | {column: [own] if isinstance(own, str) else own for column, own in row.items()})
    pages["about.html"] = framed("The Tea Shop", "<h1>About us</h1><p>Since 1987.</p>")
    card = f"<ul><li><a href=3.html><img src=3.jpg>{NAMES[3]}</a><p class=price>{price(3)}</p></li></ul>"
    pages["new.html"] = framed("The Tea Shop", f"<h1>New this week</h1>{card}")
    return documents(pages), rows


@pytest.mark.parametrize("name", CASES)
def test_the_table_is_right(name):
    sources, rows = site_and_rows(name)
    assert table_of(suchas.expand(rows[:2], sources=sources)) == in_order(rows)


def test_a_seeds_date_or_number_may_be_in_another_form():
    pages = {
        f"{n}.html": f"<h1>{name}</h1><p>Out on {n + 3} May 2019, with 1,{n}50 copies.</p>"
        for n, name in enumerate(NAMES)
    }
    seeds = [{"name": NAMES[n], "out": f"2019-05-0{n + 3}", "copies": f"1{n}50"} for n in (0, 1)]
    last = suchas.expand(seeds, sources=documents(pages)).entities[-1]
    assert (last.cell("out")[0].value, last.cell("copies")[0].text) == ("2019-05-11", "1,850")
