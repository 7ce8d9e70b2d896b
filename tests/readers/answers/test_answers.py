import io
import json
import random
import sys
import tracemalloc

import pytest

from claimsift.errors import InputError
from claimsift.readers import cells
from claimsift.readers.answers.answer_rows import read_rows
from claimsift.readers.answers.file_records import read_records
from tests.readers.samples import workbook

pytestmark = pytest.mark.filterwarnings("ignore:.*(is|are) not read")

TABLE = [["sku", "name", "description", "seller"], ["00123", "Brook P1", "Small; quiet, for a café.", "Müller"]]
OBJECT = dict(zip(*TABLE, strict=True))
CSV = 'sku,name,description,seller\n00123,Brook P1,"Small; quiet, for a café.",Müller\n'


@pytest.fixture
def rows(tmp_path):
    def read(content, name="rows.csv", **columns):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(tmp_path / name, **columns)

    return read


FILES = {
    "clean.csv": CSV,
    "bom.CSV": CSV.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows.csv": CSV.replace("\n", "\r").encode("cp1252"),
    "title.csv": f"Spring list\nExported,2025-03-01\n,,,\n{CSV},,,\n",
    "units and total.csv": CSV.replace("\n", "\n,,,kg\n", 1) + "Total,,,1\n",
    "semicolons.csv": 'sku;name;description;seller\n00123;Brook P1;"Small; quiet, for a café.";Müller',
    "unicode text.txt": "\r\n".join("\t".join(row) for row in TABLE).encode("utf-16"),
    "book.xlsx": workbook(
        {"Read me": [["Exported in March"], ["by the shop"]], "Pumps": [["Spring list"], [], *TABLE]}
    ),
    "lines.jsonl": "\n" + json.dumps(OBJECT) + "\n\n",
    "lines.json": json.dumps(OBJECT),
    "list.json": json.dumps([OBJECT], indent=2),
    "list.jsonl": json.dumps([OBJECT]),
    "pretty.json": json.dumps(OBJECT, indent=2),
    "wrapped.json": json.dumps({"count": 1, "data": [OBJECT]}),
    "columns.json": json.dumps({name: [value] for name, value in OBJECT.items()}),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("piped", [False, True])
def test_a_catalogue_in_any_form_gives_the_same_row(rows, monkeypatch, name, piped):
    data = FILES[name].encode() if isinstance(FILES[name], str) else FILES[name]
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    [row] = read_rows("-") if piped else rows(data, name)
    assert (row.id, row.subject, row.answer, row.error) == ("00123", "Brook P1", "Small; quiet, for a café.", None)
    assert row.metadata == {"seller": "Müller", "sku": "00123"}
    assert not sys.stdin.closed


@pytest.mark.parametrize(
    "names",
    [
        ("answer", "question", "context"),
        ("response", "user_input", "retrieved_contexts"),
        ("Actual Output", "Input", "Retrieval Context"),
    ],
)
def test_usual_column_names(rows, names):
    [row] = rows(json.dumps(dict(zip(names, ["187 g.", "How heavy?", ["Weight: 187 g"]], strict=True))), "rows.jsonl")
    assert (row.answer, row.question, row.context[0].text) == ("187 g.", "How heavy?", "Weight: 187 g")


def test_in_a_log_of_chats_the_model_is_not_the_subject(rows):
    [row] = rows("prompt,response,model\nHow heavy?,187 g.,chat-9\n")
    assert (row.subject, row.metadata) == (None, {"model": "chat-9"})


@pytest.mark.parametrize(
    "cell",
    [
        """['a, b' "c"]""",
        "array(['a, b', 'c'], dtype=object)",
        "[{'text': 'a, b'}\n {'text': 'c'}]",
        '["a, b", "c"]',
        "['a, b', 'c']",
        "['a, b'\n 'c']",
        '[{"text": "a, b"}, {"text": "c"}]',
    ],
)
def test_lists_in_cells(rows, cell):
    [row] = rows('answer,contexts\nYes.,"{}"\n'.format(cell.replace('"', '""')))
    assert [item.text for item in row.context] == ["a, b", "c"]


def test_empty_cells_are_not_given_but_an_empty_list_is(rows):
    first, second = rows("answer,context,private,claims\nYes.,,,\nNo.,[],TRUE,It is red.\n")
    assert (first.context, first.private, first.claims) == (None, False, None)
    assert (second.context, second.private, second.claims) == ([], True, ["It is red."])


def test_flags_name_other_columns(rows):
    [row] = rows("Ref,Blurb,answer\n007,Quiet.,42\n", answer_column="blurb", id_column="Ref")
    assert (row.id, row.answer, row.metadata) == ("007", "Quiet.", {"answer": "42"})


@pytest.mark.parametrize(
    "text", ["It weighs 187 g, and it is red.\n\nIt is quiet.", "Summary\nIt is red.", "[1] It is red."]
)
def test_a_text_file_is_one_answer(rows, text):
    assert [row.answer for row in rows(text + "\n", "answer.txt")] == [text]


@pytest.mark.parametrize(
    ("content", "name", "columns", "message"),
    [
        ("", "rows.csv", {}, "holds no rows"),
        ("answer\n", "rows.csv", {}, "holds no rows"),
        ("ref,blurb\n1,Quiet.\n", "rows.csv", {}, "'ref', 'blurb'. Name one with --answer-column"),
        ("output,response\na,b\n", "rows.csv", {}, "could be in 'output' or 'response'.*--answer-column"),
        ("answer,answer\na,b\n", "rows.csv", {}, "could be in 'answer' or"),
        ("answer\nQuiet.\n", "rows.csv", {"id_column": "ref"}, "has no column 'ref'.*--id-column"),
        ('[{"answer": "a"},\n]', "rows.json", {}, "line 2, column 1 is not valid JSON"),
        ("no\njson\n", "rows.jsonl", {}, "line 1: this is not valid JSON"),
        ("junk", "rows.xlsx", {}, "is damaged"),
        (b"\x89PNG\0\0\0\0", "rows.csv", {}, "is not text"),
        ("%PDF-1.4", "rows.pdf", {}, "kind of file is not read"),
    ],
)
def test_unusable_input_is_refused_before_the_first_row(rows, content, name, columns, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        rows(content, name, **columns)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="gone.csv: No such file"):
        read_rows(tmp_path / "gone.csv")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('{"answer": "torn', "not valid JSON"),
        ("42", "not a JSON object"),
        ('{"id": 2}', "has no answer"),
        ('{"answer": {"a": 1}}', "'answer' cannot be used"),
        ('{"answer": "a", "context": 5}', "'context' cannot be used"),
        ('{"answer": "a", "n": ' + "[" * 200 + "]" * 200 + "}", "nested"),
        ('{"answer": "' + "a" * 3000 + '"}', "longer than"),
    ],
    ids=lambda value: value[:24],
)
@pytest.mark.parametrize("at", [0, 1])
def test_a_broken_line_is_an_error_in_its_own_row(rows, monkeypatch, line, problem, at):
    monkeypatch.setattr(cells, "MAX_LINE", 1000)
    lines = ['{"answer": "a"}'] * 2
    lines.insert(at, line)
    found = list(rows("\n".join(lines), "rows.jsonl"))
    broken = found.pop(at)
    assert f"rows.jsonl, line {at + 1}: " in broken.error and problem in broken.error
    assert [(row.answer, row.error) for row in found] == [("a", None)] * 2


