"""The connection pool, and transactions that survive races."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager, suppress
from typing import Any, Concatenate, ParamSpec, TypeVar

import asyncpg

from dreamd.postgres.connection import Connection
from dreamd.postgres.migrate import migrate
from dreamd.postgres.stalls import end_stalled
from dreamd.runtime.loops import Outage, despite_outages, forever, in_background
from dreamd.runtime.settings import Settings

P = ParamSpec("P")
T = TypeVar("T")

CONNECT_SECONDS = 10
_QUERY_SECONDS = 120
_RACE_ATTEMPTS = 5

# Another transaction got there first. Run again, and ours sees what it did.
_LOST_RACE = (asyncpg.DeadlockDetectedError, asyncpg.UniqueViolationError, asyncpg.ForeignKeyViolationError)
# The statement is at fault, so waiting cannot help.
_OUR_FAULT = (
    *_LOST_RACE,
    asyncpg.DataError,
    asyncpg.IntegrityConstraintViolationError,
    asyncpg.ProgramLimitExceededError,
)


@contextmanager
def as_outage() -> Iterator[None]:
    try:
        yield
    except _OUR_FAULT:
        raise
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
        raise Outage.of("Postgres", error) from error


class Database:
    """Each method raises Outage when Postgres does not answer. A commit that does so may have happened."""

    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self._pool = pool

    @asynccontextmanager
    async def connection(self) -> AsyncIterator[Connection]:
        with as_outage():
            async with self._pool.acquire(timeout=CONNECT_SECONDS) as conn:
                yield conn

    async def read(
        self, query: Callable[Concatenate[Connection, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run with no transaction around it."""
        async with self.connection() as conn:
            return await query(conn, *args, **kwargs)

    async def transact(
        self, work: Callable[Concatenate[Connection, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run in one transaction. It may run more than once, so it must change nothing but the database."""

        async def attempt() -> T:
            async with self.connection() as conn, conn.transaction():
                return await work(conn, *args, **kwargs)

        for _ in range(_RACE_ATTEMPTS):
            with suppress(*_LOST_RACE):
                return await attempt()
        try:
            return await attempt()
        except asyncpg.DeadlockDetectedError as error:
            raise Outage.of("Postgres", error) from error

    async def probe(self) -> None:
        async with self.connection() as conn:
            await conn.execute("SELECT 1")


async def _keep_session(_: Any) -> None:
    """We leave no state on a connection, so the pool's reset would be a wasted round trip."""


async def _watch_for_stalls(database: Database, lease_seconds: float) -> None:
    async def step() -> None:
        await asyncio.sleep(lease_seconds / 3)
        await database.read(end_stalled, lease_seconds)

    await forever("stalls", step)


@asynccontextmanager
async def open_database(settings: Settings, *, service: bool = False) -> AsyncIterator[Database]:
    """Connect and migrate. A service also waits for Postgres to come up, and frees what frozen ones hold."""
    pool = await asyncpg.create_pool(
        settings.database_url,
        min_size=0,
        max_size=settings.database_pool_size,
        timeout=CONNECT_SECONDS,
        command_timeout=_QUERY_SECONDS,
        reset=_keep_session,
        server_settings={
            "application_name": "dreamd",
            "timezone": "UTC",
            # A frozen process must not hold its locks for longer than its leases.
            "idle_in_transaction_session_timeout": str(int(settings.lease_seconds * 1000)),
            # Every query is written for an index. A plan that was cached while a table was small
            # would otherwise go on scanning it through a burst that makes it large.
            "enable_seqscan": "off",
            "enable_hashjoin": "off",
            "enable_mergejoin": "off",
            # Unlike a plain index scan, it never marks dead entries, so it slows down on a queue.
            "enable_bitmapscan": "off",
            "jit": "off",
        },
    )
    database = Database(pool)
    try:
        async with AsyncExitStack() as exits:
            if service:
                await exits.enter_async_context(
                    in_background(_watch_for_stalls(database, settings.lease_seconds))
                )
                await despite_outages("migrate", lambda: database.transact(migrate))
            else:
                await database.transact(migrate)
            yield database
    finally:
        with suppress(TimeoutError, Outage), as_outage():
            await asyncio.wait_for(pool.close(), 3)
        pool.terminate()
