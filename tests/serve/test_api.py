"""`claimsift serve` as a process, called over loopback."""

import json
import os
import select
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

import httpx
import jsonschema
import pytest
import uvicorn

from claimsift import Report, Score, Verifier
from claimsift.errors import ModelError
from claimsift.serve.api import make_app
from claimsift.serve.service import Service
from tests.cli.commands import RIGHT, WRONG, cli, numbered, process, verdicts
from tests.indexing.sheets import sheet, write_docs

TOKEN = "a-secret-of-this-test"
JSON = {"Content-Type": "application/json"}
PAIR = {"doc": sheet("Aurora X2"), "claim": RIGHT}


def client_of(url):
    return httpx.Client(base_url=url, timeout=120, trust_env=False)


@contextmanager
def serving(*options, **variables):
    with process("serve", "--port", 0, *options, env=os.environ | variables) as server:
        try:
            ready = next(line for line in server.stderr if line.startswith(("Ready at ", "Error")))
            assert ready.startswith("Ready at http://127.0.0.1:")
            with client_of(ready.split()[-1]) as client:
                yield client, server
        finally:
            server.terminate()


@contextmanager
def serving_here(service):
    """In this process, where a test can supply the judge."""
    server = uvicorn.Server(uvicorn.Config(make_app(service, token=None, host="127.0.0.1", max_bytes=10_000)))
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        pool.submit(server.run, [listener])
        try:
            with client_of(f"http://127.0.0.1:{listener.getsockname()[1]}") as client:
                yield client
        finally:
            server.should_exit = True


@pytest.fixture(scope="module")
def docs(tmp_path_factory):
    return write_docs(tmp_path_factory.mktemp("served") / "docs")


@pytest.fixture(scope="module")
def client(docs):
    with serving("--docs", docs, "--fail-on", "refuted", "--max-bytes", 10_000) as (client, _):
        yield client


