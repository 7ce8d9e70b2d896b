import pytest

from tests.readers.samples import lines, only, read

ROWS = ["Weight: 187 g", "Flow: 40 l/min", "Housing: Cast iron"]
PAIRS = [row.split(": ") for row in ROWS]


def page(body, head=""):
    return f"<!doctype html><html><head><title>Brook P1</title>{head}</head><body><h1>Brook P1</h1>{body}</body></html>"


def body(markup):
    return only(page(markup), "p.html")


@pytest.mark.parametrize(
    ("outer", "pair"),
    [
        ("<table>{}</table>", "<tr><th>{}</th><td>{}</td></tr>"),
        ("<table>{}</table>", "<tr><td>{}:</td><td>{}</td></tr>"),
        ("<table>{}</table>", "<tr><td><b>{}</b></td><td>&nbsp;</td><td>{}</td></tr>"),
        ("<table>{}</table>", "<tr><td>{}</td><td>:</td><td>{}</td></tr>"),
        ("<table><tr><th>Parameter</th><th>Value</th></tr>{}</table>", "<tr><td>{}<td>{}"),
        ("<table><tr><td><table>{}</table></td></tr></table>", "<tr><td>{}</td><td>{}</td></tr>"),
        ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
        ("<dl>{}</dl>", "<div><dt>{}</dt><dd>{}</dd></div>"),
        ("<div>{}</div>", "<div><div>{}</div><div><p>{}</p></div></div>"),
        ("<div>{}</div>", "<div><div><h3>{}</h3></div><div>{}</div></div>"),
        ("<div>{}</div>", '<div class="a">{}</div><div class="b">{}</div>'),
        ("<div>{}</div>", '<span class="a">{}</span><span class="b">{}</span>'),
        ("<div>{}</div>", "<div><span>{}</span><span>{}</span></div>"),
        ("<div>{}</div>", "<h3>{}</h3><p>{}</p>"),
        ("<div>{}</div>", "<p><b>{}</b></p><p>{}</p>"),
        ("<div>{}</div>", "<p><b>{}</b><br>{}</p>"),
        ("<div>{}</div>", "<details><summary>{}</summary><p>{}</p></details>"),
        ("<div role=tabpanel hidden>{}</div>", "<p>{}: {}</p>"),
        ("<p>{}</p>", "<b>{}:</b> {}<br>"),
        ("<ul>{}</ul>", "<li>{}: {}</li>"),
        ("<ul>{}</ul>", "<li><strong>{}</strong> {}</li>"),
        ("<ul>{}</ul>", "<li><span>{}</span> <span>{}</span></li>"),
        ("<ul>{}</ul>", "<li><p>{}</p><p>{}</p></li>"),
        ("<div>{}</div>", '<ul><li class="k">{}</li><li class="v">{}</li></ul>'),
        (
            '<div role="table">{}</div>',
            '<div role="row"><span role="rowheader">{}</span><span role="cell">{}</span></div>',
        ),
    ],
)
def test_every_layout_of_labels_and_values_gives_the_same_rows(outer, pair):
    markup = outer.format("".join(pair.format(*cells) for cells in PAIRS))
    assert body(f"<h2>Body</h2>{markup}") == [f"Body > {row}" for row in ROWS]


def test_cells_that_span_rows_are_headings_and_empty_labels_stay_under_them():
    markup = """<table><tr><th rowspan=3>Features</th><td>Weight</td><td>187 g</td></tr>
        <tr><td></td><td>Splash proof</td></tr><tr><td>Colour</td><td></td></tr>
        <tr><th colspan=3>Motor</th></tr><tr><th rowspan=2>Supply</th><td>Voltage</td><td>230 V<br>110 V</td></tr>
        <tr><td>Power</td><td>300 W</td></tr></table>"""
    assert body(markup) == [
        "Features > Weight: 187 g",
        "Features > Splash proof",
        "Motor > Supply > Voltage: 230 V\n110 V",
        "Motor > Supply > Power: 300 W",
    ]


@pytest.mark.parametrize(
    ("table", "row", "head", "cell"),
    [
        ("table", "tr", "th", "td"),
        ("table", "tr", "td", "td"),
        ("div role=table", "div role=row", "div role=columnheader", "div role=cell"),
        ("div", "div", "div", "div"),
    ],
)
@pytest.mark.parametrize("corner", ["", "Model", "Feature"])
def test_a_comparison_keeps_each_value_with_its_column(table, row, head, cell, corner):
    def tag(name, inner):
        return f"<{name}>{inner}</{name.split()[0]}>"

    rows = [[corner, "Brook P1", "Brook P2"], ["Weight", "187 g", "201 g"], ["Flow", "40 l/min", "65 l/min"]]
    inner = "".join(
        tag(row, "".join(tag(cell if at else head, text) for text in texts)) for at, texts in enumerate(rows)
    )
    assert body(tag(table, inner)) == [
        "Weight [Brook P1]: 187 g",
        "Weight [Brook P2]: 201 g",
        "Flow [Brook P1]: 40 l/min",
        "Flow [Brook P2]: 65 l/min",
    ]


