import random
import threading
from concurrent.futures import ThreadPoolExecutor

from tokenizers import Tokenizer, models, pre_tokenizers

from claimsift.models.network import Card, Network, batches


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


def test_batches_run_side_by_side_in_so_many_lanes_and_come_back_in_order():
    tokenizer = Tokenizer(models.WordLevel({"word": 1}, "word"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    lengths = random.Random(0).sample(range(1, 40), 12)
    encodings = tokenizer.encode_batch(["word " * length for length in lengths])
    both_lanes, running, busiest = threading.Barrier(2, timeout=30), set(), []

    def count_tokens(feed):
        running.add(threading.get_ident())
        both_lanes.wait()
        busiest.append(len(running))
        running.remove(threading.get_ident())
        return feed["attention_mask"].sum(axis=1)

    card = Card(inputs=["attention_mask"], max_tokens=40, pad_id=0)
    network = Network(card, tokenizer, count_tokens, batch_tokens=1, lanes=2)
    with ThreadPoolExecutor(2) as callers:
        assert [list(counts) for counts in callers.map(network.run, [encodings] * 2)] == [lengths] * 2
    assert max(busiest) == 2
