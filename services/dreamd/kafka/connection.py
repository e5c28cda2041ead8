"""What every Kafka client of ours shares. With the broker down, aiokafka waits without end; we never do."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from typing import Any

from aiokafka.errors import KafkaError
from aiokafka.helpers import create_ssl_context

from dreamd.runtime.loops import Outage
from dreamd.runtime.settings import Settings

DEADLINE_SECONDS = 10


def client_options(settings: Settings) -> dict[str, Any]:
    options: dict[str, Any] = {
        "bootstrap_servers": [server.strip() for server in settings.kafka_bootstrap_servers.split(",")],
        "client_id": "dreamd",
        "security_protocol": settings.kafka_security_protocol,
    }
    if settings.kafka_security_protocol.endswith("SSL"):
        options["ssl_context"] = create_ssl_context(
            cafile=settings.kafka_ssl_ca_file,
            certfile=settings.kafka_ssl_cert_file,
            keyfile=settings.kafka_ssl_key_file,
        )
    if settings.kafka_security_protocol.startswith("SASL"):
        password = settings.kafka_sasl_password
        options["sasl_mechanism"] = settings.kafka_sasl_mechanism
        options["sasl_plain_username"] = settings.kafka_sasl_username
        options["sasl_plain_password"] = password and password.get_secret_value()
    return options


@asynccontextmanager
async def deadline(seconds: float = DEADLINE_SECONDS) -> AsyncIterator[None]:
    """Turns the broker's errors, and its silence, into Outage."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except (KafkaError, OSError) as error:
        raise Outage.of("Kafka", error) from error


async def try_to_close(closing: Awaitable[object], seconds: float = 2) -> bool:
    """Whether it closed in time. It runs apart, because aiokafka lets its own tasks' cancellations escape."""
    task = asyncio.ensure_future(closing)
    try:
        await asyncio.wait([task], timeout=seconds)
        return task.done() and not task.cancelled() and not task.exception()
    finally:
        task.cancel()
