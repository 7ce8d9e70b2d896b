"""Seeded properties of verdicts, over made-up products and values."""

import random
from dataclasses import dataclass

import pytest

from claimsift import Row

# Label, how an answer says it, the source's unit, and other units with how many of them make one of the source's.
ATTRIBUTES = [
    ("Weight", "weighs {}", "kg", {"g": 1000, "lb": 2.20462, "pounds": 2.20462}),
    ("Height", "is {} tall", "cm", {"mm": 10, "m": 0.01, "inches": 0.393701}),
    ("Tank capacity", "has a tank capacity of {}", "L", {"ml": 1000, "litres": 1}),
    ("Power", "has a power of {}", "kW", {"W": 1000, "watts": 1000}),
    ("Run time", "has a run time of {}", "hours", {"minutes": 60, "min": 60}),
    ("Working pressure", "has a working pressure of {}", "bar", {"kPa": 100, "psi": 14.5038}),
]
SEEDS = range(18)


@dataclass
class Product:
    name: str
    sibling: str
    label: str
    wording: str
    unit: str
    value: float
    wrong: float
    other_unit: str
    factor: float
    in_prose: bool

    def document(self, name, value):
        amount = f"{value:g} {self.unit}"
        return f"The {name} {self.wording.format(amount)}." if self.in_prose else f"{name}\n{self.label}: {amount}"

    def answer(self, value, converted=False):
        amount = f"{round(value * self.factor, 3):g} {self.other_unit}" if converted else f"{value:g} {self.unit}"
        return f"The {self.name} {self.wording.format(amount)}."


def product(seed):
    rng = random.Random(seed)
    label, wording, unit, others = ATTRIBUTES[seed % len(ATTRIBUTES)]
    name = f"{rng.choice(['Arvo', 'Belmet', 'Corda', 'Drevik'])} {rng.choice('HJPTZ')}{seed + 11}"
    sibling = name + rng.choice([" Pro", "+", " (2024)", " Mini", "0"])
    value = rng.randrange(20, 400) / 10
    wrong = round(value * rng.choice([0.5, 0.8, 1.2, 2, 10]), 1)
    return Product(name, sibling, label, wording, unit, value, wrong, *rng.choice(list(others.items())), seed >= 12)


def rows(item):
    own = item.document(item.name, item.value)
    sibling = item.document(item.sibling, item.wrong)
    return {
        "right": (item.answer(item.value), [own]),
        "wrong": (item.answer(item.wrong), [own]),
        "right, converted": (item.answer(item.value, converted=True), [own]),
        "wrong, converted": (item.answer(item.wrong, converted=True), [own]),
        "right, with sibling": (item.answer(item.value), [sibling, own]),
        "wrong, with sibling": (item.answer(item.wrong), [sibling, own]),
        "right, sibling alone": (item.answer(item.value), [sibling]),
        "wrong, sibling alone": (item.answer(item.wrong), [sibling]),
    }


@pytest.fixture(scope="module")
def claims(verifier):
    given = {(seed, kind): row for seed in SEEDS for kind, row in rows(product(seed)).items()}
    reports = verifier.verify_many(Row(answer=answer, context=context) for answer, context in given.values())
    return {key: report.claims for key, report in zip(given, reports, strict=True)}


def verdicts(claims):
    return [claim.verdict for claim in claims]


@pytest.mark.parametrize("seed", SEEDS)
def test_another_unit_keeps_the_verdict(seed, claims):
    for kind in ("right", "wrong"):
        converted = claims[seed, f"{kind}, converted"]
        assert verdicts(converted) == verdicts(claims[seed, kind]), converted[0].text


@pytest.mark.parametrize("seed", SEEDS)
def test_a_changed_value_loses_its_support(seed, claims):
    assert verdicts(claims[seed, "right"]) == ["supported"], product(seed)
    assert verdicts(claims[seed, "wrong"]) == ["refuted"], product(seed)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_sibling_is_never_evidence_and_flips_no_verdict(seed, claims):
    for kind in ("right", "wrong"):
        together, alone = claims[seed, f"{kind}, with sibling"], claims[seed, f"{kind}, sibling alone"]
        assert verdicts(together) == verdicts(claims[seed, kind]), product(seed)
        assert verdicts(alone) == ["no_evidence"], product(seed)
        assert "context[0]" not in {item.source for claim in together + alone for item in claim.evidence}, product(seed)


def test_in_an_index_evidence_comes_from_the_subject_s_own_document(verifier_over):
    items = [product(seed) for seed in SEEDS]
    files = {f"own{n}.txt": item.document(item.name, item.value) for n, item in enumerate(items)}
    files |= {f"sibling{n}.txt": item.document(item.sibling, item.wrong) for n, item in enumerate(items)}
    reports = verifier_over(files).verify_many(Row(answer=item.answer(item.wrong)) for item in items)
    for n, report in enumerate(reports):
        assert verdicts(report.claims) == ["refuted"], items[n]
        assert all(evidence.source.endswith(f"own{n}.txt") for evidence in report.claims[0].evidence), items[n]
