"""CSV and TSV."""

import io
from collections.abc import Iterator

from claimsift.documents import Document
from claimsift.readers import cells
from claimsift.readers.decoding import decode
from claimsift.readers.tables import decimals, sheets


def read(data: bytes) -> Iterator[Document]:
    delimiter, lines = cells.delimited_rows(cells.bounded_lines(io.StringIO(decode(data))))
    rows = list(sheets.grid(lines).values())
    decimals.normalise(rows, comma_locale=delimiter == ";")
    return sheets.sheet_documents(rows)
