"""The `serve` and `mcp` commands."""

import ipaddress
import os
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from claimsift.cli.options import Docs, IndexFolder, open_verifier, with_settings
from claimsift.cli.output import say
from claimsift.errors import InputError
from claimsift.settings import Settings

_TOKEN = "CLAIMSIFT_SERVE_TOKEN"
_MAX_QUEUE = 64


@with_settings()
def serve(
    index: IndexFolder = None,
    docs: Docs = None,
    host: Annotated[str, typer.Option(help=f"The address to listen on. Beyond loopback, set {_TOKEN}.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    max_bytes: Annotated[int, typer.Option(min=1, help="A larger request gets 413.")] = 1_000_000,
    max_queue: Annotated[int, typer.Option(min=1, help="With so many waiting, a request gets 503.")] = _MAX_QUEUE,
    *,
    settings: Settings,
) -> None:
    """Answer POST /verify and POST /check over HTTP."""
    with _needing_extra("serve"):
        from claimsift.serve.api import make_app, run
    from claimsift.serve.service import Service

    token = os.environ.get(_TOKEN, "").strip() or None
    with _listen(host, port, has_token=bool(token)) as listener, open_verifier(index, docs, settings) as verifier:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that a temporary index is removed
        service = Service(verifier, max_queue)
        say("Loading the models.")
        service.load()
        address, port = listener.getsockname()[:2]
        address = f"[{address}]" if listener.family == socket.AF_INET6 else address
        app = make_app(service, token=token, host=address, max_bytes=max_bytes)
        say(f"Ready at http://{address}:{port}")
        run(app, listener)


@with_settings()
def mcp(index: IndexFolder = None, docs: Docs = None, *, settings: Settings) -> None:
    """Give an agent the tools verify, check and search, over standard input and output."""
    with _needing_extra("mcp"):
        from claimsift.serve.tools import make_server
    from claimsift.serve.service import Service

    with open_verifier(index, docs, settings) as verifier:
        make_server(Service(verifier, _MAX_QUEUE)).run("stdio")


def _listen(host: str, port: int, *, has_token: bool) -> socket.socket:
    """Take the port before the models load, so that a mistake shows at once."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = host if family == socket.AF_INET6 else socket.gethostbyname(host)
        if has_token or ipaddress.ip_address(address).is_loopback:
            return socket.create_server((address, port), family=family)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}, port {port} ({error}). Choose another --host or --port.") from None
    raise InputError(f"--host {host} lets other machines in. Set {_TOKEN} to a secret that callers must send.")


@contextmanager
def _needing_extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        remedy = f'Run `pip install ".[{name}]"` in claimsift\'s folder.'
        raise InputError(f"`claimsift {name}` needs the `{name}` extra ({error}). {remedy}") from None
