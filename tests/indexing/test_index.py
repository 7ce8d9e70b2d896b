import hashlib
import os
import random
import shutil
import sys
from pathlib import Path

import pytest

from claimsift import readers
from claimsift.errors import InputError, ModelError
from claimsift.indexing import folders, passages
from claimsift.indexing.index import Index, index_for
from claimsift.models.encoder import Encoder
from claimsift.settings import Settings
from tests.indexing.sheets import counts, sheet, texts, write_docs


@pytest.fixture
def docs(tmp_path, monkeypatch):
    write_docs(tmp_path / "project" / "docs")
    monkeypatch.chdir(tmp_path / "project")
    return Path("docs")


@pytest.fixture
def index(docs):
    with Index("specs.index") as index:
        assert counts(index.add(docs)) == {"added": 3}
        yield index


@pytest.fixture
def encoded(monkeypatch):
    """The texts that reach the real encoder."""
    seen, encode = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda self, batch: seen.extend(batch) or encode(self, batch))
    return seen


def names(index):
    return [Path(source.source).as_posix() for source in index.sources()]


def test_passages_know_where_they_came_from(index, docs):
    weight = index.passages("docs/x2.md")[0]
    assert (weight.label, weight.text, weight.subject) == ("Weight", "187 g", "Aurora X2")
    assert (weight.source, weight.url) == (str(docs / "x2.md"), (docs / "x2.md").resolve().as_uri())
    assert weight.sha256 == hashlib.sha256((docs / "x2.md").read_bytes()).hexdigest()
    assert weight.retrieved_at


def test_a_canonical_link_is_kept_only_if_it_is_a_web_address(index, docs):
    for name, link in (("a", "https://aurora.example/x3"), ("b", "javascript:alert(1)")):
        (docs / f"{name}.html").write_text(f'<link rel="canonical" href="{link}"><p>The pump lifts 40 metres.</p>')
    index.add(docs)
    assert index.passages("docs/a.html")[0].url == "https://aurora.example/x3"
    assert index.passages("docs/b.html")[0].url.startswith("file:")


def test_an_unchanged_run_embeds_and_changes_nothing(index, docs, encoded):
    before = index.store.fingerprint(), index.sources()
    assert counts(index.add(docs)) == {"unchanged": 3}
    assert (index.store.fingerprint(), index.sources(), encoded) == (*before, [])


def test_an_edit_replaces_the_passages_and_embeds_only_the_new_text(index, docs, encoded):
    before = (docs / "x2.md").stat()
    (docs / "x2.md").write_text(sheet("Aurora X2", "190 g"))
    os.utime(docs / "x2.md", ns=(before.st_atime_ns, before.st_mtime_ns))  # same size, same time
    assert counts(index.add(docs)) == {"updated": 1, "unchanged": 2}
    assert texts(index.passages("docs/x2.md")) == ["190 g", "IP54", "USB-C"]
    assert len(encoded) == 1
    assert index.store.by_keywords("187", 5) == []


@pytest.mark.parametrize(("module", "name"), [(readers, "READER_VERSION"), (passages, "PASSAGE_VERSION")])
def test_a_new_way_of_reading_reads_everything_again(index, docs, monkeypatch, module, name):
    monkeypatch.setattr(module, name, 9999)
    assert counts(index.add(docs)) == {"updated": 3}
    assert counts(index.add(docs)) == {"unchanged": 3}


def test_a_deleted_file_goes_only_when_its_folder_is_named(index, docs):
    write_docs(Path("doc"))  # its name is a prefix of the other folder's
    (docs / "z9.md").rename("elsewhere.md")
    (Path("doc") / "z9.md").unlink()
    assert index.add("doc", docs / "x2.md").removed == 0
    assert counts(index.add(docs)) == {"unchanged": 2, "removed": 1}
    assert "Borealis Z9" not in [subject.name for subject in index.store.subjects()]


@pytest.mark.parametrize("missing", ["docs", ""])
def test_a_missing_path_is_an_error_and_changes_nothing(index, docs, missing):
    docs.rename("away")
    with pytest.raises(InputError, match=f"no file or folder '{missing}'"):
        index.add("away", missing)
    assert names(index) == ["docs/returns.md", "docs/x2.md", "docs/z9.md"]


