"""Against llama.cpp, which `make test-llama` starts. Its model is too small to be right, so only the path is tested."""

import json
import os
from pathlib import Path

import pytest
from langchain_openai import ChatOpenAI
from typer.testing import CliRunner

from claimsift import Verifier
from claimsift.checker.choose import make_checker
from claimsift.cli.synth import app
from claimsift.llm import Shape, make_llm
from claimsift.settings import load_settings

pytestmark = pytest.mark.llama

DOCUMENT = (
    "The Skarn Head lighthouse stands on a granite spur. Merchants from Orrin paid for it after several ships were "
    "lost on the reef. Its keepers lived in cottages at the foot of the tower, where they kept goats."
)
CLAIMS = ["Traders financed the lighthouse.", "The keepers raised animals."]


@pytest.fixture(scope="module")
def url():
    return os.environ.get("LLAMA_URL") or pytest.fail("Run these tests with `make test-llama`.")


@pytest.mark.parametrize("labels", ["two", "three"])
def test_a_second_claim_finds_its_document_in_the_cache(url, labels):
    checker = make_checker(load_settings(checker="served:smollm2", checker_url=url, checker_labels=labels))
    first, second = checker.check([(f"Record {labels}. {DOCUMENT}", claim) for claim in CLAIMS])
    for score in (first, second):
        assert score.error is None and 0 < score.support < 1  # from log-probabilities, not from text
    assert second.usage["cached_tokens"] - first.usage["cached_tokens"] >= len(DOCUMENT.split())


def test_the_served_judge_runs_end_to_end(url):
    verifier = Verifier(checker="served:smollm2", checker_url=url)
    one, two = (verifier.verify(claim, context=[DOCUMENT]) for claim in CLAIMS)
    for report in (one, two):
        assert [(claim.error, claim.decided_by) for claim in report.claims] == [(None, "model")]
    assert two.run.models["checker"] == "served:smollm2"
    assert two.run.usage["cached_tokens"] > two.run.usage["prompt_tokens"] * 0.7


def test_a_document_beyond_the_servers_context_is_halved(url):
    checker = make_checker(load_settings(checker="served:smollm2", checker_url=url))
    [score] = checker.check([("Crate 1234567890 arrived. " * 80, "A crate arrived.")])
    assert score.error is None and score.usage["judge_requests"] == 2


def test_the_server_follows_a_schema(url):
    class Vote(Shape):
        follows: bool

    for llm in (
        make_llm(load_settings(llm="smollm2", llm_url=url)),
        make_llm(load_settings(), ChatOpenAI(model="smollm2", base_url=url, api_key="none", temperature=0)),
    ):
        reply = llm.ask("Does it rain?", {"text": "It rains."}, Vote, max_tokens=30)
        assert reply.value is not None and reply.usage["llm_calls"] == 1


@pytest.mark.parametrize("claims", [None, ["It holds 2 litres."]])
def test_the_llm_steps_run_end_to_end(url, claims):
    verifier = Verifier(llm="smollm2", llm_url=url, max_steps=1, timeout=180)
    report = verifier.verify("The Tarn kettle holds 2 litres.", context=["# Tarn kettle\nCapacity: 2 l"], claims=claims)
    assert not report.has_errors and report.run.usage["llm_calls"] >= 2
    assert any("2 litres" in claim.text and claim.verdict == "supported" and claim.queries for claim in report.claims)


@pytest.mark.parametrize("method", ["c2d", "d2c"])
def test_synthesis_ends_in_order_however_poor_the_model(url, tmp_path, method):
    text = (Path(__file__).parents[2] / "examples/synth/lighthouse.txt").read_text().split("\n")[0][:520]
    (document := tmp_path / "document.txt").write_text(text.replace(". ", "; ") + ".")  # one sentence: few calls
    source = ["--claim", "The ferry is red."] if method == "c2d" else ["--doc_path", str(document)]
    result = CliRunner().invoke(app, [method, *source, "--llm", "smollm2", "--llm-url", url, "--timeout", "180"])
    assert result.exit_code in (0, 3) and "LLM calls: 0" not in result.stderr and "Rows written" in result.stderr
    assert "The model 'smollm2'" not in result.stderr  # its output may be unusable, but no request may fail
    assert all(json.loads(line)["label"] in (0, 1) for line in result.stdout.splitlines())
