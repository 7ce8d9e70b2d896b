"""What a reader of the page sees: no hidden text, boxes with their meaning, symbols, and neighbours apart."""

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, seed
from hypothesis import strategies as st

from claimsift.readers import read_text
from tests.readers.samples import lines, only, read, word, workbook


def body(markup):
    return only(f"<html><body><h1>Brook P1</h1>{markup}</body></html>", "p.html")


@pytest.mark.parametrize(
    "markup",
    [
        "<p>Weight: <span hidden>000</span>187 g</p>",
        '<p>Weight: <span style="DISPLAY : none">999</span>187 g</p>',
        '<table><tr style="display:none"><th>Weight<td>1 g<tr><th>Weight<td>187 g</table>',
        '<table><tr><th>Weight<td class="d-none">1 g<td>187 g</table>',
        '<div style="visibility:hidden">Weight: 1 g</div><p>Weight: 187 g</p>',
        "<style>.a, td.old {display: none}</style><p class=old>Weight: 1 g</p><p>Weight: 187 g</p>",
        "<style>@media print {.a {color: red} .b {display: none}}</style><p class=b>Weight: 187 g</p>",
        "<style>.b {display: none} .b.open {display: block}</style><p class=b>Weight: 187 g</p>",
        '<p class="hidden md:block">Weight: 187 g</p>',
        '<nav><a href="#body">Body</a></nav><div id=body hidden>Weight: 187 g</div>',
        '<button>More</button><div style="display:none">Weight: 187 g</div>',
        '<div class="top-[var(--nav)]"><p>Weight: 187 g</p></div>',
        "<main><aside><ul><li>Weight: 187 g</li></ul></aside></main>",
        "<form><p>Weight: 1 g</p><input type=email></form><p>Weight: 187 g</p>",
    ],
)
def test_only_what_can_be_seen_or_opened_is_read(markup):
    assert body(markup) == ["Weight: 187 g"]


def test_a_tab_called_reviews_does_not_silence_the_other_tabs():
    assert "Weight: 187 g" in body("<p class=tab-title>Details</p><p class=tab-title>Reviews</p><p>Weight: 187 g</p>")


def test_a_footer_keeps_only_its_footnotes():
    note = "Flow was measured at a head of two metres."
    assert body(f"<p>Quiet</p><footer>Call us<ol><li>{note}</li></ol></footer>") == ["Quiet", note]


