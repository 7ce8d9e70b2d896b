"""What the cells of a table mean: which are headers, groups, labels and values, and whether rows are products."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from claimsift.documents import Document
from claimsift.indexing.readers.catalogue import CODE_KEYS, NAME_KEYS, key_of, own_key, path_of, record_document
from claimsift.indexing.readers.tree import Node
from claimsift.indexing.readers.wording import as_label, is_label

Grid = list[list[Node]]

LABEL_HEADERS = set(
    "attribute attributes characteristic characteristics feature features field key label parameter parameters "
    "property properties spec specs specification specifications technicaldata metric".split()
)
VALUE_HEADERS = set(
    "value values description detail details data information specification specifications spec".split()
)
_GROUP_HEADERS = {"category", "group", "section"}
TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum"}
_UNIT_HEADERS = {"unit", "units", "uom"}
_UNIT = re.compile(r"[^\d\s]{1,6}[23]?(?:/[^\d\s]{1,4})?")
_FIGURE = re.compile(r"[^\w\s]{0,2} ?\d[\d.,]*(?: ?[^\d\s]{1,6})?|yes|no|true|false", re.IGNORECASE)
_CONDITION = re.compile(
    r"(?:min|max|typ|nom)(?:imum|ical|inal)?\.?|(?:test )?conditions?|notes?|remarks?|comments?|symbol|metric|imperial"
    r"|(?:FY|[QH][1-4])? ?(?:19|20)\d\d|(?:FY|Q)\d\d?|[\d.,]+ ?(?:Hz|V|°[CF])",
    re.IGNORECASE,
)
_SAMPLE = 50  # rows or columns that are enough to judge a table by


class Entry(NamedTuple):
    """A value cell, with all that names it."""

    headings: tuple[str, ...]
    label: str
    column: str
    cell: Node


def trimmed(rows: Grid) -> Grid:
    """The table as a rectangle, with no empty row or column."""
    filled = [[cell.words not in ("", ":", "```") for cell in row] for row in rows]
    columns = sorted({index for row in filled for index, is_filled in enumerate(row) if is_filled})
    blank = Node()
    kept = (row for row, flags in zip(rows, filled, strict=True) if any(flags))
    return [[row[index] if index < len(row) else blank for index in columns] for row in kept]


def unfolded(rows: Grid) -> Grid:
    """Two tables of labels and values that stand side by side, as one."""
    full = [row for row in rows[:_SAMPLE] if len(row) == len(distinct(row)) == 4]
    if len(full) < 2 or len(full) * 2 < len(rows[:_SAMPLE]):
        return rows
    digits = [sum(any(map(str.isdigit, row[at].words)) for row in full) / len(full) for at in range(4)]
    marked = all(
        [cell.header or cell.strong or cell.words.endswith(":") for cell in row] == [True, False] * 2 for row in full
    )
    repeats = [cell.words for cell in full[0][:2]] == [cell.words for cell in full[0][2:]]
    labels = len({row[2].words for row in full}) == len(full) and all(is_label(row[2].words) for row in full)
    has_header = not any(any(map(str.isdigit, cell.words)) for cell in full[0])
    if (
        marked
        or repeats
        or labels
        and not has_header
        and max(digits[0], digits[2]) <= 0.25
        and min(digits[1], digits[3]) >= 0.5
    ):
        return [row[:2] for row in rows] + [row[2:] for row in rows[repeats:] if row[2] is not row[1]]
    return rows


def distinct(row: Sequence[Node]) -> list[Node]:
    return [cell for cell in dict.fromkeys(row) if cell.words]


def is_unit(text: str) -> bool:
    """Whether this looks like "kg", "[mm]", "Hz" or "l/min", and not like a word, a tick or a figure."""
    text = text.strip("()[]")
    is_word = len(text) > 2 and text.istitle() or text in "✓✔✗✘•-–—"
    return bool(_UNIT.fullmatch(text)) and not is_figure(text) and not is_word


def is_figure(text: str) -> bool:
    return bool(_FIGURE.fullmatch(text))


def split_header(rows: Grid) -> tuple[Grid, list[tuple[str, ...]], Grid]:
    """The title rows, each column's headers from the top down (none if it has no header), and the body."""
    start = 0
    while start < len(rows) - 1 and len(distinct(rows[start])) == 1 and rows[start][0].words:
        start += 1
    if start >= len(rows) - 1 or not _is_header(rows[start], rows[start + 1 : start + _SAMPLE]):
        return [], [], rows
    end = start + 1
    while end < len(rows) - 1 and end - start < 3 and _continues_header(rows[end - 1], rows[end]):
        end += 1
    names = [tuple(_header_text(cell) for cell in distinct(column)) for column in zip(*rows[start:end], strict=True)]
    if end > start + 1 and _holds_units(rows[end - 1]):
        names = [
            _with_unit(*parts) if cell.words and len(parts) > 1 else parts
            for parts, cell in zip(names, rows[end - 1], strict=True)
        ]
    return rows[:start], names, rows[end:]


