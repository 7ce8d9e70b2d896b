"""What the checker is asked about one claim."""

from dataclasses import dataclass, field

from claimsift.checker.prose.parts import parts_of, without_connective
from claimsift.checker.prose.selection import Candidates
from claimsift.language.sentences import split_sentences
from claimsift.protocols import Score
from claimsift.records import Stance

_WORDS_A_PASSAGE = 29  # what a wide reading may take for each passage that the settings allow
_MOST_WORDS = 260  # more would not fit in the 512 tokens of a small model
_CLOSE_WORDS, _CLOSE_PASSAGES = 55, 2
_BORROWED_WORTH = 0.25  # of the rest of the claim, when evidence is picked for one part
_LONGEST_CLAIM = 70  # words; the default judge takes a longer claim one sentence at a time


@dataclass
class Reading:
    """One question to the checker."""

    claim: str
    text: str
    picks: list[int]  # the candidates that `text` was built round, best first
    is_whole: bool = False  # no candidate was left out
    score: Score = field(default_factory=Score)

    @property
    def pair(self) -> tuple[str, str]:
        return self.text, self.claim


@dataclass
class Inquiry:
    """All the readings of one statement."""

    candidates: Candidates
    wide: Reading
    close: list[Reading]

    @property
    def readings(self) -> list[Reading]:
        return [*self.close, self.wide]

    def cited(self, stance: Stance) -> list[int]:
        """The candidates to quote. A close reading that settles the matter points more exactly than the wide one."""
        if stance == "refutes":
            against = [reading for reading in self.close if (reading.score.contradiction or 0) > 0.5]
            return max(against or self.readings, key=lambda reading: reading.score.contradiction or 0).picks
        if stance == "neutral":
            return self.wide.picks[:_CLOSE_PASSAGES]
        agreeing = [reading.picks for reading in self.close if reading.score.support > 0.5]
        cited = [picks[0] for picks in agreeing] + [i for picks in agreeing for i in picks[1:]]
        return cited if agreeing and len(agreeing) == len(self.close) else cited + self.wide.picks


def inquiries_for(
    claim: str, candidates: Candidates, most: int, reads_words: int | None, closely: bool
) -> list[Inquiry]:
    """Plan the readings for a claim, with at most `most` passages picked for each. All its inquiries must hold."""
    if not candidates.passages or not claim.strip():
        return []
    words = reads_words or min(most * _WORDS_A_PASSAGE, _MOST_WORDS)
    if not closely:
        return [Inquiry(candidates, wide_reading(one, candidates, most, words), []) for one in split_sentences(claim)]
    statements = map(without_connective, split_sentences(claim) if len(claim.split()) > _LONGEST_CLAIM else [claim])
    return [
        Inquiry(candidates, wide_reading(one, candidates, most, words), close_readings(one, candidates, most))
        for one in statements
    ]


def wide_reading(claim: str, candidates: Candidates, most: int, words: int) -> Reading:
    """The whole claim against its best passages and their neighbours, or against everything if that fits."""
    picks = candidates.pick(candidates.weights(claim), most, words * 9 // 8)
    if sum(candidates.sizes) <= words:  # the same text for every claim, which a prefix cache rewards
        return Reading(claim, candidates.text(range(len(candidates.passages))), picks, is_whole=True)
    return Reading(claim, candidates.text(candidates.with_neighbours(picks, words)), picks)


def close_readings(claim: str, candidates: Candidates, most: int) -> list[Reading]:
    """Each part of the claim against its own best passage or two, with nothing else to distract the model."""
    background = {found: weight * _BORROWED_WORTH for found, weight in candidates.weights(claim).items()}
    readings = []
    for part in parts_of(claim):
        if sum(candidates.sizes) <= _CLOSE_WORDS:
            readings.append(wide_reading(part.text, candidates, most, min(_CLOSE_WORDS, most * _WORDS_A_PASSAGE)))
        else:
            weights = background | candidates.weights(part.own)
            picks = candidates.pick(weights, min(most, _CLOSE_PASSAGES), _CLOSE_WORDS)
            readings.append(Reading(part.text, candidates.text(picks), picks))
    return readings
