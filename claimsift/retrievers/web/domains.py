"""Web addresses: which are one page or one site, and which the user allows."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import parse_qsl, unquote, urlsplit

from claimsift.errors import InputError
from claimsift.settings import Settings

if TYPE_CHECKING:
    from tldextract import TLDExtract

_TRACKING = ("utm_", "fbclid", "gclid", "mc_", "ref")


def _host_and_path(address: str) -> tuple[str, str]:
    """The host and path of a URL, or of a domain as people write one. The host is empty if there is none."""
    try:
        parts = urlsplit(address.strip() if "://" in address else f"//{address.strip()}")
        host = (parts.hostname or "").lstrip("*").strip(".").encode("idna").decode()
    except ValueError:
        return "", ""
    return host.removeprefix("www."), unquote(parts.path).rstrip("/*")


def is_link(url: str) -> bool:
    return url.lower().startswith(("http://", "https://")) and "\\" not in url and bool(_host_and_path(url)[0])


def page_key(url: str) -> str:
    """Equal for the addresses of one page, whatever their scheme, fragment, mobile host and tracking parameters."""
    host, path = _host_and_path(url)
    query = [pair for pair in parse_qsl(url.partition("#")[0].partition("?")[2]) if not pair[0].startswith(_TRACKING)]
    host = ".".join(label for label in host.split(".") if label not in ("m", "amp"))
    return f"{host}{path.removesuffix('/index.html').removesuffix('/amp')}?{sorted(query)}"


def site_of(url: str) -> str:
    """The domain that one publisher owns, such as example.co.uk or ada.github.io."""
    host = _host_and_path(url)[0]
    parts = _suffix_list()(host, include_psl_private_domains=True)
    has_unlisted_suffix = parts.subdomain and not parts.suffix  # as inside a company's network
    return ".".join(host.split(".")[-2:]) if has_unlisted_suffix else parts.top_domain_under_public_suffix or host


def _is_suffix(host: str) -> bool:
    """True for `gov` and `co.uk`, under which others register their domains."""
    return "." not in host or not _suffix_list()(host).domain


@cache
def _suffix_list() -> "TLDExtract":
    """The Public Suffix List as tldextract ships it. Nothing is fetched, and nothing is written."""
    from tldextract import TLDExtract

    return TLDExtract(suffix_list_urls=(), cache_dir=None)


class DomainList:
    """Domains, each with its subdomains. An entry with a path covers only the pages under it."""

    def __init__(self, entries: Sequence[str], setting: str) -> None:
        self._entries = [_host_and_path(entry) for entry in entries]
        for entry, (host, _) in zip(entries, self._entries, strict=True):
            if not host or " " in host:
                raise InputError(f"{setting} holds {entry!r}, which is not a domain. Write it as example.org.")

    def __bool__(self) -> bool:
        return bool(self._entries)

    def patterns(self, *, with_folders: bool = True) -> list[str]:
        """The entries as a search engine takes them: `*.gov`, `example.org` or `example.org/docs`."""
        entries = [(host, folder) for host, folder in self._entries if with_folders or not folder]
        return list(dict.fromkeys(f"*.{host}" if _is_suffix(host) else host + folder for host, folder in entries))

    def place_of(self, url: str) -> int | None:
        """The position of the first entry that covers the URL."""
        host, path = _host_and_path(url)
        for place, (domain, folder) in enumerate(self._entries):
            if f".{host}".endswith(f".{domain}") and f"{path}/".startswith(f"{folder}/"):
                return place
        return None


class Domains:
    """The user's three lists."""

    def __init__(self, settings: Settings) -> None:
        self.allowed = DomainList(settings.allow_domains, "allow_domains")
        self.denied = DomainList(settings.deny_domains, "deny_domains")
        self._preferred = DomainList(settings.prefer_domains, "prefer_domains")

    def objection(self, url: str, published_at: str | None = None) -> str | None:
        """Why a page is no evidence for an answer that is published at `published_at`."""
        if published_at and page_key(url) == page_key(published_at):
            return "the answer is published there"
        if self.denied.place_of(url) is not None:
            return "its domain is denied"
        if self.allowed and self.allowed.place_of(url) is None:
            return "its domain is not among those allowed"
        return None

    def rank(self, url: str) -> float:
        """Lower for a more preferred domain, and infinite for the rest."""
        place = self._preferred.place_of(url)
        return float("inf") if place is None else place
