"""The default judge. One model reads each sentence with its evidence, and a larger one rereads what is in doubt."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from claimsift.checker.evidence import identity
from claimsift.checker.findings import Case, Opinion
from claimsift.checker.readings import Reading, grouped, reading_of
from claimsift.documents import Passage
from claimsift.errors import ModelError
from claimsift.language.english import is_foreign
from claimsift.models.chances import calibration, chance_any_wrong, fused
from claimsift.models.marked_text import MarkedPair
from claimsift.models.outputs import KEY, QUESTION, REFUTED, SUPPORTED, VERDICT, shares
from claimsift.models.span_model import Output, SpanModel
from claimsift.records import Detail
from claimsift.settings import Settings

_NOT_ENGLISH = "The {} is not in English, which is all that the default judge reads. Choose another with --checker."
_TOO_LONG = "The claim is too long for the judge. Split it."
_DETAILS_AT_ONCE = 6
MORE_LINES = 4  # for each detail in a second reading
_RANK_WEIGHT, _LEAST_RELEVANCE = 0.7, 0.001
_ALSO_DECIDED = 0.2  # a further line is quoted if it has this share of the deciding one's weight


@dataclass(frozen=True)
class _Read:
    """What one model made of one case."""

    scores: np.ndarray  # a row for each detail
    lines: Sequence[Passage]
    decided: np.ndarray  # for each detail and line, how likely it is that the line decided


class SpanJudge:
    name = "span judge"
    reads_words = 0

    def __init__(self, settings: Settings, memory: dict[tuple[str, MarkedPair], Output] | None = None) -> None:
        """With a `memory`, no text is read twice."""
        self._most_lines, self._memory = settings.passages, memory
        self.first = SpanModel("first", settings.device, settings.cache_dir)
        self.second = SpanModel("second", settings.device, settings.cache_dir) if settings.effort != "fast" else None

    def objection(self, details: Sequence[Detail]) -> str | None:
        is_readable = not any(is_foreign(detail.sentence or detail.words) for detail in details)
        return None if is_readable else _NOT_ENGLISH.format("claim")

    def weigh(self, cases: Sequence[Case]) -> list[Opinion]:
        readable = [case for case in cases if not self.objection(case.details)]
        first = self._read(self.first, readable)
        doubtful = [case for case, read in first.items() if calibration().is_doubtful(read.scores)]
        second, problem = {}, None
        try:
            second = self._read(self.second, doubtful) if self.second else {}
        except ModelError as error:
            problem = f"{error} Or do without the second reading, with --effort fast."
        opinions = []
        for case in cases:
            if case not in first:
                opinions.append(Opinion("model", error=self.objection(case.details)))
            elif problem and case in doubtful:
                opinions.append(Opinion("model", error=problem))
            else:
                opinions.append(_opinion(case, first[case], second.get(case)))
        return opinions

    def _read(self, model: SpanModel, cases: Sequence[Case]) -> dict[Case, _Read]:
        most_lines = self._most_lines + (MORE_LINES if model is self.second else 0)
        readings = [reading_of(group, most_lines) for group in grouped(cases, _DETAILS_AT_ONCE)]
        outputs = {} if self._memory is None else self._memory
        new = [reading for reading in readings if (model.head, reading.pair) not in outputs]
        for reading, output in zip(new, model.read([reading.pair for reading in new]), strict=True):
            reading.cases[0].usage["model_tokens" if model is self.first else "second_model_tokens"] += output.tokens
            outputs[model.head, reading.pair] = output
        return {case: read for each in readings for case, read in _reads(each, outputs[model.head, each.pair]).items()}


def _reads(reading: Reading, output: Output) -> dict[Case, _Read]:
    pointers = np.nan_to_num(output.second[:, QUESTION] @ output.first[:, KEY].T, nan=-1e4)
    ends = np.cumsum([len(case.details) for case in reading.cases])[:-1]
    parts = zip(reading.cases, np.split(output.second[:, VERDICT], ends), np.split(pointers, ends), strict=True)
    return {case: _Read(scores, reading.lines, shares(own + _by_rank(case, reading))) for case, scores, own in parts}


def _by_rank(case: Case, reading: Reading) -> np.ndarray:
    """Which line decided is a matter of the search's ranking too: some lines are there only for other claims."""
    relevance = {identity(passage): passage.relevance or 0 for passage in case.passages}
    return _RANK_WEIGHT * np.log([relevance.get(identity(line), 0) + _LEAST_RELEVANCE for line in reading.lines])


def _opinion(case: Case, first: _Read, second: _Read | None) -> Opinion:
    details, last = calibration().chances(first.scores, second.scores if second else None), second or first
    if np.isnan(details).any():
        return Opinion("model", error=_TOO_LONG)
    support, contradiction = fused(details)[0], chance_any_wrong(details)
    weakest = int(details[:, REFUTED].argmax() if contradiction > 0.5 else details[:, SUPPORTED].argmin())
    lines = _quoted(last, [weakest, *range(len(details))] if support > contradiction else [weakest])
    steps = {name: fused(shares(read.scores)) for name, read in (("first", first), ("second", second)) if read}
    opinion = Opinion("model", support, contradiction, lines, case.details[weakest], steps=steps)
    if support < 0.5 and is_foreign(lines[0].text):
        return replace(opinion, error=_NOT_ENGLISH.format("evidence"))
    return opinion


def _quoted(read: _Read, details: Sequence[int]) -> list[Passage]:
    """The lines that decided these details, the first detail's first."""
    numbers = [
        number
        for weights in read.decided[list(details)]
        for number in np.argsort(-weights, kind="stable")[:2]
        if weights[number] >= _ALSO_DECIDED * weights.max()
    ]
    return [read.lines[number] for number in dict.fromkeys(numbers)]
