"""The `verify` command."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimsift.cli.options import Docs, IndexFolder, open_verifier, with_settings
from claimsift.cli.output import Out, Progress, console, is_standard, new_lines, protect_inputs
from claimsift.errors import InputError
from claimsift.settings import Settings

if TYPE_CHECKING:
    from claimsift.batch.answers import Answers
    from claimsift.records import Row
    from claimsift.report.terminal import Totals

Column = Annotated[str | None, typer.Option(metavar="NAME", rich_help_panel="Columns, if their names are unusual")]


@with_settings()
def verify(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="FILE", help="Answers in CSV, TSV, XLSX, JSON, JSON Lines or text; - for standard input."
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
    answer_column: Column = None,
    id_column: Column = None,
    subject_column: Column = None,
    question_column: Column = None,
    context_column: Column = None,
    *,
    settings: Settings,
) -> None:
    """Split answers into claims and check each against the sources.

    Exit status: 0 done, 1 the gate failed, 2 bad usage or input, 3 some rows or claims have errors.
    """
    from claimsift.batch.lines import as_line
    from claimsift.report.terminal import Totals, print_report

    if as_json and out and not is_standard(out):
        raise InputError("--json writes to standard output, and --out to a file. Give one of them.")
    protect_inputs(out, file, index, *(docs or []))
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
    screen = console(stderr=not is_shown)
    with ExitStack() as stack:
        verifier = stack.enter_context(open_verifier(index, docs, settings))
        lines = None if is_shown else stack.enter_context(new_lines(out))
        progress = Progress("Verified", answers.total, shares_screen=out is None or is_standard(out))
        for report in stack.enter_context(closing(progress.counting(verifier.verify_many(answers.rows)))):
            totals.add(report)
            if lines:
                lines.write(as_line(report))
            else:
                print_report(report, screen)
    if totals.rows != 1 or not is_shown:
        totals.print(screen)
    raise typer.Exit(exit_status(totals))


def exit_status(totals: "Totals") -> int:
    return 3 if totals.has_errors else 1 if totals.failed else 0


def _answers(file: str | None, text: str | None, columns: dict[str, Any], defaults: dict[str, Any]) -> "Answers":
    from claimsift.agent.rows import as_row
    from claimsift.batch.answers import survey

    if (file is None) == (text is None):
        raise InputError('Give one of FILE, - for standard input, or --text "...".')
    given = as_row({"answer": text or "", **defaults})
    if file is None:
        return survey(lambda: iter([given]))

    def read() -> Iterator["Row"]:
        from claimsift.indexing.inputs import read_rows

        for row in read_rows(file, **columns):
            yield row.model_copy(update={name: getattr(given, name) for name in defaults if getattr(row, name) is None})

    return survey(read, is_stream=file == "-" or not Path(file).is_file())
