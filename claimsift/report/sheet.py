"""One row a claim, for spreadsheets."""

import json
import tempfile
from collections.abc import Collection, Iterable, Iterator, Mapping
from os import PathLike
from typing import Any

from claimsift.decisions import sheets
from claimsift.errors import InputError
from claimsift.readers.catalogue import key_of
from claimsift.records import Claim, Report
from claimsift.report.changes import changes
from claimsift.report.tables import Column, write_table
from claimsift.report.text import as_text, one_line, outcome, review_note, why

COLUMNS = {
    "id": Column(14),
    "subject": Column(22),
    "verdict": Column(12),
    "claim": Column(48),
    "answer_says": Column(22),
    "correction": Column(22),
    "explanation": Column(48),
    sheets.DECISION: Column(14, choices=sheets.WORDS),
    sheets.REASON: Column(26),
    sheets.REVIEWER: Column(14),
    "quote": Column(40),
    "location": Column(26),
    "link": Column(40),
    "source": Column(26),
    "reason": Column(16),
    "support": Column(9),
    "passed": Column(9),
    "answer_url": Column(26),
    "suggestion": Column(60),
    "decided_by": Column(12),
    "review": Column(26),
    sheets.KEY: Column(14),
}
_TAKEN = {key_of(name) for name in COLUMNS}


class ChosenColumns:
    """Those of the input's columns that a flag names, in any case or spacing. None names them all."""

    def __init__(self, names: Iterable[str] | None, flag: str) -> None:
        self._wanted = None if names is None else {key_of(name): name for name in names}
        self._flag = flag
        self._keys: dict[str, str] = {}  # of every column so far, by its name

    def among(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        self._keys |= {name: key_of(name) for name in fields if name not in self._keys}
        return {name: value for name, value in fields.items() if self._is_wanted(name)}

    def found(self) -> list[str]:
        """Once the whole run has been seen: the chosen columns. A name that matched none is refused."""
        for key, name in (self._wanted or {}).items():
            if key not in self._keys.values():
                others = one_line(", ".join(self._keys), 500) or "no other columns"
                raise InputError(f"{self._flag} {name}: the run has no such column. It has {others}.")
        return list(filter(self._is_wanted, self._keys))

    def _is_wanted(self, name: str) -> bool:
        return self._wanted is None or self._keys[name] in self._wanted


def write_claims(
    reports: Iterable[Report],
    path: str | PathLike[str],
    only: Collection[str] = (),
    columns: Iterable[str] | None = None,
) -> int:
    """Write the claims, or `only` those with the given verdicts, and return how many rows that made.

    The input's other columns follow the fixed ones: all of them, or those that `columns` names.
    """
    added, written = ChosenColumns(columns, "--columns"), 0
    # The header needs every report's metadata, so the rows wait on disk and memory stays flat.
    with tempfile.TemporaryFile("w+", encoding="utf-8") as spool:
        for report in reports:
            for row in rows_of(report, added.among(report.metadata), only):
                spool.write(json.dumps(row) + "\n")
                written += 1
        spool.seek(0)
        write_rows(path, COLUMNS, added.found(), map(json.loads, spool))
    return written


def write_rows(
    path: str | PathLike[str], fixed: Iterable[str], added: Iterable[str], rows: Iterable[dict[str, Any]]
) -> None:
    """Write some of the `fixed` columns of `rows_of`, and then the `added` ones of the input."""
    columns = {name: COLUMNS[name] for name in fixed} | {_heading(name): Column() for name in added}
    write_table(path, columns, ([row.get(name) for name in columns] for row in rows))


def rows_of(report: Report, metadata: Mapping[str, Any], only: Collection[str]) -> Iterator[dict[str, Any]]:
    shared = {
        "id": None if report.id is None else str(report.id),
        "subject": report.subject,
        "passed": {True: "yes", False: "no", None: None}[report.passed],
        "answer_url": report.url,
        **{_heading(name): _scalar(value) for name, value in metadata.items()},
    }
    if report.error is not None and (not only or "error" in only):
        yield {**shared, "verdict": "error", "explanation": report.error}
    unfixed = changes(report).unfixed
    for claim in report.claims:
        if not only or outcome(claim) in only:
            suggestion = report.suggestion if claim.verdict == "refuted" and claim not in unfixed else None
            yield {**shared, **_claim_cells(claim, report), "suggestion": suggestion}


def _heading(name: str) -> str:
    return f"metadata.{name}" if key_of(name) in _TAKEN else name


def _claim_cells(claim: Claim, report: Report) -> dict[str, Any]:
    cells = {
        "subject": claim.subject or report.subject,
        "verdict": outcome(claim),
        "claim": claim.statement,
        "answer_says": report.answer[slice(*claim.span)] if claim.span else None,
        "correction": claim.correction,
        "explanation": why(claim),
        "reason": claim.reason,
        "support": None if claim.support is None else round(claim.support, 3),
        "decided_by": claim.decided_by,
        "review": review_note(claim),
        sheets.KEY: sheets.key_for(claim),
    }
    if claim.evidence:
        first = claim.evidence[0]
        cells |= {"quote": first.quote, "location": first.location, "link": first.url, "source": first.source}
    return cells


def _scalar(value: Any) -> Any:
    return value if value is None or type(value) in (int, float) else as_text(value)
