"""Listings as shops and directories write them: prices, attributes, adverts and cut names."""

import pytest
from one_page import seeds_of, table_of

LAMPS = [
    ("Arc Floor Lamp", "129.00"),
    ("Banker's Light", "48.50"),
    ("Clamp Spot", "19.99"),
    ("Dome Pendant", "1,240.25"),
    ("Ember Lantern", "7.05"),
    ("Fresnel Sconce", "86.00"),
]


def cards(inner, rows=LAMPS):
    return "<h1>Lamps</h1>" + "".join(
        f'<div class="card"><h3><a href="/p/{n}">{row[0]}</a></h3>{inner(n, *row[1:])}</div>'
        for n, row in enumerate(rows)
    )


OLD_PRICES = [
    "<s>$999.00</s> {}",
    "{} <strike>$999.00</strike>",
    '<span style="text-decoration: line-through">$999.00</span>{}',
    '<span class="old-price">$999.00</span> {}',
    '<span class="price price--compare">Was $999.00</span> {}',
    '<span class="text-sm line-through">$999.00</span> {}',
    "<del>$999</del> <ins>{}</ins>",
    'Price: <del><span class="now">$999.00</span></del> {}',
]
OFFERS = [
    "Was $2,999.00, now {}",
    "Was <del>$2,999.00</del> Now <ins>{}</ins>",
    '<span class="regular">$2,999.00</span> <span class="special">{}</span>',
    "RRP $2,999 {}",
    "<s>$2,999.00</s> {} <i>Save $5.00</i>",
]


@pytest.mark.parametrize("offer", OFFERS)
def test_an_offer_gives_the_price_to_pay_and_a_range_stays_whole(tmp_path, offer):
    rows = [*((name, f"${price}") for name, price in LAMPS), ("Glow Set", "$5.00 - $9.00")]
    body = "".join(
        f"<tr><td>{name}<td>{offer.format(own) if n in (2, 3) else own}" for n, (name, own) in enumerate(rows)
    )
    assert table_of(tmp_path, f"<table><tr><th>Lamp<th>Price{body}", seeds_of(rows, "price")) == rows


def test_a_sign_that_the_examples_leave_out_of_a_column_is_left_out(tmp_path):
    body = "".join(f"<tr><td>{name}<td>${price}" for name, price in LAMPS)
    assert table_of(tmp_path, f"<table><tr><th>Lamp<th>Price{body}", seeds_of(LAMPS, "price")) == LAMPS


def test_a_missing_field_is_not_filled_from_a_button(tmp_path):
    rows = [(name, "" if n in (3, 5) else "Clearance") for n, (name, _) in enumerate(LAMPS)]
    page = cards(lambda n, badge: f"{badge and f'<p class=badge>{badge}</p>'}<p class=action>Compare</p>", rows)
    assert table_of(tmp_path, page, seeds_of(rows, "badge")) == rows


@pytest.mark.parametrize("on_sale", [(2, 4), (0, 1, 3), (0, 5)])
@pytest.mark.parametrize("sale", OLD_PRICES)
def test_a_struck_out_price_is_not_the_price(tmp_path, sale, on_sale):
    rows = [(name, f"${price}") for name, price in LAMPS]
    page = cards(
        lambda n, price: "<p>" + (sale if n in on_sale else "{}").format(f'<span class="now">{price}</span>') + "</p>",
        rows,
    )
    assert table_of(tmp_path, page, seeds_of(rows, "price")) == rows


def test_the_old_price_can_be_asked_for(tmp_path):
    rows = [(name, f"${price}", f"$9{n}9.00" if n % 2 == 0 else "") for n, (name, price) in enumerate(LAMPS)]
    page = cards(lambda n, price, was: f"<p>{was and f'<del>{was}</del>'} <b>{price}</b></p>", rows)
    assert table_of(tmp_path, page, seeds_of(rows, "price", "was")) == rows


@pytest.mark.parametrize(
    "split",
    [
        "<p>${}<sup>{}</sup></p>",
        '<p class="price">{}<sup>{}</sup></p>',
        "<p>{}<sup>{}</sup> €</p>",
        "<p><sup>£</sup><b>{}</b><small>{}</small></p>",
        '<p><span class="euros">{}</span>\n <span class="cents">{}</span></p>',
        '<p>$<span class="a">{}<span class="dot">.</span></span><span class="fraction">{}</span></p>',
        "<p><span>$</span><span>{}</span><span>{}</span></p>",
        "<p>${}<sup>.{}</sup></p>",
        '<p><span class="price">{}<sup><span>{}</span></sup></span></p>',
        '<div class="price"><div class="whole">{}</div><div class="price__decimals">{}</div></div>',
        "<p>{}<sup>{}</sup></p>",
        "<p>{}<sup>€{}</sup></p>",
        "<p>\n <span>£</span>\n <span class=a>{}</span>\n <span class=b>{}</span>\n</p>",
        "<p><span>{}</span> <span>.</span> <span>{}</span></p>",
    ],
)
def test_a_price_in_parts_is_one_number(tmp_path, split):
    page = cards(lambda n, price: split.format(*price.split(".")))
    assert table_of(tmp_path, page, seeds_of(LAMPS, "price")) == LAMPS


