import numpy as np
import pytest
from hypothesis import example, given, settings, strategies

from claimsift.indexing import passages
from claimsift.indexing.index import Index
from tests.indexing.sheets import sheet, texts, write_docs


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    docs = write_docs(folder / "docs")
    (docs / "x2-more.md").write_text(sheet("Aurora X2", "0.187 kg"))
    with Index(folder / "index") as index:
        index.add(docs)
        yield index


def test_subjects_are_merged_by_name(index):
    assert [subject.name for subject in index.store.subjects()] == ["Aurora X2", "Borealis Z9"]


def test_about_gives_one_subjects_passages_in_order_with_their_vectors(index):
    found, vectors = index.store.about("Aurora X2")
    assert texts(found) == ["0.187 kg", "IP54", "USB-C", "187 g", "IP54", "USB-C"]
    assert np.allclose(vectors, index.encoder.encode([passages.search_text(each) for each in found]), atol=1e-4)


@pytest.mark.parametrize("subject", [None, "Aurora"])
def test_about_nobody_is_empty(index, subject):
    found, vectors = index.store.about(subject)
    assert (found, vectors.shape) == ([], (0, 384))


def test_keywords_are_stemmed_and_ranked(index):
    store = index.store
    assert texts(store.get(store.by_keywords("refunded", 5))) == ["We refund unopened items within 30 days."]
    assert texts(store.get(store.by_keywords("the weight is 240", 1))) == ["240 g"]
    assert store.by_keywords("weight", 5, unnamed_only=True) == []
    assert len(store.by_keywords("weight on Sundays", 5, unnamed_only=True)) == 1


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(strategies.text(strategies.characters(exclude_categories=())))
@example("covid-19 isn't a.b a:b x? AND NEAR( \"\0 * ^")
@example(" ".join(f"w{number}" for number in range(5000)))
def test_no_text_is_query_syntax(index, text):
    assert "240 g" in texts(index.store.get(index.store.by_keywords(f"240 {text}", 20)))


def test_a_query_with_no_words_finds_nothing(index):
    assert index.store.by_keywords(" ?! ", 5) == []


def test_vectors_find_other_wordings(index):
    store = index.store
    queries = index.encoder.encode(["Can I get my money back?", "Is it waterproof?"])
    refund, water = (texts(store.get(ids)) for ids in store.by_vectors(queries, 2))
    assert "refund" in refund[0]
    assert water == ["IP54", "IP54"]
    unnamed = store.get(store.by_vectors(queries, 50, unnamed_only=True)[1])
    assert [passage.subject for passage in unnamed] == [None, None]


def test_narrow_reads_use_an_index_and_scan_no_table(index):
    store, statements = index.store, []
    with store.snapshot() as connection:
        connection.set_trace_callback(statements.append)
        store.about("Aurora X2"), store.get([1])
        connection.set_trace_callback(None)
        plans = [row[-1] for each in statements for row in connection.execute(f"EXPLAIN QUERY PLAN {each}")]
    assert plans and not [plan for plan in plans if plan.startswith("SCAN")]


def test_an_empty_index_finds_nothing(tmp_path):
    with Index(tmp_path) as empty:
        assert empty.store.by_vectors(np.ones((2, 384)), 5) == [[], []]
        assert empty.store.by_keywords("weight", 5) == empty.store.subjects() == empty.store.about("X")[0] == []
