"""Excel workbooks. Formulas are never run: a cell gives the value that was saved with it."""

import io
from collections.abc import Iterator
from typing import Any

from claimsift.documents import Document
from claimsift.readers import cells
from claimsift.readers.tables.workbooks import LAST_COLUMN, Worksheet, workbook_documents


def read(data: bytes) -> Iterator[Document]:
    return workbook_documents(list(map(_sheet, cells.visible_sheets(cells.open_workbook(io.BytesIO(data))))))


def _sheet(worksheet: Any) -> Worksheet:
    from lxml import etree
    from openpyxl.utils import range_boundaries

    sheet = Worksheet(worksheet.title, cells.sheet_rows(worksheet))
    tags = ("{*}row", "{*}col", "{*}mergeCell", "{*}filterColumn")
    with worksheet._get_source() as source:  # openpyxl gives the layout only for a workbook that is all in memory
        for _, element in etree.iterparse(source, tag=tags, resolve_entities=False, huge_tree=True):
            tag, is_hidden = etree.QName(element).localname, element.get("hidden") in ("1", "true")
            if tag == "mergeCell":
                sheet.merged.append(range_boundaries(element.get("ref")))
            elif tag == "filterColumn":
                sheet.hidden_rows.clear()  # a filter is only a view of them
            elif tag == "row" and is_hidden:
                sheet.hidden_rows.add(int(element.get("r", 0)))
            elif is_hidden:
                first, last = int(element.get("min")), min(int(element.get("max")), LAST_COLUMN)
                sheet.hidden_columns.update(range(first, last + 1))
            element.clear()
    return sheet
