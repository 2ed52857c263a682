"""Patterns for spaCy's EntityRuler: each entity's name and aliases, in the forms that running text gives them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from suchas.export.options import ExportOptions
from suchas.export.plain import encode_lines
from suchas.export.rows import identifiers
from suchas.model import Entity, ResultTable
from suchas.text.folding import fold, key, words
from suchas.text.highlight import split_at
from suchas.text.names import natural_order, strip_qualifier, variants
from suchas.text.wordlists import ARTICLES, FUNCTION_WORDS

_ARTICLES, _FUNCTION_WORDS = frozenset(ARTICLES.split()), frozenset(FUNCTION_WORDS.split())
_APOSTROPHES = [str.maketrans(dict.fromkeys("'’‘ʼʻ", mark)) for mark in "'’"]
_QUOTES_READ = 5


def spacy_patterns(result: ResultTable, options: ExportOptions) -> bytes:
    # spaCy joins a label to an id with "||".
    label = options.label.replace("|", "_") or "_".join(words(result.about)).upper() or "ENTITY"
    return encode_lines(_patterns(result, label))


def _patterns(result: ResultTable, label: str) -> Iterator[dict[str, str]]:
    """A spelling that entities share goes to the best that has it as its name, or else to none."""
    owners: dict[str, int] = {}
    for n, entity in enumerate(result):
        owners.setdefault(entity.name, n)
    names = [_running_forms(entity.name) for entity in result]
    for n, forms in enumerate(names):
        owners |= {form: n for form in forms if form not in owners}
    aliases = [_aliases(entity) for entity in result]
    # "Washington" is no sure alias where another entity is Denzel Washington.
    bearers = Counter(form for own, other in zip(names, aliases, strict=True) for form in {*other, *_last_words(own)})
    for n, identifier in enumerate(identifiers(result)):
        own = [form for form in names[n] if owners[form] == n]
        for spelling in own + [form for form in aliases[n] if form not in owners and bearers[form] == 1]:
            yield {"label": label, "pattern": spelling, "id": identifier}


def _last_words(forms: list[str]) -> list[str]:
    return [strip_qualifier(form).rpartition(" ")[2] for form in forms if "," not in form]


def _running_forms(name: str) -> list[str]:
    """`name`, and as a sentence has it: "Bahamas, The" gives "The Bahamas", "the Bahamas" and "Bahamas"."""
    bare = strip_qualifier(" ".join(name.split()))
    natural = natural_order(bare)
    forms = [name, bare, natural]
    article, _, rest = natural.partition(" ")
    if article.lower() in _ARTICLES and rest:
        forms += [f"{article.capitalize()} {rest}", f"{article.lower()} {rest}"]
        if natural != bare and fold(rest) not in _FUNCTION_WORDS:
            forms.append(rest)
    # spaCy reads the end of "under Charles I." as one token.
    forms += [f"{form}." for form in forms if form[-2:-1] == " " and form[-1].isupper()]
    forms += [form.translate(table) for form in forms for table in _APOSTROPHES]
    return list(dict.fromkeys(filter(None, forms)))


def _aliases(entity: Entity) -> list[str]:
    """The forms of the entity's aliases, and of its names as its own evidence spells them."""
    known = [entity.name, *(alias for alias in entity.aliases if is_safe_alias(alias, entity.name))]
    forms = [form for name in known for form in _running_forms(name)]
    folded = set(map(fold, forms))
    for evidence in entity.evidence[:_QUOTES_READ]:
        if not any(form in evidence.quote for form in forms):
            spelt = split_at(evidence.quote, [strip_qualifier(entity.name)])[1]
            if fold(spelt) in folded and is_safe_alias(spelt, entity.name):
                forms += _running_forms(spelt)
    return list(dict.fromkeys(forms))


def is_safe_alias(alias: str, name: str) -> bool:
    """Whether `alias` is unlikely to be ordinary words, as "Thanks" is for T. Hanks and "no doubt" for No Doubt."""
    if alias.islower() and not name.islower():
        return False
    parts = words(alias)
    if len(parts) != 1:
        return bool(parts)
    is_plain_word = alias.islower() or alias.istitle()
    if is_plain_word and (parts[0] in _FUNCTION_WORDS or len(alias) == 1):
        return False
    runs_initials_together = any(
        key(form) == key(alias) and len(words(form)[0]) == 1 < len(words(form))
        for form in variants(name)
        if words(form)
    )
    return not (is_plain_word and runs_initials_together)
