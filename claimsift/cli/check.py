"""The `check` command."""

from collections import Counter
from itertools import tee
from pathlib import Path
from typing import Annotated

import typer

from claimsift.cli.options import with_settings
from claimsift.cli.output import Out, Progress, new_lines, protect_inputs, say, warner
from claimsift.settings import Settings


@with_settings(without=("Web search", "What to check", "The gate", "Reviewers"))
def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Rows with doc, claim and id; - for standard input.")],
    out: Out = None,
    *,
    settings: Settings,
) -> None:
    """Judge each claim against its own document, of any length, and write a JSON line for each."""
    from claimsift.agent.pairs import CheckedPair, check_pairs
    from claimsift.batch.lines import as_line
    from claimsift.readers.answers.pair_rows import read_pairs

    protect_inputs(out, file)
    warn = warner()
    total = sum(1 for _ in read_pairs(file, warn)) if file != "-" and Path(file).is_file() else None
    pairs, ahead = tee(read_pairs(file, warn))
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
