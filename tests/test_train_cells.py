"""Training the model for cells."""

import json

import pytest
from click.testing import CliRunner

import suchas
from suchas.attributes.model import CellModel, shipped_model
from suchas.training.cells import fitting
from suchas.training.cells.__main__ import main
from suchas.training.cells.sheets import read_sheets, table_sheets
from suchas.training.cells.trials import trials_of

KINDS = ("Mill", "Farm", "Tower", "Bridge")
NAMES = ("Ash", "Birch", "Cedar", "Elm", "Fir", "Hazel", "Larch", "Maple", "Oak", "Pine")


def facts(kind):
    return {f"{name} {kind}": str(1700 + 50 * KINDS.index(kind) + 3 * n) for n, name in enumerate(NAMES)}


def task(unit, values):
    gold = [{"name": name, "attributes": {"built": [year]}} for name, year in values.items()]
    return json.dumps({"unit": unit, "about": unit, "columns": ["built"], "gold": gold})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cells")
    (folder / "pages").mkdir()
    for kind in KINDS:
        rows = "".join(f"<tr><td>{name}<td>{year}" for name, year in facts(kind).items())
        pages = {f"List of {kind}s": f"<table><tr><th>Name<th>Built{rows}</table>"}
        pages |= {
            name: f"<p>{name} was built in {year}. In {int(year) + 140} a fire ruined {name} for good.</p>"
            for name, year in facts(kind).items()
        }
        for title, body in pages.items():
            (folder / "pages" / f"{title}.html").write_text(f"<title>{title}</title>{body}", encoding="utf-8")
    suchas.build_index([folder / "pages"], folder / "index", workers=1)
    lines = [task(kind, facts(kind)) for kind in KINDS[:3]] + [task("Old mills", dict(list(facts("Mill").items())[:6]))]
    (folder / "tasks.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return folder


def test_classes_that_share_members_are_held_out_together(folder):
    assert [sheet.unit for sheet in read_sheets([folder / "tasks.jsonl"])] == ["Mill", "Farm", "Tower", "Mill"]


def test_a_table_that_gives_no_class_away_is_asked_for_with_itself_hidden(folder):
    indexes = suchas.open_sources(folder / "index").indexes
    (sheet,) = table_sheets(indexes[0], 100, read_sheets([folder / "tasks.jsonl"]))
    assert {row.name: row.attributes["Built"][0] for row in sheet.rows} == facts("Bridge")
    trial = next(trials_of(sheet, indexes))
    assert sheet.doc not in trial.reading.docs
    assert (trial.answerable == trial.judged).all()
    assert 0 < trial.right.sum() < len(trial.right)


def test_one_command_writes_a_model_that_fills_a_class_it_has_not_seen(folder, monkeypatch):
    monkeypatch.setitem(fitting._PARAMETERS, "min_data_in_leaf", 5)
    monkeypatch.setitem(fitting._PARAMETERS, "lambda_l2", 1)
    options = {"tasks": "tasks.jsonl", "index": "index", "into": "model", "held-out": "held"}
    arguments = [f"--{name}={folder / path}" for name, path in options.items()]
    run = CliRunner().invoke(main, [*arguments, "--tables=20"], catch_exceptions=False)
    assert "precision" in run.output
    model = CellModel.load(folder / "held" / "Farm")
    assert model.values.about["tasks"][0][0] == "tasks.jsonl"
    monkeypatch.setattr("suchas.attributes.filling.shipped_model", lambda: model)
    rows = [{"name": name, "built": year if n < 2 else None} for n, (name, year) in enumerate(facts("Farm").items())]
    result = suchas.fill(rows, sources=folder / "index")
    assert {entity.name: entity.cell("built")[0].text for entity in result} == facts("Farm")


def test_the_shipped_model_says_what_it_was_trained_on():
    for trees in (shipped_model().places, shipped_model().values):
        assert trees.about["commit"]
        assert "cells.jsonl" in [name for name, _ in trees.about["tasks"]]
