"""Ask for a dream over an agent's memory of one person: publish.py IDENTITY TEMPLATE"""

import asyncio
import json
import os
import sys
from uuid import uuid4

from aiokafka import AIOKafkaProducer


async def publish(identity: str, template: str) -> None:
    dream_id = f"drm_{uuid4().hex}"
    memory = {"type": "identity_template", "identity_id": identity, "template_id": template}
    command = {
        "specversion": "1.0",
        "id": uuid4().hex,
        "source": "my-agent",
        "type": "dream.requested",
        "subject": dream_id,
        "data": {"inputs": [memory]},
    }
    async with AIOKafkaProducer(bootstrap_servers=os.environ["KAFKA"], acks="all") as producer:
        await producer.send_and_wait("dreamd.commands", json.dumps(command).encode(), key=dream_id.encode())
    print(dream_id)


asyncio.run(publish(*sys.argv[1:]))
