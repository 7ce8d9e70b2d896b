"""Records from the rows of a CSV file or a sheet, below the row that names their columns."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from claimsift.errors import InputError
from claimsift.readers.answers.record import Record, Warn
from claimsift.readers.answers.roles import Roles
from claimsift.readers.catalogue import key_of
from claimsift.readers.cells import Cells

_HEADER_WITHIN = 30  # rows
_LONGEST_NAME = 100


class Table:
    """`prefix` opens each row's place: "answers.csv, line". A sheet has no `delimiter`."""

    def __init__(self, rows: Iterator[Cells], prefix: str, roles: Roles, delimiter: str = "") -> None:
        self._prefix, self._delimiter = prefix, delimiter
        self._known_keys, self._main_keys = roles.known_keys(), roles.known_keys(*roles.main)
        rows = (row for row in rows if row.error or any(text.strip("\x1a` \t") for text in row.texts))
        top = list(islice(rows, _HEADER_WITHIN))
        start = self._header_position(top) if top else 0
        if top and top[start].error:
            raise InputError(f"in line {top[start].number}, {top[start].error}")
        self.header = top[start].texts if top else []
        self.has_rows = len(top) > start + 1
        self.has_main_column = bool(_keys(self.header) & self._main_keys)
        self._above, self._below = top[:start], chain(top[start + 1 :], rows)

    def _header_position(self, top: list[Cells]) -> int:
        """The first row with the most known names, or else the first as wide as most rows."""
        usual_width = max(2, Counter(map(_width, top)).most_common(1)[0][0])
        merits = [(len(_keys(row.texts) & self._known_keys), _width(row) >= usual_width) for row in top]
        return merits.index(max(merits))

    def records(self, warn: Warn) -> Iterator[Record]:
        if full := [row for row in self._above if _width(row) >= max(2, len(self.header))]:
            warn(f"{self._prefix} {full[0].number}: rows above the header are not read. Move any answers below it.")
        columns = column_names(self.header)
        for row in (part for whole in self._below for part in self._without_stray_quote(whole, warn)):
            if self._is_header(row):
                self.header, columns = row.texts, column_names(row.texts)
            else:
                yield self._record(row, columns)

    def _is_header(self, row: Cells) -> bool:
        """The header again, or that of a second table."""
        keys = _keys(row.texts)
        names_most_columns = len(keys & self._known_keys) > max(1, _width(row) / 2)
        return row.texts == self.header or (bool(keys & self._main_keys) and names_most_columns)

    def _record(self, row: Cells, columns: list[str]) -> Record:
        place, width = f"{self._prefix} {row.number}", len(columns)
        if row.error:
            return Record(place, {}, f"{place}: {row.error}")
        texts = [self._delimiter.join(row.texts)] if width == 1 and self._delimiter else row.texts
        cells = zip(columns, self.header, chain(texts, [""] * width), strict=False)
        fields = {column: text for column, written, text in cells if written.strip() or text}
        extra = {f"column {number}": text for number, text in enumerate(texts[width:], width + 1) if text.strip()}
        if not (extra and self._delimiter):
            return Record(place, fields | extra)
        problem = f"it has {len(texts)} cells and the header has {width}"
        return Record(place, fields, f"{place}: {problem}. Put quotes round each cell that holds {self._delimiter!r}.")

    def _without_stray_quote(self, row: Cells, warn: Warn) -> list[Cells]:
        """The rows that a quote took for one cell. Each of its lines then has as many cells as the header."""
        spanning = [n for n, text in enumerate(row.texts) if "\n" in text]
        if not self._delimiter or len(spanning) != 1 or len(self.header) == 1:
            return [row]
        at = spanning[0]
        lines = [line.split(self._delimiter) for line in f'"{row.texts[at]}"'.split("\n")]
        lines[0], lines[-1] = row.texts[:at] + lines[0], lines[-1] + row.texts[at + 1 :]
        is_prose = self._delimiter != "\t" and f"{self._delimiter} " in row.texts[at]
        if is_prose or any(len(line) != len(self.header) for line in lines if line != [""]):
            return [row]
        quote = f"{self._prefix} {row.number}: a quote opens here and closes {len(lines) - 1} lines below"
        if len(self.header) == 2:  # too few columns to tell rows from a cell that holds a table
            warn(f"{quote}. If those lines are rows of their own, remove the quote.")
            return [row]
        warn(f"{quote}, but each line is a whole row and is read as one. Remove the quote, or close it in its cell.")
        return [Cells(number, line) for number, line in enumerate(lines, row.number) if line != [""]]


def _keys(texts: list[str]) -> set[str]:
    return {key_of(text) for text in texts if len(text) < _LONGEST_NAME}


def _width(row: Cells) -> int:
    return sum(bool(text.strip()) for text in row.texts)


def column_names(header: list[str]) -> list[str]:
    """A name for each column, no two alike."""
    names: dict[str, None] = {}
    for number, text in enumerate(header, 1):
        name = " ".join(text.strip("\ufeff").split()) or f"column {number}"
        while name in names:
            name = f"{name} (column {number})"
        names[name] = None
    return list(names)
