"""What indexing finds in pages and texts."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from suchas.index.analyse.shard import analyse
from suchas.index.build import reduce
from suchas.index.read.corpus import Corpus
from suchas.index.read.nearest import nearest_spelling
from suchas.index.schema import Count, Cue
from suchas.model import Document


def corpus_of(*contents, format="html"):
    return Corpus.of([Document(f"doc{n}", content, format) for n, content in enumerate(contents)], pytest.fail)


def lists_of(corpus):
    names = corpus.texts.spellings(corpus.entry_tokens, corpus.entry_tokens + corpus.entry_sizes)
    starts = corpus.lists.starts
    return [names[starts[n] : starts[n + 1]] for n in range(len(corpus.lists))]


def mentions_of(corpus):
    first = np.flatnonzero(corpus.term_at >= 0)
    return corpus.texts.spellings(first, first + corpus.size_at[first])


def test_a_table_gives_its_columns_with_their_headers():
    corpus = corpus_of(
        "<title>Africa</title><table><tr><th>Country<th>Capital<tr><td>Ghana<td>Accra"
        "<tr><td>Kenya<sup class=reference>[1]</sup><td>Nairobi<tr><td>Mali (west)<td>Bamako</table>"
    )
    capitals = lists_of(corpus).index(["Accra", "Nairobi", "Bamako"])
    assert ["Ghana", "Kenya", "Mali"] in lists_of(corpus)
    assert capitals in corpus.cued[corpus.cues(Cue.HEADER, corpus.terms(["capital"]))[0]]
    assert capitals in corpus.cued[corpus.cues(Cue.TITLE, corpus.terms(["Africa"]))[0]]
    table = corpus.tables.tables_at(corpus.entry_tokens[corpus.lists.starts[[capitals]]])[0]
    assert corpus.tables.read(table).headers == ["Country", "Capital"]
    assert corpus.tables.texts(table[0], np.array([1, 4])) == ["Accra", "Mali (west)"]


def test_items_are_read_in_several_ways():
    found = lists_of(
        corpus_of(
            "<ul><li>1936 – Lars Ahlfors (Finland)<li>1950 – Atle Selberg (Norway)<li>1982 – Alain Connes (France)</ul>"
        )
    )
    assert ["Lars Ahlfors", "Atle Selberg", "Alain Connes"] in found
    assert ["Finland", "Norway", "France"] in found


def test_a_list_in_sections_is_indexed_in_parts_and_whole():
    found = lists_of(
        corpus_of(
            "<h2>Inner</h2><ul><li>Mercury<li>Venus<li>Mars</ul><h2>Outer</h2><ul><li>Jupiter<li>Saturn<li>Uranus</ul>"
        )
    )
    assert ["Mercury", "Venus", "Mars"] in found
    assert ["Mercury", "Venus", "Mars", "Jupiter", "Saturn", "Uranus"] in found


def test_lines_and_series_in_plain_text_are_lists():
    text = "Moons:\n* Io\n* Europa\n* Ganymede\n\n"
    text += "The river runs by Mali (for long), the Republic of Benin, Guinea and Nigeria in turn."
    found = lists_of(corpus_of(text, format="text"))
    assert ["Io", "Europa", "Ganymede"] in found
    assert ["Mali", "Republic of Benin", "Guinea", "Nigeria"] in found


def test_a_name_that_lists_hold_is_one_mention_in_a_sentence():
    corpus = corpus_of(
        "<ul><li>The Taming of the Shrew<li>Hamlet<li>Macbeth</ul>"
        "<p>They staged The Taming of the Shrew in the open air."
    )
    assert mentions_of(corpus).count("Taming of the Shrew") + mentions_of(corpus).count("The Taming of the Shrew") == 2
    assert "Shrew" not in mentions_of(corpus)


def test_a_lower_case_phrase_is_a_term_once_it_recurs():
    corpus = corpus_of("She plays water polo in the summer. The rules of water polo are old.", format="text")
    assert mentions_of(corpus).count("water polo") == 2


def test_a_copy_of_a_document_counts_once():
    page = "<ul><li>Ghana<li>Kenya<li>Mali</ul>"
    corpus = corpus_of(page, page)
    ghana = corpus.terms(["Ghana"])[0]
    assert corpus.counts[ghana, Count.DOCUMENTS] == len(corpus.listings[ghana]) == 1


def test_a_lead_defines_its_subject():
    lead = Document("lead", "Topeka is the capital city of the state of Kansas.", "text", title="Topeka, Kansas")
    corpus = Corpus.of([lead], pytest.fail)
    topeka, city = corpus.terms(["Topeka", "city"])
    assert corpus.doc_subjects[0] == topeka
    assert 2 * city + 1 in corpus.definitions.keys[corpus.definitions.by_term[topeka]]


def test_phrase_search_ignores_case_and_accents_but_not_line_ends():
    corpus = corpus_of("We flew to SAO PAULO.\nSão\nPaulo", format="text")
    first, size = corpus.search("São Paulo")
    assert corpus.texts.quotes(first, first + size) == ["We flew to SAO PAULO."]


def test_the_nearest_spelling_is_found():
    assert nearest_spelling(corpus_of("<p>We drove from Kenya to Uganda."), "Keny") == ("Kenya", 1)


def test_a_corpus_of_one_wiki_has_the_wiki_contexts_that_it_would_have_among_other_documents():
    article = Document(
        "a", "<p>Ships sail to Malta in the spring. Ships sail to Crete in the spring.", "html", wiki=True
    )
    alone, mixed = (Corpus.of([article, *other], pytest.fail) for other in ([], [Document("b", "Note", "text")]))
    weights = [sorted(corpus.wiki.rows(corpus.terms(["Malta"]))[2]) for corpus in (alone, mixed)]
    assert weights[0] == weights[1] != []


def test_the_number_of_parts_changes_nothing(monkeypatch):
    texts = [
        f"Both Ghana and Togo trade with {name}. The ports of {name} are busy." for name in ("Mali", "Peru", "Chad")
    ]
    shards = [analyse([Document(text, text, "text")], pytest.fail).arrays for text in texts]
    whole = reduce.reduce_in_memory(shards)
    monkeypatch.setattr(reduce, "_WORDS_IN_A_PART", 7)
    parted = reduce.reduce_in_memory(shards)
    assert whole.keys() == parted.keys()
    assert all(np.allclose(whole[name], parted[name]) for name in whole)


PIECES = st.sampled_from(
    [
        *(
            "<table>",
            "<tr>",
            "<td>",
            "<th>",
            "<td rowspan=2>",
            "</table>",
            "<ul>",
            "<li>",
            "<br>",
            "<pre>",
            "<h2>",
            "<a>",
        ),
        *(
            "Ghana",
            "Bank of Ghana",
            " and ",
            ", ",
            " is a ",
            "the ",
            "(",
            ")",
            ". ",
            "\n",
            "\t",
            "1984",
            "東京",
            "'s",
            "é",
        ),
    ]
)


@settings(max_examples=150)
@given(
    st.lists(
        st.tuples(st.lists(PIECES, max_size=40).map("".join), st.sampled_from(["html", "text", "queries"])), max_size=3
    )
)
def test_any_input_is_indexed_and_every_quote_holds_its_name(documents):
    corpus = Corpus.of([Document(f"doc{n}", *document) for n, document in enumerate(documents)], pytest.fail)
    first, last = corpus.entry_tokens, corpus.entry_tokens + corpus.entry_sizes
    for name, quote in zip(corpus.texts.spans(first, last), corpus.texts.quotes(first, last), strict=True):
        assert " ".join(name.split()) in quote
