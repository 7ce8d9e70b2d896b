import pytest

from claimsift.retrievers.query_writer import LlmQueryWriter, QueryRequest
from tests.scripted_chat import llm_saying

CLAIM = "The Aurora X2 weighs 187 g."


def test_a_query_is_written_in_view_of_earlier_results():
    model, llm = llm_saying({"query": "Aurora X2\nweight grams"})
    [written] = LlmQueryWriter(llm).write([QueryRequest(CLAIM, ["Aurora X2 187 g"], ["Ships in May."], "built-in")])
    assert (written.text, written.note, written.error) == ("Aurora X2 weight grams", None, None)
    assert model.asked[0][1] == {"claim": CLAIM, "tried": ["Aurora X2 187 g"], "seen": ["Ships in May."]}


@pytest.mark.parametrize("query", ["", "aurora x2, 187 G", "penguin beaches", "Aurora " * 80])
def test_a_useless_query_gives_way_to_the_built_in_one(query):
    writer = LlmQueryWriter(llm_saying({"query": query})[1])
    [written] = writer.write([QueryRequest(CLAIM, ["Aurora X2 187 g"], [], "built-in")])
    assert (written.text, written.usage) == ("built-in", {"llm_calls": 2}) and "built-in query" in written.note
