import json
import time

import pytest

from claimsift import Verifier
from claimsift.errors import InputError
from claimsift.retrievers.web import budget as budget_module
from claimsift.retrievers.web.budget import Budget, RateLimit
from claimsift.retrievers.web.domains import Domains
from claimsift.retrievers.web.tavily import TavilySearch
from claimsift.settings import load_settings
from tests.support.loopback import dead_server
from tests.support.tavily_server import KEY, Fault, tavily_server
from tests.support.web import BRIDGE, page


class Clock:
    """Stands in for the time module, so that pauses are counted and not waited for."""

    def __init__(self):
        self.now, self.pauses = 0.0, []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setenv("TAVILY_API_KEY", KEY)
    clock = Clock()
    for module in ("claimsift.remote", "tenacity"):
        monkeypatch.setattr(f"{module}.time", clock)
    return clock


def client(url, **options):
    settings = load_settings(tavily_url=url, **{"no_cache": "cache_dir" not in options, **options})
    return TavilySearch(settings, Domains(settings))


def search(url, query="Norvale Bridge", **options):
    return client(url, **options).search([query], Budget())[0]


def test_a_search_brings_the_page_itself_and_its_cost():
    with tavily_server([BRIDGE]) as tavily:
        found = search(tavily.url + "/")
    [fetched] = found.pages
    assert (fetched.url, fetched.title, fetched.text) == (BRIDGE["url"], BRIDGE["title"], BRIDGE["text"])
    assert fetched.published == "2024-05-04" and fetched.retrieved_at.endswith("+00:00")
    assert found.usage == {"searches": 1, "credits": 1}


def test_a_page_that_comes_without_its_text_is_fetched():
    pages = [BRIDGE | {"blank": True}, page("https://gone.example/", "Norvale Bridge", "")]
    with tavily_server(pages) as tavily:
        found = search(tavily.url)
    assert {p.url: p.text for p in found.pages} == {p["url"]: p["text"] for p in pages}
    assert found.usage["credits"] == pytest.approx(1.2)


def test_results_that_cannot_be_read_at_all_are_a_failure_that_was_paid_for():
    with tavily_server([page("https://gone.example/", "Norvale Bridge", "")]) as tavily:
        found = search(tavily.url)
    assert "text of none" in found.error and found.usage["searches"] == 1


@pytest.mark.parametrize("key", ["", "  ", "tvly-é"])
def test_without_a_usable_key_it_stops_at_once(monkeypatch, key):
    monkeypatch.setenv("TAVILY_API_KEY", key)
    with tavily_server() as tavily, pytest.raises(InputError, match="TAVILY_API_KEY"):
        Verifier(web=True, tavily_url=tavily.url)
    assert tavily.requests == []


def test_an_endpoint_that_is_no_address_is_refused():
    with pytest.raises(InputError, match="CLAIMSIFT_TAVILY_URL"):
        client("no address")


@pytest.mark.parametrize(
    "fault", [Fault(429), Fault(500), Fault(503), Fault(delay=1), Fault(body=b"<html>"), Fault(body=b"[]")]
)
def test_a_passing_fault_is_retried_and_paid_once(fault):
    with tavily_server([BRIDGE], lambda number, _: fault if number == 1 else None) as tavily:
        found = search(tavily.url, timeout=0.5 if fault.delay else 60)
    assert found.error is None and found.pages and found.usage["searches"] == 1
    assert len(tavily.requests) == 2


def test_retries_back_off_and_end_within_a_minute(clock):
    with tavily_server([BRIDGE], lambda *_: Fault(502)) as tavily:
        found = search(tavily.url)
    assert "HTTP 502" in found.error and not found.usage
    assert len(clock.pauses) > 2 and clock.pauses == sorted(clock.pauses) and clock.now < 60


@pytest.mark.parametrize(("wait", "pauses"), [("7", [7]), ("3600", [])])
def test_retry_after_is_honoured_unless_it_is_too_long(clock, wait, pauses):
    with tavily_server([BRIDGE], lambda n, _: Fault(429, headers={"Retry-After": wait}) if n == 1 else None) as tavily:
        found = search(tavily.url)
    assert clock.pauses == pauses and (found.error is None) == bool(pauses)


