"""PDF and MHTML as Chromium writes them."""

from office_files import HEADER, ROWS, html_page, read, table_from, tables

from suchas.sources.truncation import CUT_SHORT


def test_a_printed_table_is_one_table(browser, tmp_path):
    with browser.new_page() as page:
        page.set_content(html_page())
        page.pdf(path=tmp_path / "a.pdf", display_header_footer=True, margin={"top": "1cm", "bottom": "1cm"})
    assert tables(tmp_path / "a.pdf") == [[HEADER, *ROWS]]


def test_a_printed_list_keeps_its_wrapped_items_whole(browser, tmp_path):
    with browser.new_page() as page:
        page.set_content("<ul style='columns: 3'>" + "".join(f"<li>{row[0]}" for row in ROWS))
        page.pdf(path=tmp_path / "a.pdf")
    assert [row[0] for row in table_from(tmp_path / "a.pdf")[0]] == sorted(row[0] for row in ROWS)


def test_a_page_saved_as_one_file(browser, tmp_path):
    (tmp_path / "a.html").write_text(html_page(), encoding="utf-8")
    with browser.new_page() as page:
        page.goto((tmp_path / "a.html").as_uri())
        saved = page.context.new_cdp_session(page).send("Page.captureSnapshot")["data"].encode()
    (tmp_path / "a.mhtml").write_bytes(saved)
    assert tables(tmp_path / "a.mhtml") == [[HEADER, *ROWS]]
    (tmp_path / "a.mhtml").write_bytes(saved[: len(saved) // 2])
    assert read(tmp_path / "a.mhtml")[1] == [CUT_SHORT]
