"""Servers on loopback, which stand in for services that cannot run in a test."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str  # with its query
    headers: Message
    body: bytes

    @cached_property
    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    body: object  # bytes, a function that yields bytes, or something to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    trickles: bool = False  # spaces come first, one at a time, for five seconds


@contextmanager
def loopback_server(answer):
    """Yield the URL of a server that gives `answer(Request)` to each request: a Reply, or None to hang up."""
    stopped = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if reply := answer(Request(self.path, self.headers, sent)):
                with suppress(ConnectionError):  # the client may have given up
                    self.send(reply)

        do_GET = do_HEAD = do_PATCH = do_POST

        def send(self, reply):
            body, headers, spaces = reply.body, {}, 250 if reply.trickles else 0
            if not (isinstance(body, bytes) or callable(body)):
                body, headers = json.dumps(body).encode(), {"Content-Type": "application/json"}
            if not callable(body):
                headers["Content-Length"] = str(spaces + len(body))
            self.send_response(reply.status)
            for name, value in (headers | reply.headers).items():
                self.send_header(name, value)
            self.end_headers()
            for _ in range(spaces):
                self.wfile.write(b" ")
                stopped.wait(0.02)
            if self.command != "HEAD":
                self.wfile.writelines(body() if callable(body) else [body])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            stopped.set()
            server.shutdown()


@contextmanager
def dead_server():
    """The URL of a port that we hold and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"
