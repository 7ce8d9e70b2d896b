"""Which product each row of a catalogue, or each file, is about."""

import pytest

from claimsift.indexing.passages import split_document
from tests.readers.samples import lines, only, read, workbook


def subjects(content, name="list.csv"):
    return [subject.name for document in read(content, name) for subject in split_document(document, name)[0]]


@pytest.mark.parametrize(
    "text",
    [
        "id,brand,products,weight\n0,Brook,Brook P1,187 g\n1,Brook,Brook P2,201 g",
        "No,Items,Weight,Flow\n7,Brook P1,187 g,40 l\n9,Brook P2,201 g,65 l",
        "SKU,Colour,Pump,Weight\nA-1,Red,Brook P1,187 g\nA-2,Blue,Brook P2,201 g",
        "Range,Pump,Weight,Flow\nGarden,Brook P1,187 g,40 l\nGarden,Brook P2,201 g,65 l",
        "Pumps,Weight\nBrook P1,187 g\nBrook P2,201 g",
        ",brand,models,weight\n0,Brook,P1,187 g\n1,Brook,P2,201 g",
        "Weight,Flow,Pump\n187 g,40 l,Brook P1\n201 g,65 l,Brook P2",
    ],
)
def test_the_name_column_is_found_by_what_it_holds(text):
    assert subjects(text) == ["Brook P1", "Brook P2"]


def test_rows_of_periods_are_not_products():
    [document] = read("Year,Revenue,Staff,Head\n2023,$4m,40,Odo Frayne\n2024,$5m,52,Ilsa Brand", "r.csv")
    assert "Revenue [2024]: $5m" in lines(document)


@pytest.mark.parametrize(("name", "file"), [("'4'", "heron.yml"), ("G", "G.yml")])
def test_a_short_name_stays_with_its_maker(name, file):
    [document] = read(f"name: {name}\nvendor: Tolla\nweight: 210 g", file)
    [subject] = split_document(document, file)[0]
    assert (subject.name, subject.aliases) == ("Tolla " + name.strip("'"), ())


@pytest.mark.parametrize(
    ("file", "names"),
    [("summit-tent.md", ["summit tent"]), ("brook-p1/specs.md", ["brook p1"]), ("docs/index.md", [])],
)
def test_a_document_titled_specifications_is_named_by_its_file(file, names):
    assert subjects("# Specifications\n\nWeight: 187 g", file) == names


def test_sections_on_topics_are_no_models():
    sections = "".join(f"## {heading}\n\nIt is so.\n\n" for heading in ("Warranty Period", "What Brook Will Do"))
    assert subjects(f"# Brook P1 Warranty\n\n{sections}", "w.md") == ["Brook P1 Warranty"]


def test_a_column_may_open_with_a_size():
    text = "# Compare tablets\n\n| | 11-in. Slate Pro | Slate mini |\n|---|---|---|\n| Weight | 203 g | 190 g |"
    assert subjects(text, "c.md")[1:] == ["11-inch Slate Pro", "Slate mini"]


def test_rows_with_one_name_and_different_codes_stay_apart():
    assert subjects("Name,SKU,Length\nHose,H-5,5 m\nHose,H-9,9 m") == ["Hose H-5", "Hose H-9"]


def test_rows_with_one_name_and_no_code_keep_what_tells_them_apart():
    small, large = read("Drink,Cup,Energy,Fat\nFlat White,Small,90,4\nFlat White,Large,170,8", "d.csv")
    assert small.names == large.names == ["Flat White"]
    assert "Large > Energy: 170" in lines(large)


def test_the_variants_of_a_shopify_export_belong_to_their_product():
    pump, hose = read(
        "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant SKU,Variant Grams,Variant Price,Image Position\n"
        "p1,Brook P1,<p>It is made for garden ponds.</p><ul><li>Head: 9 m</li></ul>,Cable,5 m,P1-5,187,49,1\n"
        "p1,,,,10 m,P1-10,187,59,\n"
        "p1,,,,,,,,2\n"
        "h9,Hose H9,,Title,Default Title,H9,300,9,\n",
        "export.csv",
    )
    assert (pump.codes, hose.codes) == (["P1-5", "P1-10"], ["H9"])
    assert set(lines(pump)) == {
        *("Title: Brook P1", "It is made for garden ponds.", "Head: 9 m", "Cable: 5 m, 10 m", "Variant Grams: 187"),
        *(
            "Variant SKU [5 m]: P1-5",
            "Variant Price [5 m]: 49",
            "Variant SKU [10 m]: P1-10",
            "Variant Price [10 m]: 59",
        ),
    }
    assert lines(hose) == ["Title: Hose H9", "Variant SKU: H9", "Variant Grams: 300", "Variant Price: 9"]


