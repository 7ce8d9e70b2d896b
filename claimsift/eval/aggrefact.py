"""LLM-AggreFact: how well a checker tells supported claims from the rest, given their documents."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import Field

from claimsift import __version__
from claimsift.agent.pairs import check_pairs
from claimsift.checker.choose import make_weigher
from claimsift.checker.prose import ProseFinding
from claimsift.eval import inputs
from claimsift.eval.hub import download_split, hub_name
from claimsift.eval.inputs import Entry, File, Rows, grouped, read_entries, read_label
from claimsift.eval.metrics import balanced_accuracy, figures, resampled_totals
from claimsift.eval.runs import Evaluation, Figures, Progress, failures, recording, settings_of
from claimsift.protocols import name_of
from claimsift.readers.answers import roles as usual
from claimsift.readers.answers.cell_values import as_document
from claimsift.readers.answers.roles import Roles
from claimsift.records import Run
from claimsift.settings import Settings

_COLUMNS = Roles(
    {
        **usual.PAIRS.names,
        "label": "label; gold",
        "dataset": "dataset; set",
    },
    main=("claim",),
)
_LABELS = {1: inputs.SUPPORTED, 0: f"{inputs.UNSUPPORTED}, {inputs.REFUTED}, {inputs.NO_EVIDENCE}"}


class DatasetScores(Figures):
    balanced_accuracy: float | None
    pairs: int = Field(description="Those that were scored.")
    confusion: list[list[int]] = Field(description="[label][prediction], with 1 for supported.")


class AggreFactSummary(Figures, Evaluation):
    evaluation: str = "aggrefact"
    balanced_accuracy: float | None = Field(description="From 0 to 100: the plain mean over the data sets.")
    by_dataset: dict[str, float | None]
    documents_per_minute: float | None
    pairs: int
    datasets: dict[str, DatasetScores]


class _Result(ProseFinding):
    """A line of the trail."""

    schema_version: int = 1
    id: str
    dataset: str
    claim: str
    label: int


@dataclass(frozen=True)
class _LabelledPair:
    place: str
    id: str
    dataset: str
    doc: str
    claim: str
    label: int


def evaluate_aggrefact(
    pairs: Rows,
    *,
    split: str = "test",
    limit: int | None = None,
    seed: int = 0,
    trail: File | None = None,
    progress: Progress | None = None,
    checker: Any = None,
    settings: Settings | None = None,
    **overrides: Any,
) -> AggreFactSummary:
    """Score a checker on rows of `dataset`, `doc`, `claim` and `label`, or on a `split` of "hf:OWNER/NAME"."""
    settings = settings_of({"settings": settings, **overrides})
    model = make_weigher(settings, checker)
    given = [_pair(dataset, entry) for dataset, entry in grouped(_entries(pairs, split), "dataset", limit)]
    findings, finished = [], [time.perf_counter()]
    with recording(trail, progress, len(given)) as record:
        for pair, finding in zip(given, _judge(given, settings, model), strict=True):
            findings.append(finding)
            finished.append(time.perf_counter())
            record(_Result(**dict(finding), id=pair.id, dataset=pair.dataset, claim=pair.claim, label=pair.label))

    datasets, mean = _scores(given, findings, seed)
    first = min(1, len(given) - 1)  # the first pair waits for the model to load
    judged = sum(finding.error is None for finding in findings[first:])
    usage: Counter[str] = Counter()
    for finding in findings:
        usage.update(finding.usage)
    return AggreFactSummary(
        **figures(balanced_accuracy=mean),
        **failures((pair.place, finding.error) for pair, finding in zip(given, findings, strict=True)),
        by_dataset={name: scores.balanced_accuracy for name, scores in datasets.items()},
        documents_per_minute=60 * judged / (finished[-1] - finished[first]) if judged else None,
        pairs=len(given),
        datasets=datasets,
        notes=[note for name, scores in datasets.items() if (note := _caution(name, scores))],
        run=Run(
            version=__version__,
            models={"checker": name_of(model)},
            thresholds={"support": settings.support_threshold},
            usage=dict(usage),
        ),
    )


def _entries(pairs: Rows, split: str) -> list[Entry]:
    name = hub_name(pairs[0] if isinstance(pairs, list) and len(pairs) == 1 else pairs)
    if name is None:
        return read_entries(pairs, _COLUMNS)
    return [replace(entry, origin=name) for entry in read_entries(download_split(name, split), _COLUMNS)]


def _pair(dataset: str, entry: Entry) -> _LabelledPair:
    doc, claim = as_document(entry.require("doc")), entry.filled("claim")
    label = read_label(entry.require("label"), _LABELS, entry.place)
    return _LabelledPair(entry.place, entry.text("id") or entry.place, dataset, doc, claim, label)


def _judge(pairs: Sequence[_LabelledPair], settings: Settings, checker: object) -> Iterator[ProseFinding]:
    """The first pair goes alone, so that loading the model is not timed."""
    for part in (pairs[:1], pairs[1:]):
        yield from check_pairs(((pair.doc, pair.claim) for pair in part), settings, checker)


def _scores(
    pairs: Sequence[_LabelledPair], findings: Sequence[ProseFinding], seed: int
) -> tuple[dict[str, DatasetScores], np.ndarray]:
    """Each data set's scores, and their resampled mean. The claims on one document are resampled together."""
    by_document: dict[str, dict[str, np.ndarray]] = {p.dataset: defaultdict(lambda: np.zeros((2, 2))) for p in pairs}
    for pair, finding in zip(pairs, findings, strict=True):
        if finding.verdict:
            by_document[pair.dataset][pair.doc][pair.label, int(finding.verdict == "supported")] += 1
    datasets, resampled = {}, []
    for number, (name, documents) in enumerate(sorted(by_document.items())):
        totals = resampled_totals(np.reshape(list(documents.values()), (-1, 2, 2)), abs(seed) + number)
        accuracy = 100 * balanced_accuracy(totals)
        confusion = totals[0].astype(int)
        datasets[name] = DatasetScores(
            **figures(balanced_accuracy=accuracy), pairs=int(confusion.sum()), confusion=confusion.tolist()
        )
        resampled += [accuracy] if documents else []
    return datasets, np.mean(resampled, axis=0) if resampled else np.array([np.nan])


def _caution(name: str, scores: DatasetScores) -> str | None:
    if not scores.pairs:
        return f"No pair of {name} was scored, so the mean leaves it out."
    if not all(map(sum, scores.confusion)):
        return f"{name} has only one of the two labels, so its score is the recall of that one."
    return None
