"""Applies the retention settings, in short transactions."""

from datetime import timedelta

from dreamd.handling import deletion
from dreamd.postgres import retention
from dreamd.postgres.connection import Connection, lock_job
from dreamd.postgres.database import Database
from dreamd.runtime.settings import Settings

_ROWS = 5000
_ERASURES = 50


async def _prune_rows(conn: Connection, settings: Settings) -> bool:
    await lock_job(conn, "retention")
    commands = timedelta(days=settings.command_retention_days)
    counts = [
        await retention.prune_events(conn, timedelta(days=settings.event_retention_days), _ROWS),
        await retention.prune(conn, "commands", commands, _ROWS),
        await retention.prune(conn, "early_cancels", commands, _ROWS),
        await retention.prune(conn, "saved_replies", timedelta(hours=settings.reply_retention_hours), _ROWS),
        await retention.prune(conn, "model_cache", timedelta(days=settings.cache_retention_days), _ROWS),
    ]
    return max(counts) >= _ROWS


async def _erase_sessions(conn: Connection, settings: Settings) -> bool:
    if settings.session_retention_days is None:
        return False
    idle = await retention.idle_sessions(conn, timedelta(days=settings.session_retention_days), _ERASURES)
    await deletion.erase_sessions(conn, idle)
    return len(idle) == _ERASURES


async def _erase_stores(conn: Connection, settings: Settings) -> bool:
    if settings.superseded_store_retention_days is None:
        return False
    age = timedelta(days=settings.superseded_store_retention_days)
    superseded = await retention.superseded_stores(conn, age, _ERASURES)
    for workspace, store_id in superseded:
        await deletion.erase_stores(conn, workspace, [store_id])
    return len(superseded) == _ERASURES


async def apply_retention(settings: Settings, database: Database) -> None:
    """Each step says whether there is more."""
    for step in (_prune_rows, _erase_sessions, _erase_stores):
        while await database.transact(step, settings):
            pass
