"""C2D: from a claim, write passages that support it only when several sentences are read together, and near misses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from claimsift.eval.synth.steps import Example, Steps, Unusable

ATTEMPTS = 5
_USUAL_FACTS = 3
_USUAL_VOTES = 2


def examples(steps: Steps, claim: str) -> Iterator[Example]:
    facts = steps.facts(claim)
    pairs = {fact: pair for fact in facts if (pair := _pair_for(steps, fact))}
    if not pairs:
        raise Unusable("The model wrote no pair of sentences that entails a fact only together.")
    sentences = [sentence for pair in pairs.values() for sentence in pair]
    if not (passage := _passage(steps, sentences, list(pairs))):
        raise Unusable("The model wrote no passage that holds all of its sentences.")

    subclaims: dict[tuple[str, ...], str] = {}
    for size in range(1, len(pairs) + 1):
        for subset in combinations(pairs, size):
            subclaims[subset] = claim if size == len(facts) else subset[0] if size == 1 else steps.merge(subset)
            yield Example(passage, subclaims[subset], 1)

    for position in range(len(sentences)):
        fact, rest = list(pairs)[position // 2], sentences[:position] + sentences[position + 1 :]
        if steps.follows(" ".join(rest), fact):
            continue
        if near_miss := _passage(steps, rest, [*pairs, sentences[position]], broken=fact):
            yield from (Example(near_miss, text, int(fact not in subset)) for subset, text in subclaims.items())
        else:
            steps.notes.append(f"No passage could be written without {sentences[position]!r}.")


def expected_calls() -> int:
    """For three facts, with every step passing at its first attempt."""
    facts, votes = _USUAL_FACTS, _USUAL_VOTES
    pairs = facts * (1 + 3 * votes)
    passage = 1 + 2 * facts * votes
    merges = 2**facts - facts - 2
    near_misses = 2 * facts * (votes + passage)
    return 1 + pairs + passage + merges + near_misses


def _pair_for(steps: Steps, fact: str) -> tuple[str, str] | None:
    for _ in range(ATTEMPTS):
        with suppress(Unusable):
            pair = steps.pair(fact)
            if steps.follows(" ".join(pair), fact) and not any(steps.follows(half, fact) for half in pair):
                return pair
    steps.notes.append(f"The fact {fact!r} was left out: no pair of sentences passed in {ATTEMPTS} attempts.")
    return None


def _passage(steps: Steps, sentences: Sequence[str], avoid: Sequence[str], broken: str | None = None) -> str | None:
    """A passage that holds every sentence, and from which the broken fact does not follow."""
    for _ in range(ATTEMPTS):
        with suppress(Unusable):
            passage = steps.passage(sentences, avoid)
            holds = all(steps.follows(passage, sentence) for sentence in sentences)
            if holds and not (broken and steps.follows(passage, broken)):
                return passage
    return None
