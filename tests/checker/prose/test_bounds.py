import pytest

from claimsift.checker.prose.bounds import bounds_kept


@pytest.mark.parametrize(
    ("claim", "text", "kept"),
    [
        ("It has fewer than 780 rooms.", "It has 786 rooms.", [False]),
        ("It has more than 33 rooms.", "It has 33 rooms.", [False]),
        ("It has at least 33 rooms.", "It has 33 rooms.", [True]),
        ("It earned over $1.2 million.", "It earned $1,250,000.", [True]),
        ("It has over 100 rooms and under 20 staff.", "Its 25 staff run 300 rooms.", [True, False]),
        ("It has over 500 rooms.", "It has more than 500 rooms.", [True]),
        ("It has over 600 rooms.", "It has more than 500 rooms.", []),
        ("It had over 2000 guests in 1999.", "It opened in 1999.", []),
        ("It has over 600 rooms.", "It has 3 floors.", []),
        ("It has no more than 30 rooms.", "It has 25 rooms.", []),
    ],
)
def test_bounds(claim, text, kept):
    assert bounds_kept(claim, text) == kept
