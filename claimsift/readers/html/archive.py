"""MHTML: a web page that a browser saved as a single file."""

import re
from email import message_from_bytes
from typing import cast

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers.html import page

# MIME allows blanks at the end of a line. Left in, they hide a header's value, and the "=" that joins two lines.
_PADDING = re.compile(rb"(?<![ \t])[ \t]+$", re.MULTILINE)


def read(data: bytes) -> list[Document]:
    """The first HTML part is the page. Later ones are its frames."""
    archive = message_from_bytes(_PADDING.sub(b"", data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")))
    part = next((part for part in archive.walk() if part.get_content_type() == "text/html"), None)
    if part is None:
        raise InputError("it is damaged, or holds no web page. Save the page again from a browser.")
    markup = cast(bytes, part.get_payload(decode=True))
    charset = part.get_content_charset()
    documents = page.read_string(markup.decode(charset, "replace")) if charset else page.read(markup)
    address = "".join(str(part.get("Content-Location", "")).split())
    for document in documents if address.lower().startswith(("http://", "https://")) else []:
        document.url = document.url or address
    return documents
