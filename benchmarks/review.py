"""Time the review app in a real browser: opening a saved review, and showing a verdict.

    python benchmarks/review.py [--rows 10000] [--verdicts 30]

It needs Playwright, and chromium on PATH. The review is made from a generated page, through the real pipeline.
"""

import argparse
import random
import re
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import suchas
from suchas.review import Query, Review, ReviewFile
from suchas.review.table import Table

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
# From the key press to the frame after the one that draws the verdict, and to the count of saved decisions.
VERDICT = """(key) => new Promise((resolve) => {
    const [started, counter] = [performance.now(), document.querySelector("#saved")];
    const [before, index] = [counter.textContent, document.querySelector("#cursor").parentElement.ariaRowIndex];
    const times = {};
    const look = () => {
        const isDrawn = document.querySelector(`[aria-rowindex="${index}"] [aria-pressed=true]`);
        if (isDrawn) setTimeout(() => (times.shown ??= performance.now() - started));
        if (counter.textContent !== before) times.saved ??= performance.now() - started;
        times.shown && times.saved ? resolve(times) : requestAnimationFrame(look);
    };
    document.querySelector("#table").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    requestAnimationFrame(look);
})"""


def write_review(folder, rows):
    """A review of a page that lists `rows` things, with five columns."""
    chance = random.Random(0)

    def word():
        return "".join(chance.choices(SYLLABLES, k=4)).title()

    names = [f"{word()} {word()}" for _ in range(rows)]
    cells = ((name, word(), word(), word(), chance.randrange(1800, 2020), chance.randrange(10**6)) for name in names)
    body = "".join("<tr><td>" + "<td>".join(map(str, row)) for row in cells)
    page = folder / "villages.html"
    page.write_text(f"<table><tr><th>Village<th>District<th>River<th>Mayor<th>Founded<th>Population{body}</table>")
    query = Query(tuple(map(suchas.Seed, names[:2])), sources=(str(page),))
    file = ReviewFile(folder / "suchas-review.jsonl")
    file.save_table(Table(suchas.expand(names[:2], sources=page), Review([query]).fingerprint()), query)
    return file


@contextmanager
def serving(folder):
    command = [sys.executable, "-m", "suchas", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.kill()


def seconds_to_open(page):
    """From a click in the list of reviews, which reads the file anew, until its rows are drawn."""
    page.get_by_role("button", name="Reviews").click()
    page.locator("#earlier .review").wait_for()
    return page.evaluate("""() => new Promise((resolve) => {
        const [started, old] = [performance.now(), document.querySelector("#rows .row")];
        const look = () => (!old.isConnected && document.querySelector("#rows .row")?.checkVisibility()
            ? setTimeout(() => resolve((performance.now() - started) / 1000)) : requestAnimationFrame(look));
        document.querySelector("#earlier .review").click();
        look();
    })""")


def report(what, values, unit, target=""):
    print(f"{what:<44}median {statistics.median(values):7.2f} {unit:<3} worst {max(values):7.2f} {unit:<3}{target}")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--verdicts", type=int, default=30)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        file = write_review(Path(scratch), options.rows)
        print(f"{file.row_count:,} rows, {file.path.stat().st_size / 1e6:.1f} MB")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        started = time.perf_counter()
        with serving(scratch) as address:
            page.goto(address)
            page.locator("#cursor").wait_for()
            report("From `suchas serve` to the rows", [time.perf_counter() - started], "s")
            report("Opening the review", [seconds_to_open(page) for _ in range(5)], "s", " target 2 s")
            times = []
            for number in range(options.verdicts):
                times.append(page.evaluate(VERDICT, "ar"[number % 2]))
                time.sleep(0.6)  # a reviewer's pace, at which each verdict meets a ranking under way
            report("Showing a verdict", [each["shown"] for each in times], "ms", " target 100 ms")
            report("Saving it, during a ranking", [each["saved"] for each in times], "ms")


if __name__ == "__main__":
    main()
