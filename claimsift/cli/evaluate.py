"""The `eval` commands."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from claimsift.cli.options import Docs, IndexFolder, open_verifier, with_settings
from claimsift.cli.output import Progress, console, is_standard, lacks_documents, say
from claimsift.errors import InputError
from claimsift.settings import Settings

if TYPE_CHECKING:
    from claimsift.eval.runs import Evaluation
    from claimsift.indexing.index import Index

app = typer.Typer(no_args_is_help=True, help="Compute published metrics, or audit the verifier on your own labels.")

Out = Annotated[Path | None, typer.Option(metavar="SUMMARY.json", help="Write the figures here.")]
Trail = Annotated[Path | None, typer.Option(metavar="TRAIL.jsonl", help="Keep every verdict and its evidence here.")]
Limit = Annotated[int | None, typer.Option(metavar="N", help="Only the first N rows of each model or data set.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed for whatever is drawn at random.")]

_NOT_FOR_EVALUATIONS = ("What to check", "The gate")
_UNKNOWN_TOPICS_SHOWN = 20


@app.command()
@with_settings(without=_NOT_FOR_EVALUATIONS)
def factscore(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Rows of topic and output; a file a model.")],
    knowledge: Annotated[
        Path | None, typer.Option(metavar="FILE", help="FActScore's JSON Lines or SQLite knowledge source.")
    ] = None,
    index: IndexFolder = None,
    docs: Docs = None,
    gamma: Annotated[float, typer.Option(metavar="N", help="Penalise fewer facts than this. 0 turns it off.")] = 10,
    use_atomic_facts: Annotated[
        bool, typer.Option("--use-atomic-facts", help="Score the labelled facts instead of splitting the output.")
    ] = False,
    use_model_facts: Annotated[
        bool, typer.Option("--use-model-facts", help="Score the model-atomic-facts, as FActScore's own flag does.")
    ] = False,
    out: Out = None,
    trail: Trail = None,
    limit: Limit = None,
    seed: Seed = 0,
    *,
    settings: Settings,
) -> None:
    """FActScore: the share of each response's facts that a knowledge source supports."""
    from claimsift.eval.factscore import evaluate_factscore
    from claimsift.eval.views import factscore_view

    _check_outputs([*files, knowledge, *(docs or [])], out=out, trail=trail)
    if knowledge and index == Path(os.environ.get("CLAIMSIFT_INDEX", "")):
        index = None  # a flag outranks a variable
    with open_verifier(index, docs, settings) as opened, _progress() as progress:
        summary = evaluate_factscore(
            files,
            knowledge=knowledge,
            gamma=gamma,
            use_atomic_facts=use_atomic_facts,
            use_model_facts=use_model_facts,
            limit=limit,
            seed=seed,
            trail=trail,
            progress=progress,
            index=opened.index,
            settings=settings,
        )
    for topic in summary.unknown_topics[:_UNKNOWN_TOPICS_SHOWN]:
        say(f"Warning: the knowledge source has no page on {topic!r}, so that topic is not scored.")
    _finish(summary, factscore_view(summary), out, opened.index)


@app.command()
@with_settings(without=_NOT_FOR_EVALUATIONS)
def safe(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Rows of prompt and response; a file a model.")],
    index: IndexFolder = None,
    docs: Docs = None,
    k: Annotated[int, typer.Option("--k", metavar="N", help="How many supported claims give full recall.")] = 100,
    out: Out = None,
    trail: Trail = None,
    limit: Limit = None,
    seed: Seed = 0,
    *,
    settings: Settings,
) -> None:
    """SAFE: supported, not supported and irrelevant claims in long responses, and F1@K."""
    from claimsift.eval.safe import evaluate_safe
    from claimsift.eval.views import safe_view

    _check_outputs([*files, *(docs or [])], out=out, trail=trail)
    with open_verifier(index, docs, settings) as opened, _progress() as progress:
        summary = evaluate_safe(
            files, k=k, limit=limit, seed=seed, trail=trail, progress=progress, index=opened.index, settings=settings
        )
    _finish(summary, safe_view(summary), out, opened.index)


@app.command()
@with_settings(without=(*_NOT_FOR_EVALUATIONS, "Web search", "Reviewers"))
def aggrefact(
    files: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Rows of dataset, doc, claim and label, or hf:lytang/LLM-AggreFact."),
    ],
    split: Annotated[str, typer.Option(help="The split of a data set on the hub.")] = "test",
    out: Out = None,
    trail: Trail = None,
    limit: Limit = None,
    seed: Seed = 0,
    *,
    settings: Settings,
) -> None:
    """LLM-AggreFact: a checker's balanced accuracy and speed on document and claim pairs."""
    from claimsift.eval.aggrefact import evaluate_aggrefact
    from claimsift.eval.views import aggrefact_view

    _check_outputs(files, out=out, trail=trail)
    with _progress() as progress:
        summary = evaluate_aggrefact(
            files, split=split, limit=limit, seed=seed, trail=trail, progress=progress, settings=settings
        )
    _finish(summary, aggrefact_view(summary), out)


