import sqlite3
from contextlib import closing

import pytest

from claimsift.errors import InputError
from claimsift.eval.knowledge import read_pages
from tests.eval.parts import save


def test_sqlite_passages_are_rejoined_without_their_marks(tmp_path):
    path = tmp_path / "wiki #1.db"
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE documents (title PRIMARY KEY, text)")
        text = "<s>It is a####SPECIAL####SEPARATOR#### bridge.</s>####SPECIAL####SEPARATOR####<s>It opened.</s>"
        database.executemany("INSERT INTO documents VALUES (?, ?)", [("O'Varde", text), ("Other", None)])
    assert read_pages(path, ["O'Varde", "o'varde", "' OR 1=1 --"]) == {"O'Varde": "It is a bridge.\nIt opened."}


def test_a_passage_may_end_inside_a_word_or_a_number(tmp_path):
    with closing(sqlite3.connect(tmp_path / "wiki.db")) as database, database:
        database.execute("CREATE TABLE documents (title PRIMARY KEY, text)")
        text = "####SPECIAL####SEPARATOR####".join(["<s>It carries 12,", "500 ped", "estrians.</s>"])
        database.execute("INSERT INTO documents VALUES ('Varde', ?)", [text])
    assert read_pages(tmp_path / "wiki.db", ["Varde"]) == {"Varde": "It carries 12,500 pedestrians."}


def test_json_lines_are_looked_up_by_exact_title(tmp_path):
    pages = [
        {"text": 'It has "title": "Å" in it.', "title": "Other"},
        {"parts": [{"title": "Early years"}], "title": "Å", "text": ["One.", "Two."]},
        {"title": "å", "text": "Three."},
    ]
    path = save(tmp_path / "pages.jsonl", pages)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    assert read_pages(path, ["Å", "Other", "Absent"]) == {"Å": "One.\nTwo.", "Other": 'It has "title": "Å" in it.'}


def test_other_pages_are_not_parsed_and_reading_stops_at_the_last_topic(tmp_path):
    path = tmp_path / "pages.jsonl"
    path.write_text('{"title": "A", "text": broken}\n{"title": "B", "text": "Fine."}\nnot JSON\n')
    assert read_pages(path, ["B"]) == {"B": "Fine."}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"title": "A", "text": broken}', "line 1, is not valid JSON"),
        (b'\n{"name": "A"}', "line 2, has no title"),
        (b'{"title": "A"}', "line 1, has no text"),
        (b"SQLite format 3\0 and then nothing", "cannot be read"),
        (None, "No such file"),
    ],
)
def test_an_unusable_file_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "pages").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_pages(tmp_path / "pages", ["A"])
