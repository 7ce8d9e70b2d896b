"""From rows to tasks: each claim with its subject, its details and the sources that it may be put to."""

from collections.abc import Sequence

from claimsift import __version__
from claimsift.agent.isolation import each
from claimsift.agent.sources import Sources
from claimsift.agent.splitter import Splitter
from claimsift.agent.subjects import settle_subjects
from claimsift.agent.task import Task
from claimsift.checker.values.outcome import undecided
from claimsift.errors import describe
from claimsift.language.values import find_values
from claimsift.protocols import Decomposer, Decomposition
from claimsift.records import Claim, Report, Row, Run
from claimsift.settings import Settings

_OPINION = undecided("subjective", "It is an opinion, which no source can settle.", "splitter")
_NO_SOURCE = "There is nothing to check it against. Give the row a context, or add an index or the web."


class Intake:
    def __init__(self, settings: Settings, sources: Sources, decomposer: Decomposer, models: dict[str, str]) -> None:
        self._settings, self._sources, self._decomposer, self._models = settings, sources, decomposer, models

    def take(self, rows: Sequence[Row]) -> tuple[list[Report], list[Task]]:
        """A report without claims for each row, and a task for each claim."""
        reports = [self._open_report(row) for row in rows]
        readable = [number for number, row in enumerate(rows) if row.error is None]
        tasks: list[Task] = []
        for number, found in zip(readable, each(self._decomposer.decompose, [rows[n] for n in readable]), strict=True):
            report = reports[number]
            try:
                found = Decomposition(error=describe(found)) if isinstance(found, Exception) else found
                report.skipped, report.abstained, report.error = found.skipped, found.abstained, found.error
                report.notes, report.run.usage = list(found.notes), dict(found.usage)
                tasks += self._tasks(number, rows[number], found.claims)
            except Exception as error:  # this row's context or subjects, not the batch's
                report.error = describe(error)
        return reports, tasks

    def _open_report(self, row: Row) -> Report:
        thresholds = {"support": self._settings.support_threshold, "refute": self._settings.refute_threshold}
        run = Run(version=__version__, models=self._models, thresholds=thresholds)
        return Report(**{name: value for name, value in row if name != "claims"}, run=run)

    def _tasks(self, number: int, row: Row, found: Sequence[Claim]) -> list[Task]:
        if not found:
            return []
        tasks = [Task(row=number, claim=claim.model_copy(deep=True)) for claim in found]
        claims = [task.claim for task in tasks]
        for task in tasks:
            try:
                self._take_apart(row, task)
            except Exception as error:
                task.fail(describe(error))
        if names := self._sources.names_for(row):
            settle_subjects(row, claims, names)
        for task, held in zip(tasks, self._sources.reasons_to_stay_local(row, claims), strict=True):
            task.held = held
            if not task.claim.error:
                self._route(row, task)
        return tasks

    def _take_apart(self, row: Row, task: Task) -> None:
        """A claim that came from elsewhere gets its details, and its subject, from the built-in splitter."""
        claim = task.claim
        if claim.detail or claim.subjective:
            task.details, task.is_opinion = [claim.detail] if claim.detail else [], claim.subjective
            return
        alone = row.model_copy(update={"answer": claim.statement, "claims": None, "question": None})
        alone.subject = claim.subject or row.subject
        parts = Splitter(self._sources.find_subjects).decompose([alone])[0].claims
        claim.subject = claim.subject or next((part.subject for part in parts if part.subject), None)
        task.is_opinion = bool(parts) and all(part.subjective for part in parts)
        task.details = [part.detail for part in parts if part.detail] if all(part.detail for part in parts) else []

    def _route(self, row: Row, task: Task) -> None:
        claim = task.claim
        stated = claim.detail.words if claim.detail else claim.statement.replace(claim.subject or "\0", "")
        if self._settings.only == "numbers" and not find_values(stated):
            claim.reason, claim.explanation = "unchecked", "It carries no value, and only those were to be checked."
        elif claim.subjective:
            task.record(_OPINION.model_copy(deep=True))
        elif route := self._sources.route(row, claim, is_public=task.held is None, is_opinion=task.is_opinion):
            task.route = route
        elif task.held:
            task.record(
                undecided("nothing_found", "It may not be searched for, and there is no local source.", "policy")
            )
        elif self._sources.public:
            task.record(_OPINION.model_copy(deep=True))
        else:
            task.fail(_NO_SOURCE)
