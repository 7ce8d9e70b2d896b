import asyncio
from pathlib import Path

import pytest
from langchain_core.documents import Document
from langchain_core.load import dumpd
from langchain_core.messages import AIMessageChunk, convert_to_messages, messages_to_dict
from openai.types.chat import ChatCompletionMessage

import claimsift
from claimsift.errors import InputError
from claimsift.readers.answers.given_rows import as_row

PRICES = "The Team plan costs $30 a month."
WRONG = "The Team plan costs $45 a month."
HISTORY = ["What does Solo cost?", "Solo costs $9 a month."]
CALL = {"id": "call-1", "type": "function", "function": {"name": "search", "arguments": "{}"}}
CHAT = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": HISTORY[0]},
    {"role": "assistant", "content": HISTORY[1]},
    {"role": "user", "content": "And on Team?"},
    {"role": "assistant", "content": "", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "call-1", "content": PRICES},
    {"role": "assistant", "content": WRONG},
]
IMAGE = {"type": "image_url", "image_url": {"url": "https://shop.example/a.png"}}
FORMS = {
    "openai": CHAT,
    "openai's reply": [*CHAT[:-1], ChatCompletionMessage(role="assistant", content=WRONG)],
    "parts": [message | {"content": [{"type": "text", "text": message["content"]}, IMAGE]} for message in CHAT],
    "responses": [
        *CHAT[:4],
        {"type": "reasoning", "summary": []},
        {"type": "function_call", "call_id": "call-1", "name": "search", "arguments": "{}"},
        {"type": "function_call_output", "call_id": "call-1", "output": PRICES},
        {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": WRONG}]},
    ],
    "result in a user's turn": [
        *CHAT[:5],
        {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "call-1", "content": PRICES}]},
        CHAT[-1],
    ],
    "langchain": convert_to_messages(CHAT),
    "streamed": [*convert_to_messages(CHAT[:-1]), AIMessageChunk(WRONG)],
    "dumpd": dumpd(convert_to_messages(CHAT)),
    "messages_to_dict": messages_to_dict(convert_to_messages(CHAT)),
    "pairs": [("human", HISTORY[0]), ("ai", HISTORY[1]), ("user", "And on Team?"), *CHAT[4:]],
    "a later question": [*CHAT, {"role": "user", "content": "Thanks. And yearly?"}],
}


@pytest.mark.parametrize("form", FORMS)
def test_a_conversation_in_any_form_gives_the_same_row(form):
    row = as_row(FORMS[form])
    assert (row.answer, row.question, row.history, row.error) == (WRONG, "And on Team?", HISTORY, None)
    assert [(item.id, item.text) for item in row.context] == [("call-1", PRICES)]


def test_what_is_given_wins_over_the_conversation():
    row = as_row({"messages": CHAT, "context": ["Another source."], "question": "What does Team cost?"})
    assert [item.text for item in row.context] == ["Another source."]
    assert (row.question, row.history) == ("What does Team cost?", [*HISTORY, "And on Team?"])


@pytest.mark.parametrize("prompt", [CHAT, CHAT[:-1]])
def test_beside_an_answer_the_messages_are_its_prompt(prompt):
    assert as_row({"answer": WRONG, "messages": prompt}) == as_row(CHAT)


def test_without_tools_there_is_no_context():
    row = as_row(CHAT[:3])
    assert (row.answer, row.question, row.history, row.context) == (HISTORY[1], HISTORY[0], [], None)


def test_a_tools_data_is_kept_as_json():
    row = as_row([{"role": "tool", "content": [{"plan": "Team", "price": 30}]}, CHAT[-1]])
    assert row.context[0].text == '[{"plan": "Team", "price": 30}]'


@pytest.mark.parametrize("history", [HISTORY, CHAT[:3]])
def test_history_may_be_texts_or_messages(history):
    assert as_row({"answer": WRONG, "history": history}).history == HISTORY


@pytest.mark.parametrize(
    ("messages", "problem"),
    [
        ([], "no assistant turn"),
        (CHAT[:2], "no assistant turn"),
        (CHAT[:6], "only calls a tool"),
        (["It costs $9."], "message 1 has no known role"),
        ([CHAT[1], {"role": "narrator", "content": "Hm."}], "message 2 has no known role"),
        ("It costs $9.", "not a list"),
    ],
)
def test_a_conversation_with_no_answer_is_refused(messages, problem):
    with pytest.raises(InputError, match=problem):
        claimsift.verify(messages=messages)


def test_every_way_in_takes_a_conversation():
    verifier = claimsift.Verifier()
    reports = [
        claimsift.verify(CHAT),
        claimsift.verify(messages=CHAT),
        asyncio.run(verifier.averify(FORMS["langchain"])),
        *verifier.verify_many([CHAT, {"messages": CHAT}]),
        verifier.graph.invoke({"messages": FORMS["langchain"]})["report"],
    ]
    for report in reports:
        assert (report.answer, report.question, report.history) == (WRONG, "And on Team?", HISTORY)
        assert report.refuted[0].evidence[0].source == "call-1"


def test_an_outer_graphs_messages_do_not_change_its_answer():
    report = claimsift.Verifier().graph.invoke({"answer": PRICES, "context": [PRICES], "messages": CHAT})["report"]
    assert (report.answer, report.question, report.history) == (PRICES, None, [])


def test_an_unknown_keyword_is_not_ignored_in_silence():
    with pytest.raises(InputError, match="chat_history"):
        claimsift.verify(PRICES, context=[PRICES], chat_history=HISTORY)
    with pytest.warns(UserWarning, match="does not read 'chat_history'.*history") as caught:
        report = claimsift.Verifier().verify(PRICES, context=[PRICES], chat_history=HISTORY)
    assert report.metadata == {"chat_history": HISTORY}
    assert caught[0].filename == __file__


@pytest.mark.parametrize("form", [lambda document: [document], lambda document: document, lambda d: [dumpd(d)]])
@pytest.mark.parametrize("source", ["plans.md", Path("plans.md")])
def test_a_langchain_document_is_a_passage(form, source):
    row = as_row({"answer": WRONG, "context": form(Document(PRICES, metadata={"source": source, "title": 2025}))})
    assert [(item.text, item.id, item.title) for item in row.context] == [(PRICES, "plans.md", "2025")]
