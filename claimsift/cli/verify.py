"""The `verify` command."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimsift.cli.options import Docs, IndexFolder, open_verifier, with_settings
from claimsift.cli.output import (
    Out,
    Progress,
    console,
    exit_status,
    is_standard,
    new_lines,
    protect_inputs,
    say,
    warner,
)
from claimsift.errors import ClaimsiftError, InputError
from claimsift.settings import Settings

if TYPE_CHECKING:
    from claimsift.agent.verifier import Verifier
    from claimsift.batch.answers import Answers
    from claimsift.records import Row
    from claimsift.report.terminal import Totals

Column = Annotated[str | None, typer.Option(metavar="NAME", rich_help_panel="Columns, if their names are unusual")]


@with_settings()
def verify(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE", help="Answers in CSV, TSV, XLSX, XLS, ODS, JSON, JSON Lines or text; - for standard input."
        ),
    ] = None,
    text: Annotated[str | None, typer.Option(help="One answer, in place of FILE.")] = None,
    question: Annotated[str | None, typer.Option(help="The question, for answers that bring none.")] = None,
    subject: Annotated[str | None, typer.Option(help="The subject, for answers that bring none.")] = None,
    context: Annotated[
        list[str] | None, typer.Option(help="A passage to judge against, for answers that bring none. May be repeated.")
    ] = None,
    index: IndexFolder = None,
    docs: Docs = None,
    out: Out = None,
    as_json: Annotated[bool, typer.Option("--json", help="Write the JSON lines to standard output.")] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from what --out holds, and retry errors.")] = False,
    ray: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run the batches on this Ray cluster.")] = None,
    answer_column: Column = None,
    id_column: Column = None,
    subject_column: Column = None,
    question_column: Column = None,
    context_column: Column = None,
    *,
    settings: Settings,
) -> None:
    """Split answers into claims and check each against the sources.

    Exit status: 0 done, 1 the gate failed, 2 bad usage or input, 3 some rows, claims or --docs have errors.
    """
    from claimsift.report.terminal import Totals

    has_file = out is not None and not is_standard(out)
    if as_json and has_file:
        raise InputError("--json writes to standard output, and --out to a file. Give one of them.")
    if resume and not (out and has_file and (out.is_file() or not out.exists())):
        raise InputError("--resume goes on from a file. Add --out FILE, naming the one that the first run wrote.")
    protect_inputs(out, file, index, settings.decisions, *(docs or []))
    columns = {
        "answer_column": answer_column,
        "id_column": id_column,
        "subject_column": subject_column,
        "question_column": question_column,
        "context_column": context_column,
    }
    answers = _answers(file, text, columns, {"question": question, "subject": subject, "context": context or None})
    if answers.needs_a_source and not (index or docs or settings.web):
        raise InputError("There is nothing to check against. Add --index DIR, --docs PATH, --context TEXT or --web.")

    totals, is_shown = Totals(), not (out or as_json)
    with open_verifier(index, docs, settings, ray) as verifier:
        if is_shown:
            _show(verifier, answers, totals)
        elif out and has_file:
            with _advising_to_resume(out):
                (_resume if resume else _write)(verifier, answers, totals, out)
        else:
            _write(verifier, answers, totals, None)
    if totals.rows != 1 or not is_shown:
        totals.print(console(stderr=not is_shown))
    raise typer.Exit(exit_status(totals, verifier.index))


def _show(verifier: "Verifier", answers: "Answers", totals: "Totals") -> None:
    from claimsift.report.terminal import print_report

    screen = console()
    with Progress("Verified", answers.total, shares_screen=True) as progress:
        for report in verifier.verify_many(answers.rows):
            print_report(report, screen)
            totals.add(report)
            progress.advance()


def _write(verifier: "Verifier", answers: "Answers", totals: "Totals", out: Path | None) -> None:
    from claimsift.batch.lines import as_line

    with new_lines(out) as lines, Progress("Verified", answers.total, shares_screen=out is None) as progress:
        for report in answers.signed(verifier.verify_many(answers.rows)):
            lines.write(as_line(report))
            totals.add(report)
            progress.advance()


def _resume(verifier: "Verifier", answers: "Answers", totals: "Totals", out: Path) -> None:
    from claimsift.batch.lines import OutFile
    from claimsift.batch.resume import Resumption

    file = OutFile(out)
    with file.claimed():
        run = Resumption(file, answers, verifier)
        say(f"Resuming {out}. Rows kept: {run.kept:,}. Rows with errors to try again: {len(run.failed):,}.")
        with Progress("Verified", answers.total, done=run.kept) as progress, closing(run.complete()) as reports:
            for report, is_new in reports:
                totals.add(report)
                if is_new:
                    progress.advance()


@contextmanager
def _advising_to_resume(out: Path) -> Iterator[None]:
    try:
        yield
    except (KeyboardInterrupt, ClaimsiftError) as error:
        if not isinstance(error, InputError) and out.is_file():
            error.add_note(f"The finished rows are in {out}. To go on, run the same command with --resume.")
        raise


def _answers(file: str | None, text: str | None, columns: dict[str, Any], defaults: dict[str, Any]) -> "Answers":
    from claimsift.batch.answers import survey
    from claimsift.readers.answers.given_rows import as_row

    if (file is None) == (text is None):
        raise InputError('Give one of FILE, - for standard input, or --text "...".')
    given = as_row({"answer": text or "", **defaults})
    if file is None:
        return survey(lambda: iter([given]))

    warn = warner()

    def read() -> Iterator["Row"]:
        from claimsift.readers.answers.answer_rows import read_rows

        for row in read_rows(file, warn=warn, **columns):
            yield row.model_copy(update={name: getattr(given, name) for name in defaults if getattr(row, name) is None})

    return survey(read, is_stream=file == "-" or not Path(file).is_file())
