import asyncio
import logging
import os
import subprocess
import sys
from contextlib import contextmanager
from typing import Any, TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import START, StateGraph

from claimsift import Passage, Verifier
from claimsift.agent import intake
from claimsift.errors import InputError
from claimsift.retrievers import routing
from tests.support.loopback import Reply, loopback_server
from tests.support.web import on_the_web, verdicts

SHEET = "Aurora X2\nWeight: 187 g\nWater resistance: IP54"
ROW = {"answer": "The Aurora X2 weighs 187 g and is rated IP68.", "context": [SHEET]}
THREAD = {"configurable": {"thread_id": "one"}}


class Shelf:
    """A retriever that holds one weight, and fails for any batch in which `fails` is true of a query."""

    def __init__(self, weight="187 g", fails=lambda query: False):
        self.weight, self.fails, self.calls = weight, fails, 0

    def retrieve(self, queries):
        self.calls += 1
        if any(map(self.fails, queries)):
            raise ConnectionError("down")
        return [[Passage(text=self.weight, label="Weight", tabular=True)] if self.weight else [] for _ in queries]


def test_it_streams_each_node_and_earlier_updates_stay_as_they_were():
    updates = list(Verifier().graph.stream(ROW))
    assert [name for update in updates for name in update] == "decompose write_queries retrieve judge report".split()
    assert [task.claim.verdict for task in updates[0]["decompose"]["tasks"]] == [None, None]
    assert verdicts(updates[-1]["report"]["report"]) == ["supported", "refuted"]


def test_it_runs_asynchronously():
    assert verdicts(asyncio.run(Verifier().graph.ainvoke(ROW))["report"]) == ["supported", "refuted"]


def test_it_nests_in_another_graph_and_leaves_its_fields_alone():
    class Outer(TypedDict):
        answer: str
        context: list
        report: Any

    outer = StateGraph(Outer).add_node("draft", lambda _: ROW).add_node("verify", Verifier().graph)
    graph = outer.add_edge(START, "draft").add_edge("draft", "verify").compile(checkpointer=InMemorySaver())
    result = graph.invoke({}, THREAD)
    assert result["answer"] == ROW["answer"] and verdicts(result["report"]) == ["supported", "refuted"]


def test_a_reused_thread_keeps_nothing_of_the_last_input(caplog):
    graph = Verifier(retrievers=[Shelf("90 g")]).graph.builder.compile(checkpointer=InMemorySaver())
    with caplog.at_level(logging.WARNING):
        graph.invoke({"rows": [ROW, ROW]}, THREAD)
        graph.invoke(ROW | {"id": 7, "question": "Is it light?", "subject": "Aurora X2", "private": True}, THREAD)
        [report] = graph.invoke({"answer": "The Falcon Z9 weighs 90 g."}, THREAD)["reports"]
        assert graph.get_state(THREAD).values["report"] == report
    assert (report.id, report.question, report.subject, report.context, report.private) == (*[None] * 4, False)
    assert verdicts(report) == ["supported"] and not caplog.records


def test_an_interrupted_run_resumes_from_plain_data_without_searching_again():
    saver = InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=None))  # refuses every type of ours
    with on_the_web() as (verifier, tavily):
        graph = verifier.graph.builder.compile(checkpointer=saver, interrupt_before=["judge"])
        graph.invoke({"answer": "", "claims": ["The Norvale Bridge opened in 1931."]}, THREAD)
        assert verdicts(graph.invoke(None, THREAD)["report"]) == ["supported"] and len(tavily.requests) == 1


def test_no_rows_give_no_reports_and_no_answer_is_refused():
    graph = Verifier().graph
    assert graph.invoke({"rows": []})["reports"] == []
    with pytest.raises(InputError, match="answer"):
        graph.invoke({"question": "Why?"})


@pytest.mark.parametrize(
    ("steps", "verdict", "calls"), [(5, "supported", [1, 1, 1, 0]), (2, "no_evidence", [1, 1, 0, 0])]
)
def test_an_undecided_claim_loops_back_while_steps_last(steps, verdict, calls):
    shelves = [Shelf(None), Shelf(None), Shelf(), Shelf()]
    report = Verifier(retrievers=shelves, max_steps=steps).verify("The Aurora X2 weighs 187 g.")
    assert verdicts(report) == [verdict] and [shelf.calls for shelf in shelves] == calls