def test_a_price_in_parts_gets_the_examples_decimal_mark(tmp_path):
    rows = [(name, price.replace(",", "").replace(".", ",")) for name, price in LAMPS]
    page = cards(lambda n, price: "<p>{}<sup>{}</sup> €</p>".format(*price.split(",")), rows)
    assert table_of(tmp_path, page, seeds_of(rows, "price")) == rows


RATINGS = [(name, rating) for (name, _), rating in zip(LAMPS, ("4.5", "3", "5", "", "1", "2.5"), strict=True)]


@pytest.mark.parametrize(
    "rating",
    [
        '<div class="stars" data-rating="{}"></div>',
        '<span title="{} stars out of 5">★★★</span>',
        '<img class="r" src="s.png" alt="Score: {}/5">',
        '<meta itemprop="bestRating" content="5"><meta itemprop="ratingValue" content="{}">',
        '<p><i class="stars"></i><span class="sr-only">Rated {} of 5</span></p>',
        '<svg aria-label="{} of 5"></svg>',
        '<div style="--rating: {};"></div>',
        '<meter min="0" max="5" value="{}"></meter>',
        '<span class="stars stars-{}"></span>',
        '<svg data-score="{}"></svg>',
    ],
)
@pytest.mark.parametrize("layout", ["<p>In stock</p>{}", "{}<p>12 reviews, 3 questions</p>"])
def test_a_value_in_an_attribute_is_read(tmp_path, rating, layout):
    page = cards(lambda n, own: layout.format(own and rating.format(own)), RATINGS)
    assert table_of(tmp_path, page, seeds_of(RATINGS, "rating")) == RATINGS


def test_a_rating_is_read_from_a_class_name_and_not_from_a_label_of_another_wording(tmp_path):
    page = cards(lambda n, own: own and '<i class="star star-{}"></i>'.format(own.replace(".", "-")), RATINGS)
    assert table_of(tmp_path, page, seeds_of(RATINGS, "rating")) == RATINGS
    page = cards(
        lambda n, own: '<i aria-label="{}"></i>'.format(f"{own} stars" if own else "No reviews in 2031"), RATINGS
    )
    assert table_of(tmp_path, page, seeds_of(RATINGS, "rating")) == RATINGS


def test_a_drawings_title_is_read(tmp_path):
    page = cards(lambda n, own: own and f"<svg><title>{own} out of 5</title></svg>", RATINGS)
    assert table_of(tmp_path, page, seeds_of(RATINGS, "rating")) == RATINGS


def test_a_link_is_told_from_an_optional_one_beside_it(tmp_path):
    rows = [(name, "" if n == 4 else f"https://lamp{n}.example/") for n, (name, _) in enumerate(LAMPS)]
    link = '<a href="{}">Open</a> '.format
    page = cards(lambda n, site: link(f"https://maps.example/at/{n}") * (n != 2) + (site and link(site)), rows)
    assert table_of(tmp_path, page, seeds_of(rows, "site")) == rows


def test_a_word_in_a_class_name_is_read(tmp_path):
    rows = [(name, word) for (name, _), word in zip(LAMPS, ("Three", "One", "Five", "One", "Two", "Four"), strict=True)]
    page = cards(lambda n, word: f'<p class="star-rating {word}"></p><p>In stock</p>', rows)
    assert table_of(tmp_path, page, seeds_of(rows, "rating")) == rows


DATES = [(name, f"2031-0{n}-1{n}") for n, (name, _) in enumerate(LAMPS, 1)]


@pytest.mark.parametrize(
    "cell",
    [
        '<td><time datetime="{0}T0{1}:30:00Z">{1} weeks ago</time>',
        '<td data-sort="{0}">{1} weeks ago',
        '<td><abbr title="{0} 1{1}:00">recently</abbr>',
    ],
)
def test_a_machine_readable_date_is_read_in_a_table(tmp_path, cell):
    body = "".join(f"<tr><td>{name}{cell.format(date, n)}" for n, (name, date) in enumerate(DATES))
    assert table_of(tmp_path, f"<table><tr><th>Lamp<th>Added{body}</table>", seeds_of(DATES, "added")) == DATES


@pytest.mark.parametrize(
    ("markup", "address"),
    [
        ('<a class="more" href="/lamp/{}">Details</a>', "/lamp/{}"),
        ('<a class="more" href="/lamp/{}">Details</a>', "https://shop.example/lamp/{}"),
        ('<a href="lamp-{}.html">Details</a>', "https://shop.example/all/lamp-{}.html"),
        ('<a href="mailto:desk{}@shop.example">Write</a>', "desk{}@shop.example"),
        ('<a href="tel:+4420794600{}">Call</a>', "+4420794600{}"),
        ('<img src="//cdn.example/{}.jpg">', "https://cdn.example/{}.jpg"),
        ('<img src="data:," data-srcset="/{0}-s.jpg 1x, /{0}-l.jpg 2x">', "/{}-s.jpg"),
        ('<img srcset="/{0}-s.jpg 1x, /{0}-l.jpg 2x">', "https://shop.example/{}-l.jpg"),
        ("<div style=\"background-image: url('/img/{}.png')\"></div>", "https://shop.example/img/{}.png"),
    ],
)
def test_an_address_is_read_and_made_whole(tmp_path, markup, address):
    rows = [(name, address.format(n * 37)) for n, (name, _) in enumerate(LAMPS, 1)]
    page = cards(lambda n, _: "<p>In stock</p>" + markup.format(n * 37 + 37))
    assert table_of(tmp_path, page, seeds_of(rows, "address")) == rows


