"""A row before its cells are filled."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from suchas.model import Entity, Evidence, Value
from suchas.steps import Member
from suchas.text.folding import key


@dataclass(frozen=True, slots=True)
class Found:
    """A member, and the grounds for it."""

    member: Member
    found_by: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    link: str = ""

    def keys(self) -> set[str]:
        return {key(name) for name in (self.member.name, *self.member.aliases)}

    def entity(self, attributes: Mapping[str, tuple[Value, ...]]) -> Entity:
        member, is_seed = self.member, self.member.seed is not None
        return Entity(
            member.name, member.score, member.aliases, is_seed, self.found_by, self.evidence, attributes, self.link
        )
