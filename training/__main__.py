"""Fit all that ships in claimsift/models/fitted: `python -m training --outside FOLDER`. README.md explains it."""

import argparse
import tempfile
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from claimsift.models import heads
from training.job import Job

# Each step and its module, in order. Those in `fits` need little but PyTorch, so they can run on another machine.
_STEPS = {
    "words": "examples",
    "tagger": "fits",
    "ranking": "examples",
    "readings": "examples",
    "second": "fits",
    "first": "fits",
    "scores": "trial",
    "calibration": "calibration",
}


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("--marked", type=Path, default=Path(__file__).parent / "data", help="our marked answers")
    parser.add_argument("--outside", type=Path, help="a folder of other labelled sets")
    parser.add_argument("--out", type=Path, default=heads.FOLDER, help="where the fitted files go")
    parser.add_argument("--work", type=Path, help="keep the examples here, and reuse those that are there")
    parser.add_argument("--steps", nargs="+", choices=list(_STEPS), default=list(_STEPS))
    parser.add_argument("--leave-out", default="", help="a regular expression for groups that no head may see")
    parser.add_argument("--tokens", type=int, help="let each judge read only so much, once, as a CPU can")
    parser.add_argument("--further", action="store_true", help="start from the heads that are in --out")
    parser.add_argument("--limit", type=int, help="a quick trial: so many files, and the smallest model for all")
    options = vars(parser.parse_args(arguments))
    steps = options.pop("steps")
    if options["limit"] and options["out"] == heads.FOLDER:
        parser.error("--limit would replace the shipped heads with a trial's. Give --out FOLDER.")
    with tempfile.TemporaryDirectory() as scratch:
        job = Job(**options | {"work": options["work"] or Path(scratch)})
        job.out.mkdir(parents=True, exist_ok=True)
        heads.FOLDER = job.out  # each step runs on what the earlier ones have fitted
        for step, module in _STEPS.items():
            if step in steps:
                getattr(import_module(f"training.{module}"), step)(job)


if __name__ == "__main__":
    main()