def _with_unit(*parts: str) -> tuple[str, ...]:
    *groups, label, unit = parts
    unit = f"({unit.strip('()[]')})"
    return (*groups, label if unit in label else f"{label} {unit}")


def _header_text(cell: Node) -> str:
    """A header without the price and the slogan that may stand below the name."""
    return as_label(cell.words if cell.kind == "text" else next(cell.lines()))


def _is_header(row: list[Node], below: Grid) -> bool:
    cells = distinct(row)
    keys = [key_of(cell.words[:80]) for cell in row]
    marked = all(cell.header or cell.strong for cell in cells)
    if len(row) == 2:
        generic = keys[0] in LABEL_HEADERS and not any(map(str.isdigit, keys[1])) or keys[1] in VALUE_HEADERS
        return generic or marked and not any(map(str.isdigit, keys[1]))
    if len(row) == 3 and not marked and row[0].words and below[0][0] is row[0]:
        return False  # a group, a label and a value
    if marked or _UNIT_HEADERS.intersection(keys) or keys[0] in LABEL_HEADERS:
        return len(row) > 2
    if len(row) < 2 or row[0].header and not row[1].header:
        return False
    values = [cell.words for cell in row[1:]]
    years = all(re.fullmatch(r"(?:FY ?)?(?:19|20)\d\d", value) for value in values)
    figures = sum(map(is_figure, values)) * 2 >= len(values)
    sparse_groups = len(row) == 3 and sum(not cells[0].words for cells in below) * 2 >= len(below)
    short = sum(0 < len(value) <= 80 for value in values) > len(values) * 0.6
    return (
        years or short and not sparse_groups and (not figures or not row[0].words or keys[0] in NAME_KEYS + CODE_KEYS)
    )


def _holds_units(row: list[Node]) -> bool:
    return not row[0].words and all(is_unit(cell.words) for cell in distinct(row))


def _continues_header(above: list[Node], row: list[Node]) -> bool:
    spans = any(left is right and left.words for left, right in pairwise(above))
    marked = all(cell.header for cell in distinct(row)) and len(distinct(row)) > 1
    return (
        marked
        or _holds_units(row)
        or spans
        and (row[0] is above[0] or above[0] is above[1] or not row[0].words or not above[0].words)
    )


