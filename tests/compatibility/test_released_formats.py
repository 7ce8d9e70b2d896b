"""What users stored with a released version opens, whole, in this one. Never regenerate these files: add a folder."""

import json
import shutil
from pathlib import Path

import pytest

import claimsift

RELEASES = sorted(Path(__file__).parent.glob("v*"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def stored(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "stored")


def test_a_stored_index_opens_whole_and_verifies(stored):
    with claimsift.Index(stored / "index", create=False) as index:
        quotes = [
            passage.text for source in ("docs/brisa-k4.html", "docs/returns.html") for passage in index.passages(source)
        ]
        assert quotes == ["2 kg", "No", "Items may be returned within 30 days of delivery."]
        verifier = claimsift.Verifier(index)
        [wrong] = verifier.verify("The Brisa K4 weighs 3 kg.").refuted
        assert (wrong.correction, wrong.evidence[0].url) == ("2 kg", "https://brisa.example/k4")
        assert verifier.verify("Items may be returned within 30 days.").factual_precision == 1


def test_a_stored_run_loads_without_loss(stored):
    lines = [json.loads(line) for line in (stored / "run.jsonl").read_text(encoding="utf-8").splitlines()]
    reports = list(claimsift.load_reports(stored / "run.jsonl"))
    assert [report.model_dump(mode="json", exclude_unset=True) for report in reports] == lines
    assert [claim.verdict for claim in reports[0].claims] == ["refuted", "supported", "no_evidence"]


@pytest.mark.parametrize("stored", [each for each in RELEASES if (each / "decisions.jsonl").exists()], indirect=True)
def test_stored_decisions_and_names_still_apply(stored):
    verifier = claimsift.Verifier(stored / "index", decisions=stored / "decisions.jsonl")
    overruled = verifier.verify("The Brisa K4 weighs 3 kg, has no timer and looks great.").claims[0]
    assert (overruled.verdict, overruled.decided_by) == ("supported", "reviewer")
    assert verifier.verify("It weighs 5 kg.", subject="Breeze Four").refuted
