import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claimsift.checker.chunks import Cutter, shrink
from claimsift.checker.fusion import ScoreGrid, fuse
from claimsift.protocols import Score

texts = st.lists(st.sampled_from(["Lid", "oak", "2.5", ". ", "! ", " ", "\n", "壶。", "x" * 30]), max_size=40).map(
    "".join
)


def count_words(text):
    return len(text.split())


def test_sentences_are_packed_greedily_and_keep_their_line_breaks():
    assert Cutter().chunks("One two.\n\nThree four. Five six. Seven.", 4, count_words) == [
        "One two.\n\nThree four.",
        "Five six. Seven.",
    ]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(texts, st.integers(1, 8), st.integers(1, 40))
def test_chunks_fit_and_hold_the_whole_document_once(document, size, room):
    chunks = Cutter().chunks(document, size, count_words)
    pieces = [piece for chunk in chunks for piece in shrink(chunk, lambda text: len(text) <= room)]
    assert all(0 < len(piece) <= room and piece in document for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(document.split())


def grid(*rows):
    return ScoreGrid([], [], [[Score(support=s, contradiction=c) for s, c in row] for row in rows])


def test_support_is_the_worst_sentences_best_chunk():
    fused = fuse(grid([(0.9, None), (0.2, None)], [(0.1, None), (0.7, None)]))
    assert (fused.support, fused.contradiction) == (0.7, None)


def test_one_contradicted_sentence_is_enough_unless_another_chunk_supports_it():
    assert fuse(grid([(0.9, 0.0), (0.05, 0.9)])).contradiction == 0.9
    assert fuse(grid([(0.05, 0.9)], [(0.95, 0.0)])).contradiction == pytest.approx(0.05)


def test_a_failed_cell_fails_the_pair():
    assert fuse(ScoreGrid([], [], [[Score(support=1)], [Score(error="down")]])).error == "down"
