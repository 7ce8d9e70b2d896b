import pytest
from reportlab.platypus import Table

from tests.readers.samples import PAGE_HEIGHT, columns, draw, lines, only, pdf, read

TITLE = (50, 100, "Brook P1", 20, True)
PAIRS = [["Weight", "187 g"], ["Largest flow", "40 l/min"], ["Housing", "Cast iron"], ["Supply", "230 V"]]
ROWS = [": ".join(pair) for pair in PAIRS]
COMPARISON = [["", "Brook P1", "Brook P2"], ["Weight", "187 g", "201 g"], ["Housing", "Cast iron", "Steel"]]
COMPARED = [
    "Weight [Brook P1]: 187 g",
    "Weight [Brook P2]: 201 g",
    "Housing [Brook P1]: Cast iron",
    "Housing [Brook P2]: Steel",
]
LEFT = [
    "The pump was first made for the cellars",
    "of bakeries, where it had to run all night",
    "without waking anyone in the house.",
]
RIGHT = [
    "Its motor is sealed for life and it needs",
    "no service for ten years, even when the",
    "water that it lifts carries fine sand.",
]
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]
STYLES = {
    "unruled": [],
    "grid": GRID,
    "open sides": [("INNERGRID", (0, 0), (-1, -1), 0.5, "black")],
    "rules across": [("LINEBELOW", (0, 0), (-1, -1), 0.5, "black")],
    "shaded": [("ROWBACKGROUNDS", (0, 0), (-1, -1), ["lightgrey", None])],
    "boxed and centred": [("BOX", (0, 0), (-1, -1), 1, "black"), ("ALIGN", (1, 0), (-1, -1), "CENTER")],
}


def table(rows, style, width=130):
    def page(canvas):
        draw(canvas, [TITLE])
        drawn = Table(rows, colWidths=width, style=style)
        drawn.drawOn(canvas, 50, PAGE_HEIGHT - 130 - drawn.wrapOn(canvas, 500, 600)[1])

    return page


@pytest.mark.parametrize("style", STYLES)
def test_tables_keep_values_with_their_labels(style):
    assert only(pdf(table(PAIRS, STYLES[style])), "p.pdf") == ROWS
    assert only(pdf(table(COMPARISON, STYLES[style])), "p.pdf") == COMPARED


@pytest.mark.parametrize("style", ["unruled", "grid", "rules across"])
@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
def test_cells_of_several_lines_stay_whole(style, alignment):
    rows = [PAIRS[0], ["Ports", "1 inlet\n2 outlets\n1 drain"], ["Largest size of\nsolids", "5 mm"], PAIRS[3]]
    page = table(rows, [*STYLES[style], ("VALIGN", (0, 0), (-1, -1), alignment)])
    assert only(pdf(page), "p.pdf") == [
        ROWS[0],
        "Ports: 1 inlet\n2 outlets\n1 drain",
        "Largest size of solids: 5 mm",
        ROWS[3],
    ]


def test_merged_cells_in_a_ruled_table():
    rows = [*COMPARISON, ["Service", "", ""], ["Warranty", "2 years", ""]]
    page = table(rows, [*GRID, ("SPAN", (0, 3), (-1, 3)), ("SPAN", (1, 4), (2, 4))])
    assert only(pdf(page), "p.pdf") == [*COMPARED, "Service > Warranty: 2 years"]


def test_sections_within_an_unruled_table_are_headings():
    page = [TITLE, (50, 130, "Body", 10, True), *columns([50, 200], 146, PAIRS[:2])]
    page += [(50, 186, "Motor", 10, True), *columns([50, 200], 202, PAIRS[2:])]
    assert only(pdf(page), "p.pdf") == [f"Body > {row}" for row in ROWS[:2]] + [f"Motor > {row}" for row in ROWS[2:]]


def test_two_columns_of_text_are_read_one_after_the_other():
    page = [TITLE, *columns([50, 300], 140, zip(LEFT, RIGHT, strict=True), step=12)]
    assert only(pdf(page), "p.pdf") == [" ".join(LEFT), " ".join(RIGHT)]


def test_text_beside_a_table():
    page = [TITLE, *columns([50], 140, zip(LEFT), step=12), *columns([300, 420], 140, PAIRS, step=12)]
    assert only(pdf(page), "p.pdf") == [" ".join(LEFT), *ROWS]


