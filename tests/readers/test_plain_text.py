"""Markdown, plain text, and strings of unknown kind."""

import random
import re

import pytest

from claimsift.readers import read_text
from tests.readers.samples import lines, only, read

MARKDOWN = """---
title: Brook P1 data sheet
brand: Tessaly
weight: 20
---
# Brook P1

It was first made for the [cellars](https://brook.example)
of bakeries.[^1]

## Body

**Weight:** 187 g
**Colour**: Green

* Motor
  * **Power:** 300 W
  * Soft start

| Flow | 40 l/min |
|---|---|
| Head | 9 m |
"""


def test_markdown():
    [document] = read(MARKDOWN, "p.md")
    assert (document.title, document.names[0], document.brand) == ("Brook P1 data sheet", "Brook P1", "Tessaly")
    assert lines(document) == [
        "brand: Tessaly",
        "It was first made for the cellars of bakeries.",
        "Body > Weight: 187 g",
        "Body > Colour: Green",
        "Body > Motor > Power: 300 W",
        "Body > Motor > Soft start",
        "Body > Flow: 40 l/min",
        "Body > Head: 9 m",
    ]


def test_plain_text():
    text = """Brook P1

The pump was first made for the cellars of bakeries, where it
had to run all night. It is quiet.

BODY
Weight: 187 g
Ports:
  Inlet: 25 mm
  - Quick coupling

Service
-------
Warranty......2 years
Interval      500 hours
"""
    assert only(text, "p.txt") == [
        "The pump was first made for the cellars of bakeries, where it had to run all night. It is quiet.",
        "BODY > Weight: 187 g",
        "BODY > Ports > Inlet: 25 mm",
        "BODY > Ports > Quick coupling",
        "Service > Warranty: 2 years",
        "Service > Interval: 500 hours",
    ]


def test_the_title_falls_back_to_the_stem():
    [document] = read("Weight: 187 g", "specs/Brook P1.TXT")
    assert (document.title, document.names) == ("Brook P1", [])


@pytest.mark.parametrize(
    "text",
    [
        "Brook P1\nWeight: 187 g",
        "Name: Brook P1\nWeight: 187 g",
        "# Brook P1\n\n- **Weight:** 187 g",
        "<h1>Brook P1</h1><table><tr><td>Weight</td><td>187 g</td></tr></table>",
        '{"name": "Brook P1", "Weight": "187 g"}',
        "{'name': 'Brook P1', 'Weight': '187 g'}",
        "Brook P1\nWeight | 187 g",
        "Brook P1\nFlow: 40 l/min; Weight: 187 g",
    ],
)
def test_a_string_of_any_kind_gives_its_name_and_rows(text):
    [document] = read_text(text)
    assert (document.names[0], lines(document)[-1]) == ("Brook P1", "Weight: 187 g")


@pytest.mark.parametrize(
    "text",
    [
        "The result was clear: the pump ran for ten years.",
        "The shop opens at 9:30 every day.",
        "[1] The pump is quiet, and {small}.",
        "If x < 3 and y > 4 the valve shuts.",
        "The pump is quiet",
        "Read more",
        "-5 °C is the lowest temperature.",
        "It ran all night.   It was never heard.",
    ],
)
def test_ordinary_text_stays_whole(text):
    [document] = read_text(text, title="Notes")
    assert (document.title, lines(document)) == ("Notes", [" ".join(text.removeprefix("[1]").split())])


def test_a_first_line_that_states_something_is_not_lost():
    [document] = read_text("Battery 5000 mAh\nWeight 187 g")
    assert lines(document) == ["Battery 5000 mAh", "Weight 187 g"]


def test_empty_text_has_no_documents():
    assert read_text(" \n") == []


def test_no_word_of_plain_text_is_lost():
    chance = random.Random(3)
    words = ["pump", "Brook", "187", "quiet.", "Weight:", "cellar,", "MOTOR", "-", "\n", "\n\n", "\t", "\n  "]
    for _ in range(300):
        text = " ".join(
            f"{word}{at}x" if word.isalpha() else word for at, word in enumerate(chance.choices(words, k=60))
        )
        text = text.replace("\n", " ", chance.choice([0, 12]))
        found = " ".join(f"{document.title} {' '.join(lines(document))}" for document in read_text(text))
        assert set(re.findall(r"\w+x", text)) <= set(re.findall(r"\w+x", found)), text


def test_columns_set_with_spaces_keep_their_headers():
    text = "           P1      P2\nWeight     187 g   201 g\nHead       9 m     12 m"
    assert only(text, "p.txt")[:2] == ["Weight [P1]: 187 g", "Weight [P2]: 201 g"]
