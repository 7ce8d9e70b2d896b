import asyncio
import threading
from random import Random

import pytest

from claimsift.serve.batcher import Batcher, BusyError


class Doubler:
    """Work that waits to be released, and fails on a negative number."""

    def __init__(self):
        self.batches, self.begun, self.released = [], threading.Event(), threading.Event()

    def __call__(self, numbers):
        self.batches.append(numbers)
        self.begun.set()
        assert self.released.wait(30)
        if min(numbers) < 0:
            raise ValueError("negative")
        return [2 * number for number in numbers]


def behind_a_running_batch(numbers, *, cancelled=(), batch_size=3, max_queue=10):
    """Submit the first number, and the rest while it is worked on. Returns the outcomes and the batches."""
    work = Doubler()

    async def scene():
        batcher = Batcher(work, batch_size, max_queue)
        calls = [asyncio.create_task(batcher.submit(numbers[0]))]
        await asyncio.to_thread(work.begun.wait)
        calls += [asyncio.create_task(batcher.submit(number)) for number in numbers[1:]]
        await asyncio.sleep(0)
        for place in cancelled:
            calls[place].cancel()
        await asyncio.sleep(0)
        work.released.set()
        outcomes = await asyncio.gather(*calls, return_exceptions=True)
        return [type(outcome) if isinstance(outcome, BaseException) else outcome for outcome in outcomes]

    return asyncio.run(scene()), work.batches


def test_what_arrives_during_a_batch_forms_the_next():
    assert behind_a_running_batch([1, 2, 3, 4, 5]) == ([2, 4, 6, 8, 10], [[1], [2, 3, 4], [5]])


def test_a_full_queue_refuses_only_the_latecomers():
    assert behind_a_running_batch([1, 2, 3, 4], max_queue=2) == ([2, 4, 6, BusyError], [[1], [2, 3]])


def test_a_failed_batch_does_not_stop_the_next():
    assert behind_a_running_batch([-1, 2]) == ([ValueError, 4], [[-1], [2]])


def test_a_cancelled_call_is_dropped_and_harms_no_other():
    outcomes, batches = behind_a_running_batch([1, 2, 3], cancelled=[0, 1])
    assert outcomes == [asyncio.CancelledError, asyncio.CancelledError, 6]
    assert batches == [[1], [3]]


@pytest.mark.parametrize("seed", range(5))
def test_each_caller_gets_its_own_result_once(seed):
    random, work = Random(seed), Doubler()
    work.released.set()
    batcher = Batcher(work, batch_size := random.randint(1, 8), max_queue=100)

    async def call(number):
        await asyncio.sleep(random.random() / 50)
        return await batcher.submit(number)

    async def scene():
        return await asyncio.gather(*map(call, range(100)))

    assert asyncio.run(scene()) == list(range(0, 200, 2))
    assert sorted(number for batch in work.batches for number in batch) == list(range(100))
    assert max(map(len, work.batches)) <= batch_size
