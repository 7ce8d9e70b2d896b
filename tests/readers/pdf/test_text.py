"""Characters, sentences and titles come out as a person reads them."""

import pytest
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph

from tests.readers.samples import PAGE_HEIGHT, columns, draw, only, pdf, read

TITLE = (50, 100, "Brook P1", 20, True)
START = [
    "The pump was first made for the cellars",
    "of bakeries, where it had to run all night",
    "and day without waking",
]
END = ["anyone in the house, or in the street", "outside, even when it lifted fine sand", "with the water."]
SENTENCE = " ".join(START + END)


def set_in(markup, width=400, **style):
    def page(canvas):
        paragraph = Paragraph(markup, ParagraphStyle("text", **style))
        paragraph.drawOn(canvas, 50, PAGE_HEIGHT - 140 - paragraph.wrapOn(canvas, width, 600)[1])

    return page


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("Leakage: ≤ 5 µA at 4 kΩ", "Leakage: ≤ 5 µA at 4 kΩ"),  # set in the Symbol font
        ("Life: 2 × 10<super>5</super> cycles", "Life: 2 × 10⁵ cycles"),
        ("Bore: 1<super>7</super>/<font size=7>8</font> in", "Bore: 1 7/8 in"),
        ("Specifi cation: staff only", "Specification: staff only"),
    ],
)
def test_signs_powers_fractions_and_ligatures(markup, expected):
    assert [line.replace("μ", "µ").replace("\u2126", "Ω") for line in only(pdf(set_in(markup)), "p.pdf")] == [expected]


def test_a_sentence_goes_on_in_the_next_column_and_on_the_next_page():
    start = columns([50], 140, zip(START), step=12)
    assert only(pdf([TITLE, *start, *columns([300], 140, zip(END), step=12)]), "p.pdf") == [SENTENCE]
    assert only(pdf([TITLE, *start], columns([50], 140, zip(END), step=12)), "p.pdf") == [SENTENCE]


def test_justified_lines_are_no_table():
    text = (
        "It is simple to use and it includes internal frequency compensation and a thermoelectrically-cooled housing."
    )
    assert only(pdf(set_in(text, width=190, alignment=4)), "p.pdf") == [text]


def test_a_hyphen_stays_only_where_it_belongs():
    lines = ["The union is joined to the pipe with sol-", "der, and its body is made of a corrosion-", "proof brass."]
    assert only(pdf(columns([50], 140, zip(lines), step=12)), "p.pdf") == [
        "The union is joined to the pipe with solder, and its body is made of a corrosion-proof brass."
    ]


def test_a_list_beside_a_paragraph_keeps_its_heading_to_itself():
    items = columns([50], 156, [["• Float switch"], ["• Thermal cut-out"], ["• Steel shaft"]], step=12)
    page = [TITLE, (50, 140, "Features", 14, True), *items, *columns([300], 144, zip(START + END), step=12)]
    assert only(pdf(page), "p.pdf") == [
        "Features > Float switch",
        "Features > Thermal cut-out",
        "Features > Steel shaft",
        SENTENCE,
    ]


def test_a_bare_number_below_its_label_is_kept():
    page = [TITLE, *columns([50], 140, [["Number of ports:"], ["4"]], step=12)]
    assert only(pdf(page), "p.pdf")[-1] == "Number of ports: 4"


def test_the_person_who_signs_is_no_subject():
    signature = columns([50, 120], 140, [["Name:", "Ada Marsh"], ["Title:", "Secretary"]])
    assert read(pdf([TITLE, *columns([50], 140, zip(START + END), step=12)], signature), "p.pdf")[0].names == [
        "Brook P1"
    ]


@pytest.mark.parametrize("larger", ["Data Sheet", "FORM 8-K", "5yr"])
def test_the_title_is_the_subject_and_not_the_kind_of_document(larger):
    def page(canvas):
        canvas.setTitle("Microsoft Word - final2.doc")
        draw(canvas, [(50, 50, larger, 26, True), TITLE, *columns([50], 140, zip(START + END), step=12)])

    assert read(pdf(page), "p.pdf")[0].names == ["Brook P1"]
