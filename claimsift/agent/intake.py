"""From rows to tasks: each claim with its subject, its details and the sources that it may be put to."""

from collections.abc import Sequence

from claimsift import __version__
from claimsift.agent.task import Task
from claimsift.checker.findings import undecided
from claimsift.claims.splitter import Splitter
from claimsift.errors import describe
from claimsift.isolation import each
from claimsift.language.values import find_values
from claimsift.protocols import Decomposer, Decomposition
from claimsift.records import Claim, Detail, Report, Row, Run
from claimsift.retrievers.claim_subjects import settle_subjects
from claimsift.retrievers.routing import Sources
from claimsift.retrievers.taught_names import TaughtNames
from claimsift.settings import Settings

_OPINION = undecided("subjective", "It is an opinion, which no source can settle.", "splitter")
_NO_SOURCE = "There is nothing to check it against. Give the row a context, or add an index or the web."


class Intake:
    def __init__(self, settings: Settings, sources: Sources, decomposer: Decomposer, models: dict[str, str]) -> None:
        self._settings, self._sources, self._decomposer, self._models = settings, sources, decomposer, models
        self._splitter = Splitter(sources.find_subjects, settings)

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
        self._mark_details(row, tasks)
        if names := self._sources.names_for(row):
            taught = TaughtNames(self._sources.aliases, names)
            settle_subjects(taught.set_subjects(row, claims), claims, names)
            for task in tasks:
                task.details = taught.reword(task.claim, task.details)
        for task, held in zip(tasks, self._sources.reasons_to_stay_local(row, claims), strict=True):
            task.held = held
            self._route(row, task)
        return tasks

    def _mark_details(self, row: Row, tasks: Sequence[Task]) -> None:
        """Give each task its details. The built-in splitter finds them in claims that it did not write itself."""
        foreign = [task for task in tasks if not (task.claim.detail or task.claim.subjective)]
        for task in tasks:
            task.details, task.is_opinion = [task.claim.detail] if task.claim.detail else [], task.claim.subjective
        for task, parts in zip(foreign, self._splitter.details_of([t.claim for t in foreign], row), strict=True):
            _adopt_details(task, parts)

    def _route(self, row: Row, task: Task) -> None:
        claim = task.claim
        stated = claim.detail.words if claim.detail else claim.statement.replace(claim.subject or "\0", "")
        if self._settings.only == "numbers" and not find_values(stated):
            claim.reason, claim.explanation = "unchecked", "It carries no value, and only those were to be checked."
        elif claim.subjective:
            task.record(_OPINION.model_copy(deep=True))
        elif route := self._sources.route(row, is_public=task.held is None, is_opinion=task.is_opinion):
            task.route = route
        elif task.held:
            task.record(
                undecided("nothing_found", "It may not be searched for, and there is no local source.", "policy")
            )
        elif self._sources.public:
            task.record(_OPINION.model_copy(deep=True))
        else:
            task.fail(_NO_SOURCE)


def _adopt_details(task: Task, parts: Sequence[Claim]) -> None:
    """`parts` are the claims that the built-in splitter makes of the task's claim."""
    claim = task.claim
    claim.subject = claim.subject or next((part.subject for part in parts if part.subject), None)
    claim.citations = claim.citations or (parts[0].citations if parts else [])
    facts = [part for part in parts if not part.subjective]
    task.is_opinion = bool(parts) and not facts
    task.details = [part.detail for part in facts or parts if part.detail] or [Detail(words=claim.statement)]
