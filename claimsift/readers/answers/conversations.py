"""A list of chat messages as a row: the answer, its question, the turns before them and what the tools returned."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from claimsift.errors import InputError

_USER, _ASSISTANT, _TOOL = "user", "assistant", "tool"
# By OpenAI's roles and item types, and LangChain's types. The turns with no speaker are not read.
_SPEAKERS = {
    **dict.fromkeys(("user", "human"), _USER),
    **dict.fromkeys(("assistant", "ai", "function_call"), _ASSISTANT),
    **dict.fromkeys(("tool", "function", "function_call_output"), _TOOL),
    **dict.fromkeys(("system", "developer", "reasoning"), ""),
}
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")


class _Turn(NamedTuple):
    speaker: str
    text: str
    call_id: str | None = None  # of the tool call that it answers


def with_conversation(fields: Mapping[str, Any]) -> dict[str, Any]:
    """A row's fields, with its `messages` turned into those that it does not give itself."""
    given = {name: value for name, value in fields.items() if value is not None}
    if isinstance(given.get("answer"), list | tuple) and "messages" not in given:
        given["messages"] = given.pop("answer")
    if "history" in given:
        given["history"] = _history(given["history"])
    if "messages" not in given:
        return given
    answer, earlier = _answer_and_earlier(_turns(given.pop("messages")), given.get("answer"))
    asked = max((n for n, turn in enumerate(earlier) if turn.speaker == _USER), default=None)
    question = given.get("question", None if asked is None else earlier[asked].text or None)
    results = [{"text": turn.text, "id": turn.call_id} for turn in earlier if turn.speaker == _TOOL and turn.text]
    history = _spoken([turn for n, turn in enumerate(earlier) if not (n == asked and turn.text == question)])
    return {"answer": answer, "question": question, "context": results or None, "history": history} | given


def _history(given: Any) -> Any:
    """Earlier turns, given as texts or as messages."""
    if isinstance(given, str):
        return [given]
    are_texts = not isinstance(given, list | tuple) or all(isinstance(turn, str) for turn in given)
    return given if are_texts else _spoken(_turns(given))


def _spoken(turns: Sequence[_Turn]) -> list[str]:
    return [turn.text for turn in turns if turn.speaker in (_USER, _ASSISTANT) and turn.text]


def _answer_and_earlier(turns: list[_Turn], given_answer: Any) -> tuple[Any, list[_Turn]]:
    last = max((n for n, turn in enumerate(turns) if turn.speaker == _ASSISTANT), default=None)
    if given_answer is not None:  # the messages are its prompt, and may end with it
        ends_with_answer = last == len(turns) - 1 and turns[-1].text == given_answer
        return given_answer, turns[:-1] if ends_with_answer else turns
    if last is None:
        raise InputError("the messages have no assistant turn. Add the answer as one.")
    if not turns[last].text:
        raise InputError("the last assistant turn has no text, as when it only calls a tool. Add its final answer.")
    return turns[last].text, turns[:last]


def _turns(messages: Any) -> list[_Turn]:
    if not isinstance(messages, list | tuple):
        raise InputError("the messages are not a list. Give a list of chat messages, each with a role and content.")
    return [turn for number, message in enumerate(messages, 1) for turn in _turns_of(_fields(message), number)]


def _fields(message: Any) -> Mapping[str, Any]:
    """A message as a mapping, whether it is an object, a (role, content) pair, or as LangChain serialises one."""
    if isinstance(message, BaseModel):
        return dict(message)
    if isinstance(message, list | tuple) and len(message) == 2:
        return {"role": message[0], "content": message[1]}
    if not isinstance(message, Mapping):
        return {}
    inner = message.get("kwargs") or message.get("data")
    return {**message, **inner} if isinstance(inner, Mapping) and "content" not in message else message


def _turns_of(message: Mapping[str, Any], number: int) -> Iterator[_Turn]:
    role = str(message.get("role") or message.get("type")).lower().removesuffix("messagechunk")
    if role not in _SPEAKERS:
        raise InputError(f"message {number} has no known role. Give it one of user, assistant, tool and system.")
    speaker, content = _SPEAKERS[role], message.get("content") or message.get("output") or message.get("refusal")
    if speaker == _TOOL:
        yield _Turn(_TOOL, _result_text(content), message.get("tool_call_id") or message.get("call_id"))
        return
    # Some providers put the results of tools among the parts of a user's turn.
    results = [part for part in _parts(content) if part.get("type") == "tool_result"]
    yield from (_Turn(_TOOL, _result_text(part.get("content")), part.get("tool_use_id")) for part in results)
    text = _text(content)
    if text or not results:
        yield _Turn(speaker, text)


def _parts(content: Any) -> list[Mapping[str, Any]]:
    parts = content if isinstance(content, list | tuple) else [content]
    return [{"type": "text", "text": part} if isinstance(part, str) else _fields(part) for part in parts]


def _text(content: Any) -> str:
    """The text of a message, without its images, tool calls and reasoning."""
    texts = (part.get("text") or part.get("refusal") for part in _parts(content) if part.get("type") in _TEXT_PARTS)
    return "\n".join(text for text in texts if isinstance(text, str))


def _result_text(content: Any) -> str:
    """What a tool returned. Data that is not made of content parts is kept as JSON."""
    has_parts = isinstance(content, list | tuple) and all(_is_part(part) for part in _parts(content))
    if content is None or isinstance(content, str) or has_parts:
        return _text(content)
    return json.dumps(content, ensure_ascii=False, default=str, skipkeys=True)


def _is_part(fields: Mapping[str, Any]) -> bool:
    return fields.get("type") in (*_TEXT_PARTS, "image", "image_url", "input_image")
