import json

import pytest
import typer
from typer.testing import CliRunner

from claimsift.batch.lines import as_line
from claimsift.cli.output import new_lines
from claimsift.cli.report import report, schema
from claimsift.errors import InputError
from claimsift.report.load import report_schema
from tests.cli.commands import cli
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
        ("--against run.jsonl", "Add --out review.html"),
        ("--split-by seller --out s.csv", "Give --out a folder"),
        (
            "--split-by vendor --out s",
            "--split-by vendor: the run has no such column. It has id, subject, shop, seller",
        ),
        ("--out c.csv --columns price", "--columns price: the run has no such column"),
        ("--link-base javascript:x", "names no web address"),
        ("--out run.jsonl/r.html", "cannot be written"),
    ],
)
def test_bad_usage_names_the_remedy(run, monkeypatch, arguments, message):
    monkeypatch.chdir(run.parent)
    with pytest.raises(InputError, match=message):
        command("report", run, *arguments.split())


def test_schema_prints_json():
    assert json.loads(command("schema").stdout) == report_schema()


@pytest.mark.parametrize(
    "arguments",
    ["report run.jsonl", "recheck run.jsonl", "diff run.jsonl run.jsonl", "eval sample run.jsonl --out s.csv"],
)
def test_a_killed_run_is_not_taken_for_a_whole_one(run, monkeypatch, arguments):
    monkeypatch.chdir(run.parent)
    with pytest.raises(KeyboardInterrupt), new_lines(run) as lines:
        lines.write(as_line(samples.right()) + b'{"schema_ver')
        raise KeyboardInterrupt
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "") and "run.jsonl is unfinished" in err and "--resume" in err
    status, out, err = cli("report", "run.jsonl", "--partial")
    assert status == 0 and "4500 mAh" in out and "only its first rows" in err
