"""Waiting for a condition, never for a length of time."""

import asyncio
import inspect
import time

# Wide, because it only bounds a failure: a passing test returns as soon as its condition holds.
PATIENCE_SECONDS = 60


async def eventually(probe, until=bool, *, seconds=None):
    """Call `probe` (plain or async) until `until(result)` holds, and return that result."""
    deadline = time.monotonic() + (seconds or PATIENCE_SECONDS)
    while True:
        result = probe()
        if inspect.isawaitable(result):
            result = await result
        if until(result):
            return result
        assert time.monotonic() < deadline, f"gave up waiting; the last result was {result!r}"
        await asyncio.sleep(0.02)