def test_the_link_on_a_name_and_a_picture_before_it_can_be_columns(tmp_path):
    rows = [(name, f"/p/{n}", f"/{n}.jpg") for n, (name, _) in enumerate(LAMPS)]
    pictures = [
        f'<img src="/{n}.jpg">' if n < 2 else f'<img class="lazy" src="/x.gif" data-src="/{n}.jpg">' for n in range(6)
    ]
    page = "".join(f'<li>{pictures[n]}<a href="{row[1]}">{row[0]}</a></li>' for n, row in enumerate(rows))
    assert table_of(tmp_path, page, seeds_of(rows, "link", "picture")) == rows


@pytest.mark.parametrize(
    "advert",
    [
        '<div class="card"><small>Ad</small><h3><a href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card"><h3><a href="/x">{}</a></h3><p>1.00</p><div>Sponsored by Acme</div></div>',
        '<div class="card"><h3><a href="/x">{}</a> <em>Promoted</em></h3><p>1.00</p></div>',
        '<div class="card is-sponsored"><h3><a href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card promoted"><h3><a href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card" data-ad="true"><h3><a href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card"><h3><a rel="nofollow sponsored" href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card" data-result-type="ad"><h3><a href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card" aria-label="Sponsored result"><h3><a href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card"><b class="sr-only">Sponsored</b><h3><a href="/x">{}</a></h3><p>1.00</p></div>',
        '<div class="card"><h3><a href="/x">{} (sponsored)</a></h3><p>1.00</p></div>',
        '<div class="card">Anzeige<h3><a href="/x">{}</a></h3><p>1.00</p></div>',
    ],
)
@pytest.mark.parametrize("columns", [1, 2])
def test_an_advert_is_not_a_row(tmp_path, advert, columns):
    page = cards(lambda n, price: f"<p>{price}</p>").replace("</h1>", "</h1>" + advert.format("Cheap Loans"))
    page = page.replace("19.99</p></div>", "19.99</p></div>" + advert.format("Miracle Mop"))
    rows = [row[:columns] for row in LAMPS]
    assert table_of(tmp_path, page, seeds_of(rows, *["price"][: columns - 1])) == rows


def test_words_that_only_resemble_a_disclosure_cost_no_row(tmp_path):
    rows = [
        ("Alby", "GB", ""),
        ("Brill", "FR", "Relegated"),
        ("Canillo", "AD", ""),
        ("Dorn", "DE", "Promoted"),
        ("Ad Hoc", "US", ""),
    ]
    page = "<table><tr><th>Club<th>Code<th>Fate" + "".join("<tr><td>{}<td>{}<td>{}".format(*row) for row in rows)
    assert table_of(tmp_path, page, ["Alby", "Brill"]) == sorted(row[:1] for row in rows)


def test_an_advert_inside_a_section_costs_no_row(tmp_path):
    page = "".join(
        f"<h2>{name}</h2><p>{price}</p>" + '<div class="ad">Advertisement</div>' * (n == 3)
        for n, (name, price) in enumerate(LAMPS)
    )
    assert table_of(tmp_path, page, seeds_of(LAMPS, "price")) == LAMPS


@pytest.mark.parametrize("seeds", [(0, 2), (1, 2), (0, 3)])
@pytest.mark.parametrize(
    "card",
    [
        '<h3><a href="/p" title="{whole}">{cut}...</a></h3>',
        '<h3 title="{whole}"><a href="/p">{cut} …</a></h3>',
        '<img src="a.png" alt="{whole}"><h3>{cut}…</h3>',
    ],
)
def test_a_cut_name_is_given_whole(tmp_path, card, seeds):
    def name(whole):
        return (
            card.format(whole=whole, cut=whole[:9])
            if len(whole) > 12
            else card.replace("...", "").replace("…", "").format(whole=whole, cut=whole)
        )

    page = "".join(f"<article>{name(whole)}<p>{price}</p></article>" for whole, price in LAMPS)
    assert table_of(tmp_path, page, seeds_of(LAMPS, "price", at=seeds)) == LAMPS


@pytest.mark.parametrize("seeds", [(0, 1), (1, 2), (0, 3)])
def test_a_break_inside_a_heading_does_not_cut_the_name(tmp_path, seeds):
    broken = [(name.replace(" ", " <br>", n % 3 == 0), price) for n, (name, price) in enumerate(LAMPS)]
    page = cards(lambda n, price: f"<p>{price}</p>", broken)
    assert table_of(tmp_path, page, seeds_of(LAMPS, "price", at=seeds)) == LAMPS
