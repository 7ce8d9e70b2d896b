import json
import random

import pytest

from claimsift.checker.prose import passages_of
from claimsift.checker.prose.wording import window_of
from claimsift.documents import Passage


def test_prose_and_rows():
    passages = passages_of("\ufeff# Tarn Kettle\r\nCapacity: 1.7 l\r\nDr. Vale made it. It whistles.\r\n", "kettle.md")
    assert [(p.label, p.text) for p in passages] == [
        ("", "Tarn Kettle"),
        ("Capacity", "1.7 l"),
        ("", "Dr. Vale made it."),
        ("", "It whistles."),
    ]
    assert {(p.source, p.title) for p in passages} == {("kettle.md", "Tarn Kettle")}
    assert [p.position for p in passages] == [0, 1, 2, 3]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_line_does_not_end_a_sentence(newline):
    sentence = f"Parcels that are returned within thirty days of their delivery are{newline}refunded in full."
    assert [p.text for p in passages_of(sentence + " Ask us.")] == [sentence, "Ask us."]


def test_json_becomes_rows_that_read_as_sentences():
    doc = '{"name": "Tarn", "attributes": {"keepWarm": false, "cordless": true}, "price": 19.50, "lid": null}'
    assert (
        window_of(passages_of(doc)[1:]) == "Tarn. It has no keep warm. It is cordless. price: 19.50. lid: not stated."
    )


def test_json_lines_keep_their_records_apart():
    passages = passages_of('{"name": "Tarn"}\n{"name": "Mere"}')
    assert [(p.location, p.text, p.title) for p in passages] == [
        ("item 1 > name", "Tarn", ""),
        ("item 2 > name", "Mere", ""),
    ]


@pytest.mark.parametrize("doc", ['{"cut": "short', "[1] A note.", "[" * 5000])
def test_what_only_looks_like_json_is_text(doc):
    assert passages_of(doc)[0].text in doc


def test_a_row_is_worded_with_its_subject_heading_and_column():
    row = Passage(text="2 kg", label="Weight", headings=("Body",), column="Large", subject="Tarn", title="Shop")
    assert window_of([row]) == "Tarn. Body Weight (Large): 2 kg."


def test_passages_are_verbatim_and_short_and_lose_no_word():
    seeded = random.Random(0)
    words = ["kettle", "Tarn", "1.7", "boils.", "Lid:", "\n", "é", "No.", "(hot)", "\r\n", "it?"]
    for _ in range(200):
        vocabulary = seeded.sample(words, seeded.randint(1, len(words)))
        doc = " ".join(seeded.choices(vocabulary, k=seeded.randrange(300)))
        passages = passages_of(doc)
        assert all(p.text in doc and 0 < len(p.text.split()) <= 90 for p in passages), json.dumps(doc)
        assert sum(len(f"{p.label} {p.text}".split()) for p in passages) == len(doc.split())
