"""Files of answers as other programs export them. Nothing in them is lost without a message."""

import csv
import io
import json
import random

import odfdo
import pytest
import xlwt

from claimsift.eval.inputs import read_entries
from claimsift.eval.safe import _COLUMNS as SAFE_COLUMNS
from claimsift.readers.answers.answer_rows import read_rows
from claimsift.readers.answers.pair_rows import read_pairs
from tests.readers.samples import saved, workbook

HEADER = ["sku", "name", "description"]
PUMP, FAN = ["1", "Brook P1", "It is quiet."], ["2", "Brisa K4", "It folds."]
CHAT = [
    {"role": "user", "content": "How heavy is it?"},
    {"role": "tool", "tool_call_id": "specs", "content": "Weight: 187 g"},
    {"role": "assistant", "content": "187 g."},
]


def as_csv(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def rows(tmp_path, warnings):
    def read(content, name="rows.csv", **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_rows(tmp_path / name, warn=warnings.append, **columns))

    return read


PASSAGES = [
    "Brook P1\nWeight: 187 g",
    "Home | Pumps | Brook P2",
    "| Model | Weight |\n|---|---|\n| P1 | 187 g |",
    "Sizes:\n\n|Model|Weight|\n|:--|--:|\n|P2|205 g|\n|P3|a \\| b|\n\nAll are quiet.",
    "Model|Weight\n---|---\nP4|300 g",
    "It ends with a line break.\n",
]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_deepevals_joined_passages_come_apart(rows, kind, seed):
    passages = random.Random(seed).sample(PASSAGES, 4)
    fields = {"input": "How heavy?", "actual_output": "187 g.", "retrieval_context": "|".join(passages), "context": ""}
    [row] = rows(as_csv(fields, fields.values()) if kind == "csv" else json.dumps(fields), f"rows.{kind}")
    assert [item.text for item in row.context] == passages


@pytest.mark.parametrize("join", [list, "|".join])
def test_deepevals_sources_name_their_passages(rows, join):
    context = join(["deepeval_source=p1.md,deepeval_context=Weight: 187 g", "Quiet."])
    [row] = rows(json.dumps({"actual_output": "187 g.", "retrieval_context": context}), "rows.jsonl")
    assert [(item.id, item.text) for item in row.context] == [("p1.md", "Weight: 187 g"), (None, "Quiet.")]


def test_a_pipe_in_any_other_file_is_text(rows):
    [row] = rows("answer,context\nYes.,a|b\n")
    assert [item.text for item in row.context] == ["a|b"]


def test_numpys_two_kinds_of_quote_are_two_passages(rows):
    [row] = rows(as_csv(["answer", "contexts"], ["Yes.", """['Weight: 187 g' "It's IP54" 'Say "a" "b"']"""]))
    assert [item.text for item in row.context] == ["Weight: 187 g", "It's IP54", 'Say "a" "b"']


def test_every_sheet_of_answers_is_read_and_the_others_are_named(rows, warnings):
    def hide(book):
        book["Old"].sheet_state = "hidden"
        book["Fans"].row_dimensions[2].hidden = True

    sheets = {"Pumps": [HEADER, PUMP], "Prices": [["sku", "price"], [1, 9]], "Old": [HEADER, PUMP], "Empty": []}
    found = rows(workbook(sheets | {"Fans": [["name", "answer"], FAN[1:]]}, hide), "rows.xlsx")
    assert [(row.metadata["sheet"], row.answer) for row in found] == [("Pumps", PUMP[2]), ("Fans", FAN[2])]
    assert len(warnings) == 2
    assert "'Prices' has no column for the answer" in warnings[0] and "'Old' is hidden" in warnings[1]


def as_ods(sheets):
    document = odfdo.Document("spreadsheet")
    document.body.clear()
    for name, table in sheets.items():
        sheet = odfdo.Table(name)
        sheet.set_values(table)
        document.body.append(sheet)
    return saved(document)


def as_xls(sheets):
    book = xlwt.Workbook()
    for name, table in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(table):
            for column, text in enumerate(row):
                sheet.write(number, column, text)
    return saved(book)


@pytest.mark.parametrize(("write", "name"), [(as_ods, "rows.ods"), (as_xls, "rows.xls"), (as_ods, "no suffix")])
def test_other_workbooks_give_the_same_rows(rows, write, name):
    sheets = {"Pumps": [HEADER, PUMP], "Fans": [HEADER, FAN]}
    found = rows(write(sheets), name)
    assert len(found) == 2 and found == rows(workbook(sheets), "rows.xlsx")


def test_a_formula_with_no_saved_value_is_an_error_in_its_row(rows):
    table = [
        [*HEADER, "margin"],
        [*PUMP[:2], '="It is "&"quiet."'],
        [None, None, "=C2"],
        [*FAN, "=1+1"],
        [None] * 3 + ["=2"],
    ]
    first, second, third = rows(workbook({"Pumps": table}), "rows.xlsx")
    assert first.id == "1" and "row 2: 'description' is a formula with no saved value. Open" in first.error
    assert "row 3: 'description' is a formula" in second.error
    assert (third.answer, third.error, third.metadata["margin"]) == (FAN[2], None, "")


def test_a_formulas_error_is_no_answer(rows):
    assert "line 2: 'answer' holds #REF!" in rows("id,answer\n1,#REF!\n")[0].error


@pytest.mark.parametrize("delimiter", ["\t", ",", ";"])
def test_a_stray_quote_does_not_merge_rows(rows, warnings, delimiter):
    answers = ['"Best of the year.', "It is quiet.", 'It measures 6.4"', "It folds."]
    lines = [HEADER, *([str(number), "Brook P1", answer] for number, answer in enumerate(answers))]
    assert [row.answer for row in rows("\n".join(map(delimiter.join, lines)))] == answers
    assert len(warnings) == 1 and "line 2: a quote opens here and closes 2 lines below" in warnings[0]


def test_a_cell_of_several_lines_stays_whole(rows, warnings):
    text = "It is quiet\nsmall, light, and red"
    assert [row.answer for row in rows(as_csv(HEADER, ["1", "Brook P1", text]))] == [text]
    assert not warnings


def test_a_feeds_title_is_its_subject(rows):
    [row] = rows("id\ttitle\tdescription\tbrand\nA1\tBrook P1 Pump, 1.7 L - Grey\tIt is quiet.\tBrook\n", "feed.tsv")
    assert (row.id, row.subject, row.answer) == ("A1", "Brook P1 Pump, 1.7 L - Grey", "It is quiet.")


def test_both_descriptions_are_checked_unless_one_is_named(rows, warnings):
    table = as_csv(["Name", "Short description", "Description"], ["P1", "Quiet.", "It folds."], ["P2", "Red.", ""])
    assert [row.answer for row in rows(table)] == ["Quiet.\n\nIt folds.", "Red."]
    assert [row.answer for row in rows(table, answer_column="description")] == ["It folds.", ""]
    assert not warnings


def test_another_column_like_an_answer_is_named_once(rows, warnings):
    assert len(rows("description,SEO description\nQuiet.,Very quiet.\nRed.,Very red.\n")) == 2
    assert len(warnings) == 1 and "'SEO description' is not checked" in warnings[0]


def test_variant_and_image_rows_belong_to_their_product(rows, warnings):
    pump, fan = rows(
        as_csv(
            ["Handle", "Title", "Body (HTML)", "Variant SKU", "Image Src"],
            ["p1", "Brook P1", "<p>Quiet.</p>", "P1-S", "a.jpg"],
            ["p1", "", "", "P1-L", ""],
            ["p1", "", "", "", "b.jpg"],
            ["k4", "Brisa K4", "", "K4", ""],
        )
    )
    assert pump.metadata["variants"] == [
        {"id": "P1-L", "Handle": "p1", "sku": "P1-L"},
        {"Handle": "p1", "Image Src": "b.jpg"},
    ]
    assert (fan.subject, fan.answer) == ("Brisa K4", "")
    assert len(warnings) == 1 and "(2 here)" in warnings[0]


def test_a_variant_with_its_own_text_is_a_row(rows):
    table = [["1", "P1", "Quiet.", ""], ["2", "P1 red", "", "id:1"], ["3", "P1 blue", "Blue.", "id:1"]]
    found = rows(
        as_csv(["ID", "Name", "Description", "Parent"], *table, ["4", "K4", "Folds.", ""], ["5", "P1 tan", "", "id:1"])
    )
    assert [row.id for row in found] == ["1", "3", "4"]


def test_a_second_table_has_its_own_header(rows):
    found = rows(as_csv(HEADER, PUMP, [], ["description", "name", "sku"], FAN[::-1]))
    assert [[row.id, row.subject, row.answer] for row in found] == [PUMP, FAN]


def test_full_rows_above_the_header_are_named(rows, warnings):
    assert len(rows(as_csv(PUMP, HEADER, FAN))) == 1
    assert "line 1: rows above the header are not read" in warnings[0]


def test_every_list_of_rows_in_a_json_object_is_read(rows):
    found = rows(json.dumps({"train": [{"answer": "a"}], "tags": ["x"], "test": [7, {"answer": "b"}]}), "rows.json")
    assert [(row.answer, bool(row.error)) for row in found] == [("a", False), ("", True), ("b", False)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.jsonl", json.dumps({"messages": CHAT})),
        ("rows.jsonl", json.dumps({"messages": CHAT[:2], "response": "187 g."})),
        ("rows.json", json.dumps(CHAT)),
        ("rows.json", json.dumps([CHAT])),
        ("rows.json", json.dumps({"messages": [CHAT]})),
        ("rows.csv", as_csv(["model", "summary", "messages"], ["chat-9", "On weight.", json.dumps(CHAT)])),
        ("rows.csv", as_csv(["messages"], [repr(CHAT)])),
    ],
)
def test_a_messages_column_is_a_conversation(rows, name, content):
    [row] = rows(content, name)
    assert (row.answer, row.question, row.subject, row.error) == ("187 g.", "How heavy is it?", None, None)
    assert [(item.id, item.text) for item in row.context] == [("specs", "Weight: 187 g")]


