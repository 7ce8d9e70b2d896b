"""A finished run held against today's sources: which have changed or gone, and which verdicts have moved."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from claimsift.indexing.index import Index
from claimsift.indexing.sources import SourceEntry, is_gone, is_url
from claimsift.records import Claim, Evidence, Report, Row
from claimsift.retrievers.routing import INDEX

State = Literal["unchanged", "changed", "gone", "changed since it was indexed", "deleted since it was indexed"]


class Cited(NamedTuple):
    source: str
    state: State
    claims: int


class Move(NamedTuple):
    """A claim before and after. One side is None if the answer is now split differently."""

    before: Claim | None
    after: Claim | None


def cited_sources(reports: Iterable[Report], index: Index) -> list[Cited]:
    """Every indexed source that the run cites. A file is also compared with the index's copy of it."""
    citing: Counter[str] = Counter()
    hashes: dict[str, set[str | None]] = {}
    for claim in (claim for report in reports for claim in report.claims):
        own = {evidence.source: evidence.sha256 for evidence in claim.evidence if _is_from_index(evidence, claim)}
        citing.update(own.keys())
        for source, sha256 in own.items():
            hashes.setdefault(source, set()).add(sha256)
    entries = index.store.entries()
    by_name, by_content = {entry.name: entry for entry in entries}, {entry.sha256: entry for entry in entries}
    cited = []
    for source, claims in sorted(citing.items()):
        # The same file has another name in an index that was built from another folder.
        entry = by_name.get(source) or next((by_content[h] for h in hashes[source] if h in by_content), None)
        state: State = "gone" if entry is None else _state(entry, hashes[source], index.path)
        cited.append(Cited(source, state, claims))
    return cited


def _is_from_index(evidence: Evidence, claim: Claim) -> bool:
    own = [search for search in claim.searches if search.retriever.startswith(INDEX)]
    is_listed = any((evidence.url or evidence.source) in search.results for search in own)
    return bool(own) and (is_listed or len(own) == len(claim.searches))


def _state(entry: SourceEntry, cited: set[str | None], index_folder: Path) -> State:
    if not is_url(entry.location):
        path = next((place for place in (entry.beside(index_folder), entry.location) if not is_gone(place)), None)
        if path is None:
            return "deleted since it was indexed"
        try:
            with Path(path).open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != entry.sha256:
                    return "changed since it was indexed"
        except OSError:
            pass  # the index's copy is all there is to go by
    return "unchanged" if cited == {entry.sha256} else "changed"


def row_of(report: Report) -> Row | None:
    """The row that a report came from, unless it was unreadable or left out by sampling."""
    if report.unchecked or (report.error is not None and not report.answer):
        return None
    given = [claim.text for claim in report.claims if claim.span is None]
    fields = {name: getattr(report, name) for name in Row.model_fields.keys() - {"claims", "error"}}
    return Row(**fields, claims=given if given and len(given) == len(report.claims) else None)


def moves(before: Report, after: Report) -> Iterator[Move]:
    """Claims are paired by their place in the answer, since their wording follows the sources' names."""
    old, new = _by_place(before), _by_place(after)
    for place in old | new:
        was, now = old.get(place), new.get(place)
        if was is None or now is None or (was.verdict, bool(was.error)) != (now.verdict, bool(now.error)):
            yield Move(was, now)


def _by_place(report: Report) -> dict[object, Claim]:
    seen: Counter[object] = Counter()
    claims: dict[object, Claim] = {}
    for claim in report.claims:
        seen[claim.span] += 1
        claims[claim.span, seen[claim.span]] = claim
    return claims
