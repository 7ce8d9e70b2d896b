"""XLS, ODS, PPTX, XML feeds and MHTML give the rows that the other formats give."""

import datetime
import quopri

import odfdo
import pptx
import pytest
import xlwt
from pptx.util import Inches

from claimsift.errors import InputError
from tests.readers.samples import lines, only, read, saved, word

ROW = ["Model: Brook P1", "Motor > Yield: 57%", "Motor > Weight: 1.25 kg", "Released: 2024-03-15", "SKU: 00123"]


def test_xls_is_read_as_it_is_shown():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Pumps")
    sheet.write_merge(0, 0, 1, 2, "Motor")
    for column, text in enumerate(["Model", "Yield", "Weight", "Released", "SKU", "Cost"]):
        sheet.write(1, column, text)
    values = {
        "Brook P1": "@",
        0.57: "0%",
        1.25: '0.00" kg"',
        datetime.date(2024, 3, 15): "D/M/YY",
        123: "00000",
        5: "0",
    }
    for row in (2, 3):
        for column, (value, style) in enumerate(values.items()):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=style))
    sheet.row(3).hidden = sheet.col(5).hidden = True
    drafts = book.add_sheet("Drafts")
    drafts.write(0, 0, "Weight: 1 g")
    drafts.visibility = 1
    [document] = read(saved(book), "p.xls")
    assert (lines(document), document.blocks[0].place) == (ROW, "sheet Pumps, row 3")


def cell(text="", **attributes):
    spelled = " ".join(f'{name.replace("_", ":", 1).replace("_", "-")}="{value}"' for name, value in attributes.items())
    return f"<table:table-cell {spelled}><text:p>{text}</text:p></table:table-cell>"


def spreadsheet(markup):
    document = odfdo.Document("spreadsheet")
    document.body.clear()
    document.body.append(odfdo.Element.from_tag(f'<table:table table:name="Pumps">{markup}</table:table>'))
    return saved(document)


def test_ods_is_read_as_it_is_shown_whatever_its_language():
    values = (
        cell("Brook P1")
        + cell("57,0%", office_value_type="percentage", office_value="0.57")
        + cell("1,3 kg", office_value_type="float", office_value="1.25")
        + cell("15.03.24", office_value_type="date", office_date_value="2024-03-15")
        + cell("00123", office_value_type="float", office_value="123")
        + cell("5")
        + cell(table_number_columns_repeated=16000)
    )
    markup = f"""<table:table-column table:number-columns-repeated="5"/>
        <table:table-column table:visibility="collapse"/>
        <table:table-row>{cell()}{cell("Motor", table_number_columns_spanned=2)}<table:covered-table-cell/>
        </table:table-row>
        <table:table-row>{"".join(map(cell, ["Model", "Yield", "Weight", "Released", "SKU", "Cost"]))}</table:table-row>
        <table:table-row>{values}</table:table-row>
        <table:table-row table:visibility="collapse">{values}</table:table-row>
        <table:table-row table:number-rows-repeated="1048000">{cell()}</table:table-row>"""
    [document] = read(spreadsheet(markup), "p.ods")
    assert (lines(document), document.blocks[0].place) == (ROW, "sheet Pumps, row 3")


def test_repeats_cannot_blow_a_small_ods_file_up():
    row = cell("a", table_number_columns_repeated=1000)
    with pytest.raises(InputError, match="more than 10,000,000 cells"):
        read(spreadsheet(f'<table:table-row table:number-rows-repeated="999999">{row}</table:table-row>'), "p.ods")


def test_slides_give_their_text_and_tables_under_their_titles():
    deck = pptx.Presentation()

    def slide(title):
        added = deck.slides.add_slide(deck.slide_layouts[1])
        added.shapes.title.text = title
        return added

    slide("Brook P1")
    frame = slide("Body").placeholders[1].text_frame
    frame.text = "Seal life: 10"
    frame.paragraphs[0].add_run().text = "7"
    frame.paragraphs[0].runs[1].font._element.set("baseline", "30000")
    frame.add_paragraph().text = "It may not be used for:"
    frame.add_paragraph().text = "petrol"
    frame.paragraphs[2].level = 1
    table = slide("Motor").shapes.add_table(3, 3, 0, Inches(2), Inches(6), Inches(2)).table
    for at, text in enumerate(["", "P1", "P2", "Power", "300 W", "450 W", "Supply", "230 V", ""]):
        table.cell(*divmod(at, 3)).text = text
    table.cell(2, 1).merge(table.cell(2, 2))
    draft = slide("Draft")
    draft.placeholders[1].text = "Weight: 1 g"
    draft.element.set("show", "0")
    [document] = read(saved(deck), "p.pptx")
    assert (document.names, document.blocks[-1].place) == (["Brook P1"], "slide 3")
    assert lines(document) == [
        "Body > Seal life: 10⁷",
        "Body > It may not be used for:",
        "Body > It may not be used for > petrol",
        "Motor > Power [P1]: 300 W",
        "Motor > Power [P2]: 450 W",
        "Motor > Supply: 230 V",
    ]


