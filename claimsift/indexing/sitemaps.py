"""Sitemaps: the lists of pages that a site publishes."""

import re
import zlib
from typing import NamedTuple

from claimsift.errors import InputError
from claimsift.readers.limits import MEGABYTE

MAX_SITEMAP_BYTES = 50 * MEGABYTE  # the protocol's own limit
_ADDRESS = re.compile(r"https?://\S+", re.IGNORECASE)
_ROOT = re.compile(rb"<(?:\w+:)?(urlset|sitemapindex)[\s>/]")


class Sitemap(NamedTuple):
    links: list[str]
    is_index: bool  # its links are sitemaps, not pages


def parse_sitemap(data: bytes) -> Sitemap | None:
    """The sitemap in this response, which may be compressed, or None if it is something else."""
    from lxml import etree

    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(wbits=31).decompress(data, MAX_SITEMAP_BYTES + 1)
        except zlib.error:
            return None
    if len(data) <= MAX_SITEMAP_BYTES and (links := _listed_links(data)):
        return Sitemap(links, is_index=False)
    kind = _ROOT.search(data[:4096])
    if not kind or b"<html" in data[: kind.start()].lower():
        return None
    if len(data) > MAX_SITEMAP_BYTES:
        raise InputError(f"the sitemap is larger than {MAX_SITEMAP_BYTES // MEGABYTE} MB. Give its pages one by one.")
    try:
        root = etree.fromstring(data.strip(), etree.XMLParser(resolve_entities=False, no_network=True))
    except etree.XMLSyntaxError as error:
        raise InputError(f"the sitemap is not valid XML ({error.msg}). Give its pages one by one.") from None
    links = [(location.text or "").strip() for location in root.iterfind("*/{*}loc")]
    return Sitemap([link for link in links if link], is_index=kind[1] == b"sitemapindex")


def _listed_links(data: bytes) -> list[str]:
    """The addresses in a text sitemap, which has one on each line and nothing else."""
    if not _ADDRESS.match(data[:100].decode("utf-8-sig", "replace").lstrip()):
        return []
    lines = [line.strip() for line in data.decode("utf-8-sig", "replace").splitlines() if line.strip()]
    return lines if all(map(_ADDRESS.fullmatch, lines)) else []
