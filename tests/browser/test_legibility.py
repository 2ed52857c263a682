"""What is drawn can be read, and what is downloaded can be opened."""

import csv
import os
import re
import shutil
import subprocess

import pytest
from app_browser import country, download, row
from playwright.sync_api import expect


@pytest.fixture
def rows(page, app):
    app.save_review(country("Ghana"), country("Togo"), country("Mali", 0.4996, Capital="=1+1"), country("Niger", 0.1))
    page.goto(app.start())
    return page


def luminance(colour):
    shares = (int(part) / 255 for part in re.findall(r"\d+", colour)[:3])
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def test_a_score_under_the_cut_off_is_never_shown_as_the_cut_off(rows):
    expect(row(rows, "Mali").locator(".score")).to_have_text("0.49")
    row(rows, "Mali").locator(".name").click()
    expect(rows.locator("#panel-kicker")).to_contain_text("0.49")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_idle_verdict_buttons_have_the_contrast_of_text(rows, scheme):
    rows.emulate_media(color_scheme=scheme)
    ink = row(rows, "Niger").get_by_label("Reject").evaluate("button => getComputedStyle(button).color")
    ground = row(rows, "Niger").evaluate("row => getComputedStyle(row).backgroundColor")
    darker, lighter = sorted(map(luminance, (ink, ground)))
    assert (lighter + 0.05) / (darker + 0.05) >= 4.5


def test_with_large_text_the_panels_buttons_stay_in_the_panel(rows):
    row(rows, "Togo").locator(".name").click()
    rows.locator("#panel footer *").evaluate_all("all => all.forEach((each) => (each.style.fontSize = '24px'))")
    for button in rows.locator("#panel footer button").all():
        expect(button).to_be_in_viewport(ratio=1)
        assert button.evaluate("button => button.scrollWidth <= button.clientWidth")


def test_the_workbook_opens_in_libreoffice_with_its_text_as_text(rows, tmp_path):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("this test needs LibreOffice on PATH")
    row(rows, "Mali").get_by_label("Accept").click()
    download(rows, "xlsx").save_as(tmp_path / "table.xlsx")
    every_sheet = "csv:Text - txt - csv (StarCalc):44,34,76,,,,,,,,,-1"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", every_sheet, "table.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    sheets = [list(csv.reader(path.read_text("utf-8").splitlines())) for path in tmp_path.glob("table-*.csv")]
    expected = [["name", "Capital"], ["Ghana", "Accra"], ["Togo", "Lomé"], ["Mali", "=1+1"]]
    assert expected in [[line[:2] for line in sheet] for sheet in sheets]
    assert any("Togo Lomé" in line for sheet in sheets for line in sheet)