def test_hidden_rows_and_columns_are_left_out_but_filtered_rows_are_not():
    rows = [["Model", "Cost", "Weight", "Flow"], ["P1", 5, "187 g", "40 l"], ["P0", 4, "1 g", "2 l"]]

    def hide(book):
        book["Pumps"].column_dimensions["B"].hidden = True
        book["Pumps"].row_dimensions[3].hidden = True

    def filtered(book):
        hide(book)
        book["Pumps"].auto_filter.ref = "A1:D3"
        book["Pumps"].auto_filter.add_filter_column(0, ["P1"])

    assert only(workbook({"Pumps": rows}, hide), "p.xlsx") == ["Model: P1", "Weight: 187 g", "Flow: 40 l"]
    assert [document.title for document in read(workbook({"Pumps": rows}, filtered), "p.xlsx")] == ["P1", "P0"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<span><span>$98.00</span></span><span>$130.00</span>", "$98.00 $130.00"),
        ("Insulation<span>1/6</span>", "Insulation 1/6"),
        ("Sizes <a>Small</a><a>Large</a>", "Sizes Small Large"),
        ("Only <span>$</span><span>19</span><span>.99</span>", "Only $19.99"),
        ("A Play<b>Box</b> with CO<sub>2</sub> and IP<span>68</span>", "A PlayBox with CO2 and IP68"),
        ('Now <span aria-hidden="true">$116</span>', "Now $116"),
        ('<span class="for-readers">$19.99</span><span aria-hidden="true">$19<b>99</b></span>', "$19.99"),
        ('Pores of 5 <font face="Symbol">m</font>m', "Pores of 5 µm"),
        ("1<sup>1</sup>/<sub>2</sub> in", "1 1/2 in"),
        ("It lasts for 10<sup>7</sup> cycles", "It lasts for 10⁷ cycles"),
        ("It holds 2<sup>16</sup> entries, or 2²⁰ bytes", "It holds 2¹⁶ entries, or 2²⁰ bytes"),
        ("It pairs with the Orla 2<sup>14</sup> too", "It pairs with the Orla 2 too"),
        ("Size <select><option value=''>Choose<option>Small<option>Large</select>", "Size Small, Large"),
    ],
)
def test_inline_elements_read_as_they_look(markup, text):
    assert body(f"<p>{markup}</p>") == [text]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("Parking: ☐ Yes ☒ No", ["Parking: No"]),
        ("Parking Yes ☒ No ☐", ["Parking: Yes"]),
        ("Parking: [ ] Yes [x] No", ["Parking: No"]),
        ("Parking: ☐ Yes ☐ No\nRooms: 2", ["Rooms: 2"]),
        ("Heating: ☐ Gas ☒ Electric", ["Heating: Electric", "Heating > Gas: No"]),
        ("Lift: ✓\nSauna: ✗", ["Lift: Yes", "Sauna: No"]),
        ("## Extras\n- [x] Lift\n- [ ] Sauna\n## Other", ["Extras > Lift: Yes", "Extras > Sauna: No"]),
        ("| Extra | P1 | P2 |\n|---|---|---|\n| Timer | ✔️ | ❌ |", ["Timer [P1]: Yes", "Timer [P2]: No"]),
        ('{"lift": "☐"}', ["lift: No"]),
        (
            "<ul><li><input type=checkbox checked disabled> Lift<li><input type=checkbox> Sauna</ul>",
            ["Lift: Yes", "Sauna: No"],
        ),
        ("<form><p><input type=checkbox name=w> Add a warranty</p></form>", ["Add a warranty"]),
        (
            "<table><tr><th>Lift<td><i class='fa fa-check'></i><tr><th>Sauna<td><i class='fa fa-times'></i></table>",
            ["Lift: Yes", "Sauna: No"],
        ),
        ("Weight: 187 g ✅", ["Weight: 187 g ✅"]),
        ("Users: ✓ up to 5", ["Users: Yes, up to 5"]),
        ("Replace [x] with your own name in the file.", ["Replace [x] with your own name in the file."]),
    ],
)
def test_boxes_keep_their_meaning(text, rows):
    [document] = read_text(text)
    assert lines(document) == rows


@seed(1)
@given(st.lists(st.booleans(), min_size=4, max_size=4), st.sampled_from(["☐☒", "☐☑", ("[ ]", "[x]")]))
def test_an_option_is_offered_exactly_if_it_is_ticked(ticks, boxes):
    options = dict(zip(["Gas", "Oil", "Wood", "Solar panels"], ticks, strict=True))
    [document] = read_text("Heating: " + " ".join(f"{boxes[tick]} {name}" for name, tick in options.items()))
    chosen = "".join(block.text for block in document.blocks if block.label == "Heating")
    refused = {block.label for block in document.blocks if block.text == "No"}
    assert {name: name in chosen for name in options} == options == {name: name not in refused for name in options}


def box(state):
    return (
        f'<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox></w:ffData></w:fldChar></w:r>'
    )


def run(text, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def sign(font, code):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


@pytest.mark.parametrize(
    ("runs", "text"),
    [
        (box('<w:default w:val="0"/>') + run("Yes") + box('<w:default w:val="0"/><w:checked/>') + run("No"), "No"),
        (sign("Wingdings", "F0FE") + run(" Yes ") + sign("Wingdings", "F0A8") + run(" No"), "Yes"),
        (sign("Symbol", "F0B1") + run("5 ") + sign("Symbol", "F06D") + run("m"), "±5 µm"),
        (run("10 k") + run("W", '<w:rFonts w:ascii="Symbol"/>'), "10 kΩ"),
    ],
)
def test_word_s_boxes_and_symbols(runs, text):
    def fill(document):
        document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{run('Value: ')}{runs}</w:p>"))

    assert only(word(fill), "p.docx") == [f"Value: {text}"]
