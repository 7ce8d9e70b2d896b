"""From a spreadsheet to the decisions file, and from there into the next run."""

import csv
import json
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest

from claimsift import Verifier
from claimsift.agent.result_cache import ResultCache
from claimsift.decisions.file import update_file
from claimsift.decisions.ledger import Ledger
from claimsift.decisions.lessons import Alias
from claimsift.report.sheet import write_claims
from tests.cli.commands import cli, read, verdicts, workplace, write
from tests.report import samples

FILE = Path("decisions.jsonl")
HEAVY = "The Aurora X2 weighs 200 g."


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def filled(*words, reports=None):
    """The claims sheet as rows, with a word in each of its first decision cells."""
    write_claims(reports or [samples.wrong()], "claims.csv")
    with Path("claims.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    for row, word in zip(rows, words, strict=False):
        row["decision"] = word
    return rows


def save(rows, encoding="utf-8", opening="", **dialect):
    with Path("claims.csv").open("w", encoding=encoding, errors="replace", newline="") as file:
        file.write(opening)
        writer = csv.DictWriter(file, list(rows[0]), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return "claims.csv"


def decide(*sheets):
    return cli("decide", *sheets, "--decisions", FILE, "--by", "Ana")


def rulings():
    return {line["claim"].removeprefix("The Aurora X2 "): line["verdict"] for line in read(FILE)}


def test_a_decision_holds_the_claim_its_evidence_and_its_reviewer():
    rows = filled("", "Supported ")
    rows[1] |= {"decision_reason": "Retested in May.", "reviewer": "Bo"}
    assert decide(save(rows)) == (0, "", "decisions.jsonl: 1 added.\n")
    (line,) = read(FILE)
    assert line.items() >= {"verdict": "supported", "model_verdict": "refuted", "by": "Bo"}.items()
    assert line["why"] == "Retested in May." and line["at"].endswith("+00:00")
    assert line["evidence"] == [{"source": "specs/x2.html", "location": "Body > Water resistance", "quote": "IP54"}]


@pytest.mark.parametrize(
    "form",
    [
        {"encoding": "cp1252", "delimiter": ";"},
        {"encoding": "utf-16", "delimiter": "\t"},
        {"encoding": "mac-roman", "lineterminator": "\r", "quoting": csv.QUOTE_ALL},
        {"opening": "Week 9\n\n"},
    ],
)
def test_however_the_sheet_was_saved_the_decisions_hold_for_the_same_claims(form):
    report = samples.wrong()
    report.claims[1].text, report.claims[1].evidence[0].quote = "=Öra 電話 is rated IP68.", "IP54 ≥ 1 m"
    rows = [
        row | {"id": "123", "answer_says": "Jan-68"}
        for row in filled("accept", "OVERRULE", "no evidence", reports=[report])
    ]
    assert decide(save([dict(reversed(row.items())) for row in reversed(rows)], **form)).status == 0
    Ledger.read(FILE).apply(report)
    assert [claim.review and claim.verdict for claim in report.claims] == [
        "supported",
        "supported",
        "no_evidence",
        None,
    ]


def test_any_text_survives_the_trip_through_a_workbook():
    generator = random.Random(0)
    pieces = ["a", " ", "\n", '"', "=", "\x00", "\u2028", "\u202e", "é", "📱", "00123", "x" * 3000]
    reports = [samples.hostile(f"{n}" + "".join(generator.choices(pieces, k=6))) for n in range(40)]
    write_claims(reports, "claims.xlsx", only=["refuted"])
    book = openpyxl.load_workbook("claims.xlsx")
    (column,) = [cells for cells in book.active.columns if cells[0].value == "decision"]
    assert column[1].coordinate in book.active.data_validations.dataValidation[0]
    for cell in column[1:]:
        cell.value = "supported"
    book.save("claims.xlsx")
    assert decide("claims.xlsx").status == 0
    ledger = Ledger.read(FILE)
    for report in reports:
        ledger.apply(report)
        assert report.claims[0].verdict == "supported"


def test_deciding_again_changes_only_what_differs():
    decide(save(filled("accept", "supported")))
    lines = [line | {"ticket": 7} for line in read(FILE)]
    write(FILE, lines)
    assert "2 unchanged" in decide("claims.csv").err and read(FILE) == lines
    assert "1 withdrawn, 1 changed, 1 added" in decide(save(filled("withdraw", "accept", "refuted"))).err
    assert rulings() == {"is rated IP68.": "refuted", "has a periscope lens.": "refuted"}


def test_a_new_report_does_not_destroy_a_sheet_that_was_filled_in():
    run = samples.save([samples.wrong()], Path("run.jsonl"))
    save(filled("accept"))
    assert "claims.decided-1.csv" in cli("report", run, "--out", "claims.csv").err
    assert "decided" not in cli("report", run, "--out", "claims.csv").err
    assert "1 added" in decide("claims.decided-1.csv").err


def test_an_old_download_does_not_undo_a_later_decision():
    decide(save(filled("", "supported")))
    write("old.jsonl", [read(FILE)[0] | {"verdict": "refuted", "at": "2020-01-01T00:00:00Z"}])
    assert "1 older" in decide("old.jsonl").err and rulings() == {"is rated IP68.": "supported"}


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows[1].update(decision="correct"), "claims.csv, line 3: 'correct' is not a decision"),
        (lambda rows: rows[2].update(decision="overrule"), "line 4: no_evidence can be overruled in two ways"),
        (
            lambda rows: rows[0].update(decision_key=rows[0]["decision_key"][:-8]),
            "line 2: its decision_key was altered",
        ),
        (lambda rows: rows[0].update(decision_key=""), "line 2: it has no decision_key"),
        (lambda rows: rows.append(rows[0] | {"decision": "accept"}), "says supported where claims.csv, line 2 says"),
        (lambda rows: [row.pop("decision_key") for row in rows], "there is no column decision_key"),
        (lambda rows: rows[0].update(decision=""), "holds no decision"),
    ],
)
def test_a_bad_sheet_is_explained_and_changes_nothing(spoil, message):
    decide(save(filled("accept")))
    before, rows = FILE.read_bytes(), filled("refuted")
    spoil(rows)
    status, _, err = decide(save(rows))
    assert status == 2 and message in err and FILE.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<<<<<<< HEAD", "line 2, marks a merge conflict"),
        ("{oops", "line 2, is not JSON"),
        (samples.right().model_dump_json(), "line 2, is not a decision or an alias"),
        ('{"schema_version": 2}', "Upgrade claimsift"),
        ('{"schema_version": 1, "kind": "alias", "name": "A"}', "line 2, has a bad indexed_name"),
    ],
    ids=range(5),
)
def test_a_bad_decisions_file_is_neither_used_nor_overwritten(line, message):
    FILE.write_text(f"\n{line}\n")
    for command in (["alias", "A", "B"], ["verify", "--text", "Hi", "--context", "Hi"]):
        status, _, err = cli(*command, "--decisions", FILE)
        assert status == 2 and message in err and FILE.read_text() == f"\n{line}\n"


