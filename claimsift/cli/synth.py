"""The `synth` commands."""

import json
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated, Any

import typer

from claimsift.errors import ClaimsiftError, InputError
from claimsift.plain import one_line

if TYPE_CHECKING:
    from claimsift.eval.synth.batches import Example, Method

app = typer.Typer(help="Generate (doc, claim, label) rows with an LLM.", no_args_is_help=True)

Out = Annotated[Path | None, typer.Option(help="A new JSON Lines file for the rows. Default: standard output.")]
Append = Annotated[bool, typer.Option("--append", help="Add to --out if it already has rows.")]
Estimate = Annotated[bool, typer.Option("--estimate", help="Print the expected number of calls, and make none.")]
Llm = Annotated[str | None, typer.Option(metavar="MODEL", help="The chat model. Its key is read from OPENAI_API_KEY.")]
LlmUrl = Annotated[str | None, typer.Option(metavar="URL", help="The base URL of an OpenAI-compatible server.")]
Concurrency = Annotated[int | None, typer.Option(help="How many inputs are worked on at once.")]
Timeout = Annotated[float | None, typer.Option(help="Seconds to wait for one request.")]


@app.command()
def c2d(
    claim: Annotated[list[str] | None, typer.Option(help="A claim. Repeat it for more.")] = None,
    claims: Annotated[Path | None, typer.Option(help="A file with a claim a line, or rows with `claim`.")] = None,
    out: Out = None,
    append: Append = False,
    estimate: Estimate = False,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    concurrency: Concurrency = None,
    timeout: Timeout = None,
) -> None:
    """Claim to document: write passages that support a claim, and near misses that do not."""
    from claimsift.eval.synth.seeds import read_claims

    inputs = {f"--claim {number}": text for number, text in enumerate(claim or [], 1)}
    inputs |= read_claims(claims) if claims else {}
    if not inputs:
        raise InputError('There is no claim to work from. Give --claim "..." or --claims FILE.')
    _run("c2d", inputs, out, append, estimate, llm=llm, llm_url=llm_url, concurrency=concurrency, timeout=timeout)


@app.command()
def d2c(
    doc_path: Annotated[
        list[Path],
        typer.Option("--doc_path", "--doc-path", help="A text of about 500 words, a folder, or rows with `doc`."),
    ],
    out: Out = None,
    append: Append = False,
    estimate: Estimate = False,
    llm: Llm = None,
    llm_url: LlmUrl = None,
    concurrency: Concurrency = None,
    timeout: Timeout = None,
) -> None:
    """Document to claim: write claims for a document, and find the variants of it that do not support them."""
    from claimsift.eval.synth.batches import length_warning
    from claimsift.eval.synth.seeds import read_documents

    inputs = {place: text for path in doc_path for place, text in read_documents(path).items()}
    for place, text in inputs.items():
        if warning := length_warning(text):
            _say(f"Warning: {place}: {warning}")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"documents\[")  # given above, with the file's name
        _run("d2c", inputs, out, append, estimate, llm=llm, llm_url=llm_url, concurrency=concurrency, timeout=timeout)


def _run(
    method: "Method", inputs: dict[str, str], out: Path | None, append: bool, estimate: bool, **settings: Any
) -> None:
    from claimsift.eval import synth

    places, texts = list(inputs), list(inputs.values())
    expected = f"Expect about {synth.estimate_calls(method, texts):,} LLM calls, and more if steps are tried again."
    typer.echo(expected, err=not estimate)
    if estimate:
        return
    with _opened(out, append) as file:

        def write(position: int, example: "Example") -> None:
            row = {"dataset": method, **asdict(example), "source": places[position]}
            try:
                print(json.dumps(row), file=file, flush=True)
            except OSError as error:
                raise ClaimsiftError(f"A row cannot be written: {error.strerror}. Choose another --out.") from error

        outcomes = getattr(synth, method)(texts, on_example=write, **settings)
    for place, outcome in zip(places, outcomes, strict=True):
        for note in outcome.notes:
            _say(f"{place}: {note}")
        if outcome.error:
            _say(f"Error: {place}: {outcome.error}")
    rows, calls = sum(len(outcome.examples) for outcome in outcomes), sum(outcome.calls for outcome in outcomes)
    failed = sum(outcome.error is not None for outcome in outcomes)
    _say(f"Rows written: {rows:,}. LLM calls: {calls:,}. Inputs left unfinished: {failed} of {len(outcomes)}.")
    if failed:
        raise typer.Exit(3)


@contextmanager
def _opened(out: Path | None, append: bool) -> Iterator[IO[str]]:
    if out is None:
        yield sys.stdout
        return
    if out.is_file() and out.stat().st_size and not append:  # its rows were paid for
        raise InputError(f"--out {out} is not empty. Choose another name, or add to it with --append.")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        file = out.open("a", encoding="utf-8")
    except OSError as error:
        raise InputError(f"--out {out} cannot be written: {error.strerror}. Choose another place.") from error
    with file:
        yield file


def _say(message: str) -> None:
    typer.echo(one_line(message), err=True)
