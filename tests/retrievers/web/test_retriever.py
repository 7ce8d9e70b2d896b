"""The web retriever by itself, with no graph."""

import pytest

from claimsift import Query, Retriever
from claimsift.models.encoder import load_encoder
from claimsift.retrievers.web.domains import Domains
from claimsift.retrievers.web.retriever import WebRetriever
from claimsift.settings import load_settings
from tests.support.tavily_server import KEY, Fault, tavily_server
from tests.support.web import BRIDGE

OPENED = Query(text="Norvale Bridge opened", subject="Norvale Bridge")


@pytest.fixture
def retriever(monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    with tavily_server([BRIDGE], lambda _, request: Fault(400) if "Keld" in request["query"] else None) as tavily:
        settings = load_settings(web=True, tavily_url=tavily.url)
        yield WebRetriever(settings, Domains(settings), load_encoder(settings))


def test_it_is_a_retriever_that_answers_plain_queries(retriever):
    [found] = retriever.retrieve([OPENED])
    assert isinstance(retriever, Retriever)
    assert (found.passages[0].text, found.passages[0].url) == ("It opened in 1931.", BRIDGE["url"])
    assert [standing.publisher for standing in found.standings] == ["atlas.example"]
    assert found.usage == {"searches": 1, "credits": 1}


def test_a_failed_search_is_its_own_querys_error(retriever):
    failed, found = retriever.retrieve([Query(text="Keld Tower height"), OPENED])
    assert "HTTP 400" in failed.error and not failed.passages
    assert found.passages and not found.error
