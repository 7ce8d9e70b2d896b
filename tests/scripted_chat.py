"""An OpenAI-compatible server on loopback, for replies and faults that no real model gives on demand."""

import json
import math
from contextlib import contextmanager
from dataclasses import dataclass, field

from langchain_core.language_models.chat_models import SimpleChatModel

from claimsift.llm import make_llm
from claimsift.settings import load_settings
from tests.support.loopback import Reply, loopback_server


@dataclass
class Refusal:
    status: int
    message: str = "no"


@dataclass
class Tokens:
    """The likeliest first tokens and their probabilities."""

    likeliest: dict


@dataclass
class Message:
    """A reply with fields of its own, such as `refusal`, or one that trickles in."""

    fields: dict
    finish_reason: str = "stop"
    trickles: bool = False


@dataclass
class Server:
    url: str = ""
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)
    paths: list = field(default_factory=list)


def _completion(reply):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
    if isinstance(reply, Tokens):
        top = [{"token": token, "logprob": math.log(share)} for token, share in reply.likeliest.items()]
        choice["message"]["content"] = top[0]["token"]
        choice["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
    elif isinstance(reply, Message):
        choice |= {"message": {"role": "assistant", **reply.fields}, "finish_reason": reply.finish_reason}
    elif not isinstance(reply, str):
        choice["message"]["content"] = json.dumps(reply)
    usage = {"prompt_tokens": 40, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 16}}
    return {"id": "1", "object": "chat.completion", "model": "m", "choices": [choice], "usage": usage}


@contextmanager
def chat_server(script):
    """`script(request)` returns text, something to send as JSON text, Tokens, a Message, or a Refusal."""
    seen = Server()

    def answer(request):
        seen.requests.append(request.json)
        seen.keys.append(request.headers["Authorization"])
        seen.paths.append(request.path)
        if not request.path.partition("?")[0].endswith("/chat/completions"):
            return Reply({"detail": "Not Found"}, 404)
        reply = script(request.json)
        if isinstance(reply, Refusal):
            return Reply({"error": {"message": reply.message}}, reply.status, {"Retry-After-Ms": "1"})
        return Reply(_completion(reply), trickles=isinstance(reply, Message) and reply.trickles)

    with loopback_server(answer) as url:
        seen.url = f"{url}/v1"
        yield seen


class ScriptedModel(SimpleChatModel):
    """A LangChain chat model whose `script(instruction, data)` returns text, or something to send as JSON."""

    script: object
    asked: list = []

    @property
    def _llm_type(self):
        return "scripted"

    def _call(self, messages, *_, **__):
        instruction, data = messages[0].content, json.loads(messages[1].content)
        self.asked.append((instruction, data))
        reply = self.script(instruction, data)
        return reply if isinstance(reply, str) else json.dumps(reply)


def llm_saying(reply):
    model = ScriptedModel(script=reply if callable(reply) else lambda *_: reply)
    return model, make_llm(load_settings(), model)
