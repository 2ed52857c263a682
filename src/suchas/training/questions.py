"""The questions that a user might ask about a class."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from itertools import cycle

from suchas.model import Seed
from suchas.query.about import stated_size
from suchas.query.search import Query
from suchas.training.tasks import Task

# How many seeds a question has, and whether it has `about`. Neither may tell a closed set from an open class.
_FORMS = tuple(zip((2, 4, 2, 3, 3, 4, 2, 2, 2, 5, 6, 10), cycle((True, False))))
_FAMOUS = 12
_COUNTED, _MOST_COUNTED = 0.08, 40  # how often, and up to what number, a title says how many members there are


def questions(task: Task, usable: Sequence[Seed], chance: random.Random) -> Iterator[Query]:
    """Endless queries with few seeds and with many, with and without `about`. `usable` has the best known first."""
    start = chance.randrange(len(_FORMS))
    for count, titled in cycle(_FORMS[start:] + _FORMS[:start]):
        # People often name a class's most famous members. Those share many lists, and so look like a closed set.
        among = usable[: max(min(_FAMOUS, len(usable) // 2), count + 1)] if chance.random() < 0.4 else usable
        drawn = chance.sample(list(among), min(count, max(2, len(usable) // 2)))
        with_values, about = count == 2 and chance.random() < 0.5, task.about * (titled or task.is_part)
        is_countable = about and not (task.is_open or task.tolerated or stated_size(about))
        if is_countable and len(task.members) <= _MOST_COUNTED and chance.random() < _COUNTED:
            about = f"the {len(task.members)} {about}"
        yield Query(tuple(Seed(s.name, s.attributes if with_values else {}) for s in drawn), about)
