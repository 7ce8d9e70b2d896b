"""Web addresses: which are one page or one site, and which the user allows."""

from collections.abc import Sequence
from urllib.parse import parse_qsl, unquote, urlsplit

from claimsift.errors import InputError
from claimsift.settings import Settings

_REGISTRIES = frozenset("ac co com edu go gob gouv gov mil ne net or org".split())  # as in "co.uk"
_TRACKING = ("utm_", "fbclid", "gclid", "mc_", "ref")


def _host_and_path(address: str) -> tuple[str, str]:
    """Of a URL, or of a domain as people write one. The host is empty if there is none."""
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
    """The domain that one publisher owns."""
    labels = _host_and_path(url)[0].split(".")
    is_under_registry = len(labels) > 2 and len(labels[-1]) == 2 and labels[-2] in _REGISTRIES
    return ".".join(labels[-3 if is_under_registry else -2 :])


class DomainList:
    """Domains, each with its subdomains. An entry with a path covers only the pages under it."""

    def __init__(self, entries: Sequence[str], setting: str) -> None:
        self._entries = [_host_and_path(entry) for entry in entries]
        self.hosts = list(dict.fromkeys(host for host, _ in self._entries))
        self.whole_hosts = list(dict.fromkeys(host for host, path in self._entries if not path))
        for entry, (host, _) in zip(entries, self._entries, strict=True):
            if not host or " " in host:
                raise InputError(f"{setting} holds {entry!r}, which is not a domain. Write it as example.org.")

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
        if self.allowed.hosts and self.allowed.place_of(url) is None:
            return "its domain is not among those allowed"
        return None

    def rank(self, url: str) -> float:
        """Lower for a more preferred domain, and infinite for the rest."""
        place = self._preferred.place_of(url)
        return float("inf") if place is None else place
