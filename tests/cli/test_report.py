import json

import pytest
import typer
from typer.testing import CliRunner

from claimsift.cli.report import report, schema
from claimsift.errors import InputError
from claimsift.report.load import report_schema
from tests.report import samples

app = typer.Typer()
app.command()(report)
app.command()(schema)


def command(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def run(tmp_path):
    return samples.save(samples.mixed(), tmp_path / "run.jsonl")


def test_without_out_it_prints_the_claims_and_totals(run):
    result = command("report", run)
    assert result.exit_code == 0
    assert "The Aurora X2 is rated IP68." in result.stdout
    assert "6 answers, 3 failed" in result.stdout


def test_only_lists_what_has_no_evidence(run):
    text = command("report", run, "--only", "no-evidence").stdout
    assert "The Aurora X2 has a periscope lens." in text
    assert "The Aurora X2 is rated IP68." not in text
    assert "4500 mAh" not in text


@pytest.mark.parametrize(
    ("name", "start"), [("r.HTML", b"<!doctype"), ("c.csv", b"\xef\xbb\xbfid,"), ("c.xlsx", b"PK")]
)
def test_the_ending_chooses_the_format(run, tmp_path, name, start):
    result = command("report", run, "--out", tmp_path / "new" / name)
    assert (tmp_path / "new" / name).read_bytes().startswith(start)
    assert (result.stdout, name in result.stderr) == ("", True)


def test_only_narrows_a_spreadsheet(run, tmp_path):
    assert "1 row " in command("report", run, "--out", tmp_path / "c.csv", "--only", "refuted").stderr
    assert "3 rows" in command("report", run, "--out", tmp_path / "c.csv", "--only", "refuted,error").stderr


def test_out_never_overwrites_the_run(run, tmp_path):
    before = run.read_bytes()
    (tmp_path / "alias.csv").symlink_to(run)
    for out in (run, tmp_path / "alias.csv"):
        with pytest.raises(InputError, match="would overwrite"):
            command("report", run, "--out", out)
    assert run.read_bytes() == before


@pytest.mark.parametrize("name", ["old.html", "old.csv", "old.xlsx"])
def test_a_bad_run_leaves_an_earlier_output_as_it_was(run, tmp_path, name):
    run.write_bytes(run.read_bytes() + b"oops\n")
    (tmp_path / name).write_text("earlier")
    with pytest.raises(InputError, match="line 7"):
        command("report", run, "--out", tmp_path / name)
    assert (tmp_path / name).read_text() == "earlier"
    assert {path.name for path in tmp_path.iterdir()} == {name, "run.jsonl"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--out review.pdf", "End it in .html"),
        ("--out c.csv --only wrong", "Choose from refuted"),
        ("--out r.html --only refuted", "the page has filters"),
        ("--out run.jsonl/r.html", "cannot be written"),
    ],
)
def test_bad_usage_names_the_remedy(run, monkeypatch, arguments, message):
    monkeypatch.chdir(run.parent)
    with pytest.raises(InputError, match=message):
        command("report", run, *arguments.split())


def test_schema_prints_json():
    assert json.loads(command("schema").stdout) == report_schema()