def entries(rows: Grid) -> Iterator[Entry]:
    """Every value of a table about one subject, or with a subject or condition in each column."""
    titles, header, body = split_header(rows)
    keys = [key_of(names[-1]) if names else "" for names in header]
    width = len(rows[0])
    label_at = _label_column(keys, body)
    unit_at = _unit_column(keys, body, label_at)
    value_at = [index for index in range(label_at + 1, width) if index != unit_at]
    columns = _column_names(header, value_at)
    for row in titles:
        yield Entry((), "", "", row[0])
    title = tuple(as_label(row[0].words) for row in titles[-1:] if is_label(row[0].words))
    if not label_at and has_attribute_columns(header, body):
        yield from _entries_across(title, header, body)
        return
    if width == 2 and header and not is_uniform([row[1].words for row in body[:_SAMPLE]]):
        columns = {}
        if keys[0] not in LABEL_HEADERS and keys[1] not in VALUE_HEADERS:  # Markdown makes any first row a header
            yield Entry(title, " ".join(header[0]), "", rows[len(titles)][1])
    section: tuple[str, ...] = ()
    groups = [""] * label_at
    for row in body:
        cells = distinct(row)
        if len(cells) == 1 and cells[0] is row[0]:
            if width > 1 and is_label(row[0].words) and _opens_section(row):
                section = (as_label(row[0].words),)
            elif width == 1 or not is_label(row[0].words):
                yield Entry(title + section, "", "", row[0])
            continue
        if len(cells) > 1 and all(re.match(r"\d{1,2}\. \w", cell.words) for cell in cells):  # a list set in columns
            yield from (Entry(title + section, "", "", cell) for cell in cells)
            continue
        if header and width > 2 and [cell.words for cell in row[1:]] == [cell.words for cell in rows[len(titles)][1:]]:
            section = tuple(as_label(cell.words) for cell in distinct(row[:1]) if cell.words not in header[0])
            continue  # the header again
        groups = [as_label(cell.words) or above for cell, above in zip(row, groups, strict=False)]
        label_cell = row[label_at]
        if label_at and label_cell is row[-1]:
            label_cell = row[label_at - 1]
        label = as_label(label_cell.words)
        headings = title + section + tuple(group for group in dict.fromkeys(groups) if group and group != label)
        if unit_at is not None and row[unit_at] is not row[unit_at - 1] and row[unit_at].words.strip("-–— "):
            label = f"{label} ({row[unit_at].words.strip('()[]')})"
        shared = len(value_at) > 1 and all(row[index] is row[value_at[0]] for index in value_at)
        for index in value_at[:1] if shared else value_at:
            repeats = not columns and index > value_at[0] and row[index] is row[index - 1]
            if row[index] is not label_cell and row[index].words and not repeats:
                yield Entry(headings, label, "" if shared else columns.get(index, ""), row[index])


def _entries_across(title: tuple[str, ...], header: list[tuple[str, ...]], body: Grid) -> Iterator[Entry]:
    """A table of options or periods, one in each row. A row's first cell tells which its values belong to."""
    paths = [column_path(names) for names in header]
    unique = len({row[0].words for row in body}) == len(body)
    section: tuple[str, ...] = ()
    for row in body:
        name = as_label(" ".join(cell.words for cell in row[: 1 if unique else 2]))
        if distinct(row) == row[:1]:
            section = (name,)
            continue
        is_period = is_condition(name)
        for index, (path, cell) in enumerate(zip(paths, row, strict=True)):
            if cell.words and not (index and cell is row[0]):
                option = (name,) if index and len(body) > 1 and not is_period else ()
                yield Entry(
                    (*title, *section, *option, *path[:-1]), path[-1], name if index and is_period else "", cell
                )


def _opens_section(row: list[Node]) -> bool:
    """Tell a section's row from a label whose value is missing."""
    return (
        row[0] is row[1] or row[0].strong or row[0].kind == "heading" or row[0].text.isupper() and len(row[0].text) > 4
    )


def _label_column(keys: list[str], body: Grid) -> int:
    """Which column holds the labels. Those before it hold groups."""
    width = len(body[0])
    if width < 3:
        return 0
    if keys and (keys[0] in _GROUP_HEADERS or keys[1] in LABEL_HEADERS and keys[0] not in LABEL_HEADERS):
        return 1
    rows = [row for row in body[: _SAMPLE * 4] if len(distinct(row)) > 1]
    if keys and keys[1] and keys[1] != keys[0] or not rows:
        return 0
    spans = any(above[0] is row[0] for above, row in pairwise(rows))
    sparse = sum(not row[0].words for row in rows) * 3 >= len(rows)
    repeats = len({row[0].words for row in rows}) * 3 <= len(rows) * 2
    seconds = [row[1].words for row in rows if row[1].words]
    are_labels = sum(is_label(text) and not is_figure(text) for text in seconds) * 3 >= len(seconds) * 2
    return int(bool(keys) or are_labels and (spans or sparse or repeats or len(rows) == 1 and rows[0][0].header))


def _unit_column(keys: list[str], body: Grid, label_at: int) -> int | None:
    width = len(body[0])
    if width - label_at < 3:
        return None
    for index in range(label_at + 1, width):
        if keys and keys[index]:
            if keys[index] in _UNIT_HEADERS:
                return index
            continue
        texts = [row[index].words for row in body[:_SAMPLE] if row[index].words and row[index] is not row[index - 1]]
        if texts and all(map(is_unit, texts)):
            return index
    return None


