"""A frozen process holds no lock, and a busy one keeps its transaction."""

import asyncio
import threading

import pytest

from dreamd.postgres.connection import in_thread, lock_job
from dreamd.postgres.database import open_database
from dreamd.runtime.loops import Outage
from dreamd.runtime.settings import Settings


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
