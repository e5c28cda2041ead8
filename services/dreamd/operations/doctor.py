"""Says why dreams are stuck. It changes nothing, and goes on when one server is away."""

import asyncio

from dreamd.operations.database_checks import check_database
from dreamd.operations.findings import Finding
from dreamd.operations.kafka_checks import check_kafka
from dreamd.runtime.settings import Settings


async def examine(settings: Settings) -> list[Finding]:
    database, kafka = await asyncio.gather(check_database(settings), check_kafka(settings))
    return database + kafka
