"""A frozen process holds no lock, and a busy one keeps its transaction."""

import asyncio
import threading

import asyncpg
import pytest

from dreamd.postgres.connection import in_thread, lock_job
from dreamd.postgres.database import open_database
from dreamd.runtime.loops import Outage
from dreamd.runtime.settings import Settings
from tests.harness.servers import run_sql
from tests.harness.waiting import eventually


async def test_postgres_ends_a_silent_transaction_but_not_one_that_computes(database_url):
    silent_was_ended = threading.Event()

    async def compute(conn):
        await in_thread(conn, silent_was_ended.wait)
        return await conn.fetchval("SELECT 1")

    async with open_database(Settings(database_url=database_url, lease_seconds=3)) as database:
        computing = asyncio.create_task(database.transact(compute))

        async def fall_silent(conn):
            await lock_job(conn, "relay")
            try:
                await database.transact(lock_job, "relay")
            finally:
                silent_was_ended.set()

        with pytest.raises(Outage):
            await database.transact(fall_silent)
        assert await computing == 1


@pytest.fixture
async def watched(database_url):
    """One process's database, beside a service with little patience."""
    async with (
        open_database(Settings(database_url=database_url, lease_seconds=3600)) as database,
        open_database(Settings(database_url=database_url, lease_seconds=1), service=True),
    ):
        yield database


async def between_preparing_and_running(conn):
    await conn.prepare("SELECT 1")


async def while_a_large_result_arrives(conn):
    conn._transport.pause_reading()
    await conn.fetch("SELECT repeat('x', 1000000) FROM generate_series(1, 200)")


@pytest.mark.parametrize("freeze", [between_preparing_and_running, while_a_large_result_arrives])
async def test_a_process_that_froze_inside_a_statement_loses_its_locks(watched, database_url, freeze):
    locks = """SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database
               WHERE locktype = 'advisory' AND datname = current_database()"""
    locked = asyncio.Event()

    async def lock_and_freeze(conn):
        transport = conn._transport
        await lock_job(conn, "relay")
        locked.set()
        try:
            await freeze(conn)
            await asyncio.Future()
        finally:
            transport.abort()

    holder = asyncio.create_task(watched.transact(lock_and_freeze))
    await locked.wait()

    await eventually(lambda: run_sql(database_url, locks), lambda held: not held)

    assert not holder.done()
    holder.cancel()
    await asyncio.gather(holder, return_exceptions=True)


async def test_slow_statements_and_other_programs_are_left_alone(watched, database_url):
    other = await asyncpg.connect(database_url)
    theirs = await other.prepare("SELECT 'theirs'")

    ours = await watched.transact(lambda conn: conn.fetchval("SELECT 'ours' FROM pg_sleep(2)"))

    assert (ours, await theirs.fetchval()) == ("ours", "theirs")
    await other.close()
