import csv
import datetime
import io
import warnings

import pytest

from claimsift.errors import InputError
from tests.readers.samples import lines, only, read, workbook

CATALOGUE = [
    ["SKU", "Name", "Brand", "Weight (kg)", "Motor.Power", "Finish"],
    ["00123", "Brook P1", "Müller", "1.25", "300 W", "green, matt"],
    ["00124", "Brook P2", "Müller", "2.125", "450 W", ""],
]
FIRST = [
    "SKU: 00123",
    "Name: Brook P1",
    "Brand: Müller",
    "Weight (kg): 1.25",
    "Motor > Power: 300 W",
    "Finish: green, matt",
]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def summary(content, name="pumps.csv"):
    return [(document.names[:1], document.brand, document.codes, lines(document)) for document in read(content, name)]


def test_a_product_in_each_row():
    first, second = read(written(CATALOGUE), "pumps.csv")
    assert (first.title, first.brand, first.codes, lines(first)) == ("Brook P1", "Müller", ["00123"], FIRST)
    assert (second.blocks[0].place, len(second.blocks)) == ("line 3", 5)


SAVED = {
    "bom": written(CATALOGUE).encode("utf-8-sig"),
    "utf-16": written(CATALOGUE, delimiter="\t").encode("utf-16"),
    "windows-1252": written(CATALOGUE).encode("cp1252"),
    "old mac": written(CATALOGUE, lineterminator="\r"),
    "semicolons": written(CATALOGUE, delimiter=";"),
    "declared": "sep=;\n" + written(CATALOGUE, delimiter=";"),
    "quoted": written(CATALOGUE, quoting=csv.QUOTE_ALL),
    "decimal commas": written(CATALOGUE, delimiter=";").replace("1.25", "1,25").replace("2.125", "2,125"),
    "title": written([["Pumps, spring list"], ["Exported", "2025-03-01"], [], *CATALOGUE]),
    "padded": written([["Pumps", *[""] * 6], [""] * 7, *(["", *row] for row in CATALOGUE), [""] * 7]),
    "units below the header": written(
        [[*CATALOGUE[0][:3], "Weight", *CATALOGUE[0][4:]], ["", "", "", "kg"], *CATALOGUE[1:]]
    ),
    "total": written([*CATALOGUE, ["Total", "", "", "3.375"]]),
    "loose accents": written(CATALOGUE).replace("ü", "u\u0308"),
    "error in a cell": written(CATALOGUE).replace("450 W,", "450 W,#N/A"),
    "header twice": written([*CATALOGUE[:2], CATALOGUE[0], CATALOGUE[2]]),
    "a product in each column": written(zip(*CATALOGUE, strict=True)),
}


@pytest.mark.parametrize("variant", SAVED)
def test_files_as_people_save_them_read_like_a_clean_one(variant):
    assert summary(SAVED[variant], "Pumps été.CSV") == summary(written(CATALOGUE))


def test_a_workbook_reads_like_the_csv_and_names_the_sheet():
    data = workbook({"Pumps": [["Spring list"], [], *CATALOGUE]})
    assert summary(data, "pumps.xlsx") == summary(written(CATALOGUE))
    assert read(data, "pumps.xlsx")[0].blocks[0].place == "sheet Pumps, row 4"


def test_a_number_that_could_be_read_two_ways_is_named():
    with pytest.raises(InputError, match=r"pumps.csv: in line 2, 1,234 could be 1234 or 1.234"):
        read("Name;Weight;Colour\nBrook P1;1,234;red\n", "pumps.csv")


def test_thousands_and_lists_are_not_decimals():
    assert only('Name,Brook P1\nCycles,"5,000"\nBands,"1,3,5"\nWeight,1.5 kg\n', "p.csv")[1:3] == [
        "Cycles: 5,000",
        "Bands: 1,3,5",
    ]


@pytest.mark.parametrize("header", ["", "Attribute,Value\n", "Data sheet\n\nParameter,Value\n"])
def test_labels_and_values_for_one_product(header):
    assert summary(header + "Model,Brook P1\nWeight,187 g\nHousing,Cast iron\n") == [
        (["Brook P1"], "", [], ["Model: Brook P1", "Weight: 187 g", "Housing: Cast iron"])
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Model,Brook P1,Brook P2\nWeight,187 g,201 g\nFlow,40 l/min,65 l/min",
        ",Brook P1,Brook P2\nWeight,187 g,201 g\nFlow,40 l/min,65 l/min",
        "Pump,Weight,Flow\nBrook P1,187 g,40 l/min\nBrook P2,201 g,65 l/min",
        "Model,Weight\nBrook P1,187 g\nBrook P2,201 g",
        "Product,Attribute,Value\nBrook P1,Weight,187 g\nBrook P2,Weight,201 g\nBrook P1,Flow,40 l/min",
    ],
)
def test_the_direction_of_a_catalogue_is_found(text):
    first, second = read(text, "pumps.csv")
    assert (first.names, second.names) == (["Brook P1"], ["Brook P2"])
    assert "Weight: 201 g" in lines(second)


