"""Look a dream up over HTTP, and count all dreams in SQL: query.py DREAM_ID"""

import asyncio
import os
import sys

import asyncpg
import httpx


def show(dream_id: str) -> None:
    url = f"{os.environ['DREAMD_URL']}/api/v1/forward/dreams/{dream_id}"
    headers = {"authorization": f"Bearer {os.environ['DREAMD_API_KEY']}"}
    dream = httpx.get(url, headers=headers).raise_for_status().json()
    print(dream["status"], dream["outputs"])


async def count() -> None:
    connection = await asyncpg.connect(os.environ["DATABASE_URL"])
    query = "SELECT status, count(*) FROM read_model WHERE workspace = 'default' GROUP BY status"
    for status, dreams in await connection.fetch(query):
        print(dreams, status)
    await connection.close()


show(sys.argv[1])
asyncio.run(count())
