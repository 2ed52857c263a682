"""What suchas 0.1.0 stored opens whole, and programs that follow its manual run.

The files in released/ were written by that version. These tests use only the documented interface, and assert what the
files hold, never a score that today's ranker gives.
"""

import csv
import dataclasses
import inspect
import json
import pkgutil
import re
import shlex
import tarfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from released.facts import FERRIES, HERBS, ISLANDS, LAKES, ORES, PEAKS, POISONS

import suchas
from suchas.cli import main
from suchas.userfiles import read_seeds

RELEASED = Path(__file__).with_name("released")
INDEX = "quorra.index"


@pytest.fixture(autouse=True)
def among_the_stored_files(tmp_path, monkeypatch):
    """Each test has its own copy, since opening a file may migrate it. The index's sources are gone."""
    with tarfile.open(RELEASED / "stored-0.1.0.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    done = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def column(result, name):
    return {entity.name: [value.value for value in entity.cell(name)] for entity in result}


def cited(result):
    return {evidence.source for entity in result for evidence in entity.evidence}


def best(seeds, count, **options):
    result = suchas.expand(seeds, sources=INDEX, top=len(seeds) + count, **options)
    assert len(result) == len(seeds) + count
    return {entity.name for entity in result if not entity.seed}


def test_the_index_keeps_every_document_and_query():
    best(ORES[:2], 5)
    info = run("index", "--info", INDEX)
    for kind, count in {"pages": 4, "texts": 81, "articles": 6, "queries": 96, "skipped": 1}.items():
        assert re.search(rf"^{kind} +{count}$", info, re.MULTILINE), info


@pytest.mark.parametrize(
    ("facts", "source"),
    [
        ({name: harbour for name, (harbour, _) in ISLANDS.items()}, "/data/pages/islands.html"),
        (LAKES, "https://lakes.example/all"),
        (PEAKS, "https://wiki.example/wiki/List_of_peaks"),
    ],
    ids=["page", "crawl", "dump"],
)
def test_the_index_gives_its_tables_and_cites_their_sources(facts, source):
    result = suchas.expand([{"name": name, "fact": facts[name]} for name in list(facts)[:2]], sources=INDEX)
    assert column(result, "fact") == {name: [fact] for name, fact in facts.items()}
    assert source in {evidence.source for entity in result for evidence in entity.cell("fact")[0].evidence}


def test_the_index_gives_its_markdown_and_its_text():
    ferries = suchas.expand(FERRIES[:2], sources=INDEX)
    assert ({entity.name for entity in ferries}, cited(ferries)) == (set(FERRIES), {"/data/pages/ferries.md"})
    ores = suchas.expand(ORES[:3], sources=INDEX, preset="b2", top=len(ORES))
    assert cited(ores) == {f"/data/notes/{name}.txt" for name in ORES}


def test_the_index_takes_new_pages_and_keeps_the_old():
    Path("winds.html").write_text("<h1>Winds</h1><ul><li>Skirl<li>Haarwind<li>Norlan<li>Vesk</ul>")
    info = suchas.build_index(["winds.html"], into=INDEX, workers=1)
    assert [info.counts[kind] for kind in ("pages", "texts", "articles", "queries")] == [5, 81, 6, 96]
    assert best(["Skirl", "Vesk"], 2) == {"Haarwind", "Norlan"}
    assert best(FERRIES[:2], 4) == set(FERRIES[2:])


@pytest.mark.parametrize(("model", "wanted"), [("refined-plants.txt", HERBS + POISONS), ("refined-ores.txt", ORES)])
def test_a_refined_ranker_still_follows_its_labels(model, wanted):
    """One seed is a plant and one an ore, so the two files can differ only by what their labels taught."""
    assert best([HERBS[0], ORES[0]], 12, model=model) <= set(wanted)


def test_a_ranker_that_was_retrained_from_tasks_keeps_a_say():
    """Such a file has only its own trees, and no count of the default's."""
    header, *trees = Path("refined-ores.txt").read_text().splitlines()
    header = json.loads(header)
    del header["about"]["general_trees"]
    Path("retrained.txt").write_text("\n".join([json.dumps(header), *trees]))

    def ores(**options):
        result = suchas.expand([HERBS[0], ORES[0]], sources=[INDEX], top=200, **options)
        return sum(entity.score for entity in result if entity.name in ORES) / sum(entity.score for entity in result)

    assert ores(model="retrained.txt") > ores()


def test_a_presets_ranker_still_reads_the_indexed_query_log():
    """The prose speaks of herbs and poisons alike."""
    assert best(HERBS[:2], 20, model="es-all.txt") <= set(HERBS)


def assert_reviewed(result):
    harbours = {name: [harbour] for name, (harbour, _) in ISLANDS.items() if name not in ("Dunmarra", "Ivrel")}
    harbours |= {"Fennet": ["Nörrhamn", "Old Quay"], "Gorsay": [], "Great Hallin": harbours["Hallin"]}
    del harbours["Hallin"]
    rows = {entity.name: entity for entity in result}
    assert result.about == "islands of Quorra"
    assert column(result, "harbour") == harbours
    assert column(result, "inhabitants")["Nørsk"] == ["2590"]
    assert {name for name in rows if rows[name].seed} == {"Avrey", "Brannock", "Corvay", "Kelvay", "Lunnet"}
    assert (rows["Jorsa"].aliases, rows["Great Hallin"].aliases) == (("Ivrel",), ("Hallin",))
    assert [value.value for value in rows["Fennet"].attributes["harbour"] if value.rival] == ["Ulvermouth"]


def test_the_review_keeps_every_kind_of_decision():
    assert_reviewed(suchas.expand(review="review.jsonl", sources=INDEX))


def holds(new, old):
    """Whether all of `old` is in `new`, whose objects may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_json_result_opens_whole():
    stored = json.loads(Path("result.json").read_bytes())
    result = suchas.Result.from_dict(stored)
    assert_reviewed(result)
    assert result.report.seeds_not_found == ("Atlantis",)
    assert holds(result.to_dict(), {key: value for key, value in stored.items() if key != "schema"})


@pytest.mark.parametrize("path", ["result.json", "result.jsonl"])
def test_a_stored_result_is_still_a_file_of_seeds(path):
    seeds = {seed.name: seed for seed in read_seeds(path)}
    assert len(seeds) == 12
    assert seeds["Fennet"].attributes["harbour"] == ("Nörrhamn", "Old Quay")


_, *_PARTS = re.split(r"^## (.*)$", (RELEASED / "examples.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
EXAMPLES = dict(zip(_PARTS[::2], _PARTS[1::2], strict=True))


def label_the_sample(path):
    members = Path("africa.csv").read_text(encoding="utf-8").splitlines()
    with open(path, encoding="utf-8-sig", newline="") as file:
        labels = [(row["name"], "yes" if row["name"] in members else "no") for row in csv.DictReader(file)]
    with open(path, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "label"), *labels])


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_manuals_examples_run(page, monkeypatch):
    monkeypatch.chdir("manual")
    if "my.index" in EXAMPLES[page]:
        suchas.build_index(["pages/"], into="my.index", workers=1)
    names = {}
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```$", EXAMPLES[page], re.MULTILINE | re.DOTALL):
        if language == "python":
            exec(compile(text, page, "exec"), names)
        else:
            run(*shlex.split(text)[1:])
            if "--sample" in text:
                label_the_sample("labels.csv")


_QUERY = "sources about top below negatives exclude all_columns review preset model system web progress"
# What the manual names in its prose and tables: a module's names, a class's members, a function's parameters.
DOCUMENTED = {
    "suchas": "Entity Evidence Report Result Seed SuchasError Value WebSettings default_system",
    "suchas:expand": f"seeds {_QUERY}",
    "suchas:expand_category": "category wiki depth wordnet sources top negatives exclude review preset model web",
    "suchas:open_sources": "sources web progress",
    "suchas:build_index": "sources into queries workers cluster prune progress",
    "suchas:Result": "entities columns report about explain reordered save to_dict from_dict to_pandas to_polars",
    "suchas:Seed": "name attributes aliases",
    "suchas:Entity": "name aliases score seed found_by evidence link attributes cell wiki",
    "suchas:Value": "text value score rival evidence",
    "suchas:Evidence": "source quote retrieved",
    "suchas:Report": "seeds_not_found notes sources_used sources_skipped",
    "suchas:WebSettings": "provider contact language allow_networks cache refresh max_hits next_pages max_lookups "
    "timeout host_delay brave_key serper_key searxng_url brave_url serper_url wikipedia_url wikidata_url",
    "suchas.api": "make_query",
    "suchas.evaluation": "cross_validate precision_plot score_against",
    "suchas.export:render": "result format",
    "suchas.extractors.records:extract_records": "negatives",
    "suchas.limits": "PAGE_BYTES FETCHED_BYTES USER_FILE_BYTES LINE_BYTES BARREN_LINES UNPACKED_BYTES UNPACKED_RATIO "
    "QUERY_CHARS NESTING COLUMN_SPAN ROW_SPAN TABLE_CELLS RECORDS SEEDS NAME_CHARS",
    "suchas.model": "Document Seed",
    "suchas.steps": "Extraction Extractor FeatureGenerator Ranker",
    "suchas.training.per_class": "train_class",
    "suchas.training.sampling": "sample_candidates",
    "suchas.userfiles": "read_gold read_labels read_names read_seeds",
}


@pytest.mark.parametrize("path", DOCUMENTED)
def test_every_name_in_the_manual_is_there(path):
    owner, names = pkgutil.resolve_name(path), DOCUMENTED[path].split()
    if inspect.isfunction(owner):
        present = set(inspect.signature(owner).parameters)
    else:
        fields = dataclasses.fields(owner) if dataclasses.is_dataclass(owner) else ()
        present = {field.name for field in fields} | {name for name in names if hasattr(owner, name)}
    assert set(names) <= present
