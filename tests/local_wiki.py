"""A small wiki on MGM's cartoons: as an XML dump, and served by a real MediaWiki on loopback."""

import os
import secrets
import shutil
import subprocess
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from xml.sax.saxutils import escape

import pytest
from local_sites import unused_address

MEDIAWIKI = Path(os.environ.get("MEDIAWIKI_HOME", "/usr/share/mediawiki"))
CATEGORY = "MGM animated short films"
IN_CATEGORY = f"[[Category:{CATEGORY}]]"
HANNA_BARBERA = "William Hanna and Joseph Barbera"
CARTOONS = {
    "Peace on Earth": ("Hugh Harman", "December 9, 1939"),
    "Puss Gets the Boot": (HANNA_BARBERA, "February 10, 1940"),
    "Home on the Range": ("Rudolf Ising", "March 23, 1940"),
    "The Milky Way": ("Rudolf Ising", "June 22, 1940"),
    "The Midnight Snack": (HANNA_BARBERA, "July 19, 1941"),
    "Blitz Wolf": ("Tex Avery", "August 22, 1942"),
    "Dumb-Hounded": ("Tex Avery", "March 20, 1943"),
    "Red Hot Riding Hood": ("Tex Avery", "May 8, 1943"),
    "Who Killed Who?": ("Tex Avery", "June 19, 1943"),
    "Screwball Squirrel": ("Tex Avery", "April 1, 1944"),
    "Batty Baseball": ("Tex Avery", "April 22, 1944"),
    "Quiet Please!": (HANNA_BARBERA, "December 22, 1945"),
    "Solid Serenade": (HANNA_BARBERA, "August 31, 1946"),
    "King-Size Canary": ("Tex Avery", "December 6, 1947"),
    "Bad Luck Blackie": ("Tex Avery", "January 22, 1949"),
    "One Droopy Knight": ("Michael Lah", "December 6, 1957"),
}
MEMBERS = {"Blitz Wolf", "Dumb-Hounded", "Puss Gets the Boot", "The Milky Way (1940 film)"}


def cartoon(name, ending="", director=None, released=None):
    by, on = CARTOONS[name]
    return f"""{{{{Infobox film
| name = {name}
| image = {name}.jpg
| caption = Title card
| director = {director or f"[[{by}]]"}
| released = {released or on}<ref>{{{{cite web|title=Shorts of 1999}}}}</ref>
}}}}
'''''{name}''''' is a {on[-4:]} American animated short film directed by {by} for [[MGM]].

== Plot ==
A chase. {ending}"""


PAGES = {
    "Blitz Wolf": cartoon("Blitz Wolf", IN_CATEGORY, released="{{Film date|1942|8|22|United States}}"),
    "Puss Gets the Boot": cartoon(
        "Puss Gets the Boot", IN_CATEGORY, director="{{Plainlist|\n* [[William Hanna]]\n* [[Joseph Barbera]]\n}}"
    ),
    "The Milky Way (1940 film)": cartoon("The Milky Way", f"[[category:{CATEGORY.replace(' ', '_')}|Milky Way]]"),
    "Dumb-Hounded": "'''''Dumb-Hounded''''' is an American animated short film directed by [[Tex Avery]]. "
    f"It was released on March 20, 1943. {IN_CATEGORY}",
    "Blitzwolf cartoon": "#REDIRECT [[Blitz Wolf]]",
    "Adolf Wolf": f"#REDIRECT [[Blitz Wolf#Plot]]\n{IN_CATEGORY}",
    # In the category, but not members.
    "MGM animated short film": f"The topic. {IN_CATEGORY}",
    "Metro-Goldwyn-Mayer cartoon studio": f"The studio. {IN_CATEGORY}",
    "Golden age of American animation": f"The era. [[Category:{CATEGORY}| ]]",
    "List of MGM cartoons": "".join(f"* {name}\n" for name in CARTOONS) + IN_CATEGORY,
    "Template:MGM cartoons": f"A navigation box. {IN_CATEGORY}",
    "Droopy shorts": f"'''Droopy shorts''' may refer to two series. {{{{Disambiguation}}}} {IN_CATEGORY}",
    f"Category:{CATEGORY}": "{{Cat main|Metro-Goldwyn-Mayer cartoon studio}} [[Category:Droopy cartoons]]",
    "Category:Droopy cartoons": IN_CATEGORY,
    "One Droopy Knight": cartoon("One Droopy Knight", "[[Category:Droopy cartoons]]"),
    "Category:MGM cartoons": f"{{{{Category redirect|{CATEGORY}}}}}",
    "Category:MGM shorts": f"#REDIRECT [[:Category:{CATEGORY}]]",
    # Outside it.
    "Red Hot Riding Hood": cartoon("Red Hot Riding Hood", f"<!-- {IN_CATEGORY} --> [[:Category:{CATEGORY}]]"),
    "Quiet Please! (1945 cartoon)": cartoon("Quiet Please!"),
    "Peace on Earth": "{{Infobox song\n| artist = [[U2]]\n}}\n'''Peace on Earth''' is a song by the Irish band U2.",
    "Home on the Range": "'''Home on the Range''' may refer to a song or to several films. {{Disambiguation}}",
    "Home on the Range (2004 film)": "{{Infobox film\n| director = Will Finn<br>John Sanford\n"
    "| released = April 2, 2004\n}}\n'''Home on the Range''' is a 2004 American animated film.",
    "Batty Baseball": "#REDIRECT [[List of MGM cartoons]]",
}


