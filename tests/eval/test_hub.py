"""The hub's own client against a loopback server that stands in for the hub."""

import hashlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import pyarrow
import pytest
from pyarrow import parquet

from tests.support.loopback import Reply, loopback_server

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


class Hub:
    def __init__(self):
        self.url, self.paths = "", []

    def answer(self, request):
        path = unquote(request.path.partition("?")[0])
        self.paths.append(path)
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
        headers = {"ETag": hashlib.sha1(body).hexdigest(), "X-Repo-Commit": COMMIT}
        return Reply(body, 200 if "lytang/LLM-AggreFact" in path else 401, headers)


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
    hub = Hub()
    with loopback_server(hub.answer) as hub.url:
        yield hub


def scores(hub, home, *requests):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("HF_", "HUGGING"))}
    environment |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(home)}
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
