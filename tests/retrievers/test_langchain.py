import runpy
from pathlib import Path

import pytest
from langchain_core.documents import Document
from langchain_core.retrievers import BaseRetriever

from claimsift import Verifier
from claimsift.errors import InputError
from tests.support.web import verdicts


class Shelf(BaseRetriever):
    documents: list
    asked: list = []

    def _get_relevant_documents(self, query, *, run_manager):
        self.asked.append(query)
        return self.documents


def sheet(title, text, host="aurora.example"):
    return Document(text, metadata={"title": title, "source": f"https://{host}/{title[-2:]}"})


def test_its_documents_are_evidence_for_their_own_subject_only():
    shelf = Shelf(documents=[sheet("Aurora X2 Pro", "Battery: 5000 mAh"), sheet("Aurora X2", "Weight: 187 g")])
    report = Verifier(retrievers=[shelf]).verify("The Aurora X2 weighs 150 g and has a 4000 mAh battery.", private=True)
    assert verdicts(report) == ["refuted", "no_evidence"]
    evidence = report.claims[0].evidence[0]
    assert (evidence.quote, evidence.url, evidence.title) == ("187 g", "https://aurora.example/X2", "Aurora X2")


def test_a_public_one_comes_under_the_policy_and_the_domain_lists():
    documents = [sheet("Aurora X2", "Weight: 187 g"), sheet("Aurora X2", "Weight: 150 g", "spam.example")]
    shelf = Shelf(documents=documents, metadata={"public": True})
    verifier = Verifier(retrievers=[shelf], deny_domains=["spam.example"])
    report = verifier.verify("Our refund SLA is 5 days. The Aurora X2 weighs 187 g.")
    verifier.verify("The Falcon Z9 weighs 90 g.", private=True)
    assert verdicts(report) == ["no_evidence", "supported"] and shelf.asked == ["Aurora X2 weighs 187 g"]


def test_something_that_is_no_retriever_is_refused():
    with pytest.raises(InputError, match="as_retriever"):
        Verifier(retrievers=[object()])


def test_the_example_runs():
    report = runpy.run_path(str(Path(__file__).parents[2] / "examples/langchain_retriever.py"))["report"]
    assert verdicts(report) == ["supported", "refuted"]
