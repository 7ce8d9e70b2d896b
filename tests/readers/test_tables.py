"""Tables as every format hands them over: each value must come out with all that names it."""

import pytest

from tests.readers.samples import only


def table(text):
    """Rows of cells between bars, as HTML. "text*2" spans two columns, and "text^2" two rows."""

    def cell(text):
        text, _, width = text.partition("*")
        text, _, height = text.partition("^")
        return f"<td colspan={width or 1} rowspan={height or 1}>{text}</td>"

    rows = ("".join(cell(part.strip()) for part in line.split("|")) for line in text.split("\n"))
    return only("<table>" + "".join(f"<tr>{row}</tr>" for row in rows) + "</table>", "p.html")


TABLES = {
    "units under the corner's header": (
        "Model*2 | P1 | P2\nWeight | g | 187 | 201\nSeal | - | Lip | Face",
        ["Weight (g) [P1]: 187", "Weight (g) [P2]: 201", "Seal [P1]: Lip", "Seal [P2]: Face"],
    ),
    "units with no header": ("Weight | 187 | g\nHead | 9 | m", ["Weight (g): 187", "Head (m): 9"]),
    "a second unit below": ("Weight | kg | 245\n | lb | 540", ["Weight (kg): 245", "Weight (lb): 540"]),
    "a merged label": ("Weight^2 | kg | 245\nlb | 540", ["Weight (kg): 245", "Weight (lb): 540"]),
    "two units in a cell": (
        "Weight | kg<br>lb | 245<br>540\nHead | m | 9",
        ["Weight (kg): 245", "Weight (lb): 540", "Head (m): 9"],
    ),
    "symbols, conditions and bounds": (
        "Symbol | Parameter | Test conditions | Min | Typ | Unit\nIq | Current | no load | - | 2 | mA\n"
        " | | full load | 5 | 7 | mA",
        ["Current Iq, no load (mA) [Typ]: 2", "Current, full load (mA) [Min]: 5", "Current, full load (mA) [Typ]: 7"],
    ),
    "bounds under each model": (
        "Parameter^2 | P1*2 | P2*2\nMin | Max | Min | Max\nSupply | 3 V | 5 V | 4 V | 6 V",
        ["Supply [P1 Min]: 3 V", "Supply [P1 Max]: 5 V", "Supply [P2 Min]: 4 V", "Supply [P2 Max]: 6 V"],
    ),
    "an attribute heads the columns": (
        "Power (W) | 430 | 440 | 455\nYield | 21.5% | 22% | 22.8%",
        [
            *(f"Power (W): {power}" for power in (430, 440, 455)),
            "Yield [Power (W) 430]: 21.5%",
            "Yield [Power (W) 440]: 22%",
            "Yield [Power (W) 455]: 22.8%",
        ],
    ),
    "signs in columns of their own": (
        " | 2024*3 | 2023*3\nSales | $ | 1,250 | | $ | 980 | \nLoss | | (40 | ) | | (35 | )",
        ["Sales [2024]: $1,250", "Sales [2023]: $980", "Loss [2024]: (40)", "Loss [2023]: (35)"],
    ),
    "rows named by a figure": (
        "Seats | Price | Storage\n5 | $20 | 10 GB\n25 | $80 | 50 GB",
        ["Seats: 5", "Seats 5 > Price: $20", "Seats 5 > Storage: 10 GB"]
        + ["Seats: 25", "Seats 25 > Price: $80", "Seats 25 > Storage: 50 GB"],
    ),
    "rows named by two columns": (
        "Zone | Speed | Price | Days\nHome | Slow | $3 | 5\nHome | Fast | $9 | 1",
        ["Zone: Home", "Home, Slow > Price: $3", "Home, Slow > Days: 5", "Home, Fast > Price: $9"]
        + ["Home, Fast > Days: 1"],
    ),
}


@pytest.mark.parametrize("layout", TABLES)
def test_a_value_keeps_its_label_unit_and_column(layout):
    text, expected = TABLES[layout]
    assert table(text) == expected
