"""docs/architecture.md says where things are, and its reader works."""

import re
import sys
from pkgutil import resolve_name
from types import ModuleType

import pytest

from claimsift import Index, readers
from claimsift.errors import InputError
from tests.code_blocks import ROOT, code_blocks
from tests.readers.samples import only

PAGE = "docs/architecture.md"
TEXT = (ROOT / PAGE).read_text(encoding="utf-8")
SHEET = "[Product]\nname = Brook P1\n\n[Body]\nweight = 187 g\n"


def test_the_files_that_it_names_exist():
    paths = set(re.findall(r"`([\w/]+\.py)`", TEXT)) - {"ini.py"}
    assert paths and not [
        path for path in paths if not ((ROOT / "claimsift" / path).exists() or (ROOT / path).exists())
    ]


def test_the_functions_on_a_claims_way_exist():
    places = re.findall(r"\| `([\w/]+)\.py`, `([\w.]+)` \|", TEXT)
    assert places and all(callable(resolve_name(f"claimsift.{path.replace('/', '.')}:{name}")) for path, name in places)


def test_its_reader_works(monkeypatch, tmp_path):
    [(code, _)] = code_blocks(PAGE, "python")
    reader = ModuleType("claimsift.readers.ini")
    exec(code, vars(reader))
    monkeypatch.setitem(sys.modules, reader.__name__, reader)
    monkeypatch.setitem(readers._READERS, ".ini", "ini")
    monkeypatch.setattr("claimsift.indexing.folders.SUFFIXES", readers.SUFFIXES | {".ini"})
    assert only(SHEET, "p.ini") == ["Product > name: Brook P1", "Body > weight: 187 g"]
    with pytest.raises(InputError, match="p.ini: it is not valid INI"):
        only("weight = 187 g", "p.ini")
    (tmp_path / "p.ini").write_text(SHEET)
    with Index(tmp_path / "index") as index:
        index.add(tmp_path / "p.ini")
        assert {passage.subject for passage in index.passages(tmp_path / "p.ini")} == {"Brook P1"}
