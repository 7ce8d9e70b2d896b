from random import Random

import pytest

from claimsift import Claim, Passage, Report, Verifier
from claimsift.agent.suggestions import suggest
from claimsift.claims.edits import edit_for, edited
from tests.cli.commands import RIGHT, WRONG, workplace
from tests.report import samples


@pytest.fixture(autouse=True)
def _workplace(tmp_path, monkeypatch):
    workplace(tmp_path, monkeypatch)


def corrected(marked, correction):
    """The span is between « and »."""
    answer = marked.replace("«", "").replace("»", "")
    edit = edit_for(answer, Claim(text=answer, span=(marked.index("«"), marked.index("»") - 1), correction=correction))
    return edit and edited(answer, [edit])


@pytest.mark.parametrize(
    ("marked", "correction", "expected"),
    [
        ("Rated «IP68».", "IP54", "Rated IP54."),
        ("Has «up to 16GB of RAM».", "12 GB", "Has up to 12GB of RAM."),
        ("A «6.1-inch» screen.", "6.5 inches", "A 6.5-inch screen."),
        ("Lasts up to «6 hours».", "Up to 4 h", "Lasts up to 4 hours."),
        ("Lasts «6 hours».", "Up to 4 h", "Lasts up to 4 h."),
        ("Weighs «under 150 g».", "187 g", "Weighs 187 g."),
        ("Weighs **«190** g».", "187 g", "Weighs **187** g."),
        ("Has «16 **GB»**.", "512 MB", "Has 512 **MB**."),
        ('Weighs <b class="n1">«190</b>&nbsp;g».', "187 g", 'Weighs <b class="n1">187</b>&nbsp;g.'),
        ("Weighs [«190](https://a.example/190) g».", "187 g", "Weighs [187](https://a.example/190) g."),
        ("<p>Made of «steel».</p>", "<b>oak</b> & ash", "<p>Made of &lt;b&gt;oak&lt;/b&gt; &amp; ash.</p>"),
        ("Comes in «red».", "Blue", "Comes in blue."),
        ("Has «Bluetooth 5.3».", "Bluetooth 5.1", "Has Bluetooth 5.1."),
        ("Rated «IP54».", "IP54", None),
        ("Has «NFC».", None, None),
    ],
)
def test_only_the_wrong_value_changes(marked, correction, expected):
    assert corrected(marked, correction) == expected


def test_an_edit_never_leaves_its_span_or_loses_a_tag():
    random, pieces = (
        Random(0),
        ["190", "6.1", " ", "g", "GB", "up to ", "<b>", "</b>", "&nbsp;", "IP68", "-", "é", "two"],
    )
    for _ in range(2000):
        inside = "".join(random.choices(pieces, k=random.randint(1, 7)))
        result = corrected(f"Before «{inside}» after.", random.choice(["187 g", "IP54", "3", "oak", "up to 2 GB"]))
        if result:
            assert result.startswith("Before ") and result.endswith(" after.")
            assert (result.count("<b>"), result.count("</b>")) == (inside.count("<b>"), inside.count("</b>"))


def test_the_suggestion_verifies_and_the_verdicts_stay():
    verifier, answer = Verifier("specs"), "The Aurora X2 weighs **1.2 kg** and is rated IP68. It looks great."
    report = verifier.verify(answer)
    assert report.suggestion == "The Aurora X2 weighs **187 g** and is rated IP54. It looks great."
    assert len(verifier.verify(report.suggestion).supported) == 2
    assert report.claims == verifier.graph.invoke({"answer": answer})["report"].claims
    assert verifier.verify(RIGHT).suggestion is None


@pytest.mark.parametrize(("link", "is_offered"), [(". It", True), (" and", False)])
def test_a_correction_is_offered_only_if_its_whole_sentence_is_then_supported(link, is_offered):
    verifier, answer = Verifier("specs"), f"The Aurora X2 weighs 300 g{link} is rated IP68."
    report = verifier.verify(answer)
    report.claims[0].correction = "250 g"
    suggest([report], lambda rows: verifier.engine._trial_graph.invoke({"rows": rows})["reports"])
    assert report.suggestion == (answer.replace("IP68", "IP54") if is_offered else None)


def test_a_correction_is_tried_in_its_conversation():
    report, tried = samples.wrong(), []
    report.history = ["Tell me about the Aurora X2."]
    suggest([report], lambda rows: tried.extend(rows) or [Report() for _ in rows])
    assert [(row.history, "IP54" in row.answer) for row in tried] == [(report.history, True)]


def test_another_source_is_not_asked_again():
    class Shop:
        asked = 0

        def retrieve(self, queries):
            self.asked += len(queries)
            rows = {"Weight": "240 g", "Water resistance": "IP54"}
            passages = [Passage(text=v, label=k, tabular=True, subject="Borealis Z9") for k, v in rows.items()]
            return [passages for _ in queries]

    shop = Shop()
    assert Verifier(retrievers=[shop]).verify(WRONG).suggestion == WRONG.replace("IP68", "IP54")
    assert shop.asked == 2
