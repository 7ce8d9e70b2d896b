"""Links to local files, turned into links that other people can open."""

import posixpath
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath
from urllib.parse import quote

from claimsift.errors import InputError
from claimsift.indexing.sources import is_url
from claimsift.records import Evidence, Report


def is_local(link: str | None) -> bool:
    return link is not None and link.lower().startswith("file:")


class LinkBases:
    """Where folders are published. Each base is "FOLDER=URL", or a URL alone for the working folder."""

    def __init__(self, bases: Iterable[str]) -> None:
        self._urls = dict(map(_folder_and_url, bases))
        self.example: str | None = None  # a link that was made
        self.left_local: set[str] = set()  # the files under none of the folders

    def applied(self, report: Report) -> Report:
        """Change the report's links in place."""
        for evidence in (evidence for claim in report.claims for evidence in claim.evidence):
            if not is_local(evidence.url):
                continue
            if link := self._published(evidence):
                evidence.url = self.example = link
            else:
                self.left_local.add(evidence.source)
        return report

    def _published(self, evidence: Evidence) -> str | None:
        file = _absolute(evidence.source)
        folders = [folder for folder in self._urls if file.startswith(folder)]
        if not folders:
            return None
        nearest = max(folders, key=len)
        base, query_mark, query = self._urls[nearest].partition("?")
        _, page_mark, page = (evidence.url or "").partition("#")
        path = quote(file.removeprefix(nearest), errors="replace")
        return f"{base.rstrip('/')}/{path}{query_mark}{query}{page_mark}{page}"


def _folder_and_url(base: str) -> tuple[str, str]:
    folder, url = (".", base) if is_url(base) else base.partition("=")[::2]
    if not is_url(url) or not url.isprintable():
        raise InputError(f"--link-base {base} names no web address. Give https://..., or FOLDER=https://...")
    return _absolute(folder).rstrip("/") + "/", url


def _absolute(path: str) -> str:
    """One spelling for a path, which may come from another system and need not exist on this one."""
    has_drive = bool(PureWindowsPath(path).drive)
    whole = path if has_drive else str(Path.cwd() / Path(path).expanduser())
    return posixpath.normpath(whole.replace("\\", "/"))