def test_ticks_become_their_accessible_text_and_a_shared_value_has_no_column():
    markup = """<table><tr><td></td><th>Brook P1</th><th>Brook P2</th></tr>
        <tr><th>Timer</th><td><svg aria-label="Yes"></svg></td><td><img src=x.png alt="No"></td></tr>
        <tr><th>Float</th><td><span aria-hidden=true>—</span><span class=sr-only>Not included</span></td>
            <td><i class=icon title=Included></i></td></tr>
        <tr><th>Warranty</th><td colspan=2>2 years</td></tr></table>"""
    assert body(markup) == [
        "Timer [Brook P1]: Yes",
        "Timer [Brook P2]: No",
        "Float [Brook P1]: Not included",
        "Float [Brook P2]: Included",
        "Warranty: 2 years",
    ]


def test_a_column_of_units_joins_the_label():
    markup = "<table><tr><th>Parameter<th>Min<th>Max<th>Unit<tr><td>Supply<td>3.0<td>5.5<td>V</table>"
    assert body(markup) == ["Supply (V) [Min]: 3.0", "Supply (V) [Max]: 5.5"]


def test_a_table_with_a_product_in_each_row_gives_a_document_for_each():
    markup = (
        "<table><tr><th>Model<th>Weight<th>Flow<tr><td>P1<td>187 g<td>40 l/min<tr><td>P2<td>201 g<td>65 l/min</table>"
    )
    documents = read(page(markup), "p.html")
    assert [document.names for document in documents] == [["P1"], ["P2"]]
    assert lines(documents[1]) == ["Model: P2", "Weight: 201 g", "Flow: 65 l/min"]


def test_a_table_of_periods_takes_its_labels_from_the_header():
    markup = "<table><tr><th>Year<th>Revenue<th>Staff<tr><td>2023<td>$4.1m<td>40<tr><td>2024<td>$5.2m<td>52</table>"
    assert {"Revenue [2023]: $4.1m", "Staff [2024]: 52"} <= set(body(markup))


def test_a_list_under_a_heading_gives_a_tabular_block_for_each_line():
    markup = "<h2>Motor</h2><ul><li>Brushless, with a soft start</li><li>Cooling<ul><li>Fan</li></ul></li></ul>"
    [document] = read(page(markup + "<p>It was first made for the cellars of bakeries.</p>"), "p.html")
    assert lines(document)[:2] == ["Motor > Brushless, with a soft start", "Motor > Cooling > Fan"]
    assert [block.tabular for block in document.blocks] == [True, True, False]


@pytest.mark.parametrize(
    "clutter",
    [
        "<nav>Weight: 1 g</nav>",
        "<footer>Weight: 1 g</footer>",
        "<aside>Weight: 1 g</aside>",
        "<div role=dialog>Weight: 1 g</div>",
        "<div class=cookieBanner>Weight: 1 g</div>",
        "<section id=customer-reviews>Weight: 1 g</section>",
        "<div class=related_items>Weight: 1 g</div>",
        "<h2>You may also like</h2><p>Weight: 1 g</p>",
        "<div><h2>Customer reviews</h2><div><p>Weight: 1 g</p><p>Poor</p></div></div>",
        "<div><img src=a.png><h3>Hose H9</h3><p>Weight: 1 g</p><button>Add to cart</button></div>",
        "<div><img src=a.png><h3><a href=/h9>Hose H9</a></h3><p>Weight: 1 g</p></div>",
        "<script>document.write('Weight: 1 g')</script>",
    ],
)
def test_other_voices_are_dropped(clutter):
    assert body(f"{clutter}<h2>Body</h2><p>Weight: 187 g</p>") == ["Body > Weight: 187 g"]


@pytest.mark.parametrize("name", ["cookies", "data-sharing"])
def test_a_policys_section_is_kept_though_a_banner_could_have_its_name(name):
    section = "<h2>Your data</h2><p>We keep each record for thirteen months.</p>"
    assert "thirteen months" in " ".join(body(f"<section id={name}>{section}</section><p>Weight: 187 g</p>"))
    assert body(f"<div id={name}>{section}<button>Accept</button></div><p>Weight: 187 g</p>") == ["Weight: 187 g"]


def test_a_wrapper_is_kept_whatever_its_class():
    markup = '<body><div class="page reviews"><h1>Brook P1</h1><div class="has-nav"><p>Weight: 187 g</p></div></div>'
    assert only(markup, "p.html") == ["Weight: 187 g"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Up to 20<sup>3</sup> hours", "Up to 20 hours"),
        ("Bluetooth 5.0<sup><a href=#n>2</a></sup>", "Bluetooth 5.0"),
        ("Windows 10<sup>1</sup>", "Windows 10"),
        ("IP68<a href=#n4>4</a>", "IP68"),
        ("IP68<sup>1,2</sup> rated[3]", "IP68 rated"),
        ("30 hours²", "30 hours"),
        ("625 cd/m<sup>2</sup>", "625 cd/m²"),
        ("2 × 10<sup>6</sup> cycles", "2 × 10⁶ cycles"),
        ("5<sup>th</sup> generation", "5th generation"),
        ("$19<sup>99</sup>", "$19.99"),
        ("<del>$299</del> $179", "$179"),
    ],
)
def test_footnote_marks_do_not_join_numbers(markup, text):
    assert body(f"<p>{markup}</p>") == [text]


