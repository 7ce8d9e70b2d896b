"""Decimal commas in tables, rewritten as points so that 1,5 reads as 1.5."""

import re

from claimsift.errors import InputError
from claimsift.readers.tree import Node

_NUMBER = re.compile(
    r"(?<![\d.,])\d{1,3}(?:[.,' ]\d{3}){1,5}(?:[.,]\d{1,15})?(?![.,]?\d)|(?<![\d.,])\d{1,15}[.,]\d{1,15}(?![.,]?\d)"
)
_QUANTITY = re.compile(
    r"[^\w]{0,3}\d[\d.,' ]{0,24}(?:[x×–-] ?\d[\d., ]{0,12}){0,2}(?:[^\d\s,]{1,7}[23]?|e[-+]?\d+)?", re.I
)
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_LEAST_PROOFS = 2  # one "1,2" may be a list


def _mark(number: str) -> str:
    """The decimal mark that this number proves, or "" if it could be read both ways."""
    marks = re.findall(r"[.,]", number)
    if not marks or _EITHER.fullmatch(number):
        return ""
    return marks[-1] if marks.count(marks[-1]) == 1 else "," if marks[-1] == "." and number.count(".") > 3 else ""


def normalise(rows: list[list[Node]], *, comma_locale: bool) -> None:
    """Rewrite a sheet that plainly uses decimal commas. `comma_locale` says that it has semicolons between cells."""
    cells = list(dict.fromkeys(cell for row in rows for cell in row if "," in cell.text or "." in cell.text))
    quantities = {cell for cell in cells if _QUANTITY.fullmatch(cell.text)}
    marks = [_mark(number) for cell in quantities for number in _NUMBER.findall(cell.text)]
    commas, points = marks.count(","), marks.count(".")
    if commas > points or (commas and comma_locale):
        for cell in cells:
            sure = cell in quantities and (commas > points or not points)
            cell.text = _NUMBER.sub(_with_point if sure else _with_point_if_proven, cell.text)
    elif comma_locale and not points:
        _refuse_ambiguous(cells)


def _refuse_ambiguous(cells: list[Node]) -> None:
    """Where nothing shows which mark is the decimal one, 1,250 must not be guessed at."""
    for cell in cells:
        if _EITHER.fullmatch(cell.text) and "," in cell.text and not cell.text.endswith("00"):
            whole, decimal = cell.text.replace(",", ""), cell.text.replace(",", ".")
            raise InputError(
                f"in {cell.place}, {cell.text} could be {whole} or {decimal}. "
                "Write it in one of those two ways, or save the file as XLSX."
            )


def settle_unclear(rows: list[list[Node]]) -> None:
    """In a document's table that plainly uses decimal commas, rewrite only what would be misread: 1.450 and 1,250."""
    cells = [cell for cell in dict.fromkeys(cell for row in rows for cell in row) if _QUANTITY.fullmatch(cell.text)]
    marks = [_mark(number) for cell in cells for number in _NUMBER.findall(cell.text)]
    if marks.count(",") >= _LEAST_PROOFS and "." not in marks:
        for cell in cells:
            cell.text = _NUMBER.sub(_with_point_if_unclear, cell.text)


def _with_point_if_unclear(number: re.Match[str]) -> str:
    return _with_point(number) if _EITHER.fullmatch(number[0]) else number[0]


def _with_point(number: re.Match[str]) -> str:
    if _mark(number[0]) == "." or number[0].count(",") > 1:
        return number[0]
    return re.sub(r"[.' ]", "", number[0]).replace(",", ".")


def _with_point_if_proven(number: re.Match[str]) -> str:
    return _with_point(number) if _mark(number[0]) == "," and " " not in number[0] else number[0]
