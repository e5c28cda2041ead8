"""Making our topics, and asking whether the broker answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import get_args

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.errors import NoError, TopicAlreadyExistsError, for_code

from dreamd.contracts.messages import Topic, topic_name
from dreamd.kafka.connection import client_options, deadline, try_to_close
from dreamd.kafka.diagnosis import explained
from dreamd.runtime.loops import despite_outages
from dreamd.runtime.settings import Settings

# Shorter than commands are remembered, so that rereading the whole topic repeats no effect.
_COMMAND_RETENTION = {"retention.ms": str(7 * 24 * 3600 * 1000)}


@asynccontextmanager
async def admin_client(settings: Settings) -> AsyncIterator[AIOKafkaAdminClient]:
    """For a few quick calls: all of them share one deadline."""
    admin = AIOKafkaAdminClient(**client_options(settings))
    try:
        async with explained(settings), deadline():
            await admin.start()
            yield admin
    finally:
        await try_to_close(admin.close())


async def probe(settings: Settings) -> None:
    async with admin_client(settings) as admin:
        await admin.describe_cluster()


async def ensure_topics(settings: Settings) -> None:
    """Waits for the broker. Topics that exist are left as they are, so an operator may make them first."""
    await despite_outages("topics", lambda: _create_missing(settings))


async def _create_missing(settings: Settings) -> None:
    async with admin_client(settings) as admin:
        existing = set(await admin.list_topics())
        replicas = settings.kafka_replication_factor or min(
            3, len((await admin.describe_cluster())["brokers"])
        )
        missing = [
            NewTopic(
                name,
                settings.kafka_partitions,
                replicas,
                topic_configs=_COMMAND_RETENTION if topic == "commands" else {},
            )
            for topic in get_args(Topic)
            if (name := topic_name(settings.topic_prefix, topic)) not in existing
        ]
        if not missing:
            return
        # The call itself does not raise for one topic's error.
        for name, code, *detail in (await admin.create_topics(missing)).topic_errors:
            if (error := for_code(code)) not in (NoError, TopicAlreadyExistsError):
                raise error(name, *detail)
