"""How stored-0.1.0.tar.xz was written. It is a record: the archive must never be written again by a later version.

    PYTHONPATH=CHECKOUT/src:CHECKOUT/tests python tests/released/write.py /data

CHECKOUT is version 0.1.0 (commit c1ece5c). The folder must not exist; the index cites its files under that name.
"""

import json
import os
import shutil
import sys
import tarfile
from pathlib import Path

from corpus_files import dump, dump_page
from facts import FERRIES, HERBS, ISLANDS, LAKES, ORES, PEAKS, POISONS
from manual import table, write_examples_files

import suchas
from suchas.api import make_query
from suchas.review import Decision, Query, append_entries
from suchas.training.per_class import train_class
from suchas.userfiles import as_seeds

PLANT_SENTENCES = (
    "Sow {} in a warm bed after the last frost.",
    "The leaves of {} are picked before the flowers open.",
    "Gardeners keep a pot of {} on the sill.",
    "Bees visit {} all through the summer.",
)
ORE_SENTENCES = (
    "The foundry melts down {} in a furnace.",
    "A lump of {} was hammered over the anvil.",
    "Dealers pay for {} by the tonne.",
)


def prose(names, sentences):
    return {
        f"notes/{name}.txt": " ".join(one.format(name) for k, one in enumerate(sentences) if k != n % 5)
        for n, name in enumerate(names)
    }


def write_sources(folder):
    rows = [(name, *facts) for name, facts in ISLANDS.items()]
    peaks = "".join(f"|-\n| [[{name}]] || {height}\n" for name, height in PEAKS.items())
    articles = [
        dump_page("List of peaks", f'{{| class="wikitable"\n! Peak !! Height\n{peaks}|}}'),
        *(dump_page(name, f"'''{name}''' is a mountain in the north.") for name in PEAKS),
    ]
    lakes = table("Lakes", ["Lake", "Depth"], LAKES.items())
    files = {
        "pages/islands.html": table("Islands of Quorra", ["Island", "Harbour", "Population"], rows),
        "pages/census.html": table("Census of islands", ["Island", "Population"], [(n, p) for n, _, p in rows]),
        "pages/ferries.md": "# Ferries\n\n" + "".join(f"- {name}\n" for name in FERRIES),
        "pages/broken.jsonl": '{"text": "The tide table is kept at the quay."}\n{"text": \n',
        "crawl.jsonl": json.dumps({"url": "https://lakes.example/all", "html": lakes}) + "\n",
        "wiki.xml": dump(*articles).decode(),
        # The prose speaks of herbs and poisons alike. Only the log tells them apart.
        "log.txt": "".join(f"{name} recipe\t9\n{name} soup\t4\n" for name in HERBS)
        + "".join(f"{name} antidote\t7\n{name} rash\t3\n" for name in POISONS),
        **prose(sorted(HERBS + POISONS), PLANT_SENTENCES),
        **prose(ORES, ORE_SENTENCES),
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def write_rankers(index):
    plants = HERBS + POISONS
    for name, wanted, others in (("plants", plants, ORES), ("ores", ORES, plants)):
        labels = dict.fromkeys(wanted, True) | dict.fromkeys(others, False)
        train_class(make_query([HERBS[0], ORES[0]]), index, labels, f"refined-{name}.txt")
    labels = dict.fromkeys(HERBS, True) | dict.fromkeys(POISONS, False)
    train_class(make_query(HERBS[:2]), index, labels, "es-all.txt", preset="es-all")


def write_review(path):
    seeds = as_seeds([{"name": "Avrey", "harbour": "Port Selk"}, {"name": "Brannock", "harbour": "Tollhaven"}])
    append_entries(
        path,
        Query(tuple(as_seeds(["Avrey", "Orm"])), "a query that the next one replaced"),
        Query(tuple(seeds), "islands of Quorra"),
        Decision("accept", "Corvay"),
        Decision("reject", "Dunmarra"),
        Decision("reject", "Eskel"),
        Decision("clear", "Eskel"),
        Decision("correct", "Fennet", column="harbour", values=("Nörrhamn", "Old Quay")),
        Decision("correct", "Gorsay", column="harbour"),
        Decision("rename", "Hallin", to="Great Hallin"),
        Decision("merge", "Ivrel", to="Jorsa"),
        Decision("column", column="inhabitants", examples={"Kelvay": "905", "Lunnet": "12760"}),
        Decision("reject", "Morvay"),
        Decision("undo"),
    )


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


def main(folder):
    archive = Path(__file__).resolve().with_name("stored-0.1.0.tar.xz")
    write_sources(folder)
    os.chdir(folder)
    suchas.build_index(["pages", "notes", "crawl.jsonl", "wiki.xml"], "quorra.index", queries=["log.txt"], workers=1)
    write_rankers("quorra.index")
    write_review(Path("review.jsonl"))
    result = suchas.expand(["Atlantis"], review="review.jsonl", sources="quorra.index")
    result.save("result.json")
    result.save("result.jsonl")
    Path("manual").mkdir()
    write_examples_files(Path("manual"))
    with tarfile.open(archive, "w:xz") as tar:
        for pattern in ("quorra.index", "refined-*", "es-all.txt", "review.jsonl", "result.*", "manual"):
            for path in sorted(Path().glob(pattern)):
                tar.add(path, filter=anonymous)
    shutil.rmtree(folder)


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir()
    main(Path(sys.argv[1]).resolve())
