"""The command that retrains the model for cells."""

from __future__ import annotations

import hashlib
import pickle
import subprocess
from pathlib import Path

import click

from suchas.attributes.model import SHIPPED
from suchas.query.sources import open_sources
from suchas.training.cells.fitting import FOLDS, fit, fold_of
from suchas.training.cells.sheets import read_sheets, table_sheets
from suchas.training.cells.trials import trials_of

_PATH = click.Path(path_type=Path)


@click.command()
@click.option("--tasks", "task_files", type=_PATH, multiple=True, help="A task file whose classes have columns.")
@click.option("--index", "folders", type=_PATH, multiple=True, required=True, help="An index; the first has tables.")
@click.option("--tables", default=900, help="How many columns of the first index's own tables to ask for.")
@click.option("--into", type=_PATH, default=SHIPPED, help="The folder to write to. By default, the package's own.")
@click.option("--held-out", type=_PATH, help="Also write, for each class, a model that has not seen it.")
@click.option("--cache", type=_PATH, help="Keep the candidates in this file, or take them from it if it exists.")
def main(
    *, task_files: tuple[Path, ...], folders: tuple[Path, ...], tables: int, into: Path, held_out: Path, cache: Path
) -> None:
    """Train the model that gives each candidate value of a cell its chance."""
    indexes = [open_sources(folder).indexes[0] for folder in folders]
    classes = read_sheets(task_files)
    if cache and cache.exists():
        trials = pickle.loads(cache.read_bytes())  # only this command writes it
    else:
        sheets = [*classes, *table_sheets(indexes[0], tables, classes)]
        trials = [trial for sheet in sheets for trial in trials_of(sheet, indexes)]
        if cache:
            cache.write_bytes(pickle.dumps(trials))
    about = {
        "commit": _commit(),
        "tasks": [[file.name, hashlib.sha256(file.read_bytes()).hexdigest()[:16]] for file in task_files],
        "indexes": [{"documents": corpus.document_count, "words": len(corpus.word_at)} for corpus in indexes],
        "classes": len(classes),
        "table_columns": tables,
        "trials": len(trials),
    }
    models, report = fit(trials, indexes, about)
    models[FOLDS].save(into)
    for sheet in classes if held_out else ():
        models[fold_of(sheet.unit)].save(held_out / sheet.name)
    click.echo(f"With each class left out:\n{report}")


def _commit() -> str:
    """Known only in a checkout."""
    try:
        command = ["git", "describe", "--always", "--dirty"]
        return subprocess.run(command, cwd=Path(__file__).parent, capture_output=True, text=True).stdout.strip()
    except OSError:
        return ""


if __name__ == "__main__":
    main()
