import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from claimsift import Index, Verifier
from claimsift.batch.cluster import ClusterVerifier, connected
from claimsift.errors import ClaimsiftError
from claimsift.settings import load_settings
from tests.batch import local_cluster
from tests.cli.commands import RIGHT, WRONG, cli, numbered, process, read, verdicts, workplace, write
from tests.support.tavily_server import KEY, tavily_server

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def cluster():
    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as folder:
        for name, value in (local_cluster.ENVIRONMENT | {"TAVILY_API_KEY": KEY}).items():
            patch.setenv(name, value)
        command = [sys.executable, local_cluster.__file__, folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as head:
            head.address = head.stdout.readline().strip()
            assert head.address.startswith("127.0.0.1:")
            yield head


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch, cluster):
    workplace(tmp_path, monkeypatch)
    monkeypatch.setenv("CLAIMSIFT_DEVICE", "cpu")


def busy_worker(cluster):
    """Only among the cluster's own processes."""
    import psutil

    for child in psutil.Process(cluster.pid).children(recursive=True):
        with suppress(psutil.Error):
            if "run_batch" in " ".join(child.cmdline()):
                return child
    return None


def results(path):
    """Batches that are cut alike give the same scores to the last digit. What was spent may differ."""
    return [report | {"run": report["run"] | {"usage": None}} for report in read(path)]


def test_results_equal_a_single_process_although_a_worker_is_killed(cluster):
    prose = {"answer": "Unopened items are refunded within 60 days."}
    write("rows.jsonl", [*numbered(40), {"answer": WRONG}, "{broken", prose, *numbered(40)])
    verify = ["verify", "rows.jsonl", "--index", "specs", "--batch-size", "4", "--sample", "0.9"]
    assert cli(*verify, "--out", "alone.jsonl").status == 3
    out, killed = Path("ray.jsonl"), None
    with process(*verify, "--out", out, "--ray", cluster.address) as running:
        while killed is None and running.poll() is None:
            if out.exists() and out.stat().st_size and (killed := busy_worker(cluster)):
                killed.kill()
            time.sleep(0.005)
        err = running.communicate()[1]
    assert killed and running.returncode == 3, err
    assert results(out) == results("alone.jsonl")


def test_workers_share_one_search_budget(cluster):
    names = [f"Kite M{n}" for n in range(10, 18)]
    pages = [{"url": f"https://kite.example/{n[-2:]}", "title": n, "text": f"The {n} weighs 95 g."} for n in names]
    write("rows.jsonl", [{"answer": page["text"]} for page in pages])
    with tavily_server(pages) as server:
        web = ["--web", "--tavily-url", server.url, "--max-searches", "3"]
        with process(
            "verify", "rows.jsonl", *web, "--batch-size", "1", "--out", "run.jsonl", "--ray", cluster.address
        ) as running:
            err = running.communicate()[1]
        assert (running.returncode, len(server.queries)) == (3, 3), err
    assert [verdicts(report) for report in read("run.jsonl")].count(["supported"]) == 3


def test_a_worker_that_cannot_see_the_index_gets_a_copy(cluster, tmp_path):
    (tmp_path / "cache").mkdir()
    (tmp_path / "cache" / "models").symlink_to(load_settings().cache_dir.resolve() / "models")
    with connected(cluster.address), Index("specs") as index:
        verifier = ClusterVerifier(index, settings=load_settings(cache_dir=tmp_path / "cache", batch_size=1))
        verifier._pool.job = replace(verifier._pool.job, index_path=tmp_path / "on-another-machine")
        claims = [report.claims for report in verifier.verify_many([RIGHT, WRONG])]
    assert claims == [report.claims for report in Verifier("specs").verify_many([RIGHT, WRONG])]
    assert len(list((tmp_path / "cache" / "indexes").glob("copy-*/index.sqlite"))) == 1


def test_a_worker_keeps_its_gpu_between_batches(cluster):
    import ray

    with connected(cluster.address):
        verifier = ClusterVerifier(None, settings=load_settings(device="auto"))
        assert [report.error for report in verifier.verify_many([""])] == [None]
        intruder = ray.remote(num_gpus=1, num_cpus=0)(lambda: None).remote()
        assert ray.wait([intruder], timeout=10)[0] == []


def test_a_machine_that_dies_costs_only_its_batch(cluster, monkeypatch):
    """The cluster has one machine, so Ray's error is replayed."""
    import ray

    def get(reference, get=ray.get):
        reports = get(reference)
        if isinstance(reports, list) and reports[0].id == "doomed":
            raise ray.exceptions.NodeDiedError("Task failed due to the node dying.")
        return reports

    with connected(cluster.address):
        monkeypatch.setattr(ray, "get", get)
        verifier = ClusterVerifier(None, settings=load_settings(batch_size=1))
        doomed, spared = verifier.verify_many([{"id": name, "answer": ""} for name in ("doomed", "spared")])
    assert "machine died" in doomed.error and spared.error is None


def test_a_worker_with_another_release_ends_the_run(cluster, monkeypatch):
    monkeypatch.setattr("claimsift.batch.cluster.code_digest", lambda: "another")
    with connected(cluster.address), pytest.raises(ClaimsiftError, match="Every machine needs this release"):
        list(ClusterVerifier(None, settings=load_settings()).verify_many([""]))


def test_an_address_with_no_cluster_is_refused_at_once():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"127.0.0.1:{unused.getsockname()[1]}", "local"):
            status, _, err = cli("verify", "--text", RIGHT, "--index", "specs", "--ray", address)
            assert status == 2 and "ray start" in err
