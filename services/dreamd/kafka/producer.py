"""The one producer."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import NamedTuple

from aiokafka import AIOKafkaProducer
from aiokafka.partitioner import murmur2
from aiokafka.producer.message_accumulator import BatchBuilder

from dreamd.contracts.messages import Topic, topic_name
from dreamd.kafka.connection import client_options, deadline, try_to_close
from dreamd.runtime.settings import Settings


class Record(NamedTuple):
    topic: Topic
    key: bytes | None
    value: bytes | None
    headers: list[tuple[str, bytes]]


# A dream's messages share their key, and tend to come together.
_hash = lru_cache(maxsize=1024)(murmur2)


def _batches(producer: AIOKafkaProducer, records: Sequence[Record]) -> Iterator[BatchBuilder]:
    """Sending records one by one costs several times as much. An empty batch takes a record of any size."""
    batch = producer.create_batch()
    for _, key, value, headers in records:
        while batch.append(timestamp=None, key=key, value=value, headers=headers) is None:
            yield batch
            batch = producer.create_batch()
    yield batch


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
                for (topic, partition), some in (await self._by_partition(producer, records)).items():
                    for batch in _batches(producer, some):
                        sent.append(await producer.send_batch(batch, topic, partition=partition))
                await asyncio.gather(*sent)
            finally:
                # Or asyncio would log an error for each one that fails from here on.
                for delivery in sent:
                    delivery.cancel()

    async def _by_partition(
        self, producer: AIOKafkaProducer, records: Sequence[Record]
    ) -> dict[tuple[str, int], list[Record]]:
        topics = {record.topic for record in records}
        names = {topic: topic_name(self._settings.topic_prefix, topic) for topic in topics}
        counts = {topic: len(await producer.partitions_for(name)) for topic, name in names.items()}
        groups = defaultdict(list)
        for record in records:
            # As Kafka's Java client chooses.
            partition = (_hash(record.key or b"") & 0x7FFFFFFF) % counts[record.topic]
            groups[names[record.topic], partition].append(record)
        return groups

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
