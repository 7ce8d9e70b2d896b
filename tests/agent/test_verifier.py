import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from random import Random

import pytest

from claimsift import Claim, ClaimsiftError, Decomposition, Row, Verifier, verify
from claimsift.agent.intake import Intake
from claimsift.agent.sampling import is_sampled
from tests.cli.commands import RIGHT, WRONG, workplace

ROWS = [
    {"answer": RIGHT},
    {"answer": WRONG},
    {"answer": "It has a USB-C port and is perfect for gaming.", "subject": "Aurora X2"},
    {"answer": "Unopened items are refunded within 60 days."},
    {"answer": "We ship parcels on Sundays."},
    {"answer": "The Kite M3 weighs 187 g."},
    {"answer": "The ferry leaves at noon.", "context": ["The ferry leaves at noon. It is often late."]},
    {"answer": "The Aurora X2 weighs 187 g.", "context": ["Aurora X2\nWeight: 99 g"]},
]


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)


def outcome(report):
    claims = [(c.text, c.verdict, c.reason, c.error, [e.quote for e in c.evidence]) for c in report.claims]
    return claims, report.suggestion, report.error


def test_verify_against_a_context():
    report = verify("It weighs 95 g.", context=["Weight: 0.095 kg"])
    assert report.factual_precision == 1 and report.passed
    with pytest.raises(ClaimsiftError, match="answer"):
        verify(None, context=[])


def test_verify_many_is_lazy_and_takes_any_kind_of_row():
    verifier = Verifier("specs", batch_size=2)
    endless = ({"id": n, "answer": RIGHT} for n in count())
    assert [report.id for report in islice(verifier.verify_many(endless), 3)] == [0, 1, 2]
    assert next(endless)["id"] == 4
    reports = list(verifier.verify_many([RIGHT, Row(answer=WRONG), {"answer": 5}, {"answer": RIGHT, "shop": "north"}]))
    assert [report.error is None for report in reports] == [True, True, False, True]
    assert reports[3].metadata == {"shop": "north"}
    with pytest.raises(ClaimsiftError, match="call verify"):
        verifier.verify_many(RIGHT)


def test_verdicts_depend_on_neither_the_batch_nor_the_thread_nor_the_task():
    alone = [outcome(Verifier("specs").verify(**row)) for row in ROWS]
    assert {claim[1] for claims, *_ in alone for claim in claims} == {"supported", "refuted", "no_evidence"}
    order = Random(0).choices(range(len(ROWS)), k=24)
    rows, expected = [ROWS[n] for n in order], [alone[n] for n in order]
    for size in (3, 24):
        assert list(map(outcome, Verifier("specs", batch_size=size).verify_many(rows))) == expected

    shared = Verifier("specs")  # the threads also race to load its parts
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda row: outcome(shared.verify(**row)), rows)) == expected

    async def together():
        return await asyncio.gather(*(shared.averify(**row) for row in rows))

    assert list(map(outcome, asyncio.run(together()))) == expected


def test_an_unforeseen_failure_spoils_only_its_row(monkeypatch):
    take = Intake.take
    monkeypatch.setattr(
        Intake, "take", lambda self, rows: 1 / 0 if WRONG in [r.answer for r in rows] else take(self, rows)
    )
    good, bad = Verifier("specs").verify_many([RIGHT, WRONG])
    assert good.passed and bad.passed is False and "ZeroDivisionError" in bad.error


def test_sampling_is_seeded_and_goes_by_the_row():
    rows = [Row(answer=f"Answer {n}.", id=n if n % 2 else None) for n in range(4000)]

    def chosen(share, seed):
        return {row.answer for row in rows if is_sampled(row, share, seed)}

    assert 350 < len(chosen(0.1, 0)) < 450
    assert chosen(0.1, 0) < chosen(0.3, 0) and chosen(0.1, 0) != chosen(0.1, 1)

    class Recording:
        seen = set()

        def decompose(self, rows):
            self.seen.update(row.answer for row in rows)
            return [Decomposition(claims=[Claim(text=row.answer, subjective=True)]) for row in rows]

    verifier = Verifier("specs", sample=0.3, decomposer=Recording())
    reports = list(verifier.verify_many(rows[:40][::-1]))
    checked = {report.answer for report in reports if not report.unchecked}
    assert checked == Recording.seen == chosen(0.3, 0) & {row.answer for row in rows[:40]}
    left_out = next(report for report in reports if report.unchecked)
    assert (left_out.passed, left_out.factual_precision) == (None, None)
    assert not verifier.verify(left_out.answer, id=left_out.id).unchecked


def test_the_trail_records_settings_but_no_private_term_or_address():
    report = Verifier("specs", passages=3, private_terms=["Nightjar"], llm_url="http://me:pw@localhost:1").verify(RIGHT)
    assert report.run.settings.keys() == {"passages", "private_terms"}
    assert "Nightjar" not in report.model_dump_json()
