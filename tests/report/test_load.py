import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimsift.errors import InputError
from claimsift.report.load import load_reports, report_schema
from tests.report import samples

PUBLISHED = Path(__file__).parents[2] / "docs" / "report.schema.json"
GOOD = samples.right().model_dump_json().encode() + b"\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\n\n"])
def test_reports_load_without_loss_however_the_file_was_saved(tmp_path, encoding, ending):
    reports = [*samples.mixed(), samples.right(id=123), samples.hostile("a\u2028b\x85c")]
    path = tmp_path / "run.jsonl"
    path.write_bytes(ending.join(report.model_dump_json() for report in reports).encode(encoding))
    assert list(load_reports(path)) == reports


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.text(min_size=1), st.floats(0, 1))
def test_any_text_and_score_come_back_the_same(tmp_path_factory, text, score):
    report = samples.hostile(text)
    report.claims[0].support = score
    assert list(load_reports(samples.save([report], tmp_path_factory.getbasetemp() / "any.jsonl"))) == [report]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"id,answer\n", "is not JSON"),
        (b'{"answer": "An input row."}\n', "is not a report"),
        (b"[1]\n", "is not a report"),
        (b'{"schema_version": 99, "claims": "another shape"}\n', "Upgrade claimsift"),
        (b'{"schema_version": 1, "claims": [{"text": "x", "verdict": "maybe"}]}\n', "claims.0.verdict"),
        (b"\xff\xd8\xff\n", "is not UTF-8"),
        (GOOD[:40], "cut short"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    path = tmp_path / "run.jsonl"
    path.write_bytes(GOOD + line)
    reports = load_reports(path)
    assert next(reports).id == "right"
    with pytest.raises(InputError, match=rf"run\.jsonl, line 2, .*{message}"):
        next(reports)


@pytest.mark.parametrize("name", ["missing.jsonl", "."])
def test_a_path_that_is_no_file_gets_a_remedy(tmp_path, name):
    with pytest.raises(InputError, match="cannot be read.*claimsift verify --out"):
        list(load_reports(tmp_path / name))


def test_the_published_schema_is_current():
    assert json.loads(PUBLISHED.read_text()) == report_schema(), "Run: claimsift schema > docs/report.schema.json"


def test_the_schema_accepts_reports_and_nothing_else():
    jsonschema.Draft202012Validator.check_schema(report_schema())
    validator = jsonschema.Draft202012Validator(report_schema())
    for report in samples.mixed():
        validator.validate(json.loads(report.model_dump_json()))
    assert not validator.is_valid({"answer": "An input row."})
    assert not validator.is_valid({"schema_version": 1, "claims": [{"text": "x", "verdict": "maybe"}]})
