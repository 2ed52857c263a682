"""Time the review app in a real browser: opening a saved review, and showing a verdict.

    python benchmarks/review.py [--verdicts 30]

It needs Playwright, and chromium on PATH. The review is the large one of speed.py, with 10,000 rows.
"""

import argparse
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from interfaces import serving
from playwright.sync_api import sync_playwright
from workloads import Workloads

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
    parser.add_argument("--verdicts", type=int, default=30)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        (saved,) = Workloads(Path(scratch)).review(1)
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"]).new_page()
        started = time.perf_counter()
        with serving(saved.review.parent) as (address, _):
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
