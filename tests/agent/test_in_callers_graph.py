"""`verify` called from a node of the user's own LangGraph takes nothing from that graph."""

import asyncio
from typing import TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt

from claimsift import Verifier
from tests.scripted_chat import ScriptedModel

SHEET = ["Aurora X2\nWater resistance: IP54"]
RIGHT, WRONG = "The Aurora X2 is rated IP54.", "The Aurora X2 is rated IP67."
THREAD = {"configurable": {"thread_id": "one"}}

WAYS_TO_VERIFY = {
    "verify": lambda verifier, answer: verifier.verify(answer, context=SHEET),
    "averify": lambda verifier, answer: asyncio.run(verifier.averify(answer, context=SHEET)),
    "verify_many": lambda verifier, answer: next(verifier.verify_many([{"answer": answer, "context": SHEET}])),
}


class State(TypedDict):
    answer: str


def graph_of(node, checkpointer=None):
    return StateGraph(State).add_node("node", node).add_edge(START, "node").compile(checkpointer=checkpointer)


@pytest.mark.parametrize("way", WAYS_TO_VERIFY)
def test_a_node_that_resumes_gets_the_report_of_its_new_answer(way):
    verifier, drafts, reports = Verifier(), iter([RIGHT, WRONG]), []

    def draft_and_ask(_):
        reports.append(WAYS_TO_VERIFY[way](verifier, next(drafts)))  # a resumed node runs again from its start
        interrupt("Publish?")

    graph = graph_of(draft_and_ask, InMemorySaver())
    graph.invoke({"answer": ""}, THREAD)
    graph.invoke(Command(resume=True), THREAD)
    assert [(report.answer, bool(report.refuted)) for report in reports] == [(RIGHT, False), (WRONG, True)]


def test_the_callers_limit_checkpoints_and_message_stream_stay_its_own():
    llm, saver, reports = ScriptedModel(script=lambda *_: "unusable"), InMemorySaver(), []
    verifier = Verifier(llm=llm)
    graph = graph_of(lambda state: reports.append(verifier.verify(state["answer"], context=SHEET)), saver)
    messages = list(graph.stream({"answer": WRONG}, THREAD | {"recursion_limit": 2}, stream_mode="messages"))
    assert reports[0].refuted and not reports[0].has_errors
    assert llm.asked and messages == []
    assert {saved.config["configurable"]["checkpoint_ns"] for saved in saver.list(None)} == {""}
