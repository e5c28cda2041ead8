"""The one consumer loop: at least once, and never stuck."""

import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.errors import CommitFailedError, IllegalStateError

from dreamd.contracts.messages import Topic, topic_name
from dreamd.kafka.batches import read_batches_safely
from dreamd.kafka.connection import client_options, deadline, try_to_close
from dreamd.runtime.loops import Outage, despite_outages, forever
from dreamd.runtime.settings import Settings

# Returning proves that the records' effects are committed. It may see a record again.
Handler = Callable[[Sequence[ConsumerRecord]], Awaitable[None]]

_BATCH = 500
_STALL_SECONDS = 5
# A commit waits for the broker's disk, so offsets are committed in a lull, or else this often.
_LULL_MS, _COMMIT_SECONDS = 50, 0.5


def group_name(settings: Settings, service: str) -> str:
    return f"{settings.topic_prefix}.{service}"


async def consume(settings: Settings, service: str, topic: Topic, handle: Handler) -> None:
    """Runs until cancelled. On any failure a new consumer starts from the last committed offsets."""

    async def until_failure() -> None:
        session_ms = int(settings.kafka_session_seconds * 1000)
        consumer = AIOKafkaConsumer(
            topic_name(settings.topic_prefix, topic),
            **client_options(settings),
            group_id=group_name(settings, service),
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(1000, session_ms // 3),
        )
        try:
            # Joining waits for a crashed member's session to end.
            async with deadline(3 * settings.kafka_session_seconds):
                await consumer.start()
            await _poll(consumer, service, handle)
        finally:
            await close_consumer(consumer)

    read_batches_safely()
    await forever(service, until_failure)


async def _poll(consumer: AIOKafkaConsumer, service: str, handle: Handler) -> None:
    quiet_since, was_behind = time.monotonic(), False
    handled: dict[TopicPartition, int] = {}
    commit_by = 0.0
    while True:
        async with deadline(60):
            batch = await consumer.getmany(timeout_ms=_LULL_MS if handled else 1000, max_records=_BATCH)
        if not handled:
            commit_by = time.monotonic() + _COMMIT_SECONDS
        if batch:
            records = [record for partition in batch.values() for record in partition]
            await despite_outages(service, lambda records=records: handle(records))  # type: ignore[misc]
            handled |= {part: read[-1].offset + 1 for part, read in batch.items()}
            quiet_since, was_behind = time.monotonic(), False
        elif time.monotonic() - quiet_since > _STALL_SECONDS:
            is_behind = await _is_behind(consumer)
            if was_behind and is_behind:
                raise Outage("Kafka: the consumer has lag and receives nothing")
            quiet_since, was_behind = time.monotonic(), is_behind
        if handled and (not batch or time.monotonic() > commit_by):
            async with deadline():
                # After a rebalance the partition's new owner reads these again, which is harmless.
                with suppress(CommitFailedError, IllegalStateError):
                    await consumer.commit(handled)
            handled = {}


async def _is_behind(consumer: AIOKafkaConsumer) -> bool:
    """A consumer can stay silent for good after a cluster restart, and polling alone cannot tell."""
    async with deadline():
        partitions = list(consumer.assignment())
        ends = await consumer.end_offsets(partitions) if partitions else {}
        with suppress(IllegalStateError):
            return any([await consumer.position(partition) < end for partition, end in ends.items()])
    return False


async def close_consumer(consumer: AIOKafkaConsumer) -> None:
    """Leave the group if the broker answers, so that the others take over at once."""
    if await try_to_close(consumer.stop(), 3):
        return
    # `stop()` gave up halfway or waits for a dead broker. Without this, its tasks would retry for ever.
    if coordinator := consumer._coordinator:
        for name in ("_coordination_task", "_heartbeat_task", "_commit_refresh_task"):
            if task := getattr(coordinator, name, None):
                task.cancel()
    if consumer._fetcher:
        await try_to_close(consumer._fetcher.close(), 1)
    await try_to_close(consumer._client.close())
