"""Seeded text for fuzzing: words, figures, markup and stray characters in any order."""

import random

PIECES = (
    "the The a an it It its they and or but with without no not is are has have weighs which that of in for to from "
    "by per up between than about under at least Brisa K4 Pro motor steel great Dr. e.g. May March one twenty hundred "
    "million half 0 1 2.5 1,000 1.000,5 007 1/2 1/0 3:2 1e999 2023 2023-02-30 31 99999999999999999999 -4 5.3.1 IP68 "
    "kg g mm in °C °F % $ € x × ½ ² ٣ ５ . . , , ; : ! ? ... - – — ( ) [ ] [1] { } \" ' 's ** * _ ` # | |---| > + / \\ "
    "<b> </b> <li> <td> <tr> <table> <br> < <!-- &amp; &#0; &nbsp; https://a.example/1 İ ß ﬁ 桥。 🔥"
).split() + ["\n", "\n\n", "\n- ", "\n1. ", "\r\n", "\t", "\0", "\u200b", "\u0301", "\u2028", "\u00a0"]


def noise(seed, count):
    rng = random.Random(seed)
    for _ in range(count):
        yield "".join(rng.choice(PIECES) + rng.choice(["", " ", " ", " "]) for _ in range(rng.randint(1, 30)))
