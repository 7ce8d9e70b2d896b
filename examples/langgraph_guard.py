"""A guard node in your own LangGraph: a draft with a refuted claim goes back to the model, with the evidence."""

from typing import TypedDict

from langchain_core.language_models import FakeListChatModel
from langgraph.graph import END, START, StateGraph

import claimsift

MOST_DRAFTS = 3


class State(TypedDict, total=False):
    question: str
    context: list[str]
    draft: str
    drafts: int
    feedback: str
    answer: str | None  # None if no draft passed


def build_graph(model, verifier):
    def generate(state):
        parts = [*state["context"], f"Question: {state['question']}", state.get("feedback", "")]
        return {"draft": model.invoke("\n\n".join(parts)).text, "drafts": state.get("drafts", 0) + 1}

    def guard(state):
        report = verifier.verify(state["draft"], state["question"], context=state["context"])
        if not report.refuted and not report.has_errors:  # a check that failed is not a pass
            return {"answer": state["draft"]}
        mistakes = [f"- {claim.text} {claim.explanation}" for claim in report.refuted]
        return {"answer": None, "feedback": "\n".join([f"Correct your last answer: {state['draft']}", *mistakes])}

    def after_guard(state):
        return "generate" if state["answer"] is None and state["drafts"] < MOST_DRAFTS else END

    graph = StateGraph(State).add_sequence([generate, guard])
    graph.add_edge(START, "generate")
    graph.add_conditional_edges("guard", after_guard, ["generate", END])
    return graph.compile()


if __name__ == "__main__":
    # Scripted, so that this runs without a key. Put your own chat model here.
    model = FakeListChatModel(responses=["The Aurora X2 is rated IP68.", "The Aurora X2 is rated IP54."])
    request = {"question": "How waterproof is the Aurora X2?", "context": ["Aurora X2\nWater resistance: IP54"]}
    result = build_graph(model, claimsift.Verifier()).invoke(request)
    print(f"{result['feedback']}\nDraft {result['drafts']}: {result['answer']}")
