"""Metrics of the whole installation. The projector has them because workers may be scaled to none."""

import asyncio
from functools import cache

from prometheus_client import REGISTRY, Gauge

from dreamd.postgres import queue
from dreamd.postgres.connection import Connection
from dreamd.postgres.database import Database
from dreamd.runtime import metrics

_REFRESH_SECONDS = 5


@cache
def _export(gauge: Gauge) -> None:
    """Once, and only when it has a value: a zero from a projector that is starting would scale workers down."""
    REGISTRY.register(gauge)


async def _measure(conn: Connection) -> queue.Overall:
    overall = await queue.overall(conn)
    await queue.mark_projected(conn, overall.projection_lag_seconds)
    return overall


async def refresh(database: Database) -> None:
    overall = await database.transact(_measure)
    for gauge, value in (
        (metrics.PENDING_DREAMS, overall.pending),
        (metrics.RUNNING_DREAMS, overall.running),
        (metrics.RUNNABLE_DREAMS, overall.runnable),
        (metrics.OLDEST_PENDING, overall.oldest_pending_seconds),
        (metrics.OLDEST_UNSENT, overall.oldest_unsent_seconds),
        (metrics.PROJECTION_LAG, overall.projection_lag_seconds),
        (metrics.LIVE_WORKERS, overall.live_workers),
    ):
        gauge.set(value)
        _export(gauge)
    await asyncio.sleep(_REFRESH_SECONDS)
