"""The hub's own client against a loopback server that stands in for the hub."""

import hashlib
import io
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import pyarrow
import pytest
from pyarrow import parquet

COMMIT = "a" * 40


def shard(dataset, label):
    file = io.BytesIO()
    row = {"dataset": dataset, "doc": "The pool is open.", "claim": "It is open.", "label": label}
    parquet.write_table(pyarrow.Table.from_pylist([row | {"contamination_identifier": "x"}]), file)
    return file.getvalue()


FILES = {
    "README.md": b"A data set.",
    "data/dev-00000-of-00001.parquet": shard("dev", 1),
    "data/test-00000-of-00002.parquet": shard("first", 1),
    "data/test-00001-of-00002.parquet": shard("second", 0),
}


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(self.path.partition("?")[0])
        self.server.paths.append(path)
        listing = [
            {"type": "file", "path": name, "rfilename": name, "size": len(data), "oid": hashlib.sha1(data).hexdigest()}
            for name, data in FILES.items()
        ]
        if "/resolve/" in path:
            body = FILES[path.split("/", 6)[-1]]
        elif "/tree/" in path:
            body = json.dumps(listing).encode()
        else:
            body = json.dumps({"id": "lytang/LLM-AggreFact", "sha": COMMIT, "siblings": listing}).encode()
        self.send_response(200 if "lytang/LLM-AggreFact" in path else 401)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", hashlib.sha1(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


# The client reads its address once, on import, so only a new process is sure to stay on loopback.
SCORE = """
import json, os, sys
from huggingface_hub import hf_hub_url
from claimsift.errors import InputError
from claimsift.eval import evaluate_aggrefact
from tests.eval.parts import YES, ByWord

assert hf_hub_url("a/b", "c").startswith(os.environ["HF_ENDPOINT"])
for source, split in json.loads(sys.argv[1]):
    try:
        print(json.dumps(evaluate_aggrefact(source, split=split, checker=ByWord(open=YES)).by_dataset))
    except InputError as error:
        print(json.dumps(str(error)))
"""


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.paths = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def scores(hub, home, *requests):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
    environment |= {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(home)}
    environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_XET": "1", "NO_PROXY": "127.0.0.1"}
    command = [sys.executable, "-c", SCORE, json.dumps(requests)]
    printed = subprocess.check_output(command, env=environment, cwd=Path(__file__).parents[2], text=True)
    return [json.loads(line) for line in printed.splitlines()]


def test_only_the_shards_of_the_split_are_read(hub, tmp_path):
    assert scores(hub, tmp_path, ("lytang/LLM-AggreFact", "test")) == [{"first": 100, "second": 0}]
    assert not any("dev-" in path or "README" in path for path in hub.paths)


def test_refusals_name_their_remedies_and_a_mistyped_path_is_never_sent(hub, tmp_path):
    requests = [("hf:lytang/LLM-AggreFact", "train"), ("hf:acme/gated", "test"), ("private/pairs", "test")]
    no_split, gated, mistyped = scores(hub, tmp_path, *requests)
    assert "another --split" in no_split
    assert "set HF_TOKEN" in gated
    assert "No such file" in mistyped
    assert not any("private" in path for path in hub.paths)