def test_bad_files_are_named_and_the_rest_are_indexed(index, docs):
    (docs / "x2.md").write_bytes(b"")
    (docs / "torn.pdf").write_bytes(b"%PDF-1.7 and no more")
    (docs / "new ünit.MD").write_text(sheet("Cirrus C4"))
    (docs / "logo.png").write_bytes(b"\x89PNG")
    result = index.add(docs)
    assert counts(result) == {"added": 1, "unchanged": 2, "skipped": 1, "problems": 2}
    torn, emptied = result.problems
    assert "torn.pdf" in str(torn) and not torn.kept
    assert "x2.md" in str(emptied) and "old passages stay" in str(emptied)
    assert "187 g" in texts(index.passages("docs/x2.md"))


def test_a_huge_file_is_refused_unread(index, docs, monkeypatch):
    monkeypatch.setattr(folders, "MAX_FILE_BYTES", 10)
    assert "Split it" in index.add(docs / "x2.md").problems[0].reason


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")
def test_odd_entries_in_a_folder(index, docs):
    os.mkfifo(docs / "pipe.txt")
    (docs / "dangling.md").symlink_to("nowhere.md")
    (docs / "loop").symlink_to(".")
    (docs / os.fsdecode(b"caf\xe9.md")).write_text(sheet("Cirrus C4"))
    assert counts(index.add(docs)) == {"added": 1, "unchanged": 3, "problems": 2}
    assert counts(index.add(docs)) == {"unchanged": 4, "problems": 2}


def test_hidden_files_a_saved_pages_extras_and_the_index_itself_are_passed_over(docs):
    for name in (".git/notes.md", "~$draft.docx", "page_files/advert.html"):
        (docs / name).parent.mkdir(exist_ok=True)
        (docs / name).write_text("<p>Buy the Cirrus C4 today.</p>")
    (docs / "page.html").write_text("<p>The pump lifts 40 metres.</p>")
    with Index(docs / "inner.index") as index:
        assert counts(index.add(docs)) == {"added": 4, "skipped": 1}


def test_any_path_to_a_file_is_the_same_source(index, docs, monkeypatch):
    fingerprint = index.store.fingerprint()
    assert counts(index.add(docs.resolve(), "./docs/../docs/x2.md")) == {"unchanged": 3}
    monkeypatch.chdir(docs)
    assert counts(index.add(".", "x2.md")) == {"unchanged": 3}
    assert index.passages("x2.md") == index.passages("docs/x2.md")
    assert index.store.fingerprint() == fingerprint


def test_two_files_given_by_the_same_name_stay_apart(index, tmp_path, monkeypatch):
    write_docs(tmp_path / "other" / "docs")
    monkeypatch.chdir(tmp_path / "other")
    assert counts(index.add("docs")) == {"added": 3}
    assert len(set(names(index))) == 6


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_the_index_and_its_documents_can_travel_together(index, tmp_path, monkeypatch, transfer):
    index.close()
    monkeypatch.chdir(tmp_path)
    new = Path(transfer(tmp_path / "project", tmp_path / "new home #2?"))
    with Index(new / "specs.index") as moved:
        assert moved.passages("docs/x2.md")[0].url == (new / "docs" / "x2.md").resolve().as_uri()
        (new / "docs" / "z9.md").unlink()
        (new / "docs" / "x2.md").write_text(sheet("Aurora X2", "190 g"))
        assert counts(moved.add(new / "docs")) == {"updated": 1, "unchanged": 1, "removed": 1}
        assert len(moved.sources()) == 2


def test_the_index_can_travel_alone(index, docs, tmp_path):
    index.close()
    with Index(shutil.move("specs.index", tmp_path / "far.index")) as moved:
        assert moved.passages("docs/x2.md")[0].url == (docs / "x2.md").resolve().as_uri()
        assert counts(moved.add(docs)) == {"unchanged": 3}