def test_json_ld_gives_names_codes_and_values_but_no_reviews():
    head = """<link rel=canonical href="https://brook.example/p1"><script type="application/ld+json">{"@graph": [
        {"@type": "Product", "name": "Hose H9", "sku": "H9"},
        {"@type": "Product", "name": "Tessaly Brook P1", "brand": {"name": "Tessaly"}, "sku": "00123",
         "weight": {"value": 1.20, "unitCode": "KGM"}, "review": [{"reviewBody": "It weighs 9 kg."}],
         "additionalProperty": [{"name": "Flow", "value": 40, "unitText": "l/min"}]}]}</script>"""
    [document] = read(page("", head), "p.html")
    assert (document.names, document.brand, document.codes) == (["Tessaly Brook P1", "Brook P1"], "Tessaly", ["00123"])
    assert document.url == "https://brook.example/p1"
    assert lines(document)[-2:] == ["weight (kg): 1.20", "Flow (l/min): 40"]


def test_microdata_describes_the_product_and_not_its_reviews():
    markup = """<div itemscope itemtype="https://schema.org/Product"><div itemprop=review itemscope>
        <span itemprop=name>Superb</span></div><meta itemprop=name content="Brook P1 Plus">
        <meta itemprop=mpn content=BP-1></div>"""
    [document] = read(page(markup), "p.html")
    assert (document.names[0], document.codes) == ("Brook P1 Plus", ["BP-1"])


def test_a_canonical_link_must_be_a_web_address():
    assert read(page("<p>Quiet</p>", '<link rel=canonical href="javascript:alert(1)">'), "p.html")[0].url is None


def test_a_declared_encoding_is_used():
    assert only('<meta charset="shift_jis"><p>重さ: 187 g</p>'.encode("shift_jis"), "p.html") == ["重さ: 187 g"]


@pytest.mark.parametrize(
    ("markup", "rows"),
    [
        (
            "<table><tr><th colspan=2>Model<th>P1<th>P2<tr><th rowspan=2>Input<td>Voltage<td>110 V<td>230 V"
            "<tr><td>Fuse<td colspan=2>5 A</table>",
            ["Input > Voltage [P1]: 110 V", "Input > Voltage [P2]: 230 V", "Input > Fuse: 5 A"],
        ),
        (
            "<table><tr><th><th>P1<th>P2</table><h2>Body</h2><table><tr><th>Weight<td>187 g<td>201 g</table>",
            ["Body > Weight [P1]: 187 g", "Body > Weight [P2]: 201 g"],
        ),
        (
            "<table><tr><th>No.<th>Item<th>Specification<tr><td>1<td>Weight<td>187 g<tr><td>2<td>Head<td>9 m</table>",
            ["Weight: 187 g", "Head: 9 m"],
        ),
        (
            "<table><tr><th>Weight<td>187 g<th>Colour<td>Red<tr><th>Head<td>9 m<th>Seal<td>Lip</table>",
            ["Weight: 187 g", "Head: 9 m", "Colour: Red", "Seal: Lip"],
        ),
        ("<table><tr><td>Features<td>Timer<tr><td>Head<td>9 m</table>", ["Features: Timer", "Head: 9 m"]),
        (
            "<div><div>Body</div><div><div>Weight</div><div>187 g</div></div>"
            "<div><div>Head</div><div>9 m</div></div></div>",
            ["Body > Weight: 187 g", "Body > Head: 9 m"],
        ),
        (
            "<div role=table><div role=row><div role=rowheader>Motor</div><div role=cell>300 W</div></div>"
            "<div role=row><div role=cell>Brushless</div></div></div>",
            ["Motor: 300 W", "Motor: Brushless"],
        ),
        (
            "<div role=table><div><div><b role=columnheader>P1</b></div><div><b role=columnheader>P2</b></div></div>"
            "<div role=row><div role=rowheader>Head</div><div role=cell>9 m</div><div role=cell>7 m</div></div></div>",
            ["Head [P1]: 9 m", "Head [P2]: 7 m"],
        ),
    ],
    ids=["groups", "floating header", "numbered", "side by side", "no header", "titled", "continued", "no header row"],
)
def test_less_regular_tables(markup, rows):
    assert body(markup) == rows


def test_a_table_with_no_values_says_nothing():
    assert body("<p>Quiet</p><table><tr><th>Colours</th><td></td></tr></table>") == ["Quiet"]


def test_a_products_mean_rating_is_kept_and_a_price_is_not_glued_to_its_discount():
    data = '{"@type": "Product", "name": "Hose H9", "aggregateRating": {"ratingValue": 4.6, "reviewCount": 120}}'
    lines = body(f'<script type="application/ld+json">{data}</script><p>Was <span>$145</span><span>19% off</span></p>')
    assert lines == [
        "Was $145 19% off",
        "name: Hose H9",
        "Customer rating: 4.6 out of 5 stars",
        "Number of reviews: 120",
    ]
