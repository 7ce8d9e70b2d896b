"""The rows of one run, and what can be known of them before it starts."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from claimsift.batch.lines import as_line
from claimsift.readers.answers.given_rows import as_row
from claimsift.records import Report, Row


@dataclass(frozen=True)
class Answers:
    rows: Iterator[Row]
    total: int | None  # unknown for a stream, as is `sha256`
    sha256: str | None
    needs_a_source: bool  # there are answers, and none brings a context

    def signed(self, reports: Iterator[Report]) -> Iterator[Report]:
        """Each report names its input, so that a changed one is never resumed."""
        for report in reports:
            report.run.input_sha256 = self.sha256
            yield report


def survey(read: Callable[[], Iterator[Row]], *, is_stream: bool = False) -> Answers:
    """Read a file through once, so that it fails before any work is done. Of a stream, look at the first row."""
    rows = map(as_row, read())
    head = list(islice(rows, 1)) if is_stream else []
    digest, total, has_context = hashlib.sha256(), 0, set()
    for row in head if is_stream else rows:
        total += 1
        digest.update(as_line(row.model_copy(update={"error": None})))  # an error spells out the file's path
        if row.error is None and (row.answer.strip() or row.claims):
            has_context.add(row.context is not None)
    if is_stream:
        return Answers(chain(head, rows), None, None, has_context == {False})
    return Answers(map(as_row, read()), total, digest.hexdigest(), has_context == {False})
