"""What some formats need to know beyond the result."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from suchas.errors import SuchasError


@dataclass(frozen=True)
class ExportOptions:
    label: str = ""  # spaCy: the entity label; by default made from what the result is about
    infobox: str = "Infobox"  # infobox stubs: the template's name
    properties: Mapping[str, str] = field(default_factory=dict)  # attribute -> "P569", or "P1082:quantity"
    instance_of: str = ""  # the Wikidata class of new items, such as "Q5"
    label_language: str = ""  # of Wikidata labels and aliases; by default the wiki's, else English
    create: bool = False  # QuickStatements: write CREATE for entities checked as missing

    def __post_init__(self) -> None:
        for column, target in self.properties.items():
            if not re.fullmatch(r"P[1-9][0-9]*(:(date|quantity(:Q[1-9][0-9]*)?|string|text|item))?", target):
                raise SuchasError(
                    f'"{column}" is mapped to "{target}", which is not a Wikidata property. '
                    "Write one such as P569, or P1082:quantity to name its type (date, quantity, string, text or "
                    "item). A quantity's unit may follow, as in P2046:quantity:Q712226."
                )
        if self.instance_of and not re.fullmatch(r"Q[1-9][0-9]*", self.instance_of):
            raise SuchasError(f'"{self.instance_of}" is not a Wikidata item. Write one such as Q5.')
        if self.label_language and not re.fullmatch(r"[a-z]{2,}(-[a-z0-9]+)*", self.label_language):
            raise SuchasError(f'"{self.label_language}" is not a language code. Write one such as en or pt-br.')
        if not re.fullmatch(r"[^\[\]{}|<>#\n]+", self.infobox):
            raise SuchasError(f'"{self.infobox}" is not a template\'s name. Write one such as "Infobox film".')