def test_bounds_are_columns_and_not_products():
    assert only("Parameter,Min,Max,Unit\nSupply,3.0,5.5,V\n", "p.csv") == [
        "Supply (V) [Min]: 3.0",
        "Supply (V) [Max]: 5.5",
    ]


def test_markup_is_reduced_and_other_products_are_dropped():
    header = ["Name", "Ports", "Related Items", "Image", "Recommended depth"]
    row = ["Brook P1", "1 inlet<br><b>2</b> outlets", '[{"Name": "Hose H9"}]', "https://brook.example/p1.png", "5 m"]
    assert only(written([header, row]), "p.csv") == [
        "Name: Brook P1",
        "Ports: 1 inlet\n2 outlets",
        "Recommended depth: 5 m",
    ]


def test_an_unclosed_quote_is_named():
    with pytest.raises(InputError, match="p.csv: in line 2, a quote is not closed"):
        read('Name,Size,Colour\nP1,"2 inch,red\nP2,3 inch,blue\n', "p.csv")


def test_cells_show_what_their_format_adds():
    def style(book):
        for cell, code in zip(book["Pumps"][2][1:], ["0%", "00000", '0.0" kg"', "[$€-407]#,##0.00"], strict=False):
            cell.number_format = code

    header = ["Name", "Efficiency", "SKU", "Weight", "Price", "Released", "Timer"]
    data = workbook({"Pumps": [header, ["P1", 0.57, 123, 1.25, 1299.5, datetime.date(2024, 3, 15), True]]}, style)
    texts = [block.text for block in read(data, "p.xlsx")[0].blocks]
    assert texts == ["P1", "57%", "00123", "1.25 kg", "€1299.5", "2024-03-15", "true"]


def test_merged_headers_are_headings_and_merged_values_are_shared():
    def merge(book):
        for area in ("A1:A2", "B1:C1", "D1:D2", "D3:D4"):
            book["Pumps"].merge_cells(area)

    rows = [
        ["Model", "Motor", None, "Warranty"],
        [None, "Power", "Speed"],
        ["P1", "300 W", "900 rpm", "2 years"],
        ["P2", "450 W"],
    ]
    assert lines(read(workbook({"Pumps": rows}, merge), "p.xlsx")[1]) == [
        "Model: P2",
        "Motor > Power: 450 W",
        "Warranty: 2 years",
    ]


def test_a_sheet_for_each_product_and_none_from_hidden_sheets():
    sheets = {name: [["Weight", "187 g"], ["Flow", "40 l/min"]] for name in ("Brook P1", "Brook P2", "Drafts")}
    data = workbook(sheets, lambda book: setattr(book["Drafts"], "sheet_state", "hidden"))
    assert [document.names for document in read(data, "p.xlsx")] == [["Brook P1"], ["Brook P2"]]


def test_rows_with_no_value_are_sections_if_the_table_opens_with_one():
    text = "Body,\nWeight,187 g\nHead,9 m\nMotor,\nPower,300 W\nSpeed,900 rpm\n"
    assert only(text, "p.csv")[1:3] == ["Body > Head: 9 m", "Motor > Power: 300 W"]
    assert only(text.removeprefix("Body,\n"), "p.csv")[1:3] == ["Head: 9 m", "Power: 300 W"]


@pytest.mark.parametrize("rows", ["Support,Email,Phone\nExport,Manual,Automatic", "Support,1,10\nExport,3,50"])
def test_a_table_that_could_run_either_way_is_warned_of_until_it_is_settled(rows):
    with pytest.warns(UserWarning, match="^plans.csv: .*'Plan' above line 2 could run either way.*'Support' as a subj"):
        read(f"Plan,Basic,Team\n{rows}", "plans.csv")
    with warnings.catch_warnings(action="error"):
        across = read(f"Attribute,Basic,Team\n{rows}", "plans.csv")
        down = read(f"Subject,Basic,Team\n{rows}", "plans.csv")
    assert [document.title for document in across + down] == ["Basic", "Team", "Support", "Export"]
