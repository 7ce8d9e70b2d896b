"""Seeded policies that name no subject, each with a question and a chatbot's answer."""

import json
from pathlib import Path
from random import Random
from typing import NamedTuple

_PEOPLE = """drivers nurses tenants students pilots interns guests vendors teachers farmers editors miners cooks guards
dentists porters tailors brewers clerks divers""".split()
_THINGS = """parking laundry training housing luggage printing childcare catering storage transport insurance uniform
equipment library fuel postage translation cleaning heating software""".split()
_PLACES = "harbour airport campus factory hospital museum stadium quarry".split()
# How the policy says it, how an answer does, and the range of its figure.
_TERMS = [
    ("Requests must be filed at least {} days in advance.", "You need to ask {} days ahead.", 3, 40),
    ("The yearly allowance is capped at ${}.", "You can get up to ${} a year.", 200, 990),
    ("Approved sums are paid within {} working days.", "Payment takes at most {} working days.", 2, 30),
    ("Receipts must be kept for {} months.", "Hold on to your receipts for {} months.", 6, 36),
    ("A late claim is reduced by {}%.", "If you claim late, you lose {}%.", 5, 50),
    ("Staff become eligible after {} weeks of service.", "You qualify once you have worked {} weeks.", 4, 26),
]


class Policy(NamedTuple):
    page: str
    question: str
    answer: str


def policy(random: Random, number: int | None = None) -> Policy:
    """Policies with different numbers are on different topics."""
    topics = len(_PEOPLE) * len(_THINGS) * len(_PLACES)
    number = random.randrange(topics) if number is None else number * 7919 % topics
    people, thing = _PEOPLE[number % len(_PEOPLE)], _THINGS[number // len(_PEOPLE) % len(_THINGS)]
    topic = f"{thing} costs for {people} at the {_PLACES[number // (len(_PEOPLE) * len(_THINGS))]}"
    terms = [(rule, said, random.randint(low, high)) for rule, said, low, high in _TERMS]
    rules = " ".join(rule.format(value) for rule, _, value in terms)
    answer = " ".join(said.format(value + 2 * (random.random() < 0.2)) for _, said, value in random.sample(terms, 4))
    page = f"# Policy on {topic}\n\nThis policy sets out how we repay {topic}. {rules}\n"
    return Policy(page, f"What are the rules on {topic}?", answer)


def write_policies(folder: Path, count: int, rows: int, seed: int = 0) -> None:
    """Write folder/docs and folder/rows.jsonl. Policy number n is the same in a collection of any size."""
    (folder / "docs").mkdir(parents=True)
    policies = [policy(Random(f"{seed} {number}"), number) for number in range(count)]
    for number, each in enumerate(policies):
        (folder / "docs" / f"policy-{number:05}.md").write_text(each.page, encoding="utf-8")
    lines = (json.dumps({"question": each.question, "answer": each.answer}) + "\n" for each in policies[:rows])
    (folder / "rows.jsonl").write_text("".join(lines), encoding="utf-8")
