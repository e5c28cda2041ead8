"""How the benchmark talks to a peer, which runs in its own environment: one line in, one line of JSON out."""

import asyncio
import json
import sys
from collections.abc import Awaitable, Callable


async def obey(**actions: Callable[[int], Awaitable[object]]) -> None:
    """Each line is an action's name and a number."""
    print(json.dumps("ready"), flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        name, number = line.split()
        print(json.dumps(await actions[name](int(number))), flush=True)
