"""Wherever in a transaction a process freezes, the others get its locks."""

import asyncio

import asyncpg
import pytest

from dreamd.postgres.connection import lock_job
from dreamd.postgres.database import open_database
from dreamd.runtime.settings import Settings
from tests.harness.servers import run_sql
from tests.harness.waiting import eventually


async def between_statements(conn):
    return


async def between_preparing_a_statement_and_running_it(conn):
    await conn.prepare("SELECT 1")


async def while_a_large_result_arrives(conn):
    conn._transport.pause_reading()
    await conn.fetch("SELECT repeat('x', 1000000) FROM generate_series(1, 200)")


async def locks_held(url):
    query = """SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database
               WHERE locktype = 'advisory' AND datname = current_database()"""
    return len(await run_sql(url, query))


@pytest.mark.parametrize(
    "freeze",
    [between_statements, between_preparing_a_statement_and_running_it, while_a_large_result_arrives],
)
async def test_a_frozen_process_loses_its_locks(database_url, freeze):
    settings, locked = Settings(database_url=database_url, lease_seconds=1), asyncio.Event()

    async def lock_and_freeze(conn):
        transport = conn._transport
        await lock_job(conn, "relay")
        locked.set()
        try:
            await freeze(conn)
            await asyncio.Future()
        finally:
            transport.abort()

    async with open_database(settings) as frozen, open_database(settings, service=True):
        holder = asyncio.create_task(frozen.transact(lock_and_freeze))
        await locked.wait()

        await eventually(lambda: locks_held(database_url), lambda count: count == 0)

        assert not holder.done()
        holder.cancel()
        await asyncio.gather(holder, return_exceptions=True)


async def test_slow_statements_and_other_programs_are_left_alone(database_url):
    async def slowly(conn):
        await conn.execute("SELECT pg_sleep(3)")
        return await conn.fetchval("SELECT 'ours'")

    other = await asyncpg.connect(database_url)
    async with open_database(Settings(database_url=database_url, lease_seconds=1), service=True) as database:
        async with other.transaction():
            prepared = await other.prepare("SELECT 'theirs'")
            assert await database.transact(slowly) == "ours"
            assert await prepared.fetchval() == "theirs"
    await other.close()
