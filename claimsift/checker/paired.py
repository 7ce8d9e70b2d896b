"""Three verdicts from a judge that knows only two. Its "No" means unsupported, so it takes more to refute."""

from collections import Counter
from collections.abc import Sequence

from claimsift.errors import ModelError
from claimsift.language.sentence_breaks import split_sentences
from claimsift.language.words import terms
from claimsift.protocols import Checker, Score, name_of, words_wanted_by

_EXCERPTS = 2  # for one claim


class Paired:
    """Support comes from `judge`. Where it finds none, and cannot tell why, `second` looks for a contradiction."""

    def __init__(self, judge: Checker, second: Checker, *, support_threshold: float = 0.5) -> None:
        self.judge, self.second = judge, second
        self.name, self.reads_words = name_of(judge), words_wanted_by(judge)
        self._threshold = support_threshold

    def check(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        scores = self._first_scores(pairs)
        doubts: list[tuple[Score, str, str]] = []
        for (passage, claim), score in zip(pairs, scores, strict=True):
            if score.contradiction is None and not score.error:
                score.contradiction = 0.0
                if score.support <= self._threshold:
                    doubts += [(score, excerpt, claim) for excerpt in _on_the_same_matter(passage, claim)]
        opinions = self._second_scores([(excerpt, claim) for _, excerpt, claim in doubts])
        for (score, _, _), opinion in zip(doubts, opinions, strict=True):
            self._add(score, opinion)
        return scores

    def _first_scores(self, pairs: Sequence[tuple[str, str]]) -> list[Score]:
        scores = list(self.judge.check(pairs))
        if len(scores) != len(pairs) or not all(isinstance(score, Score) for score in scores):
            raise ModelError(f"{self.name}.check must return one claimsift.protocols.Score for each pair.")
        return [score.model_copy() for score in scores]

    def _second_scores(self, pairs: list[tuple[str, str]]) -> list[Score]:
        try:
            return self.second.check(pairs) if pairs else []
        except ModelError as error:  # the supported pairs still stand
            return [Score(error=str(error))] * len(pairs)

    def _add(self, score: Score, opinion: Score) -> None:
        score.usage = dict(Counter(score.usage) + Counter(opinion.usage))
        if opinion.error:
            score.error = f"The check for a contradiction failed. {opinion.error}"
            return
        contradiction = min(opinion.contradiction or 0, 1 - score.support)
        if contradiction > 0.5 >= (score.contradiction or 0):
            finder = name_of(self.second)
            score.note = f"{score.note or ''} {self.name} found no support, and {finder} a contradiction.".strip()
        score.contradiction = max(score.contradiction or 0, contradiction)


def _on_the_same_matter(passage: str, claim: str) -> list[str]:
    """The sentences that could contradict the claim. NLI models see contradiction in mere unrelatedness."""
    all_terms = set(terms(claim))
    wanted = {term for term in all_terms if not term[0].isdigit()}
    # One word in two may be the value that differs, unless that value is a number.
    least = len(wanted) // 2 + 1 if wanted != all_terms else (len(wanted) + 1) // 2
    sentences = split_sentences(passage)
    found = [wanted.intersection(terms(sentence)) for sentence in sentences]
    excerpts: list[tuple[float, str]] = []
    for position, shared in enumerate(found):
        before = found[position - 1] if position else set()
        if shared and len(shared) >= least:
            excerpts.append((len(shared), sentences[position]))
        elif shared - before and len(shared | before) >= least:  # the sentence before names what this one is about
            excerpts.append((len(shared | before) - 0.5, " ".join(sentences[position - 1 : position + 1])))
    return [excerpt for _, excerpt in sorted(excerpts, key=lambda ranked: -ranked[0])[:_EXCERPTS]]
