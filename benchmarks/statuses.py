"""Measure a category's members and statuses on a dump in which members are hidden at random.

    python benchmarks/statuses.py DUMP [--from SOURCE] [--categories 30] [--seed 0] [-v]

A third of each category's articles lose their link to it. They still exist, so none may be called missing. Each is
asked about under its title, its redirects and the bold names of its lead. With --from, the set is also expanded from
that source, and the rows called missing are compared with every title in the dump.
"""

from __future__ import annotations

import argparse
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace

import suchas
from suchas.api.category import OpenCategory, read_members
from suchas.model import Entity, no_progress
from suchas.sources.files.dump import DumpPage, read_pages
from suchas.sources.wiki.stored import StoredWiki, wiki_entries
from suchas.sources.wiki.titles import title_in
from suchas.text.folding import key
from suchas.text.names import strip_qualifier

LINK = re.compile(r"\[\[Category:([^]|]+)(?:\|[^]]*)?\]\]")
COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
FEWEST_MEMBERS = 8


def wiki_without(pages: Iterable[DumpPage], hidden: dict[str, list[str]]) -> StoredWiki:
    entries = defaultdict(set)
    for page in pages:
        text = LINK.sub(lambda link, title=page.title: "" if title in hidden.get(link[1], ()) else link[0], page.text)
        for name, value in wiki_entries(replace(page, text=text)):
            entries[name].add(value)
    return StoredWiki(lambda name: entries.get(name, ()), "the dump")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dump")
    parser.add_argument("--from", dest="source")
    parser.add_argument("--categories", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", "--verbose", action="store_true", help="print each fault")
    options = parser.parse_args()
    show = print if options.verbose else lambda *parts: None

    pages = [page for page in read_pages(options.dump) if page.namespace == 0]
    members = defaultdict(list)
    for page in (page for page in pages if not page.redirect):
        for category in dict.fromkeys(LINK.findall(COMMENT.sub("", page.text))):
            members[category].append(page.title)
    chance = random.Random(options.seed)
    large = sorted(category for category, titles in members.items() if len(titles) >= FEWEST_MEMBERS)
    chosen = chance.sample(large, min(options.categories, len(large)))
    hidden = {category: chance.sample(members[category], len(members[category]) // 3) for category in chosen}
    wiki = wiki_without(pages, hidden)
    known = {key(strip_qualifier(page.title)): page.redirect or page.title for page in pages}
    known.pop("", None)
    sources = suchas.open_sources(options.source) if options.source else None

    counts: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    for category in chosen:
        read = read_members(wiki, category, 0, None, lambda note: None, no_progress)
        opened = OpenCategory(wiki, options.dump, read, suchas.WebSettings(wikidata_url=""), [], [])
        shown = set(members[category]) - set(hidden[category])
        counts["members shown"] += len(shown)
        for title in sorted(shown - set(read.category.members)):
            counts["members left out"] += 1
            show("left out", category, title, read.category.left_out.get(title), sep="\t")
        names = {
            strip_qualifier(name): article.title
            for article in wiki.articles(hidden[category]).values()
            for name in (article.title, *article.redirects, *article.bold_names)
        }
        for entity in opened.compare(suchas.Result(tuple(Entity(name, 0.9) for name in names)), no_progress):
            assert entity.wiki
            status = entity.wiki.status
            is_wrong = entity.wiki.article not in ("", names[entity.name])
            asked[f"{status} as another article" if is_wrong else status] += 1
            asked["put below the cut-off"] += entity.score < 0.5
            if is_wrong or status == "missing" or entity.score < 0.5:
                show(status, category, entity.name, names[entity.name], entity.wiki.article, entity.score, sep="\t")
        if sources:
            found = suchas.expand(read.seeds, sources=sources, about=category, top=len(read.seeds) + 200)
            for entity in opened.compare(found, no_progress):
                if entity.wiki and entity.wiki.status == "missing" and entity.score >= 0.5:
                    counts["rows called missing"] += 1
                    spellings = (entity.name, *entity.aliases, title_in(entity.link).replace("_", " "))
                    if article := next(filter(None, (known.get(key(strip_qualifier(each))) for each in spellings)), ""):
                        counts["...of which a page has the name"] += 1
                        show("missing row", category, entity.name, article, sep="\t")

    print(f"{len(chosen)} categories")
    for name, count in counts.items():
        print(f"{count:7,}  {name}")
    print("Hidden members, under each of their names:")
    for name, count in asked.most_common():
        print(f"{count:7,}  {name}")


if __name__ == "__main__":
    main()