def write_dump(path, pages=PAGES, language="en", category="Category"):
    namespaces = {"Template": 10, "Module": 828, category: 14}
    listed = "".join(f'<namespace key="{key}">{name}</namespace>' for name, key in namespaces.items())
    body = "".join(
        f"<page><title>{escape(title)}</title><ns>{namespaces.get(title.partition(':')[0], 0)}</ns><revision>"
        "<timestamp>2020-01-01T00:00:00Z</timestamp><contributor><ip>127.0.0.1</ip></contributor>"
        f"<model>wikitext</model><format>text/x-wiki</format><text>{escape(text)}</text></revision></page>\n"
        for title, text in pages.items()
    )
    path.write_text(
        f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="{language}">'
        f"<siteinfo><namespaces>{listed}</namespaces></siteinfo>\n{body}</mediawiki>",
        encoding="utf-8",
    )
    return path


@pytest.fixture
def dump(tmp_path):
    return write_dump(tmp_path / "wiki.xml")


@pytest.fixture(scope="module")
def mediawiki(tmp_path_factory):
    """The address of the wiki's api.php."""
    with served(tmp_path_factory.mktemp("mediawiki")) as address:
        yield address


@contextmanager
def served(folder, pages=PAGES, language="en"):
    if not (shutil.which("php") and (MEDIAWIKI / "api.php").exists()):
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("MediaWiki is not installed. On Debian: apt-get install mediawiki php-sqlite3 php-cli")
    address = unused_address()
    environment = _install(folder, address, pages, language)
    with (folder / "server.log").open("w") as log:
        command = ["php", "-d", "opcache.enable_cli=1", "-S", address.removeprefix("http://"), "-t", MEDIAWIKI]
        server = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        _wait_until_it_answers(f"{address}/api.php?action=query&format=json")
        yield f"{address}/api.php"
    finally:
        server.terminate()
        server.wait()


def _install(folder, address, pages, language):
    def run(script, *arguments, environment=None):
        command = ["php", MEDIAWIKI / "maintenance" / script, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    database = ["--dbtype=sqlite", f"--dbpath={folder / 'data'}", f"--confpath={folder}"]
    site = [f"--server={address}", "--scriptpath", "", "--skins=Vector", f"--pass={secrets.token_hex(12)}"]
    run("install.php", *database, *site, f"--lang={language}", "Cartoons", "Keeper")
    settings = folder / "LocalSettings.php"
    offline = "$wgPingback = $wgUseInstantCommons = $wgEnableEmail = false; $wgJobRunRate = 0;"
    settings.write_text(f"{settings.read_text()}\n{offline}\n$wgCacheDirectory = '{folder / 'cache'}';\n")
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}
    run("importDump.php", write_dump(folder / "pages.xml", pages, language), environment=environment)
    run("runJobs.php", environment=environment)
    run("rebuildtextindex.php", environment=environment)
    return environment


def _wait_until_it_answers(url):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(200):
        try:
            return direct.open(url, timeout=30).close()
        except OSError:
            time.sleep(0.05)
    raise AssertionError("MediaWiki did not start")


def wikidata(items):
    """Routes that imitate Wikidata. `items` maps each id to its label, its description and its article, if any."""

    def answer(visit):
        if visit.query["action"] == "wbgetentities":
            links = {item: {"my_wiki": {"title": known[2]}} if known[2:] else {} for item, known in items.items()}
            return {
                "entities": {item: {"sitelinks": links[item], "claims": {}} for item in visit.query["ids"].split("|")}
            }
        return {
            "search": [
                {"id": item, "label": label, "description": description, "match": {"type": "label", "text": label}}
                for item, (label, description, *_) in items.items()
                if label.lower().startswith(visit.query["search"].lower())
            ]
        }

    return {"/api.php": answer}
