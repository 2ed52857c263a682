import shutil

import pytest
from sample_result import ATLAS, countries, holding
from selectolax.lexbor import LexborHTMLParser

from suchas import Entity, Evidence, Result, Value, export
from suchas.export import report

OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


def page_of(result):
    return LexborHTMLParser(export.render(result, "html").decode())


def test_the_report_has_the_table_the_plot_and_the_notes():
    page = page_of(countries())
    assert page.css_first("h1").text() == "African countries"
    assert [name.text() for name in page.css("summary b")] == ["Ghana", "Côte d'Ivoire", "South Africa", "Sahara"]
    assert page.css_first(".end + details b").text() == "Sahara"
    assert page.css_first("polyline").attributes["points"] == "0.00,0.00 33.33,3.00 66.67,20.00 100.00,50.10"
    assert "Skipped broken.html: it is empty" in page.css_first(".notes").text()


def test_a_row_holds_its_quotes_and_rivals():
    row = page_of(countries()).css("details")[1]
    assert "7 August 1960" in [mark.text() for mark in row.css("mark")]
    assert "Abidjan" in row.css_first(".rival").text()
    assert "Abidjan" not in row.css_first("summary").text()
    assert row.css_first("a").attributes["href"] == ATLAS


def test_a_value_is_marked_however_its_quote_spells_it():
    born = Value("14 Mar 1934", "1934-03-14", evidence=(Evidence(ATLAS, "Born March 14, 1934 in Chicago"),))
    result = Result((Entity("Eugene Cernan", 0.9, attributes={"born": (born,)}),), ("born",))
    assert page_of(result).css_first("mark").text() == "March 14, 1934"


@pytest.mark.parametrize(
    "text", ["</title></style><script>alert(1)</script>", "javascript:alert(1)", 'https://a.example/"><img src=x>']
)
def test_page_text_stays_text_and_nothing_is_loaded(text):
    page = page_of(holding(text))
    assert not page.css("script, img, link, iframe, [src]")
    assert page.css_first("summary b").text() == text
    assert {link.attributes["href"] for link in page.css("a")} == ({text} if text.startswith("https") else set())


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_a_late_row_opens_in_a_browser(tmp_path, monkeypatch):
    from playwright.sync_api import expect, sync_playwright

    monkeypatch.setattr(report, "EAGER_ROWS", 1)
    countries().save(tmp_path / "report.html")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        page = browser.new_page()
        page.goto((tmp_path / "report.html").as_uri())
        expect(page.locator("mark", has_text="7 August 1960")).to_have_count(0)
        page.locator("summary", has_text="Yamoussoukro").click()
        expect(page.locator("mark", has_text="7 August 1960")).to_be_visible()
