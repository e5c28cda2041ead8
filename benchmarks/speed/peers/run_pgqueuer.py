"""No-op PgQueuer jobs: run_pgqueuer.py DATABASE_URL"""

import asyncio
import sys

import asyncpg
import uvloop
from orders import obey
from pgqueuer import AsyncpgDriver, Job, Queries, QueueManager

BATCH = 500


async def main() -> None:
    producer = Queries(AsyncpgDriver(await asyncpg.connect(sys.argv[1])))
    if not await producer.has_table("pgqueuer"):
        await producer.install()
    manager = QueueManager(Queries(AsyncpgDriver(await asyncpg.connect(sys.argv[1]))))

    @manager.entrypoint("nothing")
    async def nothing(_: Job) -> None:
        pass

    async def enqueue(count: int) -> None:
        for first in range(0, count, BATCH):
            size = min(BATCH, count - first)
            await producer.enqueue(["nothing"] * size, [None] * size, [0] * size)

    worker = asyncio.create_task(manager.run(batch_size=100))
    await obey(enqueue=enqueue)
    worker.cancel()


uvloop.run(main())
