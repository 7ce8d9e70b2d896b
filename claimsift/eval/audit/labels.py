"""The claims that a user labelled, each with its weight, and the verdicts that a run gave them."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from claimsift.decisions.file import is_lesson, lesson_of
from claimsift.decisions.ledger import Ledger, unreviewed
from claimsift.decisions.lessons import Decision, made_at
from claimsift.errors import InputError
from claimsift.eval import inputs
from claimsift.eval.audit.sample import SampleKey
from claimsift.eval.inputs import Entry, File, Rows, read_entries, read_label
from claimsift.plain import plain
from claimsift.readers.answers import roles as usual
from claimsift.readers.answers.roles import Roles
from claimsift.readers.catalogue import key_of
from claimsift.records import Claim, Report, Row, Summary, Verdict
from claimsift.report.load import load_reports

VERDICTS: tuple[Verdict, ...] = ("refuted", "supported", "no_evidence")

_COLUMNS = Roles(
    {
        "claim": f"{usual.CLAIM}; text",
        "label": "label; gold; truth; expected",
        "found_in": "found_in",
        "answer": usual.RESPONSE,
        "id": f"id; answer_id; {usual.ID}",
        "subject": usual.SUBJECT,
        "question": usual.QUESTION,
        "context": f"{usual.CONTEXT}; doc",
        "sample_key": "sample_key",
    },
    main=("claim",),
)
_LABELS: dict[Verdict, str] = {
    "refuted": inputs.REFUTED,
    "supported": inputs.SUPPORTED,
    "no_evidence": inputs.NO_EVIDENCE,
}
_NOT_A_SAMPLE = (
    "Reviewers choose what to decide, and often choose mistakes, so these figures are not those of a whole run. "
    "`claimsift eval sample` draws a fair sample."
)


@dataclass
class Labelled:
    place: str
    row: Row  # with one given claim
    text: str
    label: Verdict
    answer: str  # the same for the claims of one answer
    found_in: str  # the file or link in which the labeller found the evidence
    key: SampleKey | None
    decision: Decision | None = None  # if the label is a reviewer's
    weight: float = 1.0  # how many claims of the run it stands for


def read_labelled(labels: Rows) -> tuple[list[Labelled], list[str]]:
    """The labelled claims, and notes on the rows that were left blank."""
    entries = read_entries(labels, _COLUMNS)
    if all(is_lesson(entry.fields) for entry in entries):
        return _decided(entries), [_NOT_A_SAMPLE]
    claims = [_labelled(entry) for entry in entries if entry.require("label") is not None]
    if not claims:
        raise InputError(f"{entries[0].place}: no row has a label. Fill in: {'; or '.join(_LABELS.values())}.")
    notes = [f"Rows left out for want of a label: {blank}."] if (blank := len(entries) - len(claims)) else []
    if any(claim.key for claim in claims):
        if added := next((claim for claim in claims if not claim.key), None):
            raise InputError(f"{added.place} has no sample_key, so it cannot be weighted. Put it in a file of its own.")
        keys = [SampleKey.parse(text, entry.place) for entry in entries if (text := entry.text("sample_key"))]
        if {key.stratum for key in keys} - {claim.key.stratum for claim in claims if claim.key}:
            notes.append("One kind of verdict in the sample has no label yet, so the figures leave that kind out.")
    return claims, notes


def _decided(entries: Sequence[Entry]) -> list[Labelled]:
    """A decisions file as labels, the earliest first."""
    lessons = [(lesson_of(entry.fields, entry.place), entry.place) for entry in entries]
    claims = []
    for decision, place in sorted(lessons, key=lambda pair: made_at(pair[0])):
        if isinstance(decision, Decision):
            text, subject, label = decision.claim, decision.subject or None, decision.verdict
            row = Row(answer=text, claims=[text], subject=subject, metadata={"label": label})
            claims.append(Labelled(place, row, text, label, subject or place, "", None, decision))
    if not claims:
        raise InputError(f"{entries[0].place}: the file holds only names. Add decisions with `claimsift decide`.")
    return claims


def latest_decisions(claims: Sequence[Labelled]) -> list[Labelled]:
    """A claim that was decided again, after its evidence had changed, counts once."""
    return list({(own.row.subject, own.text): own for own in claims}.values())


def decided_in(run: File, claims: Sequence[Labelled]) -> tuple[list[Labelled], list[Report]]:
    """The decisions that hold for a claim of the run, each with the first such claim's report."""
    ledger = Ledger(own.decision for own in claims if own.decision)
    waiting = {id(own.decision): own for own in claims}
    held, reports = [], []
    for number, report in enumerate(load_reports(run), 1):
        for claim in report.claims:
            match = ledger.match(claim)
            if match and not match.has_lapsed and (labelled := waiting.pop(id(match.decision), None)):
                labelled.answer = str(number)
                held.append(labelled)
                reports.append(_narrowed(report, claim, labelled))
    if not held:
        raise InputError(f"None of the decisions holds for a claim of {run}. Give the run that they were made on.")
    return held, reports


