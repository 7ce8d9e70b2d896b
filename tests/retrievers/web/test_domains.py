import subprocess
import sys

import pytest

from claimsift.errors import InputError
from claimsift.retrievers.web.domains import Domains, is_link, page_key, site_of
from claimsift.settings import load_settings


@pytest.mark.parametrize(
    ("entry", "url", "is_covered"),
    [
        ("atlas.example", "https://en.atlas.example/a", True),
        ("https://WWW.Atlas.example/", "http://atlas.example.:8080/a", True),
        ("*.atlas.example", "https://en.atlas.example", True),
        ("bücher.example", "https://xn--bcher-kva.example/", True),
        ("atlas.example/forum", "https://atlas.example/forum/12", True),
        ("atlas.example/forum", "https://atlas.example/forums", False),
        ("atlas.example", "https://notatlas.example/", False),
        ("atlas.example", "https://atlas.example.other.example/", False),
        ("atlas.example", "https://atlas.example@other.example/atlas.example", False),
    ],
)
def test_an_entry_covers_its_subdomains_and_nothing_else(entry, url, is_covered):
    assert bool(Domains(load_settings(deny_domains=[entry])).objection(url)) == is_covered
    assert bool(Domains(load_settings(allow_domains=[entry])).objection(url)) != is_covered


def test_an_entry_that_is_no_domain_is_refused():
    with pytest.raises(InputError, match="deny_domains"):
        Domains(load_settings(deny_domains=["one.example two.example"]))


def test_one_page_has_one_key():
    assert page_key("http://www.shop.example/p/1/?utm_source=x&id=2#top") == page_key("https://m.shop.example/p/1?id=2")
    assert page_key("https://shop.example/p?id=1") != page_key("https://shop.example/p?id=2")


def test_a_site_is_what_one_publisher_owns():
    assert site_of("https://en.atlas.example/a") == site_of("https://de.atlas.example/b") == "atlas.example"
    assert site_of("https://news.example.co.uk/") == "example.co.uk"
    assert site_of("https://docs.ada.github.io/") == "ada.github.io" != site_of("https://bo.github.io/")
    assert site_of("https://www.gov.uk/") == "gov.uk" and site_of("http://192.0.2.7:8080/") == "192.0.2.7"


def test_the_list_of_suffixes_is_never_fetched():
    program = """
import sys
from claimsift.retrievers.web.domains import site_of
def refuse(event, _):
    if event in ("socket.getaddrinfo", "socket.connect"):
        sys.exit(event)
sys.addaudithook(refuse)
assert site_of("https://a.b.co.uk/") == "b.co.uk"
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_only_web_addresses_are_links():
    assert not any(map(is_link, ["javascript:alert(1)", "file:///notes", "https://", "http://[x", ""]))
