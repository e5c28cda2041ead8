"""All that a platform needs: keep a customer's notes and conversation, dream, and load the result."""

import asyncio
import os

from dreamd.client import Client


async def main() -> None:
    pair = {"identity_id": "idn_42", "template_id": "tmpl_support"}
    async with Client(os.environ["DREAMD_URL"], os.environ["DREAMD_API_KEY"]) as dreamd:
        memory = dreamd.default_memory(**pair)
        await memory.put("about.md", "- Lives in Lisbon.\n")
        await dreamd.sessions.add([{"role": "user", "content": "I moved to Porto last week."}], **pair)
        dream = await dreamd.dreams.create(**pair)
        print((await dreamd.dreams.wait(dream.id)).status)
        print(await memory.load())


asyncio.run(main())
