"""What the commands say of documents: those that they show, pass over or cannot read."""

import os

import pytest

from tests.cli.commands import cli, process, workplace


@pytest.fixture(autouse=True)
def docs(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)
    return tmp_path / "docs"


def test_show_needs_no_index_and_prints_what_an_index_would_hold():
    shown = cli("show", "docs")
    assert shown == cli("show", "docs", "--index", "specs")
    assert shown.status == 0 and "Weight] 187 g" in shown.out


def test_show_names_what_it_cannot_read(docs):
    (docs / "empty.md").touch()
    alone, together = cli("show", "docs/empty.md"), cli("show", "docs")
    assert (alone.status, together.status) == (2, 3)
    assert all("empty.md: it is empty" in result.err for result in (alone, together))


def test_a_damaged_document_leaves_the_run_incomplete(docs):
    arguments = ("verify", "--text", "The Aurora X2 weighs 187 g.", "--docs", "docs")
    (docs / "manual.doc").write_text("old")
    whole = cli(*arguments)
    assert whole.status == 0 and "manual.doc" in whole.err
    (docs / "c4.pdf").write_bytes(b"%PDF-1.7 cut off")
    damaged = cli(*arguments)
    assert damaged.status == 3 and "c4.pdf" in damaged.err


@pytest.mark.parametrize("arguments", [["sources"], ["show", "docs"], ["search", "resistance"]], ids=lambda a: a[0])
def test_output_survives_a_windows_code_page(docs, arguments):
    (docs / "Ω.md").write_text("# Cirrus C4\n\nResistance: 8 Ω", encoding="utf-8")
    cli("index", "docs", "--index", "specs")
    run = process(*arguments, "--index", "specs", env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    out, _ = run.communicate()
    assert run.returncode == 0 and "\\u03a9" in out
