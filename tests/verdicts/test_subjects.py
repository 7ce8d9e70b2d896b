"""Evidence counts only for the thing that it is about."""

import pytest

from claimsift import Index, Verifier
from tests.verdicts.marked import against, check, each, verify_all

WEIGHTS = {"Quill R5": 410, "Quill R5 Pro": 520, "Quill R5+": 630, "Quill R5 (2024)": 740}
ROWS = {name: f"{name}\nWeight: {grams} g" for name, grams in WEIGHTS.items()}
PROSE = {name: f"The {name} is a cordless drill. It weighs {grams} g." for name, grams in WEIGHTS.items()}
OTHERS = {
    "biography": "Maren Voss (born 1961) is a Danish architect. She studied in Aarhus and has designed 14 bridges.",
    "returns": "Returns policy\n\nItems may be returned within 30 days of delivery. Return shipping is free.",
    "leaflet": "Dunmore Kiln 8\nPower: 3 kW\nWeight: 55 kg",
    "catalogue": "Dunmore Kiln 8\nPower: 4 kW\nWeight: 55 kg",
}
CONFLICT = "The Dunmore Kiln 8 has a power of {?3 kW|sources_conflict} and weighs {+55 kg}."

ABOUT_SIBLINGS = (
    "The Quill R5 weighs {+410 g}.",
    "The Quill R5 weighs {-520 g|410}.",
    "The Quill R5 Pro weighs {+520 g}.",
    "The Quill R5 Pro weighs {-410 g|520}.",
    "The Quill R5+ weighs {+630 g}.",
    "The Quill R5+ weighs {-410 g|630}.",
    "The Quill R5 (2024) weighs {+740 g}.",
    "The Quill R5 (2024) weighs {-410 g|740}.",
    "The QUILL r5 PRO weighs {+520 g}.",
    "The Quill R 5 weighs {+410 g}.",
    "The R5 Pro weighs {-630 g|520}.",
    "The Quill R5 weighs {+410 g}, whereas the R5 Pro weighs {+520 g}.",
    "The Quill R5 weighs {-520 g}, but the Quill R5 Pro weighs {-410 g}.",
    "The Quill R5 is a drill. The Quill R5 Pro is heavier. It weighs {+520 g}.",
    "Unlike the Quill R5, the Quill R5 Pro weighs {+520 g}.",
    "## Quill R5\n- Weight: {+410 g}\n\n## Quill R5 Pro\n- Weight: {-410 g|520}",
    "| | Quill R5 | Quill R5+ |\n|---|---|---|\n| Weight | {+410 g} | {-520 g|630} |",
    "The Quill R5 Max weighs {?410 g|unknown_subject}.",
    "The Quill R6 weighs {?450 g|unknown_subject}.",
    "The Bardo R5 weighs {?450 g}.",
    "The Quill R5 has a {?13 mm|source_silent} chuck.",
)
ABOUT_OTHERS = (
    "Maren Voss was born in {+1961}. She has designed {-20|14} bridges.",
    "Pieter Lund was born in {?1974}. He studied in {?Aarhus}.",
    "Karl Voss was born in {?1958}.",
    "You can return items {+within 30 days} of delivery.",
    "Items can be returned {-within 60 days|30} of delivery.",
    CONFLICT,
)
# A context's nameless passages are taken to be about the answer's subject. An index's are not.
ABOUT_STRANGERS = (
    "Pieter Lund was born in {?1974|unknown_subject}.",
    "Brightway Stores lets customers return items {?within 60 days|unknown_subject} of delivery.",
)
TITLED = [{"title": name, "text": f"Weight: {grams} g"} for name, grams in WEIGHTS.items()]

GIVEN = [
    *against(tuple(ROWS.values()), *ABOUT_SIBLINGS),
    *against(tuple(PROSE.values()), *ABOUT_SIBLINGS),
    *against(tuple(OTHERS.values()), *ABOUT_OTHERS),
]
INDEXED = against(None, *ABOUT_SIBLINGS, *ABOUT_OTHERS, *ABOUT_STRANGERS)


@pytest.fixture(scope="module")
def indexed(verifier_over):
    return verifier_over({f"page{n}.txt": text for n, text in enumerate([*ROWS.values(), *OTHERS.values()])})


