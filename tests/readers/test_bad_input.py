import io
import random
import sys
import zipfile
from contextlib import suppress

import pytest

from claimsift import readers
from claimsift.errors import InputError
from claimsift.readers import SUFFIXES, limits, read_text
from tests.readers.samples import columns, only, pdf, read, word, workbook

TEXTS = {
    "p.html": "<h1>P1</h1><table><tr><th rowspan=2>Café<td>A<td>1 g<tr><td colspan=2>B</table><dl><dt>C<dd>1</dl>",
    "p.md": "---\ntitle: P1\n---\n# P1\n* **Café:** 1\n  * b\n\n|a|b|\n|-|-|\n|c|d|\n",
    "p.txt": "P1\n\nCafé:\n  Weight: 187 g\n- quiet\nFlow\t40\n",
    "p.csv": 'Name;Café;Flow\nP1;"1,5";40\nP2;2,5;65\n',
    "p.json": '[{"name": "P1",\n"café": {"value": 1, "unit": "g"}, "b": [1, {"c": null}]}]',
    "p.yaml": "name: P1\ncafé: &a [1, {b: c}]\nd: *a\n",
}
PIECES = [
    *"<>/\"'{}[]:,;|*#-&=\t\n 1é\0",
    "<table>",
    "<tr>",
    "<td rowspan=3>",
    "<th>",
    "<ul>",
    "<li>",
    "<dl>",
    "<dd>",
    "<h2>",
]
PIECES += [
    "<sup>",
    "<div>",
    "</div>",
    "<b>",
    "<br>",
    "<div role=row>",
    "<p role=table>",
    "<pre>",
    "Model",
    "Value",
    "Unit",
]


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_encodings_and_line_endings_give_the_same_documents(name, encoding, ending):
    assert read(TEXTS[name].replace("\n", ending).encode(encoding), name) == read(TEXTS[name], name)


@pytest.mark.parametrize("suffix", sorted(SUFFIXES))
@pytest.mark.parametrize(("data", "reason"), [(b"", "it is empty"), (b"\x89PNG\0\0\0junk", "it is (damaged|not text)")])
def test_an_empty_or_corrupt_file_is_named_with_its_reason(suffix, data, reason):
    with pytest.raises(InputError, match=f"^specs/p{suffix}: {reason}"):
        read(data, f"specs/p{suffix}")


@pytest.mark.parametrize("name", ["p.docx", "p.xlsx"])
def test_an_encrypted_office_file_is_named(name):
    with pytest.raises(InputError, match="encrypted"):
        read(b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), name)


def test_size_limits(monkeypatch):
    monkeypatch.setattr(readers, "MAX_FILE_BYTES", 10_000)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(100_001))
    with pytest.raises(InputError, match="unpacks to more than"):
        read(packed.getvalue(), "p.docx")
    with pytest.raises(InputError, match="is larger than"):
        read("a" * 10_001, "p.txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [("p.html", "<div>" * 5000), ("p.json", "[" * 100_000), ("p.json", "[" * 300 + "]" * 300), ("p.yaml", "[" * 5000)],
    ids=["html", "json", "closed json", "yaml"],
)
def test_deep_nesting_is_refused(name, text):
    with pytest.raises(InputError, match="nested more than 200 levels"):
        read(text, name)


def test_nesting_just_within_the_limit_is_read():
    assert only("<div>a: 1" * 190, "p.html") == ["a: 1"]


def test_aliases_and_spans_cannot_blow_a_small_file_up():
    aliases = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 12))
    with pytest.raises(InputError, match="aliases"):
        read(aliases, "p.yaml")
    with pytest.raises(InputError, match="table"):
        read("<table>" + "<tr><td rowspan=9999 colspan=9999>a" * 2000, "p.html")


def test_entities_are_not_fetched(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    declared = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    source, changed = (
        zipfile.ZipFile(io.BytesIO(word(lambda document: document.add_paragraph("Quiet HERE")))),
        io.BytesIO(),
    )
    with zipfile.ZipFile(changed, "w") as archive:
        for name in source.namelist():
            text = source.read(name)
            archive.writestr(
                name,
                text.replace(b"?>", b"?>" + declared.encode()).replace(b"HERE", b"&e;") if b"HERE" in text else text,
            )
    assert only(changed.getvalue(), "p.docx") == ["Quiet"]
    assert "private words" not in str(only(f"{declared}<p>Quiet &e;</p>", "p.html"))


def mutated(text, chance):
    letters = list(text)
    for _ in range(chance.randint(1, 12)):
        at = chance.randrange(len(letters) + 1)
        letters[at : at + chance.randint(0, 3)] = chance.choices(PIECES, k=chance.randint(0, 3))
    return "".join(letters)


@pytest.mark.parametrize("name", TEXTS)
@pytest.mark.filterwarnings("ignore:.*could run either way")
def test_mutated_text_is_read_or_refused_on_purpose(name):
    chance = random.Random(name)
    for _ in range(250):
        text = mutated(TEXTS[name], chance)
        assert all(block.text for document in read_text(text) for block in document.blocks)
        try:
            read(text, name)
        except InputError as error:
            assert error.__cause__ is None, text


def test_text_scattered_over_a_pdf_is_read():
    chance = random.Random(1)
    words = ["Weight", "187 g", "• quiet", "and so on, with more", "Model", "Flow:", "2."]
    for _ in range(40):
        texts = [(chance.randrange(1, 6) * 90, chance.randrange(8, 25) * 12, chance.choice(words)) for _ in range(40)]
        assert read(pdf(texts), "p.pdf")


def test_damaged_binary_files_are_read_or_refused():
    chance = random.Random(2)
    files = {
        "p.pdf": pdf(columns([50, 200], 100, [["Weight", "187 g"]] * 3), pageCompression=0),
        "p.xlsx": workbook({"Pumps": [["Weight", 187]]}),
        "p.docx": word(lambda document: document.add_paragraph("Weight: 187 g")),
    }
    for name, data in files.items():
        for _ in range(25):
            at = chance.randrange(len(data))
            with suppress(InputError):
                assert read(data[:at] + chance.randbytes(8) + data[at + 8 :], name)


GROWING = {
    "rows.html": lambda n: "<table>" + "<tr><td>Weight<td>187<sup>1</sup> g" * n,
    "siblings.html": lambda n: "<h2>Body</h2><div><b>Weight</b> <span class=sr-only>is</span> 187 g</div>" * n,
    "list.md": lambda n: "* Weight: 187 g\n" * n,
    "wrapped.txt": lambda n: "and the pump runs on and on\n" * n,
    "rows.csv": lambda n: "Name,Weight,Flow\n" + "".join(f"P{at},187 g,40\n" for at in range(n)),
    "columns.csv": lambda n: "Spec" + "".join(f",P{at}" for at in range(n)) + "\nWeight" + ",187 g" * n,
    "lines.jsonl": lambda n: '{"name": "P1", "weight": 187}\n' * n,
}


@pytest.mark.parametrize("name", GROWING)
def test_work_grows_in_line_with_the_input(name):
    def calls(size):
        counted = []
        sys.setprofile(lambda *_: counted.append(None))
        try:
            read(GROWING[name](size), name)
        finally:
            sys.setprofile(None)
        return len(counted)

    read(GROWING[name](3), name)  # imports are not counted
    assert calls(400) < 5 * calls(100)
