"""The `check` command."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, tee
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import typer

from claimsift.cli.options import with_settings
from claimsift.cli.output import Out, Progress, new_lines, protect_inputs, say
from claimsift.errors import InputError
from claimsift.settings import Settings

_DOC_COLUMNS = ("doc", "document")


class _Pair(NamedTuple):
    id: Any
    doc: str = ""
    claim: str = ""
    error: str | None = None


@with_settings(without=("Web search", "What to check", "The gate"))
def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows with doc, claim and id; - for standard input.")],
    out: Out = None,
    *,
    settings: Settings,
) -> None:
    """Judge each claim against its own document, of any length, and write a JSON line for each."""
    from claimsift.agent.pairs import CheckedPair, check_pairs
    from claimsift.batch.lines import as_line

    protect_inputs(out, file)
    total = sum(1 for _ in _pairs(file)) if file != "-" and Path(file).is_file() else None
    pairs, ahead = tee(_pairs(file))
    findings = check_pairs(((pair.doc, pair.claim) for pair in ahead if pair.error is None), settings)
    counts: Counter[str | None] = Counter()
    with new_lines(out) as lines, Progress("Checked", total, shares_screen=out is None) as progress:
        for pair in pairs:
            row = CheckedPair(id=pair.id, **({"error": pair.error} if pair.error else dict(next(findings))))
            lines.write(as_line(row))
            counts[row.verdict] += 1
            progress.advance()
    say(
        f"Claims: {counts['supported']:,} supported, {counts['refuted']:,} refuted, "
        f"{counts['no_evidence']:,} with no evidence, {counts[None]:,} with errors."
    )
    raise typer.Exit(3 if counts[None] else 0)


def _pairs(file: str) -> Iterator[_Pair]:
    """Raises at once if the file as a whole is unusable."""
    from claimsift.readers.answers.files import read_records

    records = read_records(file, expected=(*_DOC_COLUMNS, "claim", "id"))
    head = list(islice(records, 20))
    columns = list(dict.fromkeys(name for record in head for name in record.fields))
    names = {name.strip().lower() for name in columns}
    if not columns:
        raise InputError(head[0].error or f"{head[0].place}: it is empty. Each row needs a doc and a claim.")
    if "claim" not in names or names.isdisjoint(_DOC_COLUMNS):
        listed = ", ".join(repr(name[:60]) for name in columns[:60])
        raise InputError(f"{file} needs the columns 'doc' and 'claim', and has {listed}. Rename them.")
    return (_pair(record.place, record.fields, record.error) for record in chain(head, records))


def _pair(place: str, given: dict[str, Any], error: str | None) -> _Pair:
    fields = {name.strip().lower(): value for name, value in given.items()}
    doc, claim = next((fields[name] for name in _DOC_COLUMNS if name in fields), None), fields.get("claim")
    if isinstance(doc, list) and all(isinstance(part, str) for part in doc):
        doc = "\n\n".join(doc)
    elif isinstance(doc, dict | list):
        doc = json.dumps(doc, ensure_ascii=False)
    if not error and isinstance(doc, str) and isinstance(claim, str) and claim.strip():
        return _Pair(fields.get("id"), doc, claim)
    missing = "claim" if isinstance(doc, str) else "doc"
    return _Pair(fields.get("id"), error=error or f"{place}: it has no text as its {missing!r}. Fill it in.")