@app.command()
@with_settings(without=_NOT_FOR_EVALUATIONS)
def verifier(
    file: Annotated[str, typer.Argument(help="Rows of claim and label, as `eval sample` starts, or decisions.")],
    run: Annotated[
        Path | None, typer.Option(metavar="RUN.jsonl", help="Audit this run's verdicts instead of verifying anew.")
    ] = None,
    index: IndexFolder = None,
    docs: Docs = None,
    precision: Annotated[float, typer.Option(metavar="SHARE", help="The precision that you want of verdicts.")] = 0.95,
    mistakes: Annotated[int, typer.Option(metavar="N", min=0, help="How many of the worst mistakes to show.")] = 10,
    plot: Annotated[
        Path | None, typer.Option(metavar="PLOT.svg", help="Draw precision and recall by threshold.")
    ] = None,
    out: Out = None,
    trail: Trail = None,
    seed: Seed = 0,
    *,
    settings: Settings,
) -> None:
    """How far to trust the verifier: its verdicts against your labels, and thresholds for the precision you want."""
    from claimsift.eval.audit.summary import evaluate_verifier
    from claimsift.eval.views import verifier_view

    _check_outputs([file, run, *(docs or [])], out=out, trail=trail, plot=plot)
    asked: dict[str, Any] = {"precision": precision, "mistakes": mistakes, "plot": plot, "seed": seed, "trail": trail}
    if run:
        if index or docs or settings.web:
            say("Warning: the verdicts are those of --run, so no source is searched. Leave it out to verify anew.")
        summary = evaluate_verifier(file, run=run, **asked)
        _finish(summary, verifier_view(summary), out)
    else:
        with open_verifier(index, docs, settings) as opened, _progress() as progress:
            summary = evaluate_verifier(file, progress=progress, index=opened.index, settings=settings, **asked)
        _finish(summary, verifier_view(summary), out, opened.index)


@app.command()
def sample(
    run: Annotated[Path, typer.Argument(metavar="RUN.jsonl", help="The file that `claimsift verify --out` wrote.")],
    out: Annotated[Path, typer.Option(metavar="LABELS.csv", help="A new .csv or .xlsx file.")],
    size: Annotated[int, typer.Option(metavar="N", help="How many claims to draw.")] = 300,
    seed: Seed = 0,
) -> None:
    """Draw claims from a run, to label in a spreadsheet for `claimsift eval verifier`."""
    from claimsift.eval.audit.sample import write_sample

    say(f"Claims written to {out}: {write_sample(run, out, size=size, seed=seed):,}.")
    say("Fill in each label with what your sources say: supported, refuted or no_evidence. Then run:")
    say(f"claimsift eval verifier {out} --run {run}")


def _check_outputs(inputs: Iterable[str | Path | None], **outputs: Path | None) -> None:
    """Refuse, before the long work, an output that would replace another file or could not be written."""
    taken = {Path(path).resolve() for path in inputs if path}
    for flag, path in outputs.items():
        if path is None:
            continue
        target = path.resolve()
        if target in taken:
            raise InputError(f"--{flag} {path} would overwrite another file of this command. Choose another name.")
        if is_standard(path) or target.is_dir() or not next(up for up in target.parents if up.exists()).is_dir():
            raise InputError(f"--{flag} {path} cannot be made as a file. Give a file's name in a folder.")
        taken.add(target)


@contextmanager
def _progress() -> Iterator[Callable[[int, int], None]]:
    with ExitStack() as stack:
        line: Progress | None = None

        def advance(done: int, total: int) -> None:
            nonlocal line
            line = line or stack.enter_context(Progress("Evaluated", total))  # the total is known only by now
            line.advance()

        yield advance


def _finish(summary: "Evaluation", view: Iterable[Any], out: Path | None, index: "Index | None" = None) -> None:
    from claimsift.files import replacing

    if lacks_documents(index):
        summary.notes.append("Some documents of --docs could not be read, so these figures lack their evidence.")
    try:
        if out:
            with replacing(out) as draft:
                draft.write_text(summary.model_dump_json(indent=2) + "\n", encoding="utf-8")
    finally:  # the figures are shown even if they cannot be saved
        screen = console()
        for part in view:
            screen.print(part)
    for note in summary.notes:
        say(f"Note: {note}")
    for problem in summary.problems:
        say(f"Error: {problem}")
    if summary.errors:
        say(f"Errors, which are in no score: {summary.errors:,}.")
    if summary.errors or lacks_documents(index):
        raise typer.Exit(3)
