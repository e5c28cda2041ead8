"""Moves messages from the outbox to Kafka."""

from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager

from dreamd.contracts.messages import CONTENT_TYPE
from dreamd.kafka.producer import Producer, Record
from dreamd.postgres import outbox
from dreamd.postgres.connection import Connection, lock_job
from dreamd.postgres.database import Database
from dreamd.runtime import metrics
from dreamd.runtime.loops import Alarm, forever, in_background
from dreamd.runtime.settings import Settings

_BATCH = 1000
_POLL_SECONDS = 1
_HEADERS = [("content-type", CONTENT_TYPE.encode())]


async def _send_oldest(conn: Connection, producer: Producer) -> int:
    # Two relays at once could deliver a dream's second event before its first. The lock is taken for each
    # batch, so that whichever process has just written can send, without waiting for another to notice.
    await lock_job(conn, "relay")
    unsent = await outbox.take_oldest(conn, _BATCH)
    if unsent:
        await producer.publish(
            [
                Record(topic, key.encode() if key else None, text.encode(), _HEADERS)
                for topic, key, text in unsent
            ]
        )
        metrics.MESSAGES_SENT.inc(len(unsent))
    return len(unsent)


@asynccontextmanager
async def relaying(settings: Settings, database: Database) -> AsyncIterator[Alarm]:
    """Ring the alarm after a commit that added messages."""
    alarm, producer = Alarm(), Producer(settings)

    async def step() -> None:
        await producer.connect()
        if await database.transact(_send_oldest, producer) < _BATCH:
            await alarm.wait(_POLL_SECONDS)

    async with aclosing(producer), in_background(forever("relay", step)):
        yield alarm
