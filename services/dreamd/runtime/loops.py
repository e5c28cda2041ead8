"""Background loops that outlive any failure."""

import asyncio
import random
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import structlog

from dreamd.runtime import metrics
from dreamd.runtime.logs import describe

T = TypeVar("T")
log = structlog.get_logger()

_FIRST_PAUSE_SECONDS = 0.1
_LONGEST_PAUSE_SECONDS = 3.0


class Outage(Exception):
    """Postgres or Kafka did not answer. The same work may succeed later; the message is safe to log."""

    @classmethod
    def of(cls, system: str, error: BaseException) -> "Outage":
        return cls(f"{system}: {describe(error)}")


async def despite_outages(name: str, attempt: Callable[[], Awaitable[T]]) -> T:
    """Try until it works, however long that takes. Other errors pass through."""
    pause = _FIRST_PAUSE_SECONDS
    while True:
        try:
            return await attempt()
        except Outage as outage:
            log.warning("waiting out an outage", loop=name, error=str(outage))
            metrics.RETRIES.labels(name).inc()
        await asyncio.sleep(pause * random.uniform(0.5, 1))
        pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)


async def forever(name: str, step: Callable[[], Awaitable[object]]) -> None:
    """Repeat a step, which does its own waiting. A step that failed is tried again, never skipped."""
    task = asyncio.current_task()
    # A library that is closing a connection can swallow a cancellation.
    while task and not task.cancelling():
        try:
            await despite_outages(name, step)
        except (Exception, asyncio.CancelledError) as error:
            # A library can also let out the cancellation of a task of its own, which is no order to stop.
            if isinstance(error, asyncio.CancelledError) and task.cancelling():
                raise
            log.exception("unexpected error", loop=name)
            metrics.RETRIES.labels(name).inc()
            await asyncio.sleep(_LONGEST_PAUSE_SECONDS)


async def stop(*tasks: asyncio.Task[Any]) -> None:
    """Cancel tasks and wait until they have ended."""
    waiting = set(tasks)
    while waiting:
        for task in waiting:
            task.cancel()
        _, waiting = await asyncio.wait(waiting, timeout=5)


@asynccontextmanager
async def in_background(*loops: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        yield
    finally:
        await stop(*tasks)


class Alarm:
    """Wakes a loop early. A ring that comes while the loop works is kept for its next wait."""

    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def ring(self) -> None:
        self._rung.set()

    async def wait(self, seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._rung.wait()
        self._rung.clear()