@pytest.fixture(scope="module")
def reports(verifier, indexed):
    return verify_all(verifier, GIVEN) | verify_all(indexed, INDEXED)


@each(GIVEN)
def test_subjects_in_context(case, reports):
    check(case, reports)


@each(INDEXED)
def test_subjects_in_an_index(case, reports):
    check(case, reports)


def test_a_title_names_the_subject_of_a_passage(verifier):
    (claim,) = verifier.verify("The Quill R5 Pro weighs 410 g.", context=TITLED).claims
    assert (claim.verdict, claim.evidence[0].title) == ("refuted", "Quill R5 Pro")


def test_a_given_subject_is_what_a_pronoun_means(indexed):
    verdicts = [indexed.verify("It weighs 520 g.", subject=name).claims[0].verdict for name in WEIGHTS]
    assert verdicts == ["refuted", "supported", "refuted", "refuted"]


def test_an_unknown_subject_hints_at_the_nearest_names(reports):
    (claim,) = reports[None, "The Quill R6 weighs 450 g."].claims
    assert "Quill R5" in claim.explanation


def test_sources_that_disagree_are_both_quoted(reports):
    claim = reports[None, against(None, CONFLICT)[0].answer].claims[0]
    quotes = " ".join(evidence.quote for evidence in claim.evidence)
    assert "3 kW" in quotes and "4 kW" in quotes


def test_a_label_is_learned_from_other_sheets(verifier_over):
    sheets = {f"Pico N{n}": "Wi-Fi 802.11 b/g/n" for n in (1, 2, 3)} | {"Pico N4": "No"}
    verifier = verifier_over({f"{name}.txt": f"{name}\nWLAN: {value}\nWeight: 90 g" for name, value in sheets.items()})
    assert [claim.verdict for claim in verifier.verify("The Pico N4 has Wi-Fi.").claims] == ["refuted"]


@pytest.mark.parametrize(
    ("title", "quotes"),
    [
        ("NEW Quill R5 Compact Drill 18V | Free Delivery", ["410 g"]),
        ("QUILL R 5 cordless drill, blue", ["410 g"]),
        ("Quill R5 Pro Drill", ["520 g"]),
        ("Quill R7 Compact Drill", []),
        ("Quill R5 Charger", []),
        ("Carry case for Quill R5", []),
    ],
)
def test_a_shops_title_finds_its_own_sheet_and_no_other(indexed, title, quotes):
    [claim] = indexed.verify("It weighs 520 g.", subject=title).claims
    assert [evidence.quote for evidence in claim.evidence] == quotes
    assert quotes or claim.reason == "unknown_subject"


def test_a_question_alone_finds_the_document(indexed):
    [claim] = indexed.verify("60 days.", question="How long do I have to send an item back?").claims
    assert (claim.verdict, claim.correction) == ("refuted", "within 30 days")


def model_table(title, *models):
    rows = "\n".join(f"| {model} | {300 + 100 * n} W | {2 + n} kg |" for n, model in enumerate(models))
    return f"# {title}\n\nWarranty: 5 years\n\n| Model | Power | Weight |\n|---|---|---|\n{rows}\n"


@pytest.mark.parametrize("is_indexed", [True, False])
@pytest.mark.parametrize(
    ("sheet", "model", "verdict"),
    [
        (model_table("Tarn 500 Series", "Tarn 510", "Tarn 520"), "Tarn 520", "refuted"),
        (model_table("Tarn 500", "Tarn 510", "Tarn 520"), "Tarn 520", "no_evidence"),
        (model_table("Tarn 500 Series", "Bardo K1", "Bardo K2"), "Bardo K2", "no_evidence"),
    ],
    ids=["its family", "a sibling", "a rival"],
)
def test_a_model_in_a_table_shares_only_its_own_familys_sheet(tmp_path, sheet, model, verdict, is_indexed):
    answer = f"The {model} has a warranty of 2 years. It weighs 3 kg."
    (tmp_path / "sheet.md").write_text(sheet)
    with Index(tmp_path / "index") as index:
        index.add(tmp_path / "sheet.md")
        report = Verifier(index).verify(answer) if is_indexed else Verifier().verify(answer, context=[sheet])
    assert [claim.verdict for claim in report.claims] == [verdict, "supported"]
