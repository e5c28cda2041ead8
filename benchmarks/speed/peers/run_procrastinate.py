"""No-op Procrastinate jobs: run_procrastinate.py DATABASE_URL"""

import asyncio
import logging
import sys

import procrastinate
import uvloop
from orders import obey

BATCH = 500

# It warns of an app in the main module, which matters only to its own command line.
logging.getLogger("procrastinate").setLevel(logging.ERROR)

app = procrastinate.App(
    connector=procrastinate.PsycopgConnector(conninfo=sys.argv[1], min_size=4, max_size=10)
)


@app.task(name="nothing")
async def nothing() -> None:
    pass


async def enqueue(count: int) -> None:
    for first in range(0, count, BATCH):
        await nothing.batch_defer_async(*[{}] * min(BATCH, count - first))


async def main() -> None:
    async with app.open_async():
        if not await app.check_connection_async():
            await app.schema_manager.apply_schema_async()
        worker = asyncio.create_task(app.run_worker_async(concurrency=32, install_signal_handlers=False))
        await obey(enqueue=enqueue)
        worker.cancel()


uvloop.run(main())
