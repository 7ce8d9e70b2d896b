"""Servers on loopback, which stand in for services that cannot run in a test."""

import json
import socket
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    path: str  # with its query
    headers: Message
    json: dict


@dataclass
class Reply:
    body: object  # bytes, or something to send as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)
    trickles: bool = False  # spaces come first, one at a time, for five seconds


@contextmanager
def loopback_server(answer):
    """Yield the URL of a server that gives `answer(Request)`, a Reply, to each POST."""
    stopped = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            reply = answer(Request(self.path, self.headers, sent))
            body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
            spaces = 250 if reply.trickles else 0
            with suppress(ConnectionError):  # the client may have timed out
                self.send_response(reply.status)
                for name, value in {"Content-Type": "application/json", **reply.headers}.items():
                    self.send_header(name, value)
                self.send_header("Content-Length", str(spaces + len(body)))
                self.end_headers()
                for _ in range(spaces):
                    self.wfile.write(b" ")
                    stopped.wait(0.02)
                self.wfile.write(body)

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
