"""A guard node in your own LangGraph: a draft that the sources do not bear out goes back to the model."""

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
        if report.passed:  # a check that failed is not a pass
            return {"answer": state["draft"]}
        return {"answer": None, "feedback": f"Your last answer: {state['draft']}\n{report.feedback}"}

    def after_guard(state):
        return "generate" if state["answer"] is None and state["drafts"] < MOST_DRAFTS else END

    graph = StateGraph(State).add_sequence([generate, guard])
    graph.add_edge(START, "generate")
    graph.add_conditional_edges("guard", after_guard, ["generate", END])
    return graph.compile()


if __name__ == "__main__":
    # Scripted, so that this runs without a key. Put your own chat model here.
    honest = "You can cancel your plan at any time."
    model = FakeListChatModel(responses=[f"{honest} We also offer a 30-day money-back guarantee.", honest])
    policy = "Plans can be cancelled at any time. Refunds are issued at our sole discretion."
    request = {"question": "What if I change my mind?", "context": [policy]}
    result = build_graph(model, claimsift.Verifier(fail_on=["ungrounded"])).invoke(request)
    print(f"{result['feedback']}\nDraft {result['drafts']}: {result['answer']}")
