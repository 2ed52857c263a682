"""Small corpora of plain sentences, and a way to put a query to one part of a system."""

import numpy as np

from suchas.index.read.corpus import Corpus
from suchas.model import Document
from suchas.query.search import Query, Search
from suchas.userfiles import as_seeds

HERBS = ["basil", "thyme", "lemon balm", "oregano", "sage", "summer savory", "parsley", "dill", "mint", "tarragon"]
METALS = ["copper", "tin", "zinc", "cast iron", "nickel", "brass", "bronze", "steel", "pewter", "aluminium"]
HERB_SENTENCES = (
    "Sow {} in a warm bed after the last frost.",
    "The leaves of {} are picked before the flowers open.",
    "A handful of {} can be stirred into the soup.",
    "Gardeners keep a pot of {} on the kitchen sill.",
)
METAL_SENTENCES = (
    "The foundry melts down {} in a furnace for new castings.",
    "A sheet of {} was hammered over the anvil.",
    "Scrap dealers pay for {} by the tonne at the yard.",
)
CAPITALS = {
    "Ghana": "Accra",
    "Kenya": "Nairobi",
    "Peru": "Lima",
    "Nepal": "Kathmandu",
    "Norway": "Oslo",
    "Jordan": "Amman",
}


def garden_texts():
    """Each term lacks one of its kind's sentences, so no two neighbours are quite alike."""
    return [
        " ".join(sentence.format(term) for k, sentence in enumerate(sentences) if k != n % (len(sentences) + 1))
        for terms, sentences in ((HERBS, HERB_SENTENCES), (METALS, METAL_SENTENCES))
        for n, term in enumerate(terms)
    ]


def corpus_of(*documents):
    def fail(skipped):
        raise AssertionError(skipped)

    given = [Document(f"{n}.txt", one, "text") if isinstance(one, str) else one for n, one in enumerate(documents)]
    return Corpus.of(given, fail)


def search_in(corpus, seeds, about="", top=None):
    return Search(Query(tuple(as_seeds(seeds)), about, top=top), corpus)


def measured(corpus, measure, names):
    """By feature, the value that `measure` gives each name."""
    terms = corpus.terms(names)
    assert (terms >= 0).all(), dict(zip(names, terms, strict=True))
    order = np.argsort(terms)
    return {
        feature: dict(zip([names[n] for n in order], values.tolist(), strict=True))
        for feature, values in measure(terms[order]).items()
    }


def proposals(corpus, extraction):
    """Each proposed name, best first, with the sentence that is its evidence."""
    first = extraction.tokens
    assert (first >= 0).all()
    last = first + (corpus.size_at[first] if extraction.sizes is None else extraction.sizes)
    return dict(zip(corpus.texts.spellings(first, last), corpus.texts.quotes(first, last), strict=True))


def _with_forms(names, forms):
    return [*names, *(f"{name} {form}" for form in forms for name in names if " " not in name)]


CLASSES = {"herbs": _with_forms(HERBS, ("seed", "root")), "metals": _with_forms(METALS, ("wire", "foil"))}
LABELS = {name: kind == "herbs" for kind, names in CLASSES.items() for name in names}


def write_larder(folder):
    """A folder of plain text about enough things to train on."""
    for kind, sentences in (("herbs", HERB_SENTENCES), ("metals", METAL_SENTENCES)):
        for n, name in enumerate(CLASSES[kind]):
            said = [sentence.format(name) for k, sentence in enumerate(sentences) if k != n % (len(sentences) + 1)]
            (folder / f"{kind}-{n}.txt").write_text(" ".join(said))
    return folder


def write_labels(path, labels):
    path.write_text("name,label\n" + "".join(f"{name},{'yes' if yes else 'no'}\n" for name, yes in labels.items()))
