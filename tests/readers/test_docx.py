from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.readers.samples import lines, only, read, word


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def test_headings_paragraphs_lists_and_tables_keep_their_order():
    def fill(document):
        document.add_heading("Brook P1", 0)
        document.add_paragraph("It was first made for the cellars of bakeries.")
        document.add_heading("Body", 1)
        add_table(document, [["Weight", "187 g"], ["Ports", "1 inlet\n2 outlets"]])
        document.add_paragraph("Motor", "List Bullet")
        document.add_paragraph("Power: 300 W", "List Bullet 2")
        document.add_heading("Service", 1)
        document.add_paragraph("Warranty\t2 years")
        document.add_paragraph("Interval: 500").add_run("1").font.superscript = True

    [document] = read(word(fill), "p.docx")
    assert document.names == ["Brook P1"]
    assert lines(document) == [
        "It was first made for the cellars of bakeries.",
        "Body > Weight: 187 g",
        "Body > Ports: 1 inlet\n2 outlets",
        "Body > Motor > Power: 300 W",
        "Service > Warranty: 2 years",
        "Service > Interval: 500",
    ]


def test_merged_cells():
    def fill(document):
        grouped = add_table(document, [["Body", "Weight", "187 g"], ["", "Colour", "Green"]])
        grouped.cell(0, 0).merge(grouped.cell(1, 0))
        document.add_paragraph()
        compared = add_table(document, [["", "P1", "P2"], ["Flow", "40", "65"], ["Warranty", "2 years", ""]])
        compared.cell(2, 1).merge(compared.cell(2, 2))

    assert only(word(fill), "p.docx") == [
        "Body > Weight: 187 g",
        "Body > Colour: Green",
        "Flow [P1]: 40",
        "Flow [P2]: 65",
        "Warranty: 2 years",
    ]


def test_tracked_changes_are_read_as_accepted():
    def fill(document):
        paragraph = document.add_paragraph("Weight: ")._p
        paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>200 g</w:delText></w:r></w:del>"))
        paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>187 g</w:t></w:r></w:ins>"))

    assert only(word(fill), "p.docx") == ["Weight: 187 g"]