def _as_slide(rows):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    _fill(shapes.add_table(len(rows), 2, 0, 0, Inches(6), Inches(2)).table, rows)
    return saved(deck), "p.pptx"


def _as_word(rows):
    return word(lambda document: _fill(document.add_table(len(rows), 2), rows)), "p.docx"


def _fill(table, rows):
    for top, row in enumerate(rows):
        for left, text in enumerate(row):
            table.cell(top, left).text = text


@pytest.mark.parametrize("save", [_as_slide, _as_word])
def test_a_table_with_decimal_commas_settles_what_its_other_numbers_mean(save):
    unclear = [["Power", "1.450 W"], ["Weight", "1,250 kg"], ["Head", "9,5 m"]]
    assert only(*save(unclear)) == ["Power: 1.450 W", "Weight: 1,250 kg", "Head: 9,5 m"]
    settled = only(*save([*unclear, ["Flow", "2,75 l/s"]]))
    assert settled == ["Power: 1450 W", "Weight: 1.250 kg", "Head: 9,5 m", "Flow: 2,75 l/s"]


FEEDS = {
    "rss": """<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
        <item><g:id>BP-1</g:id><title>Brook P1</title><link>https://brook.example/p1</link><g:weight>187 g</g:weight>
        <g:product_detail><g:attribute_name>Head</g:attribute_name><g:attribute_value>9 m</g:attribute_value>
        </g:product_detail></item><item><title>Brook P2</title><g:weight>201 g</g:weight></item></channel></rss>""",
    "atom": """<feed xmlns="http://www.w3.org/2005/Atom"><title>Shop</title>
        <entry><id>BP-1</id><title type="text">Brook P1</title><weight>187 g</weight><param name="Head">9 m</param>
        </entry><entry><title>Brook P2</title><weight>201 g</weight></entry></feed>""",
    "own": """<?xml version="1.0"?><range><pump sku="BP-1"><name>Brook P1</name><weight><![CDATA[187 g]]></weight>
        <Head>9 m</Head></pump><pump sku="BP-2"><name>Brook P2</name><weight>201 g</weight></pump></range>""",
}


@pytest.mark.parametrize("kind", FEEDS)
def test_a_feed_gives_a_document_for_each_product(kind):
    first, second = read(FEEDS[kind], "feed.xml")
    assert (first.title, first.codes, second.title) == ("Brook P1", ["BP-1"], "Brook P2")
    assert {("weight", "187 g"), ("Head", "9 m")} <= {(block.label, block.text) for block in first.blocks}


def test_an_attribute_gives_the_unit_and_no_entity_is_fetched(tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    declared = f'<!DOCTYPE product [<!ENTITY e SYSTEM "{(tmp_path / "private.txt").as_uri()}">]>'
    text = f'{declared}<product><name>P1&e;</name><weight unit="kg">2</weight></product>'
    assert only(text, "p.xml") == ["name: P1", "weight (kg): 2"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("<items>\n<item>Salt & pepper</item></items>", "not valid XML.*line 2"),
        ("<urlset><url><loc>https://brook.example/</loc></url></urlset>", "it is a sitemap"),
        ("<a>" * 5000, "nested more than"),
    ],
    ids=["broken", "sitemap", "deep"],
)
def test_xml_that_is_no_feed_is_named(text, reason):
    with pytest.raises(InputError, match=reason):
        read(text, "p.xml")


@pytest.mark.parametrize("line_end", ["\r\n", "\n", "\r", " \t\r\n"], ids=repr)
def test_a_page_saved_as_one_file_keeps_its_address_and_not_its_frames(line_end):
    def part(markup):
        head = "Content-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n"
        body = quopri.encodestring(markup.encode()).decode()
        return f"--edge\r\n{head}Content-Location: https://brook.example/p1\r\n\r\n{body}\r\n"

    parts = part(f'<h1 class="{"a" * 55}">Brook P1</h1><p>Pores: 5 µm</p>') + part("<p>Pores: 9 m</p>")
    archive = f'Content-Type: multipart/related; boundary="edge"\n\n{parts}--edge--\n'
    [document] = read(line_end.join(archive.splitlines()), "p.mhtml")
    assert (document.url, lines(document)) == ("https://brook.example/p1", ["Pores: 5 µm"])
