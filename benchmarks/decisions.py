"""What a large decisions file adds to a run of `verify`.

Whole processes are timed in turn, without the file and with it. That difference is smaller than a busy machine's
noise, so the file's own work is timed too: reading it, and applying it to the run's reports.
"""

import argparse
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from catalogue import write_catalogue
from measure import CLAIMSIFT, prepare_models, run, verify

from claimsift import load_reports
from claimsift.decisions.file import update_file
from claimsift.decisions.ledger import Ledger
from claimsift.decisions.lessons import Decision


def write_decisions(reports: Path, file: Path, total: int) -> None:
    """One for every claim of the run, and the rest for the same details of other subjects."""
    claims = [claim for report in load_reports(reports) for claim in report.claims]
    own = list({made.identity: made for made in map(Decision.accepting, claims) if made}.values())
    others = (made.model_copy(update={"subject": f"{made.subject} {n}"}) for n, made in enumerate(cycle(own)))
    update_file(file, [*own, *islice(others, max(total - len(own), 0))])


def seconds_of_own_work(reports: Path, file: Path) -> float:
    finished = list(load_reports(reports))
    started = time.process_time()
    ledger = Ledger.read(file)
    for report in finished:
        ledger.apply(report)
    return time.process_time() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--decisions", type=int, default=10_000)
    parser.add_argument("--rows", type=int, default=200)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    prepare_models()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rows, index, out, file = (folder / name for name in ("rows.jsonl", "index", "out.jsonl", "decisions.jsonl"))
        write_catalogue(folder, options.rows, options.rows, 0, None)
        run(CLAIMSIFT, "index", folder / "docs", "--index", index)
        plain, decided, own = [], [], []
        for _ in range(options.repeats):
            plain.append(verify(rows, index).seconds)
            if not file.exists():
                write_decisions(out, file, options.decisions)
            own.append(seconds_of_own_work(out, file))
            decided.append(verify(rows, index, "--decisions", file).seconds)
        applied = sum(claim.review is not None for report in load_reports(out) for claim in report.claims)
    without, within, work = map(statistics.median, (plain, decided, own))
    print(f"{options.rows:,} descriptions and {options.decisions:,} decisions, which settle {applied:,} claims")
    print(f"whole process: {without:.1f} s without, {within:.1f} s with, a ratio of {within / without:.3f}")
    print(f"reading and applying them: {work:.2f} s, which is {work / without:.1%} of the run without")


if __name__ == "__main__":
    main()
