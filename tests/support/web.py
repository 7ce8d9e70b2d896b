"""Invented pages, and a Verifier that searches them through the loopback server."""

from contextlib import contextmanager
from unittest import mock

from claimsift import Verifier
from tests.support.tavily_server import KEY, tavily_server


def page(url, title, text, **more):
    return {"url": url, "title": title, "text": text, **more}


BRIDGE = page(
    "https://atlas.example/norvale-bridge",
    "Norvale Bridge - Atlas",
    "# Norvale Bridge\n\nThe **Norvale Bridge** is a suspension bridge over the [Tarn](https://atlas.example/tarn). "
    "It opened in 1931. The bridge is 420 m long.",
    published_date="2024-05-04",
)


@contextmanager
def on_the_web(pages=(BRIDGE,), fault=None, choose=None, key=KEY, **options):
    """Yields the Verifier and the server."""
    with tavily_server(pages, fault, choose) as tavily, mock.patch.dict("os.environ", TAVILY_API_KEY=key):
        yield Verifier(**{"web": True, "no_cache": True, **options}, tavily_url=tavily.url), tavily


def verdicts(report):
    return [claim.verdict for claim in report.claims]
