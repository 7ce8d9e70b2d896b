"""Examples, and a checker whose scores a test chooses."""

import json
from pathlib import Path

from claimsift.protocols import Score

EXAMPLES = Path(__file__).parents[2] / "examples" / "eval"


def save(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


class ByWord:
    """Gives a claim the score of the first of `scores` that it holds, and no support otherwise."""

    def __init__(self, **scores):
        self.scores, self.asked = scores, []

    def check(self, pairs):
        self.asked += pairs
        silent = Score(support=0, contradiction=0)
        return [next((score for word, score in self.scores.items() if word in claim), silent) for _, claim in pairs]


YES = Score(support=0.9, contradiction=0)
BROKEN = Score(error="The judge is down.")