@pytest.mark.parametrize("parent", ["P1", "id:7"])
def test_the_variations_of_a_woocommerce_export_belong_to_their_product(parent):
    [pump] = read(
        "ID,Type,SKU,Name,Weight (kg),Regular price,Parent,Attribute 1 name,Attribute 1 value(s)\n"
        f"8,variation,P1-R,Brook P1 - Red,,49,{parent},Colour,Red\n"
        '7,variable,P1,Brook P1,1.2,,,Colour,"Red, Blue"\n'
        f"9,variation,P1-B,Brook P1 - Blue,1.4,59,{parent},Colour,Blue\n",
        "export.csv",
    )
    assert (pump.names, pump.codes) == (["Brook P1"], ["P1", "P1-R", "P1-B"])
    rows = {"Colour: Red, Blue", "Regular price [Blue]: 59", "Weight (kg) [Red]: 1.2", "Weight (kg) [Blue]: 1.4"}
    assert rows <= set(lines(pump))


def test_a_handle_may_be_a_part_of_the_product():
    first, second = read("Name,SKU,Handle,Volume\nPan P1,A1,Steel,1 l\nPan P2,A2,Steel,2 l", "pans.csv")
    assert "Handle: Steel" in lines(first) and second.title == "Pan P2"


FIRST = [["Model", "Power (W)", "Weight (kg)"], ["Brook D1", "500", "2"], ["Brook D2", "700", "3"]]


@pytest.mark.parametrize("between", [[[]], [[], ["Tanks"]], []])
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_second_table_has_its_own_header(between, suffix):
    rows = [*FIRST, *between, ["Model", "Volume (l)", "Height (cm)"], ["Brook T1", "100", "80"]]
    content = workbook({"All": rows}) if suffix == "xlsx" else "\n".join(map(",".join, rows))
    *pumps, tank = read(content, f"p.{suffix}")
    assert (len(pumps), lines(tank)) == (2, ["Model: Brook T1", "Volume (l): 100", "Height (cm): 80"])


def test_a_second_table_may_call_its_names_otherwise():
    rows = [*FIRST, [], ["Tank", "Volume (l)", "Height (cm)"], ["Brook T1", "100", "80"], ["Brook T2", "200", "95"]]
    assert lines(read("\n".join(map(",".join, rows)), "p.csv")[-1])[-1] == "Height (cm): 95"


def test_an_empty_row_alone_does_not_end_a_table():
    text = "Model,Brook P1,Brook P2\nWeight,187 g,201 g\n\nColour,Red,Blue\nFlow,40 l,65 l"
    assert subjects(text) == ["Brook P1", "Brook P2"]


def test_a_header_of_two_rows_needs_no_merged_cells():
    text = ",Motor,,Battery,\nModel,Power,Weight,Energy,Weight\nCity 3,250 W,3 kg,420 Wh,2 kg"
    assert only(text, "b.csv")[2:] == [
        "Motor > Weight: 3 kg",
        "Battery > Energy: 420 Wh",
        "Battery > Weight: 2 kg",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Model,Length,Weight\nUnit,mm,kg\nBrook D1,500,2",
        "Model,Length,Length unit,Weight,Unit\nBrook D1,500,mm,2,kg",
        "Model,Details,\n,Length (mm),Weight (kg)\nBrook D1,500,2",
        "Model,Length (mm),Weight (kg),,Model,Volume (l)\nBrook D1,500,2,,Brook T1,100",
    ],
)
def test_a_catalogue_s_values_keep_their_units_and_their_own_row(text):
    assert lines(read(text, "p.csv")[0]) == ["Model: Brook D1", "Length (mm): 500", "Weight (kg): 2"]


def test_a_unit_beside_several_numbers_is_the_unit_of_each():
    [document] = read('{"name": "Brook P1", "size": {"width": 35, "height": 20, "unit": "mm"}}', "p.json")
    assert lines(document)[1:] == ["size > width (mm): 35", "size > height (mm): 20"]
