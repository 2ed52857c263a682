"""Retraining the default ranker, on pages made from the project's own classes."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

import suchas
from suchas.cli import main
from suchas.index.read.corpus import Corpus
from suchas.model import Document, Seed
from suchas.training.corpora import with_capital_nouns
from suchas.training.tasks import Task, assign_folds, read_tasks

CLASSES = Path(__file__).parents[1] / "benchmarks" / "tasks" / "sets.jsonl"


def names_of(task):
    return [member if isinstance(member, str) else member[0] for member in task["gold"]]


def test_a_ranker_and_held_out_ones_are_written_and_work(tmp_path):
    by_unit = {task["unit"]: task for task in map(json.loads, CLASSES.read_text(encoding="utf-8").splitlines())}
    tasks = [task for task in by_unit.values() if not any(isinstance(one, dict) for one in task["gold"])][::20]
    (tmp_path / "tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    (pages := tmp_path / "pages").mkdir()
    for task in tasks:
        names = names_of(task)
        for n, (title, items) in enumerate([(task["about"], names), ("Notes", [*names[::2], "Contact", "Home"])]):
            listed = "".join(f"<li>{item}" for item in items)
            (pages / f"{task['id']}-{n}.html").write_text(f"<h1>{title}</h1><ul>{listed}</ul>", encoding="utf-8")

    arguments = ["--tasks", tmp_path / "tasks.jsonl", "--from", pages, "-o", tmp_path / "ranker.txt"]
    run = CliRunner().invoke(main, ["train", *map(str, arguments), "--hold-out", str(tmp_path / "held")])

    assert run.exit_code == 0, run.stderr
    assert {file.stem for file in (tmp_path / "held").iterdir()} == {task["unit"] for task in tasks}
    names = names_of(tasks[0])
    for model in (tmp_path / "ranker.txt", tmp_path / "held" / f"{tasks[0]['unit']}.txt"):
        result = suchas.expand(names[:2], sources=[pages], about=tasks[0]["about"], model=model, top=len(names))
        assert {entity.name for entity in result} == set(names)


def test_classes_that_share_members_are_held_out_together():
    classes = {"europe": "France Italy Norway", "rivers": "Nile Rhine Volga", "union": "France Italy Malta"}
    folds = assign_folds(
        [Task(unit, unit, "", tuple(map(Seed, names.split())), ()) for unit, names in classes.items()], 5
    )
    assert folds["europe"] == folds["union"] != folds["rivers"]


def test_nouns_are_capitalised_wherever_they_stand():
    corpus = Corpus.of([Document("a", "She ate the apple. One apple fell on a stone, slowly.", "text")], pytest.fail)
    assert (
        with_capital_nouns(corpus).texts.document(0).content == "She ate the Apple. One Apple fell on a Stone, slowly."
    )


def test_definitions_give_a_class_and_a_later_file_amends_it(tmp_path):
    leads = {
        "Ada Marlowe": "a Dutch painter",
        "Boris Tenko": "a Dutch painter and poet",
        "Clara Voss": "a Danish painter",
        "Edith Quill": "a Dutch artist",
    }
    corpus = Corpus.of(
        [Document(name, f"{name} is {what}.", "text", name) for name, what in leads.items()], pytest.fail
    )
    rows = {
        "people.jsonl": {"unit": "dutch", "defined_as": ["painter"], "modifiers": ["Dutch"], "near": ["artist"]},
        "more.jsonl": {"amends": "people/dutch", "rare": ["Jan Steen"], "tolerated": [], "strays": ["Delft"]},
    }
    for name, row in rows.items():
        (tmp_path / name).write_text(json.dumps(row))

    (task,) = read_tasks([tmp_path / name for name in rows], corpus)

    assert {member.name for member in task.members} == {"Ada Marlowe", "Boris Tenko"}
    assert (task.tolerated, task.rare, task.strays) == (("Edith Quill",), (Seed("Jan Steen"),), ("Delft",))