def test_a_server_that_cannot_be_reached_is_an_error():
    with dead_server() as url:
        assert "cannot be reached" in search(url).error


def test_in_an_outage_later_searches_fail_at_once_until_it_has_rested(clock):
    with tavily_server([BRIDGE], lambda *_: Fault(500)) as tavily:
        web = client(tavily.url, concurrency=1)
        found = web.search([f"bridge {n}" for n in range(40)], Budget())
        assert all("HTTP 500" in one.error for one in found) and len(set(tavily.queries)) == 3
        tavily.fault = None
        clock.sleep(61)
        assert web.search(["bridge"], Budget())[0].pages


@pytest.mark.parametrize(("status", "cause"), [(401, "key"), (403, "forbids"), (432, "quota"), (433, "quota")])
def test_a_bad_key_or_a_spent_quota_stops_all_searches(monkeypatch, clock, status, cause):
    with tavily_server([BRIDGE], lambda *_: Fault(status, f"No: {KEY}")) as tavily:
        monkeypatch.setattr(budget_module, "time", clock)
        web, budget = client(tavily.url, concurrency=1, searches_per_minute=1), Budget()
        found = web.search(["one", "two", "three"], budget) + web.search(["four"], budget)
    assert len(tavily.requests) == 1 and clock.now == 0
    assert all(cause in one.error and KEY not in one.error for one in found)


def test_a_rejected_query_is_not_retried_and_spoils_no_other():
    with tavily_server([BRIDGE], lambda _, r: Fault(400, f"Bad {KEY}\x1b") if r["query"] == "odd" else None) as tavily:
        odd, long = client(tavily.url).search(["odd", "bridge " * 200], Budget())
    assert "HTTP 400" in odd.error and KEY not in odd.error and long.pages and len(tavily.requests) == 2


def test_searches_run_side_by_side_up_to_the_limit():
    with tavily_server([BRIDGE], lambda *_: Fault(delay=0.2)) as tavily:
        client(tavily.url, concurrency=3).search([f"bridge {n}" for n in range(7)], Budget())
    assert tavily.most_in_flight == 3


def test_the_rate_limit_holds_in_every_minute(monkeypatch, clock):
    monkeypatch.setattr(budget_module, "time", clock)
    limit, starts = RateLimit(3), []
    for _ in range(10):
        limit.wait()
        starts.append(clock.now)
        clock.sleep(7)
    assert starts[:3] == [0, 7, 14] and all(late - early >= 60 for early, late in zip(starts, starts[3:], strict=False))


def test_the_budget_goes_to_the_first_queries_and_a_repeat_is_free():
    with tavily_server([BRIDGE]) as tavily:
        found = client(tavily.url).search(["bridge", "bridge", "Tarn", "Norvale"], Budget(2))
    assert sorted(tavily.queries) == ["Tarn", "bridge"]
    assert [one.usage["searches"] for one in found] == [1, 0, 1, 0] and found[1].pages
    assert "--max-searches" in found[3].error


def test_a_long_deny_list_is_not_sent():
    with tavily_server([BRIDGE]) as tavily:
        search(tavily.url, deny_domains=["https://www.spam.example/"], allow_domains=["atlas.example"])
        search(tavily.url, deny_domains=[f"spam{n}.example" for n in range(200)])
    short, long = tavily.requests
    assert (short["exclude_domains"], short["include_domains"]) == (["spam.example"], ["atlas.example"])
    assert "exclude_domains" not in long


def test_the_cache_answers_until_it_expires_and_offline_for_ever(tmp_path, monkeypatch):
    with tavily_server([BRIDGE]) as tavily:
        search(tavily.url, cache_dir=tmp_path)
        again = client(tavily.url, cache_dir=tmp_path).search(["Norvale Bridge"], Budget(0))[0]
        assert again.usage == {"cached_searches": 1} and len(tavily.requests) == 1
        time.sleep(0.01)
        latest = search(tavily.url, cache_dir=tmp_path, search_cache_days=1e-9)
        assert len(tavily.requests) == 2
        monkeypatch.delenv("TAVILY_API_KEY")
        assert search(tavily.url, cache_dir=tmp_path, search_cache_days=0, offline=True).pages == latest.pages
        assert "--offline" in search(tavily.url, "Tarn", cache_dir=tmp_path, offline=True).error
        assert len(tavily.requests) == 2
    assert all(KEY not in file.read_text() for file in tmp_path.rglob("*.json"))


