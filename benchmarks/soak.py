"""Kill indexing, verifying and resuming at seeded moments, and check that nothing is lost.

After each kill the index must open with every source whole, in its old or its new form, and index to the same state as
an undisturbed run. The resumed output must have every row once, in order, with an undisturbed run's verdicts.
The exit status is 1 if any moment fails.
"""

import argparse
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random

from catalogue import make_products, write_catalogue
from measure import CLAIMSIFT, prepare_models
from typer.testing import CliRunner

from claimsift import Index
from claimsift.cli.app import app
from claimsift.indexing.database import DATABASE_NAME

_PRODUCTS, _ROWS = 16, 12


class Soak:
    """The commands that are killed are real processes. Those that clear up run in this one, whose models are loaded."""

    def __init__(self, folder: Path, seed: int) -> None:
        write_catalogue(folder, _PRODUCTS, _ROWS, seed)
        self.folder, self.out, self.scratch = folder, folder / "out" / "run.jsonl", folder / "scratch.index"
        self.index = ["index", folder / "docs", "--index", self.scratch]
        self.verify = ["verify", folder / "rows.jsonl", "--index", folder / "old.index", "--out", self.out]
        self.verify += ["--batch-size", "1"]
        _finish(self.index)
        self.old = _contents(self.scratch)
        shutil.copytree(self.scratch, folder / "old.index")
        self.verify_seconds = _kill(self.verify, self.out.exists, float("inf"), signal.SIGKILL)
        self.reference = self.out.read_bytes()

        pages = sorted((folder / "docs").iterdir())
        for page, product in zip(pages[::2], make_products(_PRODUCTS, seed + 1)[::2], strict=True):
            page.write_text(product.page, encoding="utf-8")
        pages[1].unlink()
        shutil.rmtree(self.scratch)
        self.index_seconds = _kill(self.index, self.scratch.exists, float("inf"), signal.SIGKILL)
        self.new = _contents(self.scratch)

    def indexing(self, random: Random, stop: signal.Signals) -> bool:
        shutil.rmtree(self.scratch)
        if random.random() < 0.5:  # a refresh, and otherwise a first build
            shutil.copytree(self.folder / "old.index", self.scratch)
        began = (self.scratch / f"{DATABASE_NAME}-wal").exists
        was_killed = not _kill(self.index, began, random.uniform(0, self.index_seconds), stop)
        for source, passages in _contents(self.scratch).items():
            assert passages in (self.old.get(source), self.new.get(source)), f"{source} is not whole"
        _finish(self.index)
        assert _contents(self.scratch) == self.new, "indexing again gave another state"
        return was_killed

    def verifying(self, random: Random, stop: signal.Signals) -> bool:
        shutil.rmtree(self.out.parent)
        was_killed = not _kill(self.verify, self.out.exists, random.uniform(0, self.verify_seconds), stop)
        if random.random() < 0.3:  # a line torn by a full disk or a power cut
            os.truncate(self.out, max(0, self.out.stat().st_size - random.randint(1, 2000)))
        self._resume()
        return was_killed

    def resuming(self, random: Random, stop: signal.Signals) -> bool:
        """From a file that is short of its last rows, and in which many rows have errors."""
        reports = [json.loads(line) for line in self.reference.splitlines()[:-2]]
        failed = [
            report | {"claims": [], "error": "An outage."} if random.random() < 0.7 else report for report in reports
        ]
        shutil.rmtree(self.out.parent)
        self.out.parent.mkdir()
        self.out.write_text("".join(json.dumps(report) + "\n" for report in failed), encoding="utf-8")
        began = self.out.with_name(f".{self.out.name}.unfinished").exists
        was_killed = not _kill([*self.verify, "--resume"], began, random.uniform(0, self.verify_seconds), stop)
        self._resume()
        return was_killed

    def _resume(self) -> None:
        _finish([*self.verify, "--resume"])
        assert _verdicts(self.out.read_bytes()) == _verdicts(self.reference), "the resumed output differs"
        assert list(self.out.parent.iterdir()) == [self.out], "other files were left behind"


def _kill(arguments: list[object], began: Callable[[], bool], delay: float, stop: signal.Signals) -> float:
    """Stop the command `delay` seconds into its work. If it finishes sooner, return how long the work took, else 0."""
    with subprocess.Popen(
        [*CLAIMSIFT, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    ) as process:
        while process.poll() is None and not began():
            time.sleep(0.002)
        started = time.monotonic()
        while process.poll() is None and time.monotonic() - started < delay:
            time.sleep(0.002)
        process.send_signal(stop)
        said = process.communicate()[1].decode(errors="replace")
    assert process.returncode in (0, 130, -stop) and "Traceback" not in said, f"status {process.returncode}: {said}"
    return time.monotonic() - started if process.returncode == 0 else 0


def _finish(arguments: list[object]) -> None:
    result = CliRunner().invoke(app, list(map(str, arguments)))
    assert result.exit_code == 0, f"`{arguments[0]}` failed: {result.exception!r} {result.output}"


def _contents(path: Path) -> dict[str, list[str]]:
    with Index(path) as index:
        contents = {each.source: [p.text for p in index.passages(each.source)] for each in index.sources()}
        assert not contents or index.search("battery capacity"), "a search finds nothing"
    with closing(sqlite3.connect(path / DATABASE_NAME)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchone() == ("ok",), "SQLite finds damage"
    return contents


def _verdicts(lines: bytes) -> list[object]:
    reports = map(json.loads, lines.splitlines())
    return [(report["id"], [(claim["text"], claim["verdict"]) for claim in report["claims"]]) for report in reports]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--moments", type=int, default=100)
    parser.add_argument("--first", type=int, default=0, help="the number of the first moment")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    os.environ["CLAIMSIFT_NO_CACHE"] = "1"
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children
    prepare_models()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(Path(folder), options.seed)
        for moment in range(options.first, options.first + options.moments):
            random = Random(f"{options.seed} moment {moment}")
            trial = (soak.indexing, soak.verifying, soak.indexing, soak.resuming, soak.verifying)[moment % 5]
            stop = signal.SIGKILL if random.random() < 0.8 else signal.SIGINT
            try:
                while not trial(random, stop):  # it had finished before the moment came
                    pass
                outcome = "ok"
            except Exception as error:
                outcome = f"FAILED: {error!r}"
            outcomes[outcome] += 1
            print(f"moment {moment}: {stop.name} while {trial.__name__}: {outcome}", flush=True)
    print(f"{outcomes['ok']} of {options.moments} moments lost nothing.")
    sys.exit(outcomes["ok"] != options.moments)


if __name__ == "__main__":
    main()
