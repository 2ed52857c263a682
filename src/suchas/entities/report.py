"""Tell the user what a run could not find, and why a result is empty."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from suchas.arrays.ragged import find
from suchas.errors import SuchasError
from suchas.index.read.nearest import nearest_spelling
from suchas.markup.diagnose import why_empty
from suchas.model import ACCEPTED, Entity, Report, Skipped
from suchas.query.search import Query
from suchas.query.sources import Sources
from suchas.steps import Answer

_MOST_NAMED = 5
_MOST_DIAGNOSED = 1000
_RARER = 20  # a found example is doubted if a near spelling shares this many times more lists with the others


def make_report(query: Query, sources: Sources, answers: Sequence[Answer], entities: Sequence[Entity]) -> Report:
    """Raises if the sources hold none of the seeds."""
    found = frozenset().union(*(answer.seeds_found for answer in answers))
    missing = tuple(seed.name for number, seed in enumerate(query.seeds) if number not in found)
    used = {evidence.source for entity in entities for evidence in entity.evidence}
    unused = [d for d in sources.documents[:_MOST_DIAGNOSED] if d.source not in used and d.format == "html"]
    empty = [Skipped(document.source, why) for document in unused if (why := why_empty(document.content))]
    notes = [absence(name, answers) for name in missing[:_MOST_NAMED]]
    if not found:
        causes = [f"{each.source}: {each.reason}." for each in (*empty, *sources.skipped)[:3]]
        advice = "Check the spelling, or use sources that mention your examples."
        raise SuchasError(" ".join([*notes, *(causes or [advice])]))
    if len(missing) > _MOST_NAMED:
        notes.append(f"{len(missing) - _MOST_NAMED} more examples were not found either.")
    elif slips := _misspellings(query, answers):
        notes += slips
    elif len(found) > 2 and (strays := _strays(query, answers)):
        notes.append(f"No list has {strays} together with the other examples. Is it one of the set?")
    if below := round(max(map(_members_below, answers))):
        notes.append(f"About {float(f'{below:.2g}'):,.0f} more may lie below the cut-off, among less likely rows.")
    if not any(not entity.seed and entity.score >= ACCEPTED for entity in entities) and query.top is None:
        notes.append(_why_nothing(len(found), answers))
    return Report(missing, len(used), (*sources.skipped, *empty), (*sources.notes, *notes))


def _members_below(answer: Answer) -> float:
    """How many members to expect under the cut-off: the sum of the chances there. A preset's scores are no chances."""
    ranking = answer.ranking
    if ranking is None or "first.odds" not in ranking.features:
        return 0.0
    shown = [name for entity in answer.entities if entity.score >= ACCEPTED for name in (entity.name, *entity.aliases)]
    # A row of a listing is in the table whatever its chance.
    below = (ranking.scores < ACCEPTED) & ~np.isin(ranking.candidates.terms, ranking.search.corpus.terms(shown))
    return float(ranking.scores[below].sum())


def absence(name: str, answers: Sequence[Answer]) -> str:
    """A sentence on a name that the answer lacks, with the nearest spelling if there is one."""
    corpora = [answer.ranking.search.corpus for answer in answers if answer.ranking]
    if not corpora:
        from rapidfuzz import fuzz, process, utils

        listed = [entity.name for answer in answers for entity in answer.entities if not entity.seed]
        near = process.extractOne(name, listed, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=75)
        are_items = any("item pages" in entity.found_by for answer in answers for entity in answer.entities[:1])
        lack = "has no page of its own in the sources" if are_items else "is not in the page's list"
        return f'"{name}" {lack}.' + (f' Did you mean "{near[0]}"?' if near else "")
    if any(len(corpus.search(name)[0]) for corpus in corpora):
        return f'"{name}" is in the sources, but only inside other text: no list or sentence has it as a name.'
    count = sum(corpus.document_count for corpus in corpora)
    where = f"is in none of the {count:,} documents" if count > 1 else "is not in the document"
    spelling, times = max((nearest_spelling(corpus, name) for corpus in corpora), key=lambda found: found[1])
    often = f" (in {times:,})" if count > 1 else ""
    return f'"{name}" {where}.' + (f' Did you mean "{spelling}"{often}?' if times else "")


def _misspellings(query: Query, answers: Sequence[Answer]) -> list[str]:
    """A sentence on each example that some page has, but that is far rarer beside the others than a near spelling."""
    ranking = answers[0].ranking
    if ranking is None or len(answers) > 1 or len(query.seeds) > _MOST_NAMED:
        return []
    corpus = ranking.search.corpus

    def lists_of(terms: np.ndarray) -> set[int]:
        return set(corpus.listings.gather(terms[terms >= 0])[1].tolist())

    lists = [lists_of(terms[terms < corpus.term_count]) for terms in ranking.search.seed_terms]
    notes = []
    for n in sorted(answers[0].seeds_found):
        name, own, others = query.seeds[n].name, lists[n], set().union(*lists[:n], *lists[n + 1 :])
        enough = _RARER * max(len(own & others), 1)
        if len(others) < enough or not (spelling := nearest_spelling(corpus, name)[0]):
            continue
        near = lists_of(corpus.terms([spelling]))
        # Two names that mostly stand in the same lists are two things, as Gambia and Zambia are.
        if len(near & others) >= enough and 2 * len(own & near) < max(len(own), 1):
            notes.append(f'"{name}" is rarely listed with your other examples. Did you mean "{spelling}"?')
    return notes


def _strays(query: Query, answers: Sequence[Answer]) -> str:
    """The seeds that stand apart though the others share a list."""
    ranking = answers[0].ranking
    if (
        ranking is None
        or len(answers) > 1
        or len(query.seeds) > 20
        or not {"lists.best", "term.defined"} <= ranking.features.keys()
    ):
        return ""
    corpus, terms = ranking.search.corpus, ranking.search.seed_terms
    lists = [set(corpus.listings.gather(known)[1].tolist()) for known in terms]
    alone = [n for n in answers[0].seeds_found if all(lists[n].isdisjoint(some) for some in lists[:n] + lists[n + 1 :])]
    alone = [
        n for n in alone if not (ranking.features["term.defined"][find(ranking.candidates.terms, terms[n])] > 0).any()
    ]
    others = [lists[n] for n in answers[0].seeds_found if n not in alone]
    return f'"{query.seeds[alone[0]].name}"' if len(alone) == 1 and set.intersection(*others) else ""


def _why_nothing(seeds_found: int, answers: Sequence[Answer]) -> str:
    if any(answer.hidden for answer in answers):
        return "Every member that was found is among the names that you excluded."
    if seeds_found < 2:
        return "Only one example is in the sources, which does not show what the set is. Add another example."
    return (
        "The examples are in the sources, but nothing there is listed or spoken of clearly enough as they are. "
        "Add examples or sources, or ask for the nearest guesses with --top 20."
    )
