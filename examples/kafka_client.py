"""Request a dream over Kafka and follow it: kafka_client.py IDENTITY TEMPLATE"""

import asyncio
import os
import sys

from dreamd.client import KafkaClient, RefusedError


async def main(identity_id: str, template_id: str) -> None:
    client = KafkaClient(
        os.environ["KAFKA"],
        workspace=os.environ.get("DREAMD_WORKSPACE", "default"),
        topic_prefix=os.environ.get("DREAMD_TOPIC_PREFIX", "dreamd"),
    )
    async with client, client.events() as events:
        dream = await client.request(identity_id=identity_id, template_id=template_id)
        async for event in events:
            if event.subject == dream.id and event.type == "dream.status-changed":
                print(event.data.dream.status)
                if event.data.dream.ended_at:
                    break


try:
    asyncio.run(main(*sys.argv[1:]))
except RefusedError as refusal:
    sys.exit(refusal.code)
