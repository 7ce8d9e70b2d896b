"""A spreadsheet as documents: a product in each row or each column, or labels and values for one product."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from claimsift.documents import Document
from claimsift.errors import InputError
from claimsift.language.words import has_digit
from claimsift.readers.catalogue import CODE_KEYS, NAME_KEYS, Field, key_of, path_of, record_document
from claimsift.readers.cells import Cells
from claimsift.readers.limits import MAX_CELLS, TOO_MANY_CELLS
from claimsift.readers.line_kinds import as_label, is_amount, is_figure, is_label, tidy
from claimsift.readers.outline import documents
from claimsift.readers.tables import directions, grids, named_values
from claimsift.readers.tables.grids import Grid, Header, distinct
from claimsift.readers.tables.products import name_column, row_documents
from claimsift.readers.tables.stacks import adjacent_tables, stacked_tables
from claimsift.readers.tree import Node

_BLANK = Node()
_NO_VALUE = {"", "nan", "NaN", "NULL", "#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}


def grid(rows: Iterable[Cells], sheet: str = "") -> dict[int, list[Node]]:
    """The rows by their numbers."""
    found: dict[int, list[Node]] = {}
    width = 0
    for row in rows:
        place = f"sheet {sheet}, row {row.number}" if sheet else f"line {row.number}"
        if row.error:
            raise InputError(f"in {place}, {row.error}")
        width = max(width, len(row.texts))
        if len(found) * width > MAX_CELLS:
            raise InputError(TOO_MANY_CELLS)
        if sheet and found and row.number - 1 not in found:
            found[row.number - 1] = []  # a workbook leaves out its empty rows, and they part tables
        found[row.number] = [
            Node(text=tidy(text), place=place) if text not in _NO_VALUE else _BLANK for text in row.texts
        ]
    return found


def sheet_documents(rows: Grid, sheet: str = "") -> Iterator[Document]:
    """`sheet` is the sheet's name, where that may be the name of its subject."""
    for part in adjacent_tables(rows):
        for table in stacked_tables(part):
            yield from _table_documents(table, sheet)


def _table_and_above(rows: Grid) -> tuple[Grid, Grid]:
    """The table itself, tidied, and the rows of titles and notes above it."""
    rows = [row for row in grids.trimmed(rows) if not row[0].text.startswith(("# ", "```")) or len(distinct(row)) > 2]
    start = _table_start(rows)
    if start and (_is_first_section(rows, start - 1) or grids.heads_groups(rows[start - 1 : start + 2])):
        start -= 1
    return _labels_first(grids.unfolded(grids.with_signs_joined(grids.trimmed(rows[start:])))), rows[:start]


def _has_row_for_each_value(header: grids.Header) -> bool:
    """True for the columns "Product, Attribute, Value"."""
    keys = [key_of(names[-1]) if names else "" for names in header]
    return len(keys) > 2 and "value" in keys and keys[0] in NAME_KEYS + CODE_KEYS and keys[1] in grids.LABEL_HEADERS


def _table_documents(rows: Grid, sheet: str) -> Iterator[Document]:
    rows, above = _table_and_above(rows)
    is_only_a_header = len(rows) == 1 and (len(rows[0]) > 2 or key_of(rows[0][-1].text) in grids.VALUE_HEADERS)
    if not rows or is_only_a_header:
        return
    _, header, body = grids.split_header(rows)
    if len(rows[0]) == 2 and _is_narrow_catalogue(rows):
        yield from row_documents([(as_label(cell.text),) for cell in rows[0]], rows[1:])
    elif _has_row_for_each_value(header):
        yield from _long_documents(rows[-len(body) - 1], body)
    elif len(header) > 2 and (directions.lists_products(header, body) or _lists_things(header, body)):
        yield from row_documents(header, body)
    elif products := _column_documents(rows):
        yield from products
    else:
        yield from _single_document(above, rows, sheet)


def _table_start(rows: Grid) -> int:
    """The first row that is about as wide as the table. Titles and dates of export stand above it."""
    widths = [len(distinct(row)) for row in rows[:200]]
    usual = max(Counter(widths).items(), key=lambda entry: (entry[0] > 1, entry[1] * entry[0]), default=(0, 0))[0]
    spread = [
        sum(bool(cell.text) for cell in row) if width > 1 else 1 for row, width in zip(rows, widths, strict=False)
    ]
    needed = usual if usual < 3 else max(3, usual * 0.6)
    return next(
        (index for index, width in enumerate(spread) if width >= needed or (not rows[index][0].text and width > 1)), 0
    )


def _is_first_section(rows: Grid, index: int) -> bool:
    """Whether a lone cell above the table names a section, like others further down, and is no title."""
    lone = [len(distinct(row)) == 1 and bool(row[0].text) for row in rows[index : index + 50]]
    further = any(lone[at] and not any(lone[at + 1 : at + 3]) for at in range(2, len(lone) - 2))
    return (
        lone[0]
        and further
        and not grids.split_header(rows[index + 1 : index + 50])[1]
        and rows[index][0].text.isalpha()
    )