def _narrowed(report: Report, claim: Claim, labelled: Labelled) -> Report:
    """The report with one claim. It has the model's own verdict, since a reviewer's would only agree with itself."""
    claims = [unreviewed(claim)]
    metadata = report.metadata | labelled.row.metadata
    return report.model_copy(update={"claims": claims, "summary": Summary.of(claims), "metadata": metadata})


def _labelled(entry: Entry) -> Labelled:
    label = entry.get("label")
    if str(label).strip().removesuffix(".0") == "0" or key_of(str(label)) in (
        "unsupported",
        "notsupported",
        "ns",
        "no",
    ):
        raise InputError(
            f"{entry.place}: the label {label!r} does not say whether the sources contradict the claim or are silent. "
            f"Write one of: {inputs.REFUTED}; or {inputs.NO_EVIDENCE}."
        )
    text = re.sub(r"^'(?=\s*[=+\-@])", "", entry.filled("claim"))  # the mark that kept it from being a formula
    key = SampleKey.parse(given, entry.place) if (given := entry.text("sample_key")) else None
    answer = str(key.answer) if key else entry.text("answer") or entry.text("id") or entry.place
    verdict = read_label(label, _LABELS, entry.place)
    row = entry.row(answer=entry.text("answer") or text, claims=[text], metadata={"label": verdict})
    return Labelled(entry.place, row, text, verdict, answer, entry.text("found_in").strip(), key)


def set_weights(claims: Sequence[Labelled]) -> None:
    """Let the claims of each stratum stand for all of it, however many of its rows were left blank or deleted."""
    strata = Counter((claim.key.stratum, claim.key.population) for claim in claims if claim.key)
    for claim in claims:
        if claim.key:
            claim.weight = claim.key.population / strata[claim.key.stratum, claim.key.population]


def reports_from(run: File, claims: Sequence[Labelled]) -> list[Report]:
    """For each labelled claim, its report in the run, narrowed to that claim."""
    wanted: dict[str, list[int]] = defaultdict(list)
    for position, labelled in enumerate(claims):
        wanted[_letters(labelled.text)].append(position)
    found: dict[int, Report] = {}
    for number, report in enumerate(load_reports(run), 1):
        for claim in report.claims:
            for position in (n for text in {claim.text, claim.statement} for n in wanted.get(_letters(text), [])):
                labelled = claims[position]
                is_its_answer = (
                    number == labelled.key.answer if labelled.key else labelled.row.id in (None, str(report.id))
                )
                if is_its_answer and (position not in found or claim.statement == labelled.text):
                    labelled.answer = str(number)
                    found[position] = _narrowed(report, claim, labelled)
    if lost := next((claim for position, claim in enumerate(claims) if position not in found), None):
        raise InputError(
            f"{lost.place}: this claim is not in {run}. Give the run that it came from, and keep its wording."
        )
    return [found[position] for position in range(len(claims))]


def _letters(text: str) -> str:
    """What is left of a claim whichever encoding a spreadsheet saved it in."""
    return re.sub("[^a-z0-9]", "", plain(text).lower())[:2000]