def test_broken_csv_rows_do_not_swallow_the_rest(rows):
    found = list(rows('id,answer\n1,"Unclosed\n2,Two, with a comma\n3,"Three\nlines"\n4,A 2" outlet\n5,"Pro" model\n'))
    assert "line 2: a quote is not closed" in found[0].error
    assert (found[1].id, "line 3: it has 3 cells and the header has 2" in found[1].error) == ("2", True)
    assert [row.answer for row in found[2:]] == ["Three\nlines", 'A 2" outlet', "Pro model"]


def test_metadata_can_always_be_written_as_json(rows):
    [row] = rows('{"answer": "a\\ud800", "score": NaN, "big": 1e999, "tags": [1, {"a": null}]}', "rows.jsonl")
    assert json.loads(row.model_dump_json())["metadata"] == {"score": None, "big": None, "tags": [1, {"a": None}]}


@pytest.mark.parametrize(
    ("name", "head", "line"), [("r.csv", "answer\n", "{}\n"), ("r.jsonl", "", '{{"answer": "{}"}}\n')]
)
def test_memory_does_not_grow_with_the_file(tmp_path, name, head, line):
    def peak(count):
        (tmp_path / name).write_text(head + line.format("quiet " * 100) * count)
        tracemalloc.start()
        assert sum(1 for _ in read_rows(tmp_path / name)) == count
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(300) * 2 > peak(3000)


def test_records_keep_their_fields_and_places(tmp_path):
    (tmp_path / "pairs.tsv").write_text("doc\tclaim\n\nWeight: 187 g\tIt is light.\n")
    [record] = read_records(tmp_path / "pairs.tsv")
    assert (record.place, record.fields) == (
        f"{tmp_path}/pairs.tsv, line 3",
        {"doc": "Weight: 187 g", "claim": "It is light."},
    )


@pytest.mark.parametrize("name", ["clean.csv", "lines.jsonl", "list.json", "columns.json"])
def test_mutated_files_give_rows_or_a_message(rows, name):
    chance = random.Random(name)
    for _ in range(200):
        letters = list(FILES[name] * chance.randint(1, 2))
        for _ in range(chance.randint(1, 5)):
            letters[chance.randrange(len(letters))] = chance.choice([*'",;:\n\t{}[]\\\0', ""])
        try:
            assert all(row.model_dump_json() for row in rows("".join(letters), name))
        except InputError as error:
            assert name in str(error) and error.__cause__ is None