def test_a_write_that_fails_leaves_the_file_whole(monkeypatch):
    cli("alias", "A", "B", "--decisions", FILE)
    before, write_bytes = FILE.read_bytes(), Path.write_bytes

    def fill_the_disk(path, data):
        write_bytes(path, data[:20])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    assert "No space left" in cli("alias", "C", "D", "--decisions", FILE).err and FILE.read_bytes() == before


def test_writers_at_the_same_time_lose_nothing():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: update_file(FILE, [Alias(name=f"name {n:02}", indexed_name="B")]), range(12)))
    assert [line["name"] for line in read(FILE)] == [f"name {n:02}" for n in range(12)]


class TestInARun:
    @pytest.fixture(autouse=True)
    def _workplace(self, tmp_path, monkeypatch):
        workplace(tmp_path, monkeypatch)
        Path("claimsift.toml").write_text(f'decisions = "{FILE}"\nfail_on = ["refuted", "unknown_subject"]\n')
        FILE.touch()

    def overrule(self):
        decide(save(filled("supported", reports=[Verifier("specs").verify(HEAVY)])))

    def test_the_cache_keeps_the_models_verdict_and_notices_names(self, monkeypatch, tmp_path):
        monkeypatch.setattr("claimsift.agent.verifier.ResultCache", lambda _: ResultCache(tmp_path / "cache"))
        monkeypatch.delenv("CLAIMSIFT_NO_CACHE")
        self.overrule()
        report = Verifier("specs").verify(HEAVY)
        assert report.passed and report.run.usage == {"cached": 1} and report.suggestion is None
        FILE.write_text("")
        assert Verifier("specs").verify(HEAVY).refuted

        listing = {"answer": "It weighs 200 g.", "subject": "Polarlicht Zwei"}
        assert Verifier("specs").verify(**listing).claims[0].reason == "unknown_subject"
        assert cli("alias", "polarlicht zwei", "Aurora X2").status == 0
        assert Verifier("specs").verify(**listing).refuted[0].subject == "Aurora X2"
        assert "1 withdrawn" in cli("alias", "Polarlicht Zwei", "--withdraw").err
        assert Verifier("specs").verify(**listing).claims[0].reason == "unknown_subject"

    def test_a_name_in_the_text_is_taught_too_and_a_mistaken_one_is_pointed_out(self):
        status, _, err = cli("alias", "Polarlicht P2", "Aurora X3", "--index", "specs")
        assert status == 2 and "The nearest are: Aurora X2" in err
        cli("alias", "Polarlicht P2", "Aurora X3")
        (claim,) = Verifier("specs").verify("The Polarlicht P2 weighs 187 g.").claims
        assert claim.reason == "unknown_subject" and "Aurora X3" in claim.notes[0]
        cli("alias", "Polarlicht P2", "aurora x2", "--index", "specs")
        assert read(FILE)[0]["indexed_name"] == "Aurora X2"
        assert Verifier("specs").verify("The Polarlicht P2 weighs 187 g.").supported
        report = Verifier("specs").verify("The Polarlicht P2 weighs 200 g.")
        assert report.suggestion == "The Polarlicht P2 weighs 187 g."

    @pytest.mark.parametrize("subject", [None, "Polarlicht P2"])
    def test_the_judge_reads_the_indexed_name_and_the_report_keeps_the_authors(self, subject):
        cli("alias", "Polarlicht P2", "Aurora X2")
        answer = "The Polarlicht P2 charges over USB-C."
        (claim,) = Verifier("specs").verify(answer, subject=subject).claims
        assert (claim.text, claim.detail.sentence, claim.verdict) == (answer, answer, "supported")
        assert claim.resolved_text == "The Aurora X2 charges over USB-C."

    def test_resume_notices_the_file(self):
        write("rows.jsonl", [{"id": 1, "answer": HEAVY}])
        command = ["verify", "rows.jsonl", "--index", "specs", "--out", "run.jsonl"]
        assert cli(*command).status == cli(*command, "--resume").status == 1
        self.overrule()
        assert "the decisions have changed" in cli(*command, "--resume").err
        assert cli(*command).status == cli(*command, "--resume").status == 0
        assert verdicts(read("run.jsonl")[0]) == ["supported"]

    def test_decisions_are_labels_for_the_models_own_verdicts(self):
        self.overrule()
        decide(save(filled("accept", reports=[Verifier("specs").verify("The Aurora X2 weighs 187 g.")])))
        cli("verify", "--text", HEAVY, "--index", "specs", "--out", "run.jsonl")
        for source, right in ((["--run", "run.jsonl"], 0), (["--index", "specs"], 1)):
            status, _, err = cli("eval", "verifier", FILE, *source, "--out", "audit.json")
            confusion = json.loads(Path("audit.json").read_text())["confusion"]
            assert status == 0 and confusion["supported"] == {"refuted": 1, "supported": right, "no_evidence": 0}
            assert ("Decisions left out" in err) == (right == 0)

    def test_a_missing_file_is_not_taken_for_an_empty_one_nor_is_it_overwritten(self):
        verify = ["verify", "--text", HEAVY, "--index", "specs"]
        assert "There is no decisions file typo.jsonl" in cli(*verify, "--decisions", "typo.jsonl").err
        assert "would overwrite" in cli(*verify, "--out", FILE).err
