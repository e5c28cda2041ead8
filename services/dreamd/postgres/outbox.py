"""Messages that wait for the broker. A row is deleted once it is acknowledged."""

from collections.abc import Sequence
from typing import NamedTuple

from dreamd.contracts.messages import Topic
from dreamd.postgres.connection import Connection, columns


class Unsent(NamedTuple):
    topic: Topic
    key: str | None
    message: str


async def add(conn: Connection, messages: Sequence[Unsent]) -> None:
    if messages:
        await conn.execute(
            "INSERT INTO outbox (topic, key, message) SELECT * FROM unnest($1::text[], $2::text[], $3::text[])",
            *columns(messages),
        )


async def take_oldest(conn: Connection, limit: int) -> list[Unsent]:
    """Commit only once the broker has them. No cursor is kept: it would skip a row that commits late."""
    # A crash that loses this commit only sends them again, so it need not wait for the disk.
    rows = await conn.fetch(
        """WITH taken AS (
               DELETE FROM outbox WHERE seq = ANY(ARRAY(SELECT seq FROM outbox ORDER BY seq LIMIT $1))
               RETURNING *)
           SELECT topic, key, message FROM taken, set_config('synchronous_commit', 'off', true) ORDER BY seq""",
        limit,
    )
    return [Unsent(*row) for row in rows]
