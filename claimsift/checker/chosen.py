"""A judge that the user chose. It reads each claim beside its evidence, and its scores stand as they come."""

from collections.abc import Sequence

from claimsift.checker.evidence import lines_for, size_of, written
from claimsift.checker.findings import Case, Opinion
from claimsift.documents import Passage
from claimsift.errors import ModelError, describe
from claimsift.isolation import each_unless_down
from claimsift.protocols import Checker, Score, name_of, words_wanted_by
from claimsift.records import Detail


class ChosenJudge:
    def __init__(self, checker: Checker, most_lines: int) -> None:
        self._checker, self._most_lines = checker, most_lines
        self.name, self.reads_words = name_of(checker), words_wanted_by(checker)

    def objection(self, details: Sequence[Detail]) -> None:
        """It is given every claim."""

    def weigh(self, cases: Sequence[Case]) -> list[Opinion]:
        read = [self._lines(case) for case in cases]
        pairs = [(written(lines)[0], case.claim.statement) for case, lines in zip(cases, read, strict=True)]
        distinct = list(dict.fromkeys(pairs))
        scores = dict(zip(distinct, each_unless_down(self._check, distinct, range(len(distinct))), strict=True))
        opinions = []
        for case, lines, pair in zip(cases, read, pairs, strict=True):
            score = scores[pair]
            score = Score(error=describe(score)) if isinstance(score, Exception) else score
            case.usage.update(score.usage)
            case.notes += filter(None, [score.note])
            scores[pair] = score.model_copy(update={"usage": {}})  # asked twice, paid once
            raw = (score.support, score.contradiction or 0.0)
            detail = case.details[0] if len(case.details) == 1 else None
            opinions.append(Opinion("model", *raw, lines[: self._most_lines], detail, score.error, {self.name: raw}))
        return opinions

    def _lines(self, case: Case) -> list[Passage]:
        """A judge with a long context says in `reads_words` how much it wants."""
        lines = lines_for(case, self._most_lines)
        room = self.reads_words - sum(map(size_of, lines))
        for passage in case.passages:
            if passage not in lines and (room := room - size_of(passage)) >= 0:
                lines.append(passage)
        return lines

    def _check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        scores = self._checker.check(pairs)
        if len(scores) != len(pairs):
            raise ModelError(f"The checker gave {len(scores)} scores for {len(pairs)} pairs. It must give one each.")
        return [score if score.error or _is_in_range(score) else _OUT_OF_RANGE for score in scores]


_OUT_OF_RANGE = Score(error="The checker gave a score that is not between 0 and 1.")


def _is_in_range(score: Score) -> bool:
    return 0 <= score.support <= 1 and 0 <= (score.contradiction or 0) <= 1