@pytest.mark.parametrize("style", ["unruled", "grid"])
def test_two_tables_side_by_side(style):
    more = [["Noise", "48 dB"], ["Cable", "10 m"], ["Colour", "Green"], ["Power", "300 W"]]
    page = table([left + right for left, right in zip(PAIRS, more, strict=True)], STYLES[style], width=120)
    assert sorted(only(pdf(page), "p.pdf")) == sorted(ROWS + [": ".join(pair) for pair in more])


def test_dotted_leaders_join_a_label_to_its_value():
    page = [TITLE, *columns([50], 140, [[f"{label} {'.' * 30} {value}"] for label, value in PAIRS])]
    assert only(pdf(page), "p.pdf") == ROWS


def test_a_catalogue_table_gives_a_document_for_each_row():
    rows = [["Model", "Weight", "Flow"], ["P1", "187 g", "40 l/min"], ["P2", "201 g", "65 l/min"]]
    documents = read(pdf(table(rows, [])), "p.pdf")
    assert [(document.title, document.blocks[1].text, document.blocks[1].page) for document in documents] == [
        ("P1", "187 g", 1),
        ("P2", "201 g", 1),
    ]


def test_headers_and_footers_are_dropped_and_pages_are_kept():
    def page(number, texts):
        return [
            (50, 40, "Tessaly pumps, edition 7"),
            *texts,
            (50, 810, f"Data sheet, page {number}"),
            (500, 810, str(number)),
        ]

    first = [TITLE, (50, 130, "Body", 14, True), *columns([50, 200], 150, PAIRS[:2])]
    [document] = read(pdf(page(1, first), page(2, columns([50, 200], 150, PAIRS[2:]))), "p.pdf")
    assert lines(document) == [f"Body > {row}" for row in ROWS]
    assert [(block.page, block.place) for block in document.blocks[1:3]] == [(1, "page 1"), (2, "page 2")]
    assert document.names == ["Brook P1"]


def test_a_table_keeps_its_header_on_the_next_page():
    data = pdf([TITLE, *columns([50, 200, 350], 700, COMPARISON[:2])], columns([50, 200, 350], 120, COMPARISON[2:]))
    assert only(data, "p.pdf") == COMPARED


def test_raised_marks_do_not_join_numbers():
    def page(canvas):
        for y, text, mark in [(700, "Runs for: 20", "3"), (680, "Cable: 1.5 mm", "2")]:
            line = canvas.beginText(50, y)
            line.setFont("Helvetica", 10)
            line.textOut(text)
            line.setFont("Helvetica", 6)
            line.setRise(4)
            line.textOut(mark)
            line.setRise(0)
            canvas.drawText(line)

    assert only(pdf(page), "p.pdf") == ["Runs for: 20", "Cable: 1.5 mm²"]


def test_a_page_on_its_side_is_read_upright():
    def page(canvas):
        canvas.translate(900, 0)
        canvas.rotate(90)
        draw(canvas, columns([50, 200], 150, PAIRS))

    assert only(pdf(page), "p.pdf") == ROWS


def test_columns_of_short_sections_are_not_taken_for_a_table():
    sides = {50: ["Body", "Cast iron", "Motor", "Brushless"], 300: ["Cable", "10 m", "Finish", "Green"]}
    page = [(x, 140 + 14 * at, text, 10, *[True] * (at % 2 == 0)) for x in sides for at, text in enumerate(sides[x])]
    assert only(pdf([TITLE, *page]), "p.pdf") == ["Body: Cast iron", "Motor: Brushless", "Cable: 10 m", "Finish: Green"]


def test_a_table_below_two_columns_stays_whole():
    page = [TITLE, *columns([50, 300], 140, zip(LEFT, RIGHT, strict=True), step=12), (50, 210, "Models", 14, True)]
    assert only(pdf([*page, *columns([50, 150, 300], 240, COMPARISON)]), "p.pdf")[2:] == [
        f"Models > {row}" for row in COMPARED
    ]


def test_a_label_centred_beside_two_lines():
    page = [TITLE, (200, 140, "1 inlet"), (50, 146, "Ports"), (200, 152, "2 outlets"), *columns([50, 200], 172, PAIRS)]
    assert only(pdf(page), "p.pdf") == ["Ports: 1 inlet\n2 outlets", *ROWS]


def test_bullets_that_are_drawn_start_new_items():
    items = ["A thermal cut-out that restarts the pump when it has cooled", "Float switch"]

    def page(canvas):
        draw(canvas, [TITLE, *columns([62], 140, zip(items), step=12)])
        for y in (137, 149):
            canvas.circle(54, PAGE_HEIGHT - y, 2, stroke=False, fill=True)

    assert only(pdf(page), "p.pdf") == items
