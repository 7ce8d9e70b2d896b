"""What reaches the search engine, as its own log shows it."""

import json

import pytest

from claimsift import Index
from claimsift.errors import InputError
from tests.scripted_chat import ScriptedModel
from tests.support.web import on_the_web, verdicts

PUBLIC = "The Norvale Bridge opened in 1931."
PUBLIC_QUERY = "Norvale Bridge opened 1931"


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs")
    (folder / "x2.md").write_text("# Aurora X2\n\nWeight: 187 g\n\nWater resistance: IP54\n")
    (folder / "q5.md").write_text("# Corvid Q5\n\nWeight: 90 g\n")
    (folder / "refunds.md").write_text(
        "# Refund policy\n\nWe pay refunds within 14 days.\n\nGoods must be sent back unused, under code Heron.\n"
    )
    index = Index(tmp_path_factory.mktemp("index") / "index")
    index.add(folder)
    return index


def test_a_key_alone_sends_nothing(index):
    with on_the_web(web=False, index=index) as (verifier, tavily):
        assert set(verdicts(verifier.verify(PUBLIC))) == {"no_evidence"}
    assert tavily.requests == []


def test_the_index_goes_first_and_the_rest_goes_on(index):
    with on_the_web(index=index) as (verifier, tavily):
        report = verifier.verify(f"The Aurora X2 weighs 187 g and is rated IP68. {PUBLIC}")
    assert verdicts(report) == ["supported", "refuted", "supported"] and tavily.queries == [PUBLIC_QUERY]
    assert [search.retriever for search in report.claims[2].searches] == ["index", "web"]


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ({"answer": PUBLIC, "private": True}, "marked private"),
        ({"answer": PUBLIC, "context": ["The canteen opens at noon."]}, "context"),
        ({"answer": PUBLIC, "context": []}, "context"),
        ({"answer": "Our uptime target is 99.9%."}, "first person"),
        ({"answer": "Yesterday I signed a lease for 40 desks."}, "first person"),
        ({"answer": "At Velmor we employ 300 people."}, "first person"),
        ({"answer": "Our Falcon Z9 weighs 90 g. It launches in May."}, "first person"),
        ({"answer": "The Aurora X2 has a 5000 mAh battery."}, "indexed subject"),
        ({"answer": "The Aurora X3 has a 6000 mAh battery."}, "indexed subject"),
        ({"answer": "Refunds are paid by cheque."}, "refunds.md"),
        ({"answer": "Customers who return an item are reimbursed in vouchers."}, "refunds.md"),
        ({"answer": "PROJECT-KESTREL costs $5 million. It ends in 2031."}, "private term"),
        ({"answer": "It ends in 2031.", "subject": "Project Kestrel"}, "private term"),
        ({"answer": "The target is 99.9%.", "question": "What is our uptime target?"}, "first person"),
        ({"answer": "The budget is $5 million.", "question": "How is Project Kestrel funded?"}, "private term"),
        ({"answer": "Our uptime target is 99.9%.", "claims": ["The uptime target is 99.9%."]}, "stays local"),
    ],
)
def test_these_stay_local_and_the_trail_says_why(index, row, why):
    with on_the_web(index=index, private_terms=["Project Kestrel"]) as (verifier, tavily):
        report = verifier.verify(**row)
    assert tavily.requests == [] and not report.has_errors
    assert why in report.claims[0].notes[-1] and all(claim.notes for claim in report.claims)


