import pytest

from claimsift.language.sentence_breaks import sentence_spans, split_sentences
from tests.support.noise import noise


@pytest.mark.parametrize(
    "sentences",
    [
        ["It weighs 1.5 kg.", "It costs $9.99.", "Is it good?", "Yes!"],
        ["Dr. Voss met Mr. Eide at St. Olav's.", "They talked."],
        ["J. R. Lund wrote it.", "It sold well."],
        ["It weighs approx. 2 kg, e.g. with No. 5 fitted.", "It folds."],
        ["Halden Inc. was founded on Jan. 5, 1987.", "It grew."],
        ["It is sold in the U.S. and Canada.", "It folds."],
        ["It draws 45 W.", "The cord is 3 m.", "It runs on 230 V.", "Its fuse is 5 A."],
        ["It was made in 2023.", "40 were sold."],
        ["See brisa.example/k4.html for v2.1.3.", "It is free."],
        ['She said "It works."', "Then she left."],
        ["Okoro et al. [2011] surveyed 340 farms.", "Lund et al. (2014) agree."],
        ["Tellin Corp. Europe employs 120 people.", "It is owned by Tellin Corp.", "Its sales grew."],
        ["The Dept. of Parks & Rec. manages 14 playgrounds.", "The Rec. Center is on Elm Ave. North."],
        ["It closes at 5 p.m.", "Visitors leave by 6 p.m. ET on weekdays.", "It opens at 9 a.m. Monday to Friday."],
        ["J. A. Lund wrote it.", "A sequel came in Dec.", "It sold well."],
        ["It holds 12 oz. (340 g) of coffee.", "It weighs 2 lb.", "Shipping is free."],
        ["Max. Load is 5 kg.", "Buy the Nova Max.", "Stock is low."],
        ["See Art. 12 and Sec. 4.", "Wait 30 sec.", "5 lights come on."],
        ["No final full stop"],
    ],
)
def test_sentences_end_where_a_reader_ends_them(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\n\n"])
def test_a_line_break_ends_a_sentence(line_break):
    assert split_sentences(f"Weight: 2 kg{line_break}Power: 45 W") == ["Weight: 2 kg", "Power: 45 W"]


def test_a_chinese_full_stop_ends_a_sentence():
    assert split_sentences("桥很长。它很新。") == ["桥很长。", "它很新。"]


@pytest.mark.parametrize("seed", range(3))
def test_the_sentences_of_any_text_hold_all_of_it_once_and_in_order(seed):
    for text in noise(seed, 200):
        kept = "".join(text[start:end] for start, end in sentence_spans(text))
        assert "".join(kept.split()) == "".join(text.split()), repr(text)
