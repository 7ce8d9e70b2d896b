"""MHTML: a web page that a browser saved as a single file."""

from email import message_from_bytes
from typing import cast

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.readers.html import page


def read(data: bytes) -> list[Document]:
    """The first HTML part is the page. Later ones are its frames."""
    part = next((part for part in message_from_bytes(data).walk() if part.get_content_type() == "text/html"), None)
    if part is None:
        raise InputError("it is damaged, or holds no web page. Save the page again from a browser.")
    markup = cast(bytes, part.get_payload(decode=True))
    charset = part.get_content_charset()
    documents = page.read_string(markup.decode(charset, "replace")) if charset else page.read(markup)
    address = "".join(str(part.get("Content-Location", "")).split())
    for document in documents if address.lower().startswith(("http://", "https://")) else []:
        document.url = document.url or address
    return documents
