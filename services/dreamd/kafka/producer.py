"""The one producer."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import NamedTuple

from aiokafka import AIOKafkaProducer

from dreamd.contracts.messages import Topic, topic_name
from dreamd.kafka.connection import client_options, deadline, try_to_close
from dreamd.runtime.settings import Settings


class Record(NamedTuple):
    topic: Topic
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes]]


class Producer:
    """Connects on first use. For one caller at a time."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._producer: AIOKafkaProducer | None = None

    async def publish(self, records: Sequence[Record]) -> None:
        """Returning proves that the broker has them all. After Outage, it may have some."""
        producer = await self.connect()
        sent: list[asyncio.Future[object]] = []
        async with self._closed_on_failure():
            try:
                for topic, key, value, headers in records:
                    name = topic_name(self._settings.topic_prefix, topic)
                    sent.append(await producer.send(name, value, key, headers=headers))
                await asyncio.gather(*sent)
            finally:
                # Or asyncio would log an error for each one that fails from here on.
                for delivery in sent:
                    delivery.cancel()

    async def connect(self) -> AIOKafkaProducer:
        if self._producer is None:
            self._producer = AIOKafkaProducer(
                **client_options(self._settings),
                acks="all",
                enable_idempotence=True,
                compression_type="lz4",
                max_batch_size=256 * 1024,
            )
            async with self._closed_on_failure():
                await self._producer.start()
        return self._producer

    @asynccontextmanager
    async def _closed_on_failure(self) -> AsyncIterator[None]:
        """A failed batch leaves a gap in the producer's sequence numbers, so the next needs a new one."""
        try:
            async with deadline():
                yield
        except BaseException:
            await self.aclose()
            raise

    async def aclose(self) -> None:
        """Drops what is unsent."""
        producer, self._producer = self._producer, None
        if producer is None:
            return
        # `stop()` would first wait, without end, for a dead broker to take the unsent records.
        producer._closed = True
        await try_to_close(producer._sender.close())
        await try_to_close(producer.client.close())
