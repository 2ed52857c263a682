"""Label open classes for training the ranker, by rule over the first sentence of Wikipedia leads.

Usage: python benchmarks/make_classes.py TEXT_FOLDER OUTPUT.jsonl

Also writes judged-names.txt beside the output: a name listed there that is neither a positive nor
unsure is a negative, and any other name is unlabelled.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LEAD_FILES = ("wikipedia-leads-*", "wikipedia-people*", "film-leads*")
LABELLED_BY = "a rule over each lead's first sentence"
FEWEST_MEMBERS = 150
OPENING_CHARS = 700

BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
QUALIFIER = re.compile(r"\s*\([^()]*\)$")
SENTENCE_END = re.compile(r"(?<=[a-z0-9]{3})(?<!Inc)(?<!Ltd)(?<!Corp)(?<!Bros)\.\s|\n")
COPULA = re.compile(r"\b(?:is|was|are|were) (?=(?:an?|the|one of|\w+ an?) )")
PHRASE_END = re.compile(
    r" (?:of|in|on|at|by|for|from|to|with|who|whose|which|that|where|as|about|near|between|within"
    r"|(?:and |, )?(?:is|was|has|best|currently|\w+ly known)|known|based|located|situated|set"
    r"|written|directed|produced|created|developed|released|recorded|performed|published|formed"
    r"|founded|built|headquartered|starring|featuring|serving|playing|representing|speciali[sz]ing"
    r"|(?:born|owned|operated)(?= (?:in|on|to|by|and) ))"
    r"(?![\w-])"
)
NOT_AN_ENTITY = re.compile(r"Lists? of ")


class Rule(NamedTuple):
    """`head` must end a noun phrase that defines the subject; `hint` only raises a doubt."""

    about: str
    unit: str
    head: str
    hint: str


class Definition(NamedTuple):
    """What a first sentence says after "is", and the noun phrase that this starts with."""

    phrase: str
    predicate: str


SPORTS = (
    "football|soccer|basketball|baseball|hockey|tennis|rugby|union|league|volleyball|handball"
    "|badminton|polo|squash|softball|lacrosse|snooker"
)
ATHLETES = (
    rf"(?:{SPORTS}) player|footballer|cricketer|athlete|swimmer|cyclist|boxer|golfer|wrestler"
    "|sprinter|runner|skier|skater|gymnast|rower|fencer|judoka|weightlifter|canoeist|diver|jumper"
    "|thrower|hurdler|biathlete|triathlete|racer|(?:racing|car) driver|shooter|archer|bobsledder"
    "|snowboarder|pitcher|outfielder|infielder|baseman|catcher|shortstop|quarterback|linebacker"
    "|(?:running|defensive) back|wide receiver|cornerback|(?:tight|defensive) end|tackle|goaltender"
    "|defenceman|winger|goalkeeper|midfielder|vaulter|martial artist"
)
MUSICIANS = (
    "musician|singer|songwriter|rapper|guitarist|drummer|pianist|bassist|vocalist|violinist"
    "|saxophonist|trumpeter|instrumentalist|recording artist"
)
BANDS = "band|(?:rock|pop|girl|boy|vocal|hop|musical|music|idol|R&B) (?:group|duo|trio)"
SCIENTISTS = (
    r"(?<!political )scientist|\w*(?:physicist|chemist|biologist)|astronomer|mathematician|botanist"
    "|zoologist|geologist|geneticist|physiologist|neuroscientist"
)
RULES = (
    Rule("actors", "actors", "actor|actress", "actor|actress|comedian|performer|entertainer"),
    Rule("film directors", "actors", r"film ?maker|film director", "director|film ?maker"),
    Rule(
        "athletes",
        "athletes",
        ATHLETES,
        rf"{ATHLETES}|player|coach|driver|rider|sailor|medall?ist|competed|played|plays|sports\w+",
    ),
    Rule(
        "footballers",
        "athletes",
        r"(?<!rules )(?<!league )(?<!union )(?<!Gaelic )footballer|(?:soccer|association football) player",
        "footballer|(?:football|soccer) (?:player|manager|coach)|goalkeeper|midfielder|striker",
    ),
    Rule("basketball players", "athletes", "basketball player", "basketball (?:player|coach)"),
    Rule("cyclists", "athletes", "cyclist|bicycle racer", "cyclist|bicycle racer"),
    Rule("musicians", "musicians", MUSICIANS, rf"{MUSICIANS}|{BANDS}|composer|DJ|record producer"),
    Rule("bands", "musicians", BANDS, "band|duo|trio|quartet|supergroup|orchestra"),
    Rule(
        "politicians",
        "politicians",
        "politician|statesman|stateswoman",
        "politician|statesman|diplomat|political (?:leader|figure)|senator|governor|mayor"
        "|minister|president of|congressman|member of parliament|representative",
    ),
    Rule("films", "films", "film|movie", "documentary|(?:comedy|drama|western|musical|thriller)"),
    Rule("stadiums", "stadiums", "stadium|ballpark", "stadium|arena|venue|ground|(?:baseball) park"),
    Rule(
        "companies",
        "companies",
        "company|corporation|manufacturer|conglomerate|retailer|firm|automaker",
        "company|corporation|manufacturer|airline|bank|chain|brand|subsidiary|label|studio"
        "|publisher|developer|operator|provider|business|enterprise|carrier",
    ),
    Rule(
        "writers",
        "writers",
        "writer|novelist|poet|author|playwright|essayist",
        r"\w*writer|author|poet|novelist|journalist|historian|critic|dramatist|philosopher",
    ),
    Rule("scientists", "scientists", SCIENTISTS, r"\w+ologist|scientist|engineer|inventor|professor"),
    Rule("albums", "albums", "album", "album|EP|extended play|mixtape|soundtrack"),
    Rule("songs", "songs", "song|single", "song|single|ballad|anthem|hymn"),
    Rule(
        "cities and towns",
        "cities",
        "city|town",
        "city|town|capital|village|municipality|commune|comune|suburb|settlement|borough|township"
        "|community|census-designated|seat|locality",
    ),
    Rule("villages", "cities", "village", "village|hamlet|settlement|commune|community|parish"),
    Rule("rivers", "rivers", "river|tributary", "river|stream|creek|tributary"),
    Rule("mountains", "mountains", "mountain|peak|summit|(?:strato)?volcano", "mountain|hill|massif"),
    Rule("islands", "islands", "island", "islands?|archipelago|atoll|islet"),
    Rule(
        "universities",
        "universities",
        "university|arts college",
        "university|college|higher (?:education|learning)|institute|(?:business|law|medical) school",
    ),
    Rule(
        "football clubs",
        "football-clubs",
        r"(?<!rules )(?<!league )(?<!union )(?:football|soccer) club",
        "(?:football|soccer) (?:team|club|side)|sports? club",
    ),
    Rule(
        "television series",
        "television-series",
        r"(?:television|TV)(?: [\w-]+){0,2} (?:series|show)|sitcom|soap opera|telenovela",
        "series|show|miniseries|television (?:drama|program|programme)|anime|serial",
    ),
    Rule("video games", "video-games", "video game", "game"),
    Rule("novels", "novels", "novel", "novel|novella|book"),
    Rule("airports", "airports", "airport", "airport|airfield|aerodrome|air base"),
    Rule(
        "railway stations",
        "stations",
        "(?:railway|train|metro|transit|subway) station",
        "(?<!television )(?<!radio )station",
    ),
    Rule("political parties", "parties", "political party", "party|political alliance"),
    Rule(
        "ships",
        "ships",
        "(?:battle|war|steam)?ship|destroyer|frigate|cruiser|submarine|aircraft carrier|ocean liner",
        "ship|vessel|boat|schooner|steamer|sloop|corvette|freighter|ferry",
    ),
)


def define(text: str) -> Definition | None:
    opening = BRACKETS.sub("", BRACKETS.sub("", text[:OPENING_CHARS]))
    sentence = SENTENCE_END.split(opening.strip(), maxsplit=1)[0]
    copula = COPULA.search(sentence)
    if copula is None:
        return None
    predicate = " ".join(sentence[copula.end() :].split()).removeprefix("one of ").rstrip(".")
    return Definition(PHRASE_END.split(predicate, maxsplit=1)[0], predicate)


def read_leads(folder: Path) -> Iterator[tuple[str, Definition]]:
    """Yield each name with its definition. A lead that defines nothing cannot be judged."""
    for path in sorted(path for pattern in LEAD_FILES for path in folder.glob(pattern)):
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            for lead in map(json.loads, lines):
                title = lead.get("title")
                if title and not NOT_AN_ENTITY.match(title) and (found := define(lead["text"])):
                    yield QUALIFIER.sub("", title), found


def label(rule: Rule, leads: dict[str, set[Definition]]) -> tuple[list[str], list[str]]:
    """Return the positives and the unsure names."""
    head = re.compile(rf"\b(?:{rule.head})(?=$|[,;/]| and | or )")
    hint = re.compile(rf"\b(?:{rule.hint})\b", re.IGNORECASE)
    positives, unsure = [], []
    for name, definitions in leads.items():
        verdicts = [bool(head.search(found.phrase)) for found in definitions]
        if all(verdicts):
            positives.append(name)
        elif any(verdicts) or any(hint.search(_doubtful(rule, found)) for found in definitions):
            unsure.append(name)
    return sorted(positives), sorted(unsure)


def _doubtful(rule: Rule, found: Definition) -> str:
    """A person's roles run on past the first noun phrase; a thing's kind does not."""
    return found.predicate if rule.unit in {"athletes", "politicians"} else found.phrase


def main() -> None:
    parser = argparse.ArgumentParser(description="Label open classes from Wikipedia leads.")
    parser.add_argument("text_folder", type=Path)
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    leads: dict[str, set[Definition]] = defaultdict(set)
    for name, found in read_leads(arguments.text_folder):
        leads[name].add(found)
    if not leads:
        parser.error(f"{arguments.text_folder} holds no leads; give the corpus's text folder")
    with arguments.output.open("w", encoding="utf-8") as output:
        for rule in RULES:
            positives, unsure = label(rule, leads)
            print(f"{rule.about}: {len(positives)} members, {len(unsure)} unsure")
            if len(positives) >= FEWEST_MEMBERS:
                task = {
                    "id": f"leads/{rule.about.replace(' ', '-')}",
                    "unit": rule.unit,
                    "labelled_by": LABELLED_BY,
                    "about": rule.about,
                    "positives": positives,
                    "unsure": unsure,
                }
                output.write(json.dumps(task, ensure_ascii=False) + "\n")
    judged = arguments.output.with_name("judged-names.txt")
    judged.write_text("".join(f"{name}\n" for name in sorted(leads)), encoding="utf-8")


if __name__ == "__main__":
    main()