def test_without_any_source_the_error_says_what_to_add():
    [claim] = Verifier().verify("The Aurora X2 weighs 187 g.").claims
    assert claim.verdict is None and "context" in claim.error and "index" in claim.error


@pytest.mark.parametrize(
    ("module", "name"), [(intake, "settle_subjects"), (routing, "ContextRetriever")], ids=["subjects", "context"]
)
def test_a_row_that_fails_spoils_no_other(monkeypatch, module, name):
    real = getattr(module, name)

    def fragile(given, *rest):
        if "Falcon" in str(given):
            raise RuntimeError("odd row")
        return real(given, *rest)

    monkeypatch.setattr(module, name, fragile)
    odd = {"answer": "The Falcon Z9 weighs 90 g.", "context": ["Falcon Z9\nWeight: 90 g"]}
    first, failed, broken, last = Verifier().graph.invoke({"rows": [ROW, odd, {"answer": 5}, ROW]})["reports"]
    assert "odd row" in failed.error and "answer" in broken.error
    assert verdicts(first) == verdicts(last) == ["supported", "refuted"]


def test_a_claim_that_fails_spoils_no_other():
    shelf = Shelf(fails=lambda query: "Falcon" in query.text)
    rows = [" ".join(f"The Falcon Z9 weighs {n} g." for n in range(90, 110)), "The Aurora X2 weighs 187 g."]
    rows.append("The Falcon Z9 weighs 90 g. The Aurora X2 weighs 187 g.")
    bad, good, mixed = Verifier(retrievers=[shelf]).verify_many(rows)
    assert (set(verdicts(bad)), verdicts(good), verdicts(mixed)) == ({None}, ["supported"], [None, "supported"])


def test_an_outage_of_a_retriever_costs_a_bounded_number_of_calls():
    shelf = Shelf(fails=lambda _: True)
    rows = [" ".join(f"The Aurora X2 weighs {row}{n} g." for n in range(10, 30)) for row in range(1, 17)]
    reports = list(Verifier(retrievers=[shelf]).verify_many(rows))
    assert all("ConnectionError: down" in claim.error for report in reports for claim in report.claims)
    assert sum(len(report.claims) for report in reports) == 320 and shelf.calls <= 21


@contextmanager
def langsmith_server():
    """Yields its URL and the bodies that it receives."""
    bodies = []

    def answer(request):
        bodies.append(request.body)
        return Reply({})

    with loopback_server(answer) as url:
        yield url, bodies


TRACED = """
from claimsift.eval.synth import c2d
import asyncio, claimsift, langsmith
from langchain_core.runnables import RunnableLambda
from langchain_core.tracers.langchain import wait_for_all_tracers
from langgraph.checkpoint.memory import InMemorySaver
from tests.scripted_chat import ScriptedModel

verifier, row = claimsift.Verifier(no_cache=True), {"answer": "Hello, SECRET!"}
verifier.verify(**row)
list(verifier.graph.stream(row))
asyncio.run(verifier.graph.ainvoke(row))
verifier.graph.builder.compile(checkpointer=InMemorySaver()).invoke(row, {"configurable": {"thread_id": "1"}})
RunnableLambda(lambda _: bool(verifier.verify(**row))).invoke("THEIR-OWN")
claimsift.Verifier(llm=ScriptedModel(script=lambda *_: "")).verify("The SECRET weighs 9 g.")
c2d("The SECRET weighs 9 g.", llm=ScriptedModel(script=lambda *_: ""))
with langsmith.tracing_context(enabled=True):
    verifier.verify("Hello, ASKED-FOR!")
wait_for_all_tracers()
"""


@pytest.mark.parametrize("variable", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING"])
def test_inherited_tracing_sends_nothing_unless_the_code_asks(variable, pytestconfig):
    with langsmith_server() as (url, bodies):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("LANG")}
        environment |= {variable: "true", "LANGSMITH_ENDPOINT": url, "LANGSMITH_API_KEY": "test"}
        environment |= {"LANGSMITH_DISABLE_RUN_COMPRESSION": "true"}
        subprocess.run([sys.executable, "-c", TRACED], env=environment, cwd=pytestconfig.rootpath, check=True)
    sent = b"".join(bodies)
    assert b"ASKED-FOR" in sent and b"THEIR-OWN" in sent and b"SECRET" not in sent
