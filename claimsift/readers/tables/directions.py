"""Which way a table runs: whether its rows are attributes, or products and options."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from claimsift.language.words import has_digit, is_yes_or_no
from claimsift.readers.catalogue import CODE_KEYS, NAME_KEYS, key_of, own_key, path_of
from claimsift.readers.doubts import note_doubt
from claimsift.readers.tables.grids import (
    LABEL_HEADERS,
    SAMPLE,
    UNIT_HEADERS,
    Grid,
    Header,
)

TOTALS = {"total", "totals", "subtotal", "grandtotal", "sum"}
_UNCLEAR = 0.1  # a lean of less than this, either way, does not show a direction
_FEW_ROWS = 5
_BOUND = r"(?:min|max|typ|nom)(?:imum|ical|inal)?\.?"
_CONDITION = re.compile(
    rf"{_BOUND}|(?:test )?conditions?|notes?|remarks?|comments?|symbol|metric|imperial"
    r"|(?:FY|[QH][1-4])? ?(?:19|20)\d\d|(?:FY|Q)\d\d?|[\d.,]+ ?(?:Hz|V|°[CF])",
    re.IGNORECASE,
)


def _shape(text: str) -> str:
    """What is left of a value when its digits and words are taken out: "187 g" and "201 g" look alike."""
    if is_yes_or_no(text):
        return "yes"
    if not has_digit(text[:40]):
        return "words"
    return re.sub(r"\d", "0", text[:40]) if re.fullmatch(r"[\d.,]+", text) else re.sub(r"[\d.,]+", "0", text[:40])


def _likeness(lines: Sequence[Sequence[str]]) -> float:
    """How often neighbours in these rows, or columns, have the same shape."""
    alike = [_shape(a) == _shape(b) for line in lines for a, b in pairwise(text for text in line if text)]
    return sum(alike) / len(alike) if alike else 0.5


def is_uniform(texts: list[str]) -> bool:
    return len(texts) > 1 and all(has_digit(text) for text in texts) and _likeness([texts]) > 0.6


def _name_likeness(texts: Sequence[str]) -> float:
    """Names of products hold digits and share a first word. Names of attributes hold units."""
    firsts = Counter(text.partition(" ")[0] for text in texts)
    marks = [
        (has_digit(text) + (firsts[text.partition(" ")[0]] > 1)) / 2 - bool(re.search(r"[)\]]$|_", text))
        for text in texts
    ]
    return sum(marks) / len(marks) if marks else 0


def runs_down(header: Header, body: Grid) -> bool:
    """Whether each column holds one attribute, so that each row is a thing, and not the other way round."""
    return _says_subject(header) or _lean(header, body) >= 0


def has_a_product_a_row(header: Header, body: Grid) -> bool:
    """As `runs_down`, where the answer decides what the subjects are. So a close call is warned of."""
    is_down = runs_down(header, body)
    if _is_close_call(header, body):
        corner, first_row, first_column = " ".join(header[0]), body[0][0].words, " ".join(header[1])
        taken, other = (first_row, first_column) if is_down else (first_column, first_row)
        place = f" above {body[0][0].place}" if body[0][0].place else ""
        note_doubt(
            f"the table headed {corner!r}{place} could run either way. It was read with {taken!r} as a subject and "
            f"{other!r} as an attribute. To settle it, head its first column Attribute if the subjects run across, or "
            "Subject if they run down."
        )
    return is_down


def _says_subject(header: Header) -> bool:
    return key_of(" ".join(header[0])) == "subject"


def _lean(header: Header, body: Grid) -> float:
    """Above 0 if the rows look like things, and below if the columns do."""
    values = [[cell.words for cell in row[1:SAMPLE]] for row in body[:SAMPLE]]
    shapes = _likeness(list(zip(*values, strict=True))) - _likeness(values) if len(values) > 1 else 0
    return shapes + _lean_of_names(header, body)


def _lean_of_names(header: Header, body: Grid) -> float:
    side, top = [row[0].words for row in body[:SAMPLE]], [" ".join(names) for names in header[1:SAMPLE]]
    known = {*NAME_KEYS, *CODE_KEYS, "brand", "price", "description"}
    keyed = any(key_of(text) in known for text in top) - any(key_of(text) in known for text in side)
    return (_name_likeness(side) - _name_likeness(top) + keyed) / 2


def _is_close_call(header: Header, body: Grid) -> bool:
    """A few bare numbers differ only in their lengths, which shows little, so there the names must tell."""
    are_few_numbers = len(body) <= _FEW_ROWS and all(cell.words.isdigit() for row in body for cell in row[1:])
    lean = _lean_of_names(header, body) if are_few_numbers else _lean(header, body)
    return len(body) > 1 and not _says_subject(header) and abs(lean) < _UNCLEAR


def is_condition(column: str) -> bool:
    """Whether a column's header is a year, a bound or a remark, and so names neither a product nor an attribute."""
    return bool(_CONDITION.fullmatch(column))


def is_bound(column: str) -> bool:
    """Whether a column's header ends in "Min", "Typical" or the like."""
    return bool(re.fullmatch(_BOUND, column.rpartition(" ")[2], re.IGNORECASE))


def has_attribute_columns(header: Header, body: Grid) -> bool:
    """Whether the headers are the labels, as in "Processor | Cores | Cache"."""
    return could_be_attributes(header) and runs_down(header, body)


def could_be_attributes(header: Header) -> bool:
    """Whether nothing in the headers themselves rules out that they are the labels."""
    names = [" ".join(parts) for parts in header]
    keys = set(map(key_of, names))
    if (
        len(names) < 3
        or names[0] in ("", names[1])
        or keys & (LABEL_HEADERS - {"features"} | UNIT_HEADERS | {"value", "values"})
    ):
        return False
    conditions = sum(is_condition(parts[-1]) or is_bound(parts[-1]) for parts in header[1:] if parts)
    return conditions * 2 < len(names) - 1


def column_path(names: tuple[str, ...]) -> tuple[str, ...]:
    return (*names[:-1], *path_of(names[-1])) if names else ("",)


def lists_products(header: Header, body: Grid) -> bool:
    """Whether a column names a different product in each row."""
    keys = [own_key(column_path(names)) for names in header]
    named = [index for index, key in enumerate(keys) if key in NAME_KEYS or key in CODE_KEYS]
    if (
        not named
        or keys[0] in LABEL_HEADERS
        or keys[0] == keys[1] != ""
        or {"value", "values", "min", "typ"}.intersection(keys)
    ):
        return False
    return named != [0] or has_a_product_a_row(header, body)
