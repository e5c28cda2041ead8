"""No-op workflows on a DBOS queue: run_dbos.py DATABASE_URL POLL_SECONDS"""

import asyncio
import sys
import time

import sqlalchemy
from dbos import DBOS, DBOSClient
from orders import obey

URL, POLL_SECONDS = sys.argv[1], float(sys.argv[2])
BATCH = 500

DBOS(config={"name": "bench", "system_database_url": URL, "log_level": "ERROR", "application_version": "1"})


@DBOS.workflow()
def nothing() -> None:
    pass


DBOS.launch()
queue = DBOS.register_queue("jobs", polling_interval_sec=POLL_SECONDS)
client = DBOSClient(system_database_url=URL)
engine = sqlalchemy.create_engine(URL.replace("postgresql://", "postgresql+psycopg://"))


def enqueue(count: int) -> None:
    for first in range(0, count, BATCH):
        with engine.begin() as connection:
            for _ in range(min(BATCH, count - first)):
                options = {"queue_name": "jobs", "workflow_name": "nothing", "app_version": "1"}
                client.enqueue_in_transaction(connection, options)


def one(_: int) -> float:
    started = time.perf_counter()
    queue.enqueue(nothing).get_result(polling_interval_sec=0.002)
    return time.perf_counter() - started


asyncio.run(obey(enqueue=lambda n: asyncio.to_thread(enqueue, n), one=lambda n: asyncio.to_thread(one, n)))
DBOS.destroy()
