"""Follow a dream until it ends: subscribe.py DREAM_ID"""

import asyncio
import json
import os
import sys

from aiokafka import AIOKafkaConsumer


async def follow(dream_id: str) -> None:
    async with AIOKafkaConsumer(
        "dreamd.events", "dreamd.replies", bootstrap_servers=os.environ["KAFKA"], auto_offset_reset="earliest"
    ) as consumer:
        async for record in consumer:
            event = json.loads(record.value)
            if event.get("subject") != dream_id:
                continue
            if event["type"] == "command.rejected":
                sys.exit(event["data"]["error"]["message"])
            if event["type"] == "dream.status-changed":
                print(event["data"]["dream"]["status"])
                if event["data"]["dream"]["ended_at"]:
                    return


asyncio.run(follow(sys.argv[1]))
