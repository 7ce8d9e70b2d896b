"""Latency and memory of `claimsift serve` under load. Each request is a distinct answer, and no result is cached."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil
from catalogue import write_catalogue
from measure import CLAIMSIFT

_PRODUCTS = 20
_ALONE = 5  # requests that are first sent one by one, to compare with


class Reply(NamedTuple):
    seconds: float
    claims: int  # 0 if the request was lost: refused, failed, or given another's report
    megabytes: float  # the server's resident memory just after it


@contextmanager
def serving(docs: Path) -> Iterator[tuple[httpx.Client, psutil.Process]]:
    command = [*CLAIMSIFT, "serve", "--docs", str(docs), "--port", "0", "--no-cache"]
    environment = os.environ | {"CLAIMSIFT_SERVE_TOKEN": ""}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            for line in server.stderr:
                print(line, end="", file=sys.stderr)
                if line.startswith("Ready at "):
                    with httpx.Client(base_url=line.split()[-1], timeout=None, trust_env=False) as client:
                        yield client, psutil.Process(server.pid)
                    return
            sys.exit("The server did not start.")
        finally:
            server.terminate()


def send(client: httpx.Client, server: psutil.Process, row: dict[str, str]) -> Reply:
    started = time.perf_counter()
    try:
        report = client.post("/verify", json=row).raise_for_status().json()
    except httpx.HTTPError:
        report = {}
    is_whole = report.get("id") == row["id"] and report["passed"]  # with no gate, only an error fails a report
    return Reply(
        time.perf_counter() - started, len(report["claims"]) if is_whole else 0, server.memory_info().rss / 1e6
    )


def main(requests: int, callers: int, sentences: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_catalogue(Path(folder), _PRODUCTS, _ALONE + requests)
        rows = [json.loads(line) for line in Path(folder, "rows.jsonl").read_text(encoding="utf-8").splitlines()]
        rows = [row | {"answer": ". ".join(row["answer"].split(". ")[:sentences]).rstrip(".") + "."} for row in rows]
        with serving(Path(folder, "docs")) as (client, server), ThreadPoolExecutor(callers) as pool:
            alone = statistics.median(send(client, server, row).seconds for row in rows[:_ALONE])
            started = time.perf_counter()
            replies = list(pool.map(lambda row: send(client, server, row), rows[_ALONE:]))
            rate = requests / (time.perf_counter() - started)

    percentiles = statistics.quantiles([reply.seconds for reply in replies], n=100, method="inclusive")
    lost, claims = sum(not reply.claims for reply in replies), sum(reply.claims for reply in replies)
    quarters = [replies[requests * number // 4 : requests * (number + 1) // 4] for number in range(4)]
    peaks = [max(reply.megabytes for reply in quarter) for quarter in quarters]
    print(f"{requests} requests with {claims:,} claims from {callers} callers: {lost} lost")
    print(f"median {percentiles[49]:.2f} s, 95th percentile {percentiles[94]:.2f} s; one caller alone {alone:.2f} s")
    print(f"{rate:.1f} requests a second, x{rate * alone:.2f} those of one caller")
    print(f"memory by quarter: {', '.join(f'{peak:.0f}' for peak in peaks)} MB, x{peaks[-1] / peaks[0]:.2f}")
    sys.exit(1 if lost else 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=200)
    parser.add_argument("--callers", type=int, default=8)
    parser.add_argument("--sentences", type=int, default=1, help="in each answer, with about four details each")
    main(**vars(parser.parse_args()))
