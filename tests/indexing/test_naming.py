"""What documents are about, and which subject a name means."""

import pytest

from claimsift.indexing.naming import Names
from claimsift.indexing.passages import split_document
from claimsift.indexing.subjects import Subject
from claimsift.readers import read_documents

NAMES = Names(
    [
        Subject("Aurora X2", ("AU-2200",)),
        Subject("Aurora X2 Pro"),
        Subject("Aurora X2+"),
        Subject("Aurora X3 (2024)"),
        Subject("Zenith X2 Pro"),
        Subject("Kestrel WR9400 Dual-Band Router"),
        Subject("Orla T7 Mark II"),
        Subject("Tundra 5 (Diesel)"),
        Subject("Tundra 5 (Hybrid)"),
        Subject("Ada Voss (painter)"),
        Subject("Halden Freight Ltd"),
    ],
    mentions=lambda subject, word: False,
)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("aurora x 2", "Aurora X2"),
        ("X2", "Aurora X2"),
        ("Aurora's X2", "Aurora X2"),
        ("Aurura X2", "Aurora X2"),
        ("AU-2200", "Aurora X2"),
        ("Aurora X2 Plus", "Aurora X2+"),
        ("Zenith X2 Pro", "Zenith X2 Pro"),
        ("WR9400", "Kestrel WR9400 Dual-Band Router"),
        ("Orla T7 II", "Orla T7 Mark II"),
        ("Ada Voss", "Ada Voss (painter)"),
        ("Halden Freight", "Halden Freight Ltd"),
    ],
)
def test_a_name_as_people_write_it_finds_its_subject(written, meant):
    assert NAMES.resolve(written) == (meant,)


@pytest.mark.parametrize(
    "written", ["X2 Pro", "Aurora X2 Max", "Aurora X3", "Corvane X2", "Kestrel WR3000", "Orla T7", "Tundra 5", "Aurora"]
)
def test_a_sibling_another_brand_or_an_ambiguous_name_finds_none(written):
    assert NAMES.resolve(written) == ()


def test_the_words_around_a_name_may_complete_it():
    assert NAMES.resolve("Tundra 5", "the diesel version of the Tundra 5") == ("Tundra 5 (Diesel)",)


def test_an_unknown_name_gets_the_nearest_as_a_hint():
    assert NAMES.nearest("Aurora X3")[0] in ("Aurora X2", "Aurora X3 (2024)")


def subjects_of(name, text):
    documents = read_documents(text.encode(), name)
    return [subject.name for document in documents for subject in split_document(document, name)[0]]


ROWS = "Weight: 2 kg\nPower: 45 W\nColour: grey\n"
PLANS = "product: Notewell\nplans:\n" + "".join(f"  - name: {n}\n    seats: 3\n    sso: no\n" for n in ("Solo", "Team"))


@pytest.mark.parametrize(
    ("name", "text", "subjects"),
    [
        ("a.md", f"# Brisa K4 - Technical Specifications\n\n{ROWS}", ["Brisa K4"]),
        ("brisa_k4.md", f"# Specifications\n\n{ROWS}", ["brisa k4"]),
        ("a.txt", "Norvale has 2.1 million residents. It lies on the coast.", ["Norvale"]),
        ("a.md", "# Refund policy\n\nWe refund within 30 days.", []),
        ("a.md", "# Annual leave\n\nStaff get 25 days of annual leave.", []),
        ("a.yaml", PLANS, ["Notewell", "Notewell Solo", "Notewell Team"]),
    ],
)
def test_a_document_is_about_the_thing_that_it_names(name, text, subjects):
    assert subjects_of(name, text) == subjects
