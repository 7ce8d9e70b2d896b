"""Batches in which one bad item spoils no other. A user's own part may raise anything."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Answer = TypeVar("Answer")
Work = Callable[[Sequence[Item]], list[Answer]]

_PATIENCE = 4  # failures in a row that make an outage


def each(work: Work[Item, Answer], items: Sequence[Item]) -> list[Answer | Exception]:
    """Do the work as one batch. If that fails, do it item by item."""
    answers = _attempt(work, items)
    if not isinstance(answers, Exception):
        return list(answers)
    return [answers] if len(items) == 1 else [each(work, [item])[0] for item in items]


def each_unless_down(work: Work[Item, Answer], items: Sequence[Item], rows: Sequence[int]) -> list[Answer | Exception]:
    """Like `each`, for a service: row by row, then item by item, and no further once it fails whatever it is asked."""
    answers = _attempt(work, items)
    if not isinstance(answers, Exception):
        return list(answers)
    results: list[Answer | Exception] = [answers] * len(items)
    by_row = defaultdict(list)
    for number, row in enumerate(rows):
        by_row[row].append(number)
    parts = list(by_row.values()) if len(by_row) > 1 else [[number] for number in range(len(items))]
    random.Random(0).shuffle(parts)  # neighbours tend to fail for one reason
    failures = 0
    for part in parts if len(items) > 1 else []:
        own = each_unless_down(work, [items[n] for n in part], [rows[n] for n in part])
        for number, answer in zip(part, own, strict=True):
            results[number] = answer
        failures = failures + 1 if all(isinstance(answer, Exception) for answer in own) else 0
        if failures == _PATIENCE:
            break
    return results


def one_each(answers: Iterable[Answer], items: Sequence[object]) -> list[Answer]:
    """The answers as a list. Raises unless there is exactly one for each item."""
    listed = list(answers)
    if len(listed) != len(items):
        raise ValueError(f"it gave {len(listed)} results for {len(items)} inputs")
    return listed


def _attempt(work: Work[Item, Answer], items: Sequence[Item]) -> list[Answer] | Exception:
    try:
        return one_each(work(items), items) if items else []
    except Exception as error:
        return error