def _column_names(header: list[tuple[str, ...]], value_at: list[int]) -> dict[int, str]:
    names = {index: " ".join(header[index]) for index in value_at} if header else {}
    return {index: name for index, name in names.items() if key_of(name) not in VALUE_HEADERS}


def _shape(text: str) -> str:
    """What is left of a value when its digits and words are taken out: "187 g" and "201 g" look alike."""
    if text.lower() in ("yes", "no", "true", "false"):
        return "yes"
    if not any(map(str.isdigit, text[:40])):
        return "words"
    return re.sub(r"\d", "0", text[:40]) if re.fullmatch(r"[\d.,]+", text) else re.sub(r"[\d.,]+", "0", text[:40])


def _likeness(lines: Sequence[Sequence[str]]) -> float:
    """How often neighbours in these rows, or columns, have the same shape."""
    alike = [_shape(a) == _shape(b) for line in lines for a, b in pairwise(text for text in line if text)]
    return sum(alike) / len(alike) if alike else 0.5


def is_uniform(texts: list[str]) -> bool:
    return len(texts) > 1 and all(any(map(str.isdigit, text)) for text in texts) and _likeness([texts]) > 0.6


def _name_likeness(texts: Sequence[str]) -> float:
    """Names of products hold digits and share a first word. Names of attributes hold units."""
    firsts = Counter(text.partition(" ")[0] for text in texts)
    marks = [
        (any(map(str.isdigit, text)) + (firsts[text.partition(" ")[0]] > 1)) / 2 - bool(re.search(r"[)\]]$|_", text))
        for text in texts
    ]
    return sum(marks) / len(marks) if marks else 0


def runs_down(header: list[tuple[str, ...]], body: Grid) -> bool:
    """Whether each column holds one attribute, so that each row is a thing, and not the other way round."""
    values = [[cell.words for cell in row[1:_SAMPLE]] for row in body[:_SAMPLE]]
    shapes = _likeness(list(zip(*values, strict=True))) - _likeness(values) if len(values) > 1 else 0
    side, top = [row[0].words for row in body[:_SAMPLE]], [" ".join(names) for names in header[1:_SAMPLE]]
    known = {*NAME_KEYS, *CODE_KEYS, "brand", "price", "description"}
    keyed = any(key_of(text) in known for text in top) - any(key_of(text) in known for text in side)
    return shapes + (_name_likeness(side) - _name_likeness(top)) / 2 + keyed / 2 >= 0


def is_condition(column: str) -> bool:
    """Whether a column's header is a year, a bound or a remark, and so names neither a product nor an attribute."""
    return bool(_CONDITION.fullmatch(column))


def has_attribute_columns(header: list[tuple[str, ...]], body: Grid) -> bool:
    """Whether the headers are the labels, as in "Processor | Cores | Cache"."""
    names = [" ".join(parts) for parts in header]
    keys = set(map(key_of, names))
    if len(names) < 3 or not names[0] or keys & (LABEL_HEADERS - {"features"} | _UNIT_HEADERS | {"value", "values"}):
        return False
    return sum(map(is_condition, names[1:])) * 2 < len(names) - 1 and runs_down(header, body)


def column_path(names: tuple[str, ...]) -> tuple[str, ...]:
    return (*names[:-1], *path_of(names[-1])) if names else ("",)


def lists_products(header: list[tuple[str, ...]], body: Grid) -> bool:
    """Whether a column names a different product in each row."""
    keys = [own_key(column_path(names)) for names in header]
    named = [index for index, key in enumerate(keys) if key in NAME_KEYS or key in CODE_KEYS]
    if not named or keys[0] in LABEL_HEADERS or {"value", "values", "min", "typ"}.intersection(keys):
        return False
    return named != [0] or runs_down(header, body)


def row_documents(header: list[tuple[str, ...]], body: Grid) -> Iterator[Document]:
    """A document for each row of a catalogue."""
    paths = [column_path(names) for names in header]
    top = [names[-1] if names else "" for names in header]
    for row in body:
        cells = distinct(row)
        if len(cells) > 1 and [cell.words for cell in row] != top and key_of(cells[0].words[:20]) not in TOTALS:
            document = record_document(zip(paths, (cell.words for cell in row), strict=True), cells[0].place)
            if not document.title and is_label(row[0].words):
                document.title, document.names = row[0].words, [row[0].words]
            yield document
