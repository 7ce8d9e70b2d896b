"""Build sample files, and show what was read from them in a form that is easy to compare."""

import io

import docx
import openpyxl
from reportlab.pdfgen.canvas import Canvas

from claimsift.readers import read_documents

PAGE_HEIGHT = 842


def read(content, name):
    return list(read_documents(content.encode() if isinstance(content, str) else content, name))


def lines(document):
    """Each block as "heading > label [column]: text", or as its text alone if nothing names it."""
    shown = []
    for block in document.blocks:
        path = " > ".join(filter(None, (*block.headings, block.label))) + f" [{block.column}]" * bool(block.column)
        shown.append(f"{path.strip()}{':' if block.label else ' >'} {block.text}" if path else block.text)
    return shown


def only(content, name):
    [document] = read(content, name)
    return lines(document)


def workbook(sheets, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    change(book)
    return saved(book)


def word(fill):
    document = docx.Document()
    fill(document)
    return saved(document)


def saved(file):
    buffer = io.BytesIO()
    file.save(buffer)
    return buffer.getvalue()


def pdf(*pages, **options):
    """Each page is a function of the canvas, or a list of (x, y from the top, text, size, bold)."""
    buffer = io.BytesIO()
    canvas = Canvas(buffer, invariant=True, **options)
    for page in pages:
        page(canvas) if callable(page) else draw(canvas, page)
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def draw(canvas, texts):
    for x, y, text, *style in texts:
        canvas.setFont("Helvetica-Bold" if style[1:] else "Helvetica", style[0] if style else 10)
        canvas.drawString(x, PAGE_HEIGHT - y, text)


def columns(xs, top, rows, step=16):
    """Rows of text set at fixed distances from the left."""
    return [(x, top + step * at, text) for at, row in enumerate(rows) for x, text in zip(xs, row, strict=False) if text]