def test_a_conversation_with_no_answer_is_an_error_in_its_row(rows):
    first, second = rows("\n".join(json.dumps({"messages": chat}) for chat in (CHAT[:1], CHAT)), "rows.jsonl")
    assert "line 1: the messages have no assistant turn" in first.error and second.answer == "187 g."


def test_a_count_of_messages_is_metadata(rows):
    [row] = rows("answer,messages\nYes.,3\n")
    assert (row.answer, row.metadata) == ("Yes.", {"messages": "3"})


def test_evaluations_read_a_ragas_export_as_verify_does(rows, tmp_path):
    [row] = rows(
        as_csv(["user_input", "retrieved_contexts", "response"], ["How heavy?", ["187 g", "It's red"], "Light."])
    )
    [entry] = read_entries(tmp_path / "rows.csv", SAFE_COLUMNS)
    assert entry.row(question=entry.filled("prompt"), answer=entry.text("response")) == row
    assert len(row.context) == 2


def test_pairs_are_found_by_the_same_names(tmp_path, warnings):
    (tmp_path / "pairs.json").write_text(json.dumps({"data": [{"Evidence": ["a", "b"], "Statement": "c", "ID": 7}]}))
    assert list(read_pairs(str(tmp_path / "pairs.json"), warnings.append)) == [(7, "a\n\nb", "c", None)]