@pytest.mark.parametrize(
    "answer",
    [
        f"Our uptime target is 99.9%. {PUBLIC}",
        f"{PUBLIC} We inspect it for $9,000 a year.",
        f"Our uptime target is 99.9%, and t{PUBLIC[1:]}",
        f"Our uptime target is 99.9%. The target was missed twice. {PUBLIC}",
        f"{PUBLIC} Our prototype weighs 90 g. It ships in June. The price is $40.",
        f"- Our margin: 40%\n- Churn: 3%\n\n{PUBLIC}",
        f"{PUBLIC}\n\n- Our margin: 40%\n- Churn: 3%",
        f"Our targets:\n- Zenith Labs has 40 employees\n- Revenue grows 40%\n\n{PUBLIC}",
        f"## Our plans\n\n| Plan | Price |\n|---|---|\n| Gold | $40 |\n\n## Sights\n\n{PUBLIC}",
        f"We are buying Zenith Labs, which has 40 employees. {PUBLIC}",
        f"Project Kestrel costs $5 million. {PUBLIC} It is gorgeous.",
    ],
)
def test_a_public_claim_carries_nothing_of_its_neighbours(answer):
    with on_the_web(private_terms=["Kestrel"]) as (verifier, tavily):
        report = verifier.verify(answer)
    assert tavily.queries == [PUBLIC_QUERY]
    assert report.supported and all("opened in 1931" in claim.text for claim in report.supported)


def test_a_public_name_nearby_does_not_free_the_answer_to_a_private_question():
    with on_the_web() as (verifier, tavily):
        verifier.verify(f"The target is 99.9%. {PUBLIC}", question="What is our uptime target?")
    assert tavily.queries == [PUBLIC_QUERY]


@pytest.mark.parametrize(
    "answer", ["The Norvale Bridge was closed in World War I and rebuilt.", "Ada Voss sang in My Fair Lady in the US."]
)
def test_a_name_is_not_the_first_person(answer):
    with on_the_web() as (verifier, _):
        claims = verifier.verify(answer).claims
    assert claims and all(claim.searches for claim in claims)


def test_opinions_are_never_searched():
    with on_the_web() as (verifier, tavily):
        verifier.verify("The Norvale Bridge is gorgeous.")
        verifier.verify("", claims=["The Norvale Bridge is gorgeous."])
    assert tavily.requests == []


@pytest.mark.parametrize(
    ("widen", "row"),
    [
        ("first_person", {"answer": "Our uptime target is 99.9%."}),
        ("indexed", {"answer": "The Aurora X2 has a 5000 mAh battery."}),
        ("terms", {"answer": "Project Kestrel ends in 2031."}),
        ("context", {"answer": PUBLIC, "context": ["The canteen opens at noon."]}),
    ],
)
def test_each_rule_can_be_widened_but_not_for_a_private_row(index, widen, row):
    with on_the_web(index=index, private_terms=["Kestrel"], widen=[widen]) as (verifier, tavily):
        verifier.verify(**row, private=True)
        assert tavily.requests == []
        verifier.verify(**row)
        assert tavily.requests


def test_private_rows_cannot_be_named_in_widen():
    with pytest.raises(InputError, match="widen"), on_the_web(widen=["private"]):
        pass


def test_the_graph_heeds_private_too():
    with on_the_web() as (verifier, tavily):
        for given in ({"answer": PUBLIC}, {"rows": [PUBLIC]}):
            assert set(verdicts(verifier.graph.invoke(given | {"private": True})["report"])) == {"no_evidence"}
    assert tavily.requests == []


def test_an_llm_cannot_pass_on_what_local_sources_returned(index):
    def script(_, data):
        return {"query": " ".join([data["claim"], *data["tried"], *data["seen"]])[:300]} if "tried" in data else ""

    with on_the_web(index=index, widen=["indexed"], llm=ScriptedModel(script=script)) as (verifier, tavily):
        verifier.verify("Refunds are paid by cheque.")
    assert tavily.requests and not any(word in json.dumps(tavily.requests) for word in ("Heron", "14 days"))


def test_an_llm_query_with_a_private_term_is_not_sent():
    llm = ScriptedModel(script=lambda _, data: {"query": "Norvale Bridge Kestrel"} if "tried" in data else "")
    with on_the_web(private_terms=["Kestrel"], llm=llm) as (verifier, tavily):
        verifier.verify(PUBLIC)
    assert tavily.queries == [PUBLIC_QUERY]
