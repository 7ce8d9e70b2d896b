"""Each value comes with its whole label, its unit and its column."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, Table

from tests.readers.samples import PAGE_HEIGHT, columns, draw, only, pdf, read

TITLE = (50, 100, "Brook P1", 20, True)
PAIRS = [["Weight", "187 g"], ["Largest flow", "40 l/min"], ["Noise", "48 dB"], ["Supply", "230 V"]]
ROWS = [": ".join(pair) for pair in PAIRS]


def bold(texts):
    return [(*text, 10, True) for text in texts]


def rows_of(*texts):
    return only(pdf([TITLE, *texts]), "p.pdf")


def table(rows, style, widths):
    def page(canvas):
        draw(canvas, [TITLE])
        drawn = Table(rows, colWidths=widths, style=style)
        drawn.drawOn(canvas, 50, PAGE_HEIGHT - 130 - drawn.wrapOn(canvas, 500, 600)[1])

    return page


def test_bounds_keep_their_columns_where_cells_are_empty():
    xs = [50, 200, 260, 320, 380]
    body = [["Supply voltage", "8", "", "36", "V"], ["Idle current", "", "2.1", "5", "mA"], ["Limit", "", "7", "", "A"]]
    assert rows_of(*bold(columns(xs, 140, [["Parameter", "Min", "Typ", "Max", "Unit"]])), *columns(xs, 156, body)) == [
        "Supply voltage (V) [Min]: 8",
        "Supply voltage (V) [Max]: 36",
        "Idle current (mA) [Typ]: 2.1",
        "Idle current (mA) [Max]: 5",
        "Limit (A) [Typ]: 7",
    ]


def test_a_header_of_two_lines_names_each_column_whole():
    xs = [50, 150, 250, 350]
    header = columns(xs, 140, [["", "Largest", "Running", "Standby"], ["Model", "flow", "current", "current"]], step=11)
    body = columns(xs, 167, [["P1", "40 l/min", "2 A", "0.1 A"], ["P2", "65 l/min", "3 A", "0.2 A"]])
    second = read(pdf([TITLE, *header, *body]), "p.pdf")[-1]
    assert [(block.label, block.text) for block in second.blocks] == [
        ("Model", "P2"),
        ("Largest flow", "65 l/min"),
        ("Running current", "3 A"),
        ("Standby current", "0.2 A"),
    ]


@pytest.mark.parametrize("weight", [bold, list])
def test_a_statement_gives_each_figure_its_period_and_scale(weight):
    def page(canvas):
        draw(canvas, [TITLE, (50, 130, "(In millions, except per share data)")])
        draw(canvas, weight([(305, 150, "Year ended June 30,"), (298, 164, "2025"), (378, 164, "2024")]))
        canvas.line(270, PAGE_HEIGHT - 153, 405, PAGE_HEIGHT - 153)
        draw(canvas, [(50, 180, "Revenue:")])
        rows = [(60, "Pumps", "1,204.5", "980.0"), (50, "Profit", "88.1", "(3.2)"), (50, "Per share", "2.45", "0.10")]
        for y, (x, label, *figures) in zip((194, 208, 222), rows, strict=True):
            draw(canvas, [(x, y, label)])
            for right, figure in zip((320, 400), figures, strict=True):
                draw(canvas, [(right - 50, y, "$")] * (label != "Profit"))
                canvas.drawRightString(right, PAGE_HEIGHT - y, figure)

    assert only(pdf(page), "p.pdf")[1:] == [
        "Revenue > Pumps ($ millions) [Year ended June 30, 2025]: $1,204.5",
        "Revenue > Pumps ($ millions) [Year ended June 30, 2024]: $980.0",
        "Profit ($ millions) [Year ended June 30, 2025]: 88.1",
        "Profit ($ millions) [Year ended June 30, 2024]: (3.2)",
        "Per share [Year ended June 30, 2025]: $2.45",
        "Per share [Year ended June 30, 2024]: $0.10",
    ]


def test_a_percent_sign_in_the_first_row_holds_for_its_column():
    rows = [["Region", "2025", "2024"], ["North", "12.6 %", "3.5 %"], ["South", "9.1", "20.4"]]
    assert rows_of(*columns([50, 200, 300], 140, rows))[-1] == "South (%) [2024]: 20.4"


def test_a_value_centred_over_all_columns_belongs_to_none_alone():
    rows = [
        ["", "P1", "P2", "P3"],
        ["Weight", "187 g", "201 g", "240 g"],
        ["Supply", "230 V, or 110 V with an adapter"],
    ]
    rows[-1] += ["", ""]
    page = table(rows, [("ALIGN", (1, 0), (-1, -1), "CENTER"), ("SPAN", (1, 2), (3, 2))], 80)
    assert only(pdf(page), "p.pdf")[-2:] == ["Weight [P3]: 240 g", "Supply: 230 V, or 110 V with an adapter"]


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
def test_wrapped_sentences_stay_in_their_rows_without_rules(alignment):
    rows = [
        ["Returns Made Within Thirty Days", "We refund the whole price once the pump has reached our works."],
        ["Repairs Made Under The Warranty", "We pay for parts and labour, and you pay to send it to us."],
    ]
    cells = [[Paragraph(text, ParagraphStyle("cell")) for text in row] for row in rows]
    page = table(cells, [("VALIGN", (0, 0), (-1, -1), alignment)], [100, 130])
    assert only(pdf(page), "p.pdf") == [": ".join(row) for row in rows]


def test_a_table_written_column_by_column():
    labels, values = zip(*PAIRS, strict=True)
    assert rows_of(*columns([50], 140, zip(labels)), *columns([200], 140, zip(values))) == ROWS


def test_tables_side_by_side_keep_their_own_headings():
    more = [["Cable", "10 m"], ["Power", "300 W"], ["Fuse", "5 A"]]
    left = [*bold([(50, 140, "Pump")]), *columns([50, 150], 156, PAIRS)]
    right = [*bold([(300, 140, "Motor")]), *columns([300, 400], 156, more)]
    assert rows_of(*left, *right) == [f"Pump > {row}" for row in ROWS] + [f"Motor > {a}: {b}" for a, b in more]


def test_a_second_table_has_its_own_header():
    def stacked(top, names):
        body = [["Weight", "187 g", "201 g"], ["Noise", "48 dB", "51 dB"]]
        return [*bold(columns([200, 300], top, [names])), *columns([50, 200, 300], top + 14, body, step=14)]

    found = rows_of(*stacked(140, ["Brook P1", "Brook P2"]), *stacked(195, ["Brook S1", "Brook S2"]))
    assert found[3:5] == ["Noise [Brook P2]: 51 dB", "Weight [Brook S1]: 187 g"]


def test_labels_with_two_values_are_no_header():
    rows = [["Working range:", "-31°F to 161°F", "-35°C to 72°C"], ["Weight:", "1.7 lbs.", "0.8 kg"]]
    assert rows_of(*columns([50, 200, 300], 140, rows))[-2:] == ["Weight: 1.7 lbs.", "Weight: 0.8 kg"]


def test_the_sentence_above_a_table_governs_it():
    sentence = "The second proposal, which asks for a report on the use of water, was defeated"
    found = rows_of((50, 140, f"{sentence}:"), *columns([50, 400], 158, [["For", "1,850"], ["Against", "8,144"]]))
    assert found[-1] == f"{sentence} > Against: 8,144"


def test_captions_below_values_are_their_labels():
    def page(canvas):
        draw(canvas, [TITLE])
        for x, value, caption in [(120, "Tessaly", "(Place of assembly)"), (400, "1-1183", "(File number)")]:
            for y, text in [(140, value), (152, caption)]:
                canvas.setFont("Helvetica", 10)
                canvas.drawCentredString(x, PAGE_HEIGHT - y, text)
        draw(canvas, [(50, 220, "25 years", 20), (50, 232, "Warranty", 8), (200, 220, "1%", 20), (200, 232, "Wear", 8)])

    assert sorted(only(pdf(page), "p.pdf")) == [
        "File number: 1-1183",
        "Place of assembly: Tessaly",
        "Warranty: 25 years",
        "Wear: 1%",
    ]


def test_a_row_of_labels_above_a_row_of_values():
    labels, values = zip(*PAIRS, strict=True)
    xs = [50, 150, 250, 350]
    assert rows_of(*bold(columns(xs, 140, [labels])), *columns(xs, 154, [values])) == ROWS


def test_the_marks_on_a_charts_axes_are_no_rows():
    ticks = [*columns([50], 300, zip(["100", "90", "80"]), step=30), *columns([80, 160, 240], 380, [["0", "1", "2"]])]
    assert rows_of(*columns([50, 200], 140, PAIRS), *ticks) == ROWS


@settings(max_examples=30, deadline=None, derandomize=True)
@given(
    figures=st.lists(st.lists(st.integers(1, 99_999), min_size=3, max_size=3), min_size=2, max_size=4),
    alignment=st.sampled_from(["LEFT", "CENTER", "RIGHT"]),
    rules=st.sampled_from([[], ["GRID"], ["LINEBELOW"], ["BOX"]]),
    width=st.integers(70, 120),
)
def test_every_figure_keeps_its_row_and_column_in_any_style(figures, alignment, rules, width):
    names = ["Brook A1", "Brook B2", "Brook C3"]
    rows = [[label, *(f"{figure:,} g" for figure in row)] for (label, _), row in zip(PAIRS, figures, strict=False)]
    style = [("ALIGN", (1, 0), (-1, -1), alignment), *((rule, (0, 0), (-1, -1), 0.5, "black") for rule in rules)]
    assert only(pdf(table([["", *names], *rows], style, width)), "p.pdf") == [
        f"{label} [{name}]: {value}" for label, *values in rows for name, value in zip(names, values, strict=True)
    ]
