import pytest
import typer
from typer.testing import CliRunner

from claimsift.cli import index_commands as commands
from claimsift.errors import InputError, StoreError
from tests.indexing.sheets import sheet, write_docs

app = typer.Typer()
for command in (commands.index, commands.sources, commands.remove, commands.search, commands.show):
    app.command()(command)


def run(*arguments):
    return CliRunner().invoke(app, [*arguments, "--index", "specs.index"], catch_exceptions=False)


@pytest.fixture(autouse=True)
def docs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_docs(tmp_path / "docs")


def test_index_list_show_and_remove():
    first = run("index", "docs")
    assert (first.exit_code, first.stdout) == (0, "specs.index: 3 added, 0 updated, 0 unchanged, 0 removed.\n")
    assert "3 unchanged" in run("index", "docs").stdout
    shown = run("show", "docs/x2.md").stdout
    assert "about Aurora X2" in shown and "Weight] 187 g" in shown
    assert "x2.md" in run("remove", "docs/x2.md").stdout
    assert [line.split()[0] for line in run("sources").stdout.splitlines()] == ["2", "3"]


def test_search_shows_the_passage_and_its_source():
    run("index", "docs")
    best, origin = run("search", "weight", "--subject", "Borealis Z9", "--limit", "1").stdout.splitlines()
    assert "240 g" in best and "z9.md" in origin


def test_an_unreadable_file_gives_status_3(docs):
    (docs / "empty.md").touch()
    result = run("index", "docs")
    assert result.exit_code == 3
    assert "3 added" in result.stdout and "empty.md" in result.stderr


def test_a_missing_path_makes_no_index(tmp_path):
    with pytest.raises(InputError, match="'dosc'"):
        run("index", "dosc")
    assert not (tmp_path / "specs.index").exists()


def test_a_folder_with_no_documents_is_an_error(tmp_path):
    (tmp_path / "bare").mkdir()
    with pytest.raises(InputError, match="kinds that can be read"):
        run("index", "bare")


@pytest.mark.parametrize("arguments", [["sources"], ["show", "x"], ["remove", "x"], ["search", "x"]])
def test_a_missing_index_is_an_error(arguments):
    with pytest.raises(StoreError, match="no index at specs.index"):
        run(*arguments)


def test_a_documents_text_stays_text(docs):
    (docs / "[red]c4\u202e.md").write_text(sheet("Cirrus C4", "[bold]9 g[/bold] \x1b]0;title\x07"))
    output = "".join(run(*arguments).output for arguments in (["index", "docs"], ["sources"], ["show", "docs"]))
    assert "[red]c4" in output and "[bold]9 g[/bold]" in output
    assert not set(output) & {"\x1b", "\x07", "\u202e"}