def _labels_first(rows: Grid) -> Grid:
    """Move a last column that is headed "Attribute" or the like to the front."""
    keys = [key_of(cell.text) for row in rows[:1] for cell in row]
    others = {*NAME_KEYS, *CODE_KEYS, *grids.LABEL_HEADERS}
    last = ("attribute", "parameter", "property", *["specification"] * (len(keys) > 2))
    if keys and keys[-1] in last and others.isdisjoint(keys[:-1]):
        return [row[-1:] + row[:-1] for row in rows]
    return rows


def _is_narrow_catalogue(rows: Grid) -> bool:
    """Tell "Model, Weight" above a list of models from "Model, X2" above a list of attributes."""
    first, second = (key_of(cell.text) for cell in rows[0])
    if second in ("value", "values") or len(rows) < 2:
        return False
    names, values = ([row[at].text for row in rows[1 : grids.SAMPLE]] for at in (0, 1))
    heading = rows[0][1].text
    if first.removesuffix("s") not in NAME_KEYS + CODE_KEYS:
        is_header = is_label(heading) and not is_amount(heading) and first not in grids.LABEL_HEADERS
        return is_header and _share_a_maker(names) and directions.is_uniform(values)
    are_models = all(map(has_digit, names)) and not has_digit(second)
    is_known_column = second in (*NAME_KEYS, *CODE_KEYS, "description", "text", "content", "price")
    return are_models or is_known_column or (directions.is_uniform(values) and not is_figure(heading))


def _share_a_maker(names: list[str]) -> bool:
    makers = {name.partition(" ")[0] for name in names if name.istitle() and " " in name}
    return len(makers) == 1 and all(name.startswith(tuple(makers)) for name in names)


def _lists_things(header: Header, body: Grid) -> bool:
    """A catalogue whose names have a header of their own, such as "Pump"."""
    could_list_things = directions.could_be_attributes(header) and name_column(header, body) is not None
    return could_list_things and directions.has_a_product_a_row(header, body)


def _long_documents(header: list[Node], body: Grid) -> Iterator[Document]:
    """One row for each product and attribute."""
    products: dict[str, Grid] = {}
    name = ""
    for row in body:
        name = row[0].text or name
        products.setdefault(name, [header[1:]]).append(row[1:])
    for name, rows in products.items():
        yield _record(named_values.entries(rows), name)


def _column_documents(rows: Grid) -> list[Document]:
    entries = list(named_values.entries(rows))
    columns = dict.fromkeys(
        entry.column for entry in entries if entry.column and not directions.is_condition(entry.column)
    )
    if len(columns) < 2:
        return []
    own: dict[str, list[named_values.NamedValue]] = {column: [] for column in columns}
    corner = as_label(rows[0][0].text)
    for cell in rows[0][1:] if key_of(corner) in NAME_KEYS + CODE_KEYS else []:  # the header is a row of names
        own.get(as_label(cell.text), []).append(named_values.NamedValue((), corner, "", cell))
    for entry in entries:
        for column in [entry.column] if entry.column in own else columns:
            own[column].append(entry)
    return [_record(own[column], column) for column in columns]


def _record(entries: Iterable[named_values.NamedValue], name: str) -> Document:
    fields: list[Field] = []
    blocks = []
    for headings, label, column, cell in entries:
        remark = [column] if column not in ("", name) else []
        fields.append(((*headings, *path_of(label), *remark), cell.text))
        blocks += record_document(fields[-1:], cell.place).blocks
    document = record_document(fields)
    document.blocks = blocks
    document.names = list(dict.fromkeys(filter(None, [*document.names[:1], name, *document.names])))
    document.title = next(iter(document.names), "")
    return document


def _single_document(above: Grid, rows: Grid, sheet: str) -> list[Document]:
    entries = list(named_values.entries(rows))
    if any(entry.column for entry in entries):
        document, *_ = documents(Node("table", rows=rows), Document("", []))
    else:
        document = _record(entries, "")
    titles = [cells[0].text for cells in islice(map(distinct, above), 1) if len(cells) == 1]
    if not document.names and any(block.label for block in document.blocks):
        column = [rows[0][1].text] if len(rows[0]) == 2 and key_of(rows[0][0].text) in grids.LABEL_HEADERS else []
        column = [name for name in column if key_of(name) not in grids.VALUE_HEADERS]
        document.names = [name for name in (*column, *titles, sheet) if name]
        document.title = next(iter(document.names), "")
    pairs = [cells for cells in map(distinct, above) if len(cells) == 2]
    notes = [Node("pair", label.text, [cell]) for label, cell in pairs if key_of(cell.text) not in grids.VALUE_HEADERS]
    return documents(Node("box", children=notes), document)
