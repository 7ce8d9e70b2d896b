"""An OpenAI-compatible server on loopback, for replies and faults that no real model gives on demand."""

import json
import math
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from langchain_core.language_models.chat_models import SimpleChatModel


@dataclass
class Refusal:
    status: int
    message: str = "no"


@dataclass
class Tokens:
    """The likeliest first tokens and their probabilities."""

    likeliest: dict


@dataclass
class Server:
    url: str = ""
    requests: list = field(default_factory=list)
    keys: list = field(default_factory=list)


def _completion(reply):
    choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
    if isinstance(reply, Tokens):
        top = [{"token": token, "logprob": math.log(share)} for token, share in reply.likeliest.items()]
        choice["message"]["content"] = top[0]["token"]
        choice["logprobs"] = {"content": [{**top[0], "top_logprobs": top}]}
    elif not isinstance(reply, str):
        choice["message"]["content"] = json.dumps(reply)
    usage = {"prompt_tokens": 40, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 16}}
    return {"id": "1", "object": "chat.completion", "model": "m", "choices": [choice], "usage": usage}


@contextmanager
def chat_server(script):
    """`script(request)` returns text, something to send as JSON text, Tokens, or a Refusal."""
    seen = Server()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            seen.requests.append(request)
            seen.keys.append(self.headers["Authorization"])
            reply = script(request)
            refused = isinstance(reply, Refusal)
            body = json.dumps({"error": {"message": reply.message}} if refused else _completion(reply)).encode()
            with suppress(ConnectionError):  # the client may have timed out
                self.send_response(reply.status if refused else 200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(body)))
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        seen.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield seen
        finally:
            server.shutdown()


@contextmanager
def dead_server():
    """The URL of a port that we hold and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"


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
