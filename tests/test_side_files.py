"""The folder that a browser saves beside a page is no source."""

import os

import pytest
from corpus_files import METALS, PLANETS, page

from suchas.sources.files.locations import list_files


def listed(folder, files, source=""):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return [os.path.relpath(file, folder) for file in list_files(folder / source, pytest.fail)]


@pytest.mark.parametrize("source", ["", "*", "**/*.htm*"])
@pytest.mark.parametrize(
    "side", ["Our planets_files", "Our planets-Dateien", "Our planets_fichiers", "Our planets.files"]
)
def test_side_files_are_passed_over(tmp_path, side, source):
    files = {"Our planets.htm": page(PLANETS) + "<iframe>", f"{side}/a_data/ad.html": page(METALS), f"{side}/js": "a()"}
    assert listed(tmp_path, files, source) == ["Our planets.htm"]


def test_side_files_are_known_after_the_page_is_renamed_and_read_when_named(tmp_path):
    files = {"b.html": page(PLANETS), "a_files/saved_resource.html": page(METALS)}
    assert listed(tmp_path, files) == ["b.html"]
    assert listed(tmp_path, files, "a_files") == listed(tmp_path, files, "a_files/*") == ["a_files/saved_resource.html"]


@pytest.mark.parametrize("shell", ["<frameset><frame src=a_files/sheet.htm></frameset>", "<h1>Data</h1><iframe src=x>"])
def test_a_page_that_only_frames_its_content_keeps_its_folder(tmp_path, shell):
    assert listed(tmp_path, {"a.html": shell, "a_files/sheet.htm": page(PLANETS)}) == ["a.html", "a_files/sheet.htm"]


def test_a_folder_that_only_has_such_a_name_is_read_without_a_mirrors_assets(tmp_path):
    files = {"data_files/a.html": page(PLANETS), "site.css?ver=6.4": "p {}", "~$book.xlsx": "lock"}
    assert listed(tmp_path, files) == ["data_files/a.html"]
