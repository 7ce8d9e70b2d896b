"""What holds for any answer: seeded noise and seeded well-formed sentences."""

import random

import pytest

from claimsift import Row
from claimsift.agent.splitter import Splitter
from tests.support.noise import noise

SUBJECTS = ["The Brisa K4", "It", "This fan", "The **Brisa K4**", "Halden Freight"]
PREDICATES = [
    "weighs {} kg",
    "has a {} W motor",
    "runs for up to {} hours",
    "is {} cm tall",
    "costs ${}",
    "comes with {} filters",
    "does not exceed {} dB",
    "moves {} litres of air per second",
]
TALK = ["Hello!", "Any questions?", "It looks wonderful.", "I hope this helps."]


@pytest.mark.parametrize("seed", range(4))
def test_any_text_gives_spans_in_order_and_inside_the_answer(seed):
    rows = [Row(answer=text, question=question) for text in noise(seed, 40) for question in (None, text[::2] + "?")]
    for row, result in zip(rows, Splitter().decompose(rows), strict=True):
        assert result.error is None, row
        spans = [claim.span for claim in result.claims]
        assert [start for start, _ in spans] == sorted(start for start, _ in spans), row
        assert all(0 <= start < end <= len(row.answer) for start, end in spans), row
        assert all(claim.text.strip() for claim in result.claims), row


@pytest.mark.parametrize("seed", range(20))
def test_no_sentence_and_no_number_is_dropped(seed):
    rng = random.Random(seed)
    numbers = iter(rng.sample(range(101, 999), 12))
    sentences, stated = [rng.choice(TALK)], []
    for _ in range(4):
        figures = [str(next(numbers)) for _ in range(rng.randint(1, 3))]
        *most, last = map(str.format, rng.sample(PREDICATES, len(figures)), figures)
        sentences.append(f"{rng.choice(SUBJECTS)} {', '.join(most)}{' and ' if most else ''}{last}.")
        stated += figures
    rng.shuffle(sentences)
    answer = rng.choice([" ", "\n", "\n- "]).join(sentences)

    (result,) = Splitter().decompose([Row(answer=answer)])

    starts = [item.span[0] for item in [*result.claims, *result.skipped]]
    for sentence in sentences:
        place = answer.index(sentence)
        assert any(place - 2 <= start < place + len(sentence) for start in starts), sentence
    for figure in stated:
        own = [claim for claim in result.claims if figure in claim.text and figure in answer[slice(*claim.span)]]
        assert own, (figure, answer)
        assert [other for other in stated if other in own[0].text] == [figure], (own[0].text, answer)


def test_an_answer_splits_the_same_in_any_batch():
    rows = [Row(answer=text) for text in noise(9, 20)]
    assert Splitter().decompose(rows) == [Splitter().decompose([row])[0] for row in rows]
