from pathlib import Path, PureWindowsPath

from claimsift import Index


def test_an_index_opens_where_its_uri_names_a_host(tmp_path, monkeypatch):
    """Windows reads //tmp/a/b as a folder on the host `tmp`, while Linux reads it as /tmp/a/b."""
    monkeypatch.setattr(Path, "as_uri", lambda path: PureWindowsPath(f"/{path}").as_uri())
    assert not tmp_path.as_uri().startswith("file:///")
    for _ in range(2):
        with Index(tmp_path / "specs #1") as index:
            assert index.sources() == []
