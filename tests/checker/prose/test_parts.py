import random

import pytest

from claimsift.checker.prose.parts import parts_of


@pytest.mark.parametrize(
    ("claim", "parts"),
    [
        (
            "Mara Quill taught in Leeds for years and wrote four novels.",
            ["Mara Quill taught in Leeds for years.", "Mara Quill wrote four novels."],
        ),
        (
            "The hostel offers a sauna, bicycle hire, and a library.",
            ["The hostel offers a sauna.", "The hostel offers bicycle hire.", "The hostel offers a library."],
        ),
        (
            "The bridge opened on May 3, 1998, but the tunnel is still shut.",
            ["The bridge opened on May 3, 1998.", "The tunnel is still shut."],
        ),
        ("Some guests said that the rooms were cold in winter.", ["The rooms were cold in winter."]),
    ],
)
def test_compound_claims(claim, parts):
    assert [part.text for part in parts_of(claim)] == parts


@pytest.mark.parametrize(
    "claim",
    [
        "The fee is refunded if you cancel early and you keep the receipt.",
        "The hostel does not have a sauna and a library on site.",
        "She never claimed that the prize was hers to win.",
        'Her best known novel is called "Salt and Slate" in English.',
        "The pump lifts between 20 and 30 litres in a minute.",
    ],
)
def test_claims_whose_pieces_would_say_something_else_stay_whole(claim):
    assert [part.text for part in parts_of(claim)] == [claim]


def test_any_text_gives_one_to_four_parts():
    seeded = random.Random(0)
    words = 'It is has does and but , ; . " ( ) while which with said that also red 3 Tarn opened as not'.split()
    for _ in range(3000):
        parts = parts_of(" ".join(seeded.choices(words, k=seeded.randint(1, 30))))
        assert 1 <= len(parts) <= 4 and all(part.text for part in parts)