def test_failures_and_damaged_or_newer_entries_are_not_replayed(tmp_path):
    with tavily_server([BRIDGE], lambda number, _: Fault(400) if number == 1 else None) as tavily:
        assert search(tavily.url, cache_dir=tmp_path).error and search(tavily.url, cache_dir=tmp_path).pages
        [entry] = tmp_path.rglob("*.json")
        for text in (json.dumps(json.loads(entry.read_text()) | {"version": 3}), '{"pag'):
            entry.write_text(text)
            assert search(tavily.url, cache_dir=tmp_path).usage["searches"] == 1


def test_no_cache_writes_nothing_and_cannot_be_replayed(tmp_path):
    with tavily_server([BRIDGE]) as tavily:
        assert search(tavily.url, cache_dir=tmp_path, no_cache=True).pages and not any(tmp_path.iterdir())
        with pytest.raises(InputError, match="--offline"):
            client(tavily.url, offline=True, no_cache=True)


@pytest.mark.parametrize("body", [{"error": f"No quota for {KEY}"}, {"error": "No quota", "results": []}, {}])
def test_an_error_with_status_200_is_no_empty_search(tmp_path, body):
    with tavily_server([BRIDGE], lambda *_: Fault(body=json.dumps(body).encode())) as tavily:
        found = search(tavily.url, cache_dir=tmp_path)
    assert "not a list of results" in found.error and KEY not in found.error
    assert not list(tmp_path.rglob("*.json"))


def test_an_empty_search_is_cached_but_not_believed_of_a_release_that_saved_errors_so(tmp_path):
    with tavily_server() as tavily:
        assert search(tavily.url, cache_dir=tmp_path).error is None
        assert search(tavily.url, cache_dir=tmp_path).usage == {"cached_searches": 1}
        [entry] = tmp_path.rglob("*.json")
        entry.write_text(json.dumps(json.loads(entry.read_text()) | {"version": 1}))
        assert search(tavily.url, cache_dir=tmp_path).usage["searches"] == 1


def test_the_timeout_stops_a_server_that_trickles():
    with tavily_server([BRIDGE], lambda *_: Fault(trickles=True)) as tavily:
        assert "did not answer in time" in search(tavily.url, timeout=0.2).error


def test_one_slow_page_does_not_lose_the_others():
    slow = page("https://slow.example/", "Norvale Bridge", "It is long.", blank=True, slow=True)
    with tavily_server([BRIDGE | {"blank": True}, slow]) as tavily:
        found = search(tavily.url, timeout=3)
    assert {p.url: p.text for p in found.pages} == {BRIDGE["url"]: BRIDGE["text"], slow["url"]: ""}


def test_suffixes_and_folders_are_sent_as_tavily_takes_them():
    with tavily_server([BRIDGE]) as tavily:
        assert search(tavily.url, allow_domains=["*.gov", "edu"], deny_domains=[".is"]).error is None
        search(tavily.url, allow_domains=["gov.uk", "*.github.io", "https://atlas.example/wiki/"])
    suffixes, others = tavily.requests
    assert (suffixes["include_domains"], suffixes["exclude_domains"]) == (["*.gov", "*.edu"], ["*.is"])
    assert others["include_domains"] == ["*.gov.uk", "github.io", "atlas.example/wiki"]


@pytest.mark.parametrize(("query", "pages"), [('"Norvale Bridge" long', 1), ('Norvale 6" or 7" Bridge', 2)])
def test_a_phrase_in_quotes_must_match_exactly(query, pages):
    with tavily_server([BRIDGE, page("https://inn.example/", "Bridge Inn", "An inn in Norvale.")]) as tavily:
        assert len(search(tavily.url, query).pages) == pages
