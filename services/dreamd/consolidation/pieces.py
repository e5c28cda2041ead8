"""Runs CPU work off the event loop, in pieces short enough for a cancel to stop it."""

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_PIECE_SECONDS = 0.1


async def in_pieces(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    results: list[Result] = []

    def piece() -> None:
        deadline = time.monotonic() + _PIECE_SECONDS
        while len(results) < len(items) and time.monotonic() < deadline:
            results.append(work(items[len(results)]))

    while len(results) < len(items):
        await asyncio.to_thread(piece)
    return results
