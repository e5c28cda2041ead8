"""Keeps an async context manager open in a task of its own.

Pytest sets a fixture up and tears it down in different tasks, which a task group does not allow.
"""

import asyncio
from concurrent.futures import Future


class Background:
    def __init__(self, context):
        self._context = context
        self._entered = Future()
        self._stopping = Future()

    async def start(self, *, own_loop=False):
        """Enter the context and return its value. On its own loop it can freeze while the test goes on."""
        hold = asyncio.to_thread(asyncio.run, self._hold()) if own_loop else self._hold()
        self._task = asyncio.create_task(hold)
        entered = asyncio.wrap_future(self._entered)
        await asyncio.wait([entered, self._task], return_when=asyncio.FIRST_COMPLETED)
        if self._task.done():
            self._task.result()
        return await entered

    async def stop(self):
        if not self._stopping.done():
            self._stopping.set_result(None)
            await self._task

    async def _hold(self):
        async with self._context as value:
            self._entered.set_result(value)
            await asyncio.shield(asyncio.wrap_future(self._stopping))
