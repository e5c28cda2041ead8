"""A loopback proxy in front of Postgres that can cut a connection at its commit."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager, suppress

from dreamd.embedded.ports import LOOPBACK

# The simple-query message with which asyncpg ends a transaction.
_COMMIT = b"Q\x00\x00\x00\x0cCOMMIT;\x00"


class Proxy:
    def __init__(self, upstream_port):
        self.port = None
        # For each coming commit: "before" loses the commit, and "after" loses only its answer.
        self.cuts = deque()
        self._upstream_port = upstream_port
        self._writers = set()

    @asynccontextmanager
    async def listening(self):
        server = await asyncio.start_server(self._serve, LOOPBACK, 0)
        self.port = server.sockets[0].getsockname()[1]
        try:
            yield self
        finally:
            server.close()
            for writer in self._writers:
                writer.close()

    async def _serve(self, from_client, to_client):
        try:
            from_server, to_server = await asyncio.open_connection(LOOPBACK, self._upstream_port)
        except OSError:
            to_client.close()
            return
        lose_answer = False

        def passes_up(data):
            nonlocal lose_answer
            if self.cuts and _COMMIT in data:
                lose_answer = self.cuts.popleft() == "after"
                return lose_answer
            return True

        await asyncio.gather(
            self._pump(from_client, to_server, passes_up),
            self._pump(from_server, to_client, lambda _: not lose_answer),
        )

    async def _pump(self, reader, writer, passes):
        """Closing one side ends the other pump too."""
        self._writers.add(writer)
        with suppress(OSError):
            while (data := await reader.read(2**16)) and passes(data) and not writer.is_closing():
                writer.write(data)
                await writer.drain()
        writer.close()
        self._writers.discard(writer)
