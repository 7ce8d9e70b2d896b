"""Going on from what an output file already holds.

Rows that are tried again lie among rows that stay, so they go into a second version of the file, which takes the
first one's place when it is complete. After a crash at any moment, `mend` finishes that step.
"""

import json
import shutil
from collections.abc import Generator, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn

from claimsift import __version__
from claimsift.agent.provenance import verdict_settings
from claimsift.agent.verifier import Verifier
from claimsift.batch.answers import Answers
from claimsift.batch.lines import OutFile, as_line
from claimsift.errors import InputError
from claimsift.files import companion
from claimsift.gate import apply_gate
from claimsift.records import Report, Row, Run

_AFRESH = "or leave out --resume to start afresh."
_OPENING = b'{"schema_version"'


class Resumption:
    """Making one reads the input as far as the file goes, and refuses unless both belong to the same run."""

    def __init__(self, file: OutFile, answers: Answers, verifier: Verifier) -> None:
        self._file, self._answers, self._verifier = file, answers, verifier
        self.kept = 0
        self.failed: dict[int, Row] = {}  # by position; no other rows are held in memory
        self._gate_moved = False
        mend(file)
        index = verifier.index.store.fingerprint() if verifier.index else None
        settings, decisions = verdict_settings(verifier.settings), verifier.ledger.fingerprint
        now = Run(version=__version__, settings=settings, index=index, decisions=decisions)
        for position, report in enumerate(_reports_in(file.path)):
            _compare_runs(file.path, report.run, now)
            row = next(answers.rows, None)
            if row is None or not _is_report_of(report, row):
                _refuse(file.path, f"the input has changed at row {position + 1:,}. Restore it,")
            if len({report.run.input_sha256, answers.sha256} - {None}) > 1:
                _refuse(file.path, "the input has changed. Restore it,")
            if report.has_errors:
                self.failed[position] = row
            else:
                self.kept += 1
                gate = report.passed, report.failures
                apply_gate(report, verifier.settings)
                self._gate_moved |= gate != (report.passed, report.failures)

    def complete(self) -> Generator[tuple[Report, bool], None, None]:
        """Bring the file to its end. Yield each of its reports, with whether it is new."""
        with self._file.unfinished():
            _cut_torn_line(self._file.path)
            if self.failed or self._gate_moved:
                try:
                    yield from self._rewritten()
                except BaseException:
                    with suppress(OSError):  # on a full disk, the next run does it
                        mend(self._file)
                    raise
                mend(self._file)
            else:
                yield from ((report, False) for report in _reports_in(self._file.path))
            with self._file.opened(append=True) as lines:
                for report in self._verified(self._answers.rows):
                    lines.write(as_line(report))
                    yield report, True

    def _rewritten(self) -> Iterator[tuple[Report, bool]]:
        retried = self._verified(self.failed.values())
        with self._file.opened(_second_version(self._file)) as lines:
            for position, old in enumerate(_reports_in(self._file.path)):
                report = next(retried) if position in self.failed else old
                apply_gate(report, self._verifier.settings)
                lines.write(as_line(report))
                yield report, report is not old

    def _verified(self, rows: Iterable[Row]) -> Iterator[Report]:
        return self._answers.signed(self._verifier.verify_many(rows))


def mend(file: OutFile) -> None:
    """If a second version was begun, give it the remaining lines of the first, and put it in place."""
    second = _second_version(file)
    if not second.exists():
        return
    if not file.path.exists():  # the user has discarded the run
        second.unlink()
        return
    written = _cut_torn_line(second)
    with file.path.open("rb") as first, second.open("ab") as target:
        target.writelines(islice(first, written, None))
    shutil.copymode(file.path, second)
    second.replace(file.path.resolve())


def _second_version(file: OutFile) -> Path:
    return companion(file.path, "resumed")


def _reports_in(path: Path) -> Iterator[Report]:
    """All but a torn last line."""
    if not path.exists():
        return
    with path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            is_ours = _OPENING.startswith(line[: len(_OPENING)])
            if not line.endswith(b"\n") and (number > 1 or is_ours):
                return
            try:
                report = Report.model_validate(json.loads(line))
            except (ValueError, RecursionError):
                report = None
            if report is None or "schema_version" not in report.model_fields_set:
                _refuse(path, f"line {number:,} is not a report. Remove it and all that follows it,")
            yield report


def _cut_torn_line(path: Path) -> int:
    """Return the number of whole lines."""
    if not path.exists():
        return 0
    whole = size = 0
    with path.open("r+b") as file:
        for line in file:
            if line.endswith(b"\n"):
                whole, size = whole + 1, size + len(line)
        file.truncate(size)
    return whole


def _compare_runs(path: Path, then: Run, now: Run) -> None:
    if then.version != now.version:
        _refuse(path, f"it was written by claimsift {then.version}. Use that release,")
    if changed := changed_settings(then.settings, now.settings):
        _refuse(path, f"settings that affect verdicts have changed: {changed}. Give the same ones,")
    if then.index != now.index:
        _refuse(path, "the index or its documents have changed. Restore them,")
    if then.decisions != now.decisions:
        _refuse(path, "the decisions have changed. Give the --decisions file as it was,")


def changed_settings(then: dict[str, Any], now: dict[str, Any]) -> str:
    names = [name for name in then | now if then.get(name) != now.get(name)]
    was = {name: f"was {then.get(name, 'not set')}" for name in names} | {"private_terms": "held other terms"}
    return ", ".join(f"--{name.replace('_', '-')} {was[name]}" for name in names)


def _is_report_of(report: Report, row: Row) -> bool:
    shared = {"id", "answer", "question", "subject", "context", "private", "url"}
    given = [claim.text for claim in report.claims if claim.span is None]
    claims_agree = row.claims is None or report.unchecked or report.error is not None or given == row.claims
    return (
        claims_agree
        and report.history == row.history
        and report.model_dump(include=shared) == row.model_dump(include=shared)
    )


def _refuse(path: Path, why: str) -> NoReturn:
    raise InputError(f"{path} cannot be resumed: {why} {_AFRESH}")
