"""Damage, other releases, kills, and company."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from claimsift.errors import StoreError
from claimsift.indexing.index import Index
from claimsift.settings import Settings
from tests.indexing.sheets import counts, sheet, texts, write_docs


@pytest.fixture
def built(tmp_path):
    with Index(tmp_path / "index") as index:
        index.add(write_docs(tmp_path / "docs"))
    return tmp_path / "index", tmp_path / "docs"


def python(code, *arguments):
    program = f"import os, sys\nfrom claimsift.indexing.index import Index\n{code}"
    return subprocess.Popen([sys.executable, "-c", program, *arguments], stdout=subprocess.PIPE, text=True)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def nearest(index, text):
    with index.store.snapshot():
        return texts(index.store.get(index.store.by_vectors(index.encoder.encode([text]), 1)[0]))


def test_a_missing_index_is_not_made_by_looking_for_it(tmp_path):
    with pytest.raises(StoreError, match="claimsift index PATH"):
        Index(tmp_path / "absent", create=False)
    assert not (tmp_path / "absent").exists()


def test_a_file_is_no_place_for_an_index(tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(StoreError, match="Name a folder"):
        Index(tmp_path / "notes.txt")


def test_the_empty_file_of_a_killed_first_run_is_no_index_yet(tmp_path):
    (tmp_path / "index.sqlite").touch()
    with pytest.raises(StoreError, match="no index"):
        Index(tmp_path, create=False)
    with Index(tmp_path) as index:
        assert index.sources() == []


@pytest.mark.parametrize(
    ("change", "message"),
    [("user_version = 99", "newer release.*Upgrade"), ("application_id = 5", "not a claimsift index")],
)
def test_another_format_is_refused_untouched(built, change, message):
    folder, _ = built
    with closing(sqlite3.connect(folder / "index.sqlite")) as connection:
        connection.execute(f"PRAGMA {change}")
    before = contents(folder)
    with pytest.raises(StoreError, match=message):
        Index(folder)
    assert contents(folder) == before


def test_another_encoder_is_refused_untouched(built):
    folder, _ = built
    before = contents(folder)
    with pytest.raises(StoreError, match=f"CLAIMSIFT_ENCODER={Settings().encoder}"):
        Index(folder, settings=Settings(encoder="intfloat/e5-small-v2"))
    assert contents(folder) == before


@pytest.mark.parametrize("damage", [lambda data: b"not a database" * 99, lambda data: data[: len(data) // 3]])
def test_a_damaged_database_has_a_remedy(built, damage):
    file = built[0] / "index.sqlite"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(StoreError, match="index the documents again"):
        Index(built[0]).sources()


@pytest.mark.parametrize(
    "damage", [None, lambda data: b"", lambda data: data[:-200], lambda data: data[:500] + bytes(2000) + data[2500:]]
)
def test_a_damaged_vector_file_is_rebuilt(built, damage):
    file = built[0] / "vectors.faiss"
    whole = file.read_bytes()
    file.write_bytes(damage(whole)) if damage else file.unlink()
    with Index(built[0]) as index:
        assert nearest(index, "It weighs 240 g") == ["240 g"]
    assert file.read_bytes() == whole


def test_a_stale_vector_file_catches_up(built):
    folder, docs = built
    stale = (folder / "vectors.faiss").read_bytes()
    (docs / "z9.md").write_text(sheet("Borealis Z9", "999 g"))
    with Index(folder) as index:
        index.add(docs)
    (folder / "vectors.faiss").write_bytes(stale)
    with Index(folder) as index:
        assert nearest(index, "It weighs 999 g") == ["999 g"]
        assert nearest(index, "It weighs 240 g") != ["240 g"]


def test_a_kill_in_the_middle_of_a_write_leaves_the_old_state(built):
    folder, docs = built
    (docs / "x2.md").write_text(sheet("Aurora X2", "190 g"))
    code = """
