"""Markup becomes plain sentences that know their setting and their place in the answer."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimsift.claims.sentences import outline_of


def texts(answer):
    return [sentence.text for sentence in outline_of(answer).sentences]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("It weighs **2 kg**. It is _red_.", ["It weighs 2 kg.", "It is red."]),
        ("<p>It weighs <b>2&nbsp;kg</b>.</p><p>It is red.</p>", ["It weighs 2 kg.", "It is red."]),
        ("It has [a 3 m cord](https://shop.example/cord).", ["It has a 3 m cord."]),
        ("It costs ~~$90~~ $70.", ["It costs $70."]),
        ("```\nThe hall seats 300 people.\n```", ["The hall seats 300 people."]),
        ("- Timer: ✅\n- Lid: ❌", ["Timer: Yes", "Lid: No"]),
        ("It lasts 10<sup>6</sup> cycles.", ["It lasts 10⁶ cycles."]),
        (
            "| | Mini | Maxi |\n|---|---|---|\n| Mass | 1 kg | 3 kg |",
            ["Mini", "Maxi", "Mass", "Mass (Mini): 1 kg", "Mass (Maxi): 3 kg"],
        ),
    ],
)
def test_what_the_reader_sees_is_read(answer, expected):
    assert texts(answer) == expected


@pytest.mark.parametrize(
    ("answer", "aside", "reason"),
    [
        ("<think>Perhaps 9 kg.</think>It weighs 2 kg.", "Perhaps 9 kg", "reasoning"),
        ("It weighs 2 kg [3].", "[3]", "citation"),
        ("It weighs 2 kg.\n\nSources:\n- manual.pdf", "manual.pdf", "sources"),
        ("It weighs 2 kg.\n\n```python\nmass = weigh(9)\n```", "weigh(9)", "code"),
    ],
)
def test_what_asserts_nothing_is_set_aside_with_its_reason(answer, aside, reason):
    assert texts(answer) == ["It weighs 2 kg."]
    assert [why for span, why in outline_of(answer).asides if aside in answer[slice(*span)]] == [reason]


def test_an_item_knows_its_heading_and_its_lead_in():
    *_, item = outline_of("## Licence\nYou may not:\n- resell the fonts").sentences
    assert (item.text, item.headings, item.lead_in) == ("resell the fonts", ("Licence",), "You may not:")


MARKUP = [
    "**",
    "_",
    "`",
    "\n",
    "\n\n",
    "\n- ",
    "\n1. ",
    "\n## ",
    "\n> ",
    " | ",
    "<b>",
    "</b>",
    "<br>",
    ". ",
    ": ",
    "✓",
    "&amp;",
    "(",
    ")",
]


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(MARKUP), max_size=12))
def test_every_word_is_in_a_sentence_or_set_aside_where_it_stood(marks):
    words = [f"word{letter}" for letter in "abcdefghijklm"[: len(marks) + 1]]
    answer = "".join(f"{word} {mark} " for word, mark in zip(words, [*marks, ""], strict=True))
    outline = outline_of(answer)
    asides = "".join(answer[slice(*span)] for span, _ in outline.asides)
    for word in (word for word in words if word not in asides):
        [plain] = [sentence.plain for sentence in outline.sentences if word in sentence.plain.text]
        start = plain.text.index(word)
        assert answer[slice(*plain.span(start, start + len(word)))] == word


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(max_size=80))
def test_spans_lie_within_any_text(answer):
    outline = outline_of(answer)
    spans = [sentence.plain.span() for sentence in outline.sentences] + [span for span, _ in outline.asides]
    assert all(0 <= start <= end <= len(answer) for start, end in spans)
