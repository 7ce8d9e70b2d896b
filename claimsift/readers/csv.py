"""CSV and TSV."""

import io
from collections.abc import Iterator

from claimsift.documents import Document
from claimsift.readers import cells
from claimsift.readers.decoding import decode
from claimsift.readers.tables import decimals, spreadsheets


def read(data: bytes) -> Iterator[Document]:
    delimiter, lines = cells.delimited_rows(cells.bounded_lines(io.StringIO(decode(data))))
    rows = list(spreadsheets.grid(lines).values())
    decimals.normalise(rows, comma_locale=delimiter == ";")
    return spreadsheets.sheet_documents(rows)
