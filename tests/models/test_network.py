import random

from claimsift.models.network import batches


def test_batches_hold_each_text_once_within_the_budget_and_with_little_padding():
    seeded = random.Random(0)
    for _ in range(100):
        lengths = [seeded.randint(2, seeded.choice([40, 512])) for _ in range(seeded.randrange(80))]
        groups = list(batches(lengths, 400))
        assert sorted(i for group in groups for i in group) == list(range(len(lengths)))
        for group in groups:
            padded = len(group) * max(lengths[i] for i in group)
            assert len(group) == 1 or padded <= 400
            assert padded - sum(lengths[i] for i in group) <= 16
