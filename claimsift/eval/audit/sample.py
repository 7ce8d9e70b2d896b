"""A sample of a run's claims, as a sheet to label."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from claimsift.decisions.ledger import unreviewed
from claimsift.errors import InputError
from claimsift.eval.inputs import File
from claimsift.records import Claim, Report
from claimsift.report.load import load_reports
from claimsift.report.sheet import COLUMNS
from claimsift.report.tables import Column, write_table

_HEADER = ["claim", "label", "found_in", "subject", "question", "quote", "link", "context", "id", "sample_key"]


@dataclass(frozen=True)
class SampleKey:
    """How a claim was drawn. It is one cell, so that it survives sorting, and no spreadsheet reads it as a number."""

    answer: int  # the report's place in the run
    stratum: int
    population: int  # how many claims of the run are in that stratum

    def __str__(self) -> str:
        return f"v1-a{self.answer}-s{self.stratum}-n{self.population}"

    @classmethod
    def parse(cls, text: str, place: str) -> Self:
        if not (match := re.fullmatch(r"v1-a(\d{1,12})-s(\d)-n([1-9]\d{0,11})", text.strip())):
            raise InputError(f"{place}: its sample_key is {text!r:.60}. Restore what `claimsift eval sample` wrote.")
        return cls(*map(int, match.groups()))


def write_sample(run: File, out: File, *, size: int = 300, seed: int = 0) -> int:
    """Write up to `size` claims to a CSV or XLSX file, without their verdicts, and return how many.

    Rare verdicts are drawn more often than they occur. `evaluate_verifier` allows for that.
    """
    if size < 4:
        raise InputError(f"size is {size}. Give 4 or more, so that each kind of verdict can be drawn.")
    if Path(out).suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{out} names no format. End it in .csv or .xlsx.")
    if Path(out).is_file() and Path(out).stat().st_size:
        raise InputError(f"{out} exists, and may hold labels. Choose another name, or remove it.")
    generator = random.Random(seed)
    reservoirs, populations = _reservoirs(run, size, generator)
    if not populations:
        raise InputError(f"{run} has no claim with a verdict. Give the file that `claimsift verify --out` wrote.")
    rows = [
        [*cells, str(SampleKey(answer, stratum, populations[stratum]))]
        for stratum, quota in _quotas(populations, size).items()
        for answer, cells in generator.sample(reservoirs[stratum], quota)
    ]
    generator.shuffle(rows)  # so that the top of the sheet is a fair sample too
    write_table(out, {name: COLUMNS.get(name, Column()) for name in _HEADER}, rows)
    return len(rows)


def _stratum(claim: Claim) -> int:
    if claim.verdict == "refuted":
        return 1 if claim.decided_by == "values" else 2
    return 3 if claim.verdict == "supported" else 4


def _reservoirs(
    run: File, size: int, generator: random.Random
) -> tuple[dict[int, list[tuple[int, list[Any]]]], Counter[int]]:
    """A uniform sample of each stratum, and the strata's sizes, in one pass over a run of any length."""
    reservoirs: dict[int, list[tuple[int, list[Any]]]] = defaultdict(list)
    populations: Counter[int] = Counter()
    for answer, report in enumerate(load_reports(run), 1):
        for claim in map(unreviewed, report.claims):
            if claim.verdict:
                populations[stratum := _stratum(claim)] += 1
                seen = populations[stratum]
                slot = seen - 1 if seen <= size else generator.randrange(seen)
                if slot < size:
                    reservoirs[stratum][slot : slot + 1] = [(answer, _cells(claim, report))]
    return reservoirs, populations


def _quotas(populations: Mapping[int, int], size: int) -> dict[int, int]:
    """Equal shares. What a small stratum cannot fill goes to the larger ones."""
    quotas: dict[int, int] = {}
    for stratum in sorted(populations, key=lambda stratum: (populations[stratum], stratum)):
        quotas[stratum] = min(populations[stratum], (size - sum(quotas.values())) // (len(populations) - len(quotas)))
    return quotas


def _cells(claim: Claim, report: Report) -> list[Any]:
    quote, link = next(((e.quote, e.url or e.source) for e in claim.evidence), (None, None))
    context = [item.model_dump(exclude_none=True) for item in report.context or []]
    return [
        claim.statement,
        None,
        None,
        claim.subject or report.subject,
        report.question,
        quote,
        link,
        None if report.context is None else json.dumps(context, ensure_ascii=False),
        None if report.id is None else str(report.id),
    ]
