"""Results made by hand, for the tests of what shows or writes one."""

from suchas.model import Entity, Evidence, Report, Skipped, Value, WikiMatch
from suchas.result import Result

ATLAS = "https://atlas.example/africa"
GAZETTEER = "https://gazetteer.example/list"


def stated(text, value=None, source=ATLAS, rival=False):
    return Value(text, value or text, 0.9, rival, (Evidence(source, f"it is {text}.", "2024-05-01"),))


def entity(name, score=0.9, source=ATLAS, **fields):
    return Entity(name, score, found_by=("records",), evidence=(Evidence(source, f"{name} lies"),), **fields)


def countries():
    ghana = {"capital": (Value("Accra", "Accra"),), "code": (stated("0233"),)}
    ivory_coast = {
        "capital": (stated("Yamoussoukro"), stated("Abidjan", source=GAZETTEER, rival=True)),
        "code": (stated("0225"),),
        "independence": (stated("7 August 1960", "1960-08-07"),),
    }
    south_africa = {"capital": (stated("Pretoria"), stated("Cape Town")), "independence": (stated("1910"),)}
    return Result(
        (
            entity("Ghana", 1.0, seed=True, attributes=ghana),
            entity("Côte d'Ivoire", 0.97, aliases=("Ivory Coast",), attributes=ivory_coast, link=f"{ATLAS}/ci"),
            entity("South Africa", 0.8, attributes=south_africa),
            entity("Sahara", 0.499, source="pages/deserts.html"),
        ),
        ("capital", "code", "independence"),
        Report(("Keny",), 3, (Skipped("broken.html", "it is empty"),), ("One page was a copy.",)),
        "African countries",
    )


def mathematicians():
    """One entity with each wiki status."""

    def person(name, born, wiki, **fields):
        return entity(name, attributes={"born": (stated(born),)}, wiki=wiki, **fields)

    return Result(
        (
            person("Lars Ahlfors", "1907-04-18", WikiMatch("in_category", "Lars Ahlfors", "Q1"), seed=True),
            person("John Milnor", "1931-02", WikiMatch("lacks_category", "John W. Milnor", "Q2", True)),
            person("Klaus Roth", "1925", WikiMatch("wikidata_only", item="Q3", wikidata_checked=True)),
            person("René Thom", "1923-09-02", WikiMatch("missing", wikidata_checked=True), aliases=("R. Thom",)),
            person("Atle Selberg", "1917-06-14", WikiMatch("missing")),
            person("Alan Baker", "1939-08-19", WikiMatch("ambiguous", item="Q4", wikidata_checked=True)),
        ),
        ("born",),
        about="Fields Medalists",
    )


def holding(text):
    """A result with `text` in every place that a page or a user can fill."""
    evidence = (Evidence(text, text, text),)
    attributes = {text: (Value(text, text, evidence=evidence),)}
    only = Entity(text, 0.9, (text + "2",), evidence=evidence, attributes=attributes, link=text)
    return Result((only,), (text,), Report((text,), 1, (Skipped(text, text),), (text,)), text)
