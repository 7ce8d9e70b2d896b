"""Every import path and name that the docs and examples of release 0.1.0 show. Add to this list, and never remove."""

from pkgutil import resolve_name

import pytest

SHOWN = {
    "claimsift": "Checker Claim ClaimsiftError Decomposer Decomposition Evidence Index Passage Query Report Retriever "
    "Row Score Verifier assert_verified load_reports verify __all__ __version__ "
    "Index.add Index.passages Index.remove Index.search Index.sources "
    "Verifier.averify Verifier.graph Verifier.verify Verifier.verify_many "
    "Report.factual_precision Report.model_dump_json Report.no_evidence Report.refuted Report.supported",
    "claimsift.checker": "MiniCheck MiniCheck.check MiniCheck.score",
    "claimsift.checker.nli": "NliChecker",
    "claimsift.checker.prose": "ProseJudge ProseJudge.judge passages_of",
    "claimsift.cli": "main",
    "claimsift.eval": "evaluate_aggrefact evaluate_factscore evaluate_safe evaluate_verifier write_sample __all__",
    "claimsift.eval.synth": "c2d d2c estimate_calls",
    "claimsift.gate": "assert_verified",
    "claimsift.models.encoder": "load_encoder",
    "claimsift.report.load": "load_reports",
    "claimsift.settings": "Settings load_settings",
}


@pytest.mark.parametrize("path", [f"{module}:{name}" for module, names in SHOWN.items() for name in names.split()])
def test_it_still_imports(path):
    assert resolve_name(path) is not None
