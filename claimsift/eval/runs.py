"""What every evaluation shares: its verifier, its trail, and the common fields of its summary."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

from claimsift.errors import InputError
from claimsift.eval.inputs import File
from claimsift.eval.metrics import Interval
from claimsift.records import Report, Row, Run
from claimsift.settings import Settings, load_settings

if TYPE_CHECKING:
    from claimsift.agent.verifier import Verifier

Progress = Callable[[int, int], None]  # (done, in all)
_PROBLEMS_LISTED = 20


class Figures(BaseModel):
    intervals: dict[str, Interval | None] = Field({}, description="The 95% bootstrap interval of each figure.")


class Evaluation(BaseModel):
    """The fields that every summary has."""

    schema_version: int = 1
    evaluation: str
    errors: int = Field(0, description="Rows and claims that failed. They are in no score.")
    problems: list[str] = Field([], description="The first of those errors, each with its place.")
    notes: list[str] = []
    run: Run = Run()


def settings_of(options: Mapping[str, Any]) -> Settings:
    """The settings that `Verifier(**options)` would have, where its other parts are given as objects."""
    parts = ("settings", "index", "checker", "llm", "decomposer", "retrievers")
    return load_settings(
        options.get("settings"), **{name: value for name, value in options.items() if name not in parts}
    )


def make_verifier(options: Mapping[str, Any], rows: Iterable[Row], remedy: str) -> "Verifier":
    """Refuse at once if no row would have anything to be checked against."""
    from claimsift.agent.verifier import Verifier

    verifier = Verifier(**options)
    has_source = verifier.index or verifier.settings.web or options.get("retrievers")
    if not has_source and all(row.context is None for row in rows):
        raise InputError(f"There is nothing to check the claims against. Give {remedy}.")
    return verifier


@contextmanager
def recording(trail: File | None, progress: Progress | None, total: int) -> Iterator[Callable[[BaseModel], None]]:
    """Yield a function that counts a finished row and adds it to the trail, so that a stopped run keeps its work."""
    done = 0

    def record(row: BaseModel) -> None:
        nonlocal done
        done += 1
        if file:
            with _writing(trail):
                print(row.model_dump_json(), file=file, flush=True)
        if progress:
            progress(done, total)

    with ExitStack() as stack:
        file = None
        if trail:
            with _writing(trail):
                Path(trail).parent.mkdir(parents=True, exist_ok=True)
                file = stack.enter_context(Path(trail).open("w", encoding="utf-8"))
        yield record


@contextmanager
def _writing(trail: File | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{trail} cannot be written: {error.strerror}. Choose another --trail.") from error


def verify_all(
    verifier: "Verifier", rows: Sequence[Row], trail: File | None, progress: Progress | None
) -> list[Report]:
    reports = []
    with recording(trail, progress, len(rows)) as record:
        for report in verifier.verify_many(rows):
            record(report)
            reports.append(report)
    return reports


def failures(errors: Iterable[tuple[str, str | None]]) -> dict[str, Any]:
    """A summary's `errors` and `problems`, from each place and its error, if any."""
    problems = [f"{place}: {error}" for place, error in errors if error]
    return {"errors": len(problems), "problems": list(dict.fromkeys(problems))[:_PROBLEMS_LISTED]}


def errors_in(places: Iterable[str], reports: Iterable[Report]) -> Iterator[tuple[str, str | None]]:
    for place, report in zip(places, reports, strict=True):
        yield place, report.error
        yield from ((place, claim.error) for claim in report.claims)


def run_of(reports: Sequence[Report]) -> Run:
    """The models and thresholds behind the reports, and their usage together."""
    usage: Counter[str] = Counter()
    for report in reports:
        usage.update(report.run.usage)
    return reports[0].run.model_copy(update={"usage": dict(usage)})
