"""What every query module shares."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar

import asyncpg

if TYPE_CHECKING:
    Connection: TypeAlias = asyncpg.pool.PoolConnectionProxy[asyncpg.Record]
else:
    Connection = asyncpg.pool.PoolConnectionProxy

T = TypeVar("T")

# Advisory locks have two numbers. The first says what kind of thing the second names.
_JOB, _NAME = 0x64726D01, 0x64726D02

# KEY SHARE only keeps the row from being erased, and NO KEY UPDATE only keeps other writers out.
# So a request for a dream never waits for a write, and no dream is created on what is being erased.
RowLock = Literal["KEY SHARE", "NO KEY UPDATE", "NO KEY UPDATE SKIP LOCKED", "UPDATE"]
Job = Literal["migrate", "relay", "retention"]


async def lock_job(conn: Connection, job: Job) -> None:
    """Wait until no other replica does this job. Held until the transaction ends."""
    await conn.execute("SELECT pg_advisory_xact_lock($1, hashtext($2))", _JOB, job)


async def lock_names(conn: Connection, names: Sequence[str]) -> None:
    """Lock things that may have no row yet, in an order that all callers share."""
    await conn.execute(
        """SELECT count(pg_advisory_xact_lock($1, key))
           FROM (SELECT DISTINCT hashtext(name) AS key FROM unnest($2::text[]) name ORDER BY 1) keys""",
        _NAME,
        names,
    )


async def in_thread(conn: Connection, work: Callable[[], T]) -> T:
    """Compute inside a transaction. Postgres ends an idle one, so it is shown that we are not frozen."""
    result = asyncio.ensure_future(asyncio.to_thread(work))
    try:
        while not (await asyncio.wait([result], timeout=0.25))[0]:
            await conn.execute("SELECT")
        return result.result()
    finally:
        result.cancel()


def columns(rows: Iterable[Sequence[Any]]) -> list[tuple[Any, ...]]:
    """Rows as one array a column, for `unnest`. There must be at least one row."""
    return list(zip(*rows, strict=True))
