"""Lines that say nothing alone keep what governs them: a lead-in, a question or a label."""

import pytest

from claimsift.indexing.passages import split_document
from claimsift.readers import read_text


def passages(text):
    [document] = read_text(text)
    return [(passage.location, passage.text) for passage in split_document(document, "")[1]]


LEAD_IN = "While you hold a licence for any of our products, you may not"


@pytest.mark.parametrize(
    "text",
    [
        f"Read this. {LEAD_IN}:\n\n- resell it\n- copy it\n\nThat is all that we ask.",
        f"**Read this.** {LEAD_IN}:\n\n1. resell it\n2. copy it\n\nThat is all that we ask.",
        f"<div><p>{LEAD_IN}:</p></div><div><ul><li>resell it<li>copy it</ul></div><p>That is all that we ask.</p>",
        f"<p>{LEAD_IN}</p><ul><li>resell it<li>copy it</ul><p>That is all that we ask.</p>",
        f"<ul><li>{LEAD_IN}:<ul><li>resell it<li>copy it</ul><li>That is all that we ask.</ul>",
    ],
)
def test_a_list_keeps_its_lead_in(text):
    assert passages(text)[-3:] == [
        (LEAD_IN, "resell it"),
        (LEAD_IN, "copy it"),
        ("", "That is all that we ask."),
    ]


@pytest.mark.parametrize(
    "pair",
    [
        "<div><div role=button aria-expanded=false>{}</div><div hidden><p>{}</p></div></div>",
        "<div><div><div>{}</div></div><div><p>{}</p></div></div>",
        "<p><b>{}</b> {}</p>",
        "<p>{}<br>{}</p>",
        "Q: {}\nA: {}\n\n",
        "{}\n\n{}\n\n",
    ],
)
def test_an_answer_keeps_its_question(pair):
    faq = [("Can it run dry?", "No. It needs water to cool it."), ("Is it quiet?", "Yes, you will hardly hear it run.")]
    assert passages("".join(pair.format(*entry) for entry in faq)) == faq


def test_a_label_above_its_amount_is_a_row():
    text = "Brook P1\n\nWeight\n187 g\nPrice\n$40 - $55\n(with a hose)"
    assert passages(text) == [("Weight", "187 g"), ("Price", "$40 - $55 (with a hose)")]


def test_a_long_text_under_a_label_is_cut_into_sentences_that_keep_it():
    sentence = "The seal is made of a rubber that stands up to oil, salt water and most of the acids in a kitchen."
    assert passages(f"<p><b>Seal:</b> {sentence} {sentence}</p>") == [("Seal", sentence)] * 2
