from itertools import product

from claimsift import Index, Query
from claimsift.indexing.store import Store
from claimsift.retrievers.local import IndexRetriever


def test_the_question_finds_its_policy_among_many_with_the_same_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(Store, "COMMON", 5)  # so that, as in a large index, no word of a topic is rare
    topics = [
        f"{cost} for {people}"
        for cost, people in product(
            ["fuel", "meals", "parking", "laundry"], ["nurses", "pilots", "cooks", "guards", "divers"]
        )
    ]
    (tmp_path / "docs").mkdir()
    for number, topic in enumerate(topics):
        text = f"# Policy on {topic}\n\nWe repay {topic}. Receipts must be kept for {number + 3} months.\n"
        (tmp_path / "docs" / f"{number}.md").write_text(text)
    reply = "Keep your receipts for 40 months."
    questions = [f"What are the rules on {topic}?" for topic in topics]
    queries = [Query(text=reply, setting=f"{asked} {reply}", answer=f"{asked}\n{reply}") for asked in questions]
    with Index(tmp_path / "index") as index:
        index.add(tmp_path / "docs")
        titles = [passages[0].title for passages in IndexRetriever(index).retrieve(queries)]
    assert titles == [f"Policy on {topic}" for topic in topics]
