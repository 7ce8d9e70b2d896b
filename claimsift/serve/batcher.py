"""Requests that arrive together are worked on together."""

import asyncio
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from claimsift.errors import ClaimsiftError

Item = TypeVar("Item")
Result = TypeVar("Result")


class BusyError(ClaimsiftError):
    """The queue is full."""


class Batcher(Generic[Item, Result]):
    """Runs one batch at a time, in a thread. What arrives meanwhile is the next, so a lone item never waits."""

    def __init__(self, work: Callable[[list[Item]], Iterable[Result]], batch_size: int, max_queue: int) -> None:
        self._work, self._batch_size, self._max_queue = work, batch_size, max_queue
        self._waiting: dict[asyncio.Future[Result], Item] = {}
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, item: Item) -> Result:
        if len(self._waiting) >= self._max_queue:
            raise BusyError(f"The queue is full, with {self._max_queue:,} waiting. Try again shortly.")
        reply: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting[reply] = item
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        try:
            return await reply
        finally:
            self._waiting.pop(reply, None)  # a cancelled call gives up its place

    async def _drain(self) -> None:
        while replies := list(self._waiting)[: self._batch_size]:
            items = [self._waiting.pop(reply) for reply in replies]
            try:
                results = await asyncio.to_thread(self._run, items)
                for reply, result in zip(replies, results, strict=True):
                    if not reply.done():
                        reply.set_result(result)
            except Exception as error:
                for reply in replies:
                    if not reply.done():
                        reply.set_exception(error)

    def _run(self, items: list[Item]) -> list[Result]:
        return list(self._work(items))
