"""The seeded choice of which rows to verify."""

import hashlib

from claimsift.records import Row


def is_sampled(row: Row, share: float, seed: int) -> bool:
    """Decided by the row's id, or else its text, so neither its place in the input nor the machine matters.

    With one seed, a larger share holds all the rows of a smaller one.
    """
    if share >= 1:
        return True
    identity = (row.answer, row.question, row.subject, row.claims) if row.id is None else str(row.id)
    digest = hashlib.sha256(ascii((seed, identity)).encode()).digest()
    return int.from_bytes(digest[:8]) < share * 2**64