from claimsift.indexing import writer
insert = writer._insert_content
writer._insert_content = lambda *arguments: (insert(*arguments), os._exit(9))
Index(sys.argv[1]).add(sys.argv[2])
"""
    with python(code, folder, docs) as process:
        assert process.wait() == 9
    with Index(folder, create=False) as index:
        assert nearest(index, "It weighs 190 g") == ["187 g"]
        assert counts(index.add(docs)) == {"updated": 1, "unchanged": 2}
        assert nearest(index, "It weighs 190 g") == ["190 g"]


def test_a_full_disk_keeps_the_old_state(built):
    folder, docs = built
    (docs / "x2.md").write_text(sheet("Aurora X2") + "".join(f"| Port {n} | {n} V |\n" for n in range(60)))
    with Index(folder) as index:
        with index.store.snapshot() as connection:
            connection.execute("PRAGMA max_page_count = 1")  # SQLite's own way to be full
        with pytest.raises(StoreError, match="disk has room"):
            index.add(docs)
        assert len(index.passages(docs / "x2.md")) == 3
        assert index.add(docs).updated == 1


def test_threads_read_whole_states_while_another_process_indexes(built):
    folder, docs = built
    code = """
index, path = Index(sys.argv[1]), os.path.join(sys.argv[2], "x2.md")
for grams in range(200, 230):
    with open(path, "w") as file:
        file.write(sys.argv[3].replace("187", str(grams)))
    index.add(path)
"""
    with Index(folder) as index, python(code, folder, docs, sheet("Aurora X2")) as writer:
        query = index.encoder.encode(["weight"])

        def read(_):
            seen = set()
            while writer.poll() is None:
                with index.store.snapshot():
                    rows, vectors = index.store.about("Aurora X2")
                    everything = index.store.get(index.store.by_vectors(query, 99)[0])
                assert (len(rows), len(vectors), len(everything)) == (3, 3, 8)
                assert rows[0] in everything
                seen.add(rows[0].text)
            return seen

        with ThreadPoolExecutor(3) as pool:
            assert len(set().union(*pool.map(read, range(3)))) > 1
    assert writer.returncode == 0


def test_writers_that_start_together_take_turns(tmp_path):
    docs = write_docs(tmp_path / "docs")

    def build(_):
        with Index(tmp_path / "index") as index:
            return index.add(docs).added

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(build, range(4))) == [0, 0, 0, 3]


def test_an_unchanged_run_imports_no_model_library_nor_faiss(built):
    code = "print(Index(sys.argv[1]).add(sys.argv[2]).unchanged, *sys.modules)"
    unchanged, *modules = python(code, *built).communicate()[0].split()
    assert unchanged == "3"
    assert not {"faiss", "torch", "onnxruntime", "transformers", "nltk", "httpx", "lxml"}.intersection(modules)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_a_read_only_index_is_searched_but_not_changed(built):
    code = """
import numpy, filelock, claimsift.indexing.vectors
from claimsift.errors import StoreError
from claimsift.settings import Settings
settings = Settings()
if os.getuid() == 0:  # permissions do not bind root
    os.setuid(65534)
index = Index(sys.argv[1], settings=settings, create=False)
print(len(index.store.by_keywords("weight", 9)), len(index.store.by_vectors(numpy.ones((1, 384)), 4)[0]))
try:
    index.remove("x")
except StoreError as error:
    print(error)
"""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copy(built[0] / "index.sqlite", folder)  # not even a vector file
        (folder / "index.sqlite").chmod(0o444)
        folder.chmod(0o555)
        found, refusal = python(code, folder).communicate()[0].splitlines()
        assert found == "2 4" and "read-only" in refusal
        assert list(contents(folder)) == ["index.sqlite"]


def test_a_closed_index_says_so(built):
    with Index(built[0]) as index:
        pass
    with pytest.raises(StoreError, match="closed"):
        index.sources()