def test_a_renamed_folder_is_not_indexed_twice(index, docs):
    assert counts(index.add(docs.rename("sheets"))) == {"unchanged": 3}
    assert names(index) == ["sheets/returns.md", "sheets/x2.md", "sheets/z9.md"]


def test_remove_takes_a_file_or_a_folder(index, docs):
    assert [Path(source.source).name for source in index.remove((docs / "x2.md").resolve())] == ["x2.md"]
    for unknown in ("docs/x2.md", "doc", ""):
        with pytest.raises(InputError, match="claimsift sources"):
            index.remove(unknown)
    assert len(index.remove("docs/")) == 2
    assert index.sources() == []
    assert (docs / "x2.md").exists()


def test_any_history_gives_the_index_that_a_fresh_run_would(index, docs):
    def state(index):
        store = index.store
        query = index.encoder.encode(["How heavy is it?"])
        found = [store.by_keywords("weight charging", 99), store.by_vectors(query, 99)[0]]
        with store.snapshot() as connection:
            vectors = connection.execute("SELECT count(*) FROM texts").fetchone()
        hits = [sorted((passage.source, passage.text) for passage in store.get(ids)) for ids in found]
        return store.fingerprint(), store.subjects(), hits, vectors

    chance = random.Random(7)
    for step in range(25):
        path = docs / f"m{(number := chance.randrange(5))}.md"
        if chance.random() < 0.35:
            path.unlink(missing_ok=True)
        else:
            path.write_text(sheet(f"Cirrus C{number}", f"{chance.randrange(3)}00 g"))
        before = index.store.fingerprint()
        result = index.add(docs)
        assert (index.store.fingerprint() != before) == bool(result.added + result.updated + result.removed)
        if step % 6 == 0:
            with Index(f"fresh{step}") as fresh:
                fresh.add(docs)
                assert state(index) == state(fresh)


def test_a_failed_model_stores_nothing_and_does_not_claim_the_index(docs, monkeypatch):
    def fail(encoder, batch):
        raise ModelError(f"There is no model {encoder.name}.")

    with Index("new.index", settings=Settings(encoder="mistyped")) as index, monkeypatch.context() as patch:
        patch.setattr(Encoder, "encode", fail)
        with pytest.raises(ModelError):
            index.add(docs)
        assert index.sources() == []
    with Index("new.index") as index:
        assert counts(index.add(docs)) == {"added": 3}


def test_progress_counts_files_and_vectors(docs):
    steps = []
    with Index("new.index") as index:
        index.add(docs, progress=lambda *step: steps.append(step))
    assert ("files", 3, 3) in steps
    assert steps[-1] == ("vectors", 6, 6)  # the two sheets share two of their rows


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """Settings with a cache of their own, whose encoder still comes from the usual one."""
    monkeypatch.setattr("claimsift.indexing.index.load_encoder", lambda _: Encoder(*usual))
    usual = Settings().encoder, "cpu", Settings().cache_dir
    return Settings(cache_dir=tmp_path / "cache", no_cache=False)


def test_index_for_keeps_one_index_for_the_same_documents_and_refreshes_it(docs, cached, encoded):
    index_for([docs], cached).close()
    encoded.clear()
    (docs / "x2.md").write_text(sheet("Aurora X2", "190 g"))
    (docs / "empty.txt").touch()
    with index_for([docs.resolve()], cached) as index:
        assert "190 g" in texts(index.passages(docs / "x2.md"))
        assert [Path(problem.source).name for problem in index.problems] == ["empty.txt"]
    assert len(encoded) == len(list((cached.cache_dir / "indexes").iterdir())) == 1


def test_index_for_leaves_nothing_behind_with_no_cache(docs, cached):
    with index_for([docs], cached.model_copy(update={"no_cache": True})) as index:
        assert len(index.sources()) == 3
    assert not index.path.exists() and not cached.cache_dir.exists()


def test_index_for_refuses_a_folder_with_no_documents(tmp_path, cached):
    (tmp_path / "bare").mkdir()
    with pytest.raises(InputError, match=r"No document.*\.html"):
        index_for([tmp_path / "bare"], cached)
