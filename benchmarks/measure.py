"""Time and memory of whole processes, for the benchmarks. Linux and macOS."""

import json
import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

CLAIMSIFT = (sys.executable, "-m", "claimsift")


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the peak resident memory
    processor_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def run(command: Sequence[str], *arguments: object, cached: bool = False) -> Cost:
    """Any status but 0 ends the benchmark, since a run with errors may be fast for the wrong reason."""
    environment = os.environ | {"CLAIMSIFT_NO_CACHE": "0" if cached else "1"}
    whole = [*command, *map(str, arguments)]
    started = time.perf_counter()
    with subprocess.Popen(whole, env=environment, stdout=sys.stderr) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"`{' '.join(whole)}` exited with status {process.returncode}.")
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    return Cost(time.perf_counter() - started, gigabytes, usage.ru_utime + usage.ru_stime)


def verify(rows: Path, index: Path, *options: object, command: Sequence[str] = CLAIMSIFT, cached: bool = False) -> Cost:
    """The reports go into out.jsonl, beside the rows."""
    return run(command, "verify", rows, "--index", index, "--out", rows.with_name("out.jsonl"), *options, cached=cached)


def verdicts(folder: Path) -> str:
    """What the last run decided, to show that it did its work."""
    with (folder / "out.jsonl").open(encoding="utf-8") as lines:
        counts = Counter(str(claim["verdict"]) for line in lines for claim in json.loads(line)["claims"])
    return ", ".join(f"{number:,} {verdict}" for verdict, number in counts.most_common())


def prepare_models(*options: str) -> Cost:
    """Have the models downloaded and converted. The sentence is refuted, so the large model is needed too."""
    answer, context = "The shop closes at noon.", "The shop closes at dusk. It is small."
    return run(CLAIMSIFT, "verify", "--text", answer, "--context", context, *options)
