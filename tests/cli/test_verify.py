import json
from pathlib import Path

import pytest

from claimsift.batch.lines import OutFile
from tests.cli.commands import RIGHT, WRONG, cli, numbered, read, verdicts, workplace, write


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)


def verify(*arguments, **options):
    return cli("verify", *arguments, "--index", "specs", **options)


def test_one_answer_is_shown_with_its_quote_and_suggestion():
    status, out, _ = verify("--text", WRONG)
    assert status == 0
    assert "refuted" in out and '"IP54"' in out and "z9.md" in out and WRONG.replace("IP68", "IP54") in out


def test_text_with_a_question_a_subject_and_a_context():
    context = ["--context", "Parcels go out daily.", "--context", "Weight: 95 g"]
    result = cli(
        "verify", "--text", "It weighs 95 g.", "--subject", "Kite M3", "--question", "How heavy?", *context, "--json"
    )
    report = json.loads(result.out)
    assert (report["subject"], report["question"], verdicts(report)) == ("Kite M3", "How heavy?", ["supported"])
    assert report["claims"][0]["evidence"][0]["source"] == "context[1]"


def test_standard_input_and_docs():
    result = cli("verify", "-", "--docs", "docs", "--out", "-", stdin=WRONG.encode())
    assert verdicts(json.loads(result.out)) == ["supported", "refuted"]
    assert "1 answer" in result.err


def test_column_flags_and_other_columns():
    Path("rows.csv").write_text("ref,thing,blurb,price\n00123,Aurora X2,It weighs 187 g.,9\n")
    assert "--answer-column" in verify("rows.csv").err
    verify(
        "rows.csv", "--answer-column", "blurb", "--id-column", "ref", "--subject-column", "thing", "--out", "a/b.jsonl"
    )
    (report,) = read("a/b.jsonl")
    assert (report["id"], report["metadata"], verdicts(report)) == ("00123", {"price": "9"}, ["supported"])


def test_a_column_that_is_not_checked_is_named_once():
    Path("rows.csv").write_text(f"answer,summary\n{RIGHT},Light.\n{RIGHT},Small.\n")
    result = verify("rows.csv", "--json")
    assert result.status == 0
    assert result.err.count("Warning: rows.csv: the column 'summary' is not checked") == 1


def test_the_gate_gives_1_and_names_the_rows():
    write("rows.jsonl", [{"id": "good-sku", "answer": RIGHT}, {"id": "bad-sku", "answer": WRONG}])
    assert verify("rows.jsonl", "--out", "run.jsonl").status == 0
    for gate in (["--fail-on", "refuted"], ["--min-precision", "0.9"]):
        status, out, err = verify("rows.jsonl", "--out", "run.jsonl", *gate)
        assert (status, out) == (1, "") and "bad-sku" in err and "good-sku" not in err
        assert [report["passed"] for report in read("run.jsonl")] == [True, False]


def test_a_broken_row_is_its_own_error_and_3_wins_over_1():
    write("rows.jsonl", [{"answer": WRONG}, "{not json", {"answer": ""}, {"answer": "x" * 200_000}, {"answer": RIGHT}])
    assert verify("rows.jsonl", "--out", "run.jsonl", "--fail-on", "refuted").status == 3
    reports = read("run.jsonl")
    assert [bool(report["error"]) for report in reports] == [False, True, False, True, False]
    assert (reports[2]["claims"], reports[2]["summary"]["factual_precision"]) == ([], None)


def test_half_a_surrogate_pair_and_odd_line_breaks_leave_one_line_a_row():
    answer = f"\ud83d\u2028 {WRONG}"
    write("rows.jsonl", [{"id": "\udc00", "answer": answer, "note": {"\ud800": "\x85"}, "context": ["\ud800 Weight"]}])
    assert verify("rows.jsonl", "--out", "run.jsonl").status == verify("rows.jsonl").status == 0
    (report,) = read("run.jsonl")
    assert report["answer"] == answer.replace("\ud83d", "\ufffd")


def test_sampled_out_rows_are_unchecked_and_do_not_fail():
    write("rows.jsonl", [row | {"answer": RIGHT} for row in numbered(20)])
    assert verify("rows.jsonl", "--out", "run.jsonl", "--sample", "0.5", "--min-precision", "1").status == 0
    assert {(r["unchecked"], r["passed"], len(r["claims"])) for r in read("run.jsonl")} == {
        (True, None, 0),
        (False, True, 1),
    }


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["missing.jsonl", "--index", "specs"], "missing.jsonl"),
        (["rows.jsonl", "--index", "nowhere"], "nowhere"),
        (["rows.jsonl", "--docs", "nowhere"], "nowhere"),
        (["rows.jsonl"], "--index DIR"),
        (["--index", "specs"], "--text"),
        (["rows.jsonl", "--text", "Hi", "--index", "specs"], "--text"),
        (["rows.jsonl", "--index", "specs", "--docs", "docs"], "not both"),
        (["rows.jsonl", "--index", "specs", "--sample", "2"], "--sample"),
        (["rows.jsonl", "--index", "specs", "--json"], "--json"),
    ],
)
def test_bad_usage_gives_2_and_leaves_the_output_alone(arguments, said):
    write("rows.jsonl", numbered(1))
    Path("run.jsonl").write_text("kept\n")
    status, out, err = cli("verify", *arguments, "--out", "run.jsonl")
    assert (status, out) == (2, "") and said in err and "not foreseen" not in err
    assert Path("run.jsonl").read_text() == "kept\n"


@pytest.mark.parametrize("out", ["rows.jsonl", "link.jsonl", "docs/../rows.jsonl", "specs/index.sqlite"])
def test_out_is_never_an_input(out):
    write("rows.jsonl", numbered(1))
    Path("link.jsonl").symlink_to("rows.jsonl")
    before = Path(out).read_bytes()
    assert verify("rows.jsonl", "--out", out).status == 2
    assert Path(out).read_bytes() == before


def test_out_is_neither_a_document_nor_a_folder_nor_in_use():
    assert "overwrite" in cli("verify", "--text", RIGHT, "--docs", "docs", "--out", "docs/x2.md").err
    assert "is a folder" in verify("--text", RIGHT, "--out", "docs").err
    with OutFile(Path("run.jsonl")).claimed():
        assert "Another run" in verify("--text", RIGHT, "--out", "run.jsonl").err


def test_a_new_run_replaces_a_finished_file_and_moves_an_unfinished_one_aside():
    for answer in (WRONG, RIGHT):
        verify("--text", answer, "--out", "out/run.jsonl")
    assert [path.name for path in Path("out").iterdir()] == ["run.jsonl"]
    assert [report["answer"] for report in read("out/run.jsonl")] == [RIGHT]

    Path("out/.run.jsonl.unfinished").touch()
    assert "run.unfinished-1.jsonl" in verify("--text", WRONG, "--out", "out/run.jsonl").err
    Path("out/run.jsonl").write_text('{"schema_version":1,"id"')
    assert "run.unfinished-2.jsonl" in verify("--text", WRONG, "--out", "out/run.jsonl").err
    assert read("out/run.unfinished-1.jsonl")[0]["answer"] == RIGHT


def test_progress_reads_well_in_a_log(monkeypatch):
    monkeypatch.setattr("claimsift.cli.output._SECONDS_BETWEEN_LINES", 0.001)
    write("rows.jsonl", numbered(3))
    err = verify("rows.jsonl", "--out", "run.jsonl").err
    assert " of 3 rows\n" in err and "\r" not in err and "\x1b" not in err