@pytest.fixture
def own_port():
    """A port that this test holds, and never answers on."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener


def test_a_row_gets_the_report_that_the_command_writes(client, docs):
    served = client.post("/verify", json={"answer": WRONG}).raise_for_status().json()
    written = json.loads(cli("verify", "--text", WRONG, "--docs", docs, "--fail-on", "refuted", "--json").out)
    assert verdicts(served) == verdicts(written) == ["supported", "refuted"]
    assert served.keys() == written.keys() | {"feedback"}
    assert (served["passed"], served["failures"]) == (False, written["failures"])
    assert "IP54" in served["feedback"] == Report.model_validate(served).feedback


def test_a_row_may_bring_a_context_or_a_conversation(client):
    heavier = sheet("Aurora X2", "250 g")
    messages = [{"role": "tool", "content": heavier}, {"role": "assistant", "content": RIGHT}]
    rows = [{"answer": RIGHT}, {"answer": RIGHT, "context": heavier}, {"messages": messages}]
    found = [verdicts(client.post("/verify", json=row).json()) for row in rows]
    assert found == [["supported"], ["refuted"], ["refuted"]]


def test_other_keys_come_back_and_are_named(client):
    report = client.post("/verify", json={"answer": RIGHT, "contexts": ["x"], "metadata": {"device": "a"}}).json()
    assert report["metadata"] == {"device": "a", "contexts": ["x"]}
    assert "'contexts'" in report["notes"][-1]


@pytest.mark.parametrize(
    "doc", [sheet("Aurora X2"), ["Aurora X2", "Weight: 187 g"], {"Name": "Aurora X2", "Weight": "187 g"}], ids=type
)
def test_a_pair_is_judged_against_its_own_document(client, doc):
    checked = client.post("/check", json={"id": 7, "doc": doc, "claim": "The Aurora X2 weighs 250 g."}).json()
    assert (checked["id"], checked["verdict"], checked["error"]) == (7, "refuted", None)
    assert "187 g" in checked["evidence"][0]["quote"]


def test_callers_who_come_together_each_get_their_own_report(client):
    rows = numbered(12)
    with ThreadPoolExecutor(8) as pool:
        reports = list(pool.map(lambda row: client.post("/verify", json=row).json(), rows))
    assert [(report["id"], report["passed"]) for report in reports] == [(n, n % 3 == 0) for n in range(12)]


def test_health_and_the_openapi_page(client):
    assert client.get("/health").json()["status"] == "ready"
    assert "/openapi.json" in client.get("/docs").text
    schema = client.get("/openapi.json").json()
    for path, name in [("/verify", "RowRequest"), ("/check", "PairRequest")]:
        [example] = schema["components"]["schemas"][name]["examples"]
        responses = schema["paths"][path]["post"]["responses"]
        promised = responses["200"]["content"]["application/json"]["schema"] | {"components": schema["components"]}
        jsonschema.validate(client.post(path, json=example).raise_for_status().json(), promised)
        assert "10,000 bytes" in responses["413"]["description"]


@pytest.mark.parametrize(
    ("path", "body", "named"),
    [
        ("/verify", "", "JSON object"),
        ("/verify", '{"answer": ', "JSON object"),
        ("/verify", '["It is red."]', "JSON object"),
        ("/verify", '{"response": "It is red."}', "'answer'"),
        ("/verify", '{"answer": NaN}', "'answer'"),
        ("/verify", '{"answer": "It is red.", "context": 5}', "context"),
        ("/verify", '{"messages": [{"role": "user", "content": "Hello"}]}', "no assistant turn"),
        ("/verify", '{"answer": "It is red.", "deep": ' + "[" * 600 + "]" * 600 + "}", "'deep'"),
        ("/verify", '{"answer": "It is red.", "index": "other"}', "cannot set 'index'"),
        ("/verify", '{"answer": "It is red.", "checker": "other", "fail-on": []}', "cannot set 'checker', 'fail-on'"),
        ("/check", '{"doc": "It is red."}', "'claim'"),
        ("/check", '{"doc": null, "claim": "It is red."}', "'doc'"),
        ("/check", '{"doc": "It is red.", "claim": " "}', "'claim'"),
        ("/check", '{"doc": "It is red.", "claim": "It is red.", "checker": "other"}', "'checker'"),
    ],
    ids=lambda value: value[:50],
)
def test_an_unusable_request_is_explained(client, path, body, named):
    response = client.post(path, content=body, headers=JSON)
    assert response.status_code == 422
    assert named in response.json()["detail"]


def test_half_a_surrogate_pair_is_replaced(client):
    row, pair = {"answer": RIGHT + " \ud83d", "note": "\ud83d"}, PAIR | {"claim": RIGHT + " \ud83d", "id": "\ud83d"}
    assert client.post("/verify", content=json.dumps(row), headers=JSON).json()["metadata"] == {"note": "\ufffd"}
    assert client.post("/check", content=json.dumps(pair), headers=JSON).json()["id"] == "\ufffd"


def test_paths_and_urls_in_a_request_are_only_text(client, docs, own_port):
    path, url = str(docs / "x2.md"), f"http://127.0.0.1:{own_port.getsockname()[1]}/x2.md"
    row = {"answer": RIGHT, "url": url, "context": [path, url, {"text": "", "id": path, "url": url}]}
    assert verdicts(client.post("/verify", json=row).json()) == ["no_evidence"]
    assert client.post("/check", json=PAIR | {"doc": path}).json()["verdict"] == "no_evidence"
    assert select.select([own_port], [], [], 0)[0] == []


def test_a_large_body_gets_413_whether_or_not_it_says_its_length(client):
    body = json.dumps({"answer": "word " * 2_000}).encode()
    assert client.post("/verify", content=body, headers=JSON).status_code == 413
    assert client.post("/verify", content=iter([body]), headers=JSON).status_code == 413


def test_without_a_token_it_answers_only_to_its_own_names(client):
    assert client.get("/health", headers={"Host": "localhost:8000"}).status_code == 200
    assert client.post("/check", json=PAIR, headers={"Host": "elsewhere.test"}).status_code == 400


def test_with_a_token_only_its_bearers_are_served(docs, tmp_path):
    with serving("--docs", docs, CLAIMSIFT_SERVE_TOKEN=TOKEN, TMPDIR=str(tmp_path)) as (client, server):
        for header in ({}, {"Authorization": "Bearer wröng".encode()}, {"Authorization": f"Basic {TOKEN}"}):
            for path in ("/verify", "/check"):
                refused = client.post(path, content="{", headers=JSON | header)
                assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer")
        assert [client.get(path).status_code for path in ("/health", "/docs", "/openapi.json")] == [200] * 3
        client.headers.update({"Authorization": f"Bearer {TOKEN}", "Host": "proxy.test"})
        assert client.post("/check", json=PAIR).json()["verdict"] == "supported"
        assert client.post("/verify", json={"answer": "word " * 200_000}).status_code == 413
        assert list(tmp_path.glob("claimsift-*"))

        server.send_signal(signal.SIGTERM)
        assert (*server.communicate(), server.returncode) == ("", "", 0)
        assert not list(tmp_path.glob("claimsift-*"))


class HeldJudge:
    def __init__(self):
        self.begun, self.released = threading.Event(), threading.Event()

    def check(self, pairs):
        self.begun.set()
        assert self.released.wait(60)
        return [Score(support=1, contradiction=0) for _ in pairs]


def test_a_full_queue_gets_503_and_loses_no_one_in_it():
    judge, pair = HeldJudge(), {"doc": "The shop closes at dusk.", "claim": "The shop is shut at night."}
    with serving_here(Service(Verifier(checker=judge), max_queue=2)) as client, ThreadPoolExecutor(4) as pool:
        calls = [pool.submit(client.post, "/check", json=pair)]
        assert judge.begun.wait(120)
        calls += [pool.submit(client.post, "/check", json=pair) for _ in range(3)]
        refused = next(as_completed(calls)).result()
        assert client.get("/health").status_code == 200
        judge.released.set()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert sorted(call.result().status_code for call in calls) == [200, 200, 200, 503]


def test_a_judge_that_fails_is_found_before_the_server_is_ready():
    class Broken:
        def check(self, pairs):
            raise ModelError("The judge is down.")

    with pytest.raises(ModelError, match="The judge is down"):
        Service(Verifier(checker=Broken()), max_queue=1).load()


@pytest.mark.parametrize(("host", "remedy"), [("127.0.0.1", "--port"), ("0.0.0.0", "CLAIMSIFT_SERVE_TOKEN")])
def test_a_taken_port_and_an_open_host_without_a_token_are_refused(own_port, host, remedy):
    result = cli("serve", "--host", host, "--port", own_port.getsockname()[1])
    assert result.status == 2 and remedy in result.err


@pytest.mark.parametrize(("command", "ours", "theirs"), [("serve", "api", "uvicorn"), ("mcp", "tools", "mcp.server")])
def test_a_missing_extra_is_named(monkeypatch, command, ours, theirs):
    monkeypatch.delitem(sys.modules, f"claimsift.serve.{ours}", raising=False)
    monkeypatch.setitem(sys.modules, theirs, None)
    result = cli(command)
    assert result.status == 2 and f'pip install ".[{command}]"' in result.err
