"""Web pages."""

import codecs
import re
from contextlib import suppress

from claimsift.documents import Document
from claimsift.readers import outline
from claimsift.readers.decoding import decode
from claimsift.readers.html import clutter, elements, marks, metadata

_CHARSET = re.compile(rb"<meta[^>]{0,200}charset=[\"']?([\w-]{3,20})", re.IGNORECASE)


def read(data: bytes) -> list[Document]:
    # A page that declares a Western encoding has often been saved again in another, so only the others are believed.
    if not data.startswith(codecs.BOM_UTF8) and (declared := _CHARSET.search(data[:4096])):
        with suppress(LookupError, UnicodeError):
            encoding = codecs.lookup(declared[1].decode()).name
            if not encoding.startswith(("utf", "ascii", "cp1252")) and encoding != "iso8859-1":
                return read_string(data.decode(encoding))
    return read_string(decode(data))


def read_string(markup: str) -> list[Document]:
    root = elements.parse(markup)
    marks.resolve_marks(root)
    heading = metadata.main_heading(root)
    page = metadata.described(root, heading)
    structured, page.blocks = page.blocks, []
    elements.keep_visible(root)
    clutter.remove_clutter(root, heading)
    documents = outline.documents(elements.layout(root), page)
    page.blocks = list(dict.fromkeys(page.blocks))  # pages repeat themselves for wide and narrow screens
    shown = {(label, block.text) for block in page.blocks for label in (block.label.lower(), "")}
    shown.update(("", heading) for block in page.blocks for heading in block.headings)
    page.blocks += [block for block in structured if (block.label.lower(), block.text) not in shown]
    return documents
