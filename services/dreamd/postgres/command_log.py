"""What is remembered of Kafka commands: first replies, and cancels that overtook their request."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from dreamd.postgres.connection import Connection, columns


class Handled(NamedTuple):
    key: bytes
    dream_id: str | None
    reply: str


async def first_replies(conn: Connection, keys: Collection[bytes]) -> dict[bytes, Handled]:
    rows = await conn.fetch("SELECT key, dream_id, reply FROM commands WHERE key = ANY($1)", keys)
    return {row["key"]: Handled(*row) for row in rows}


async def remember(conn: Connection, handled: Sequence[Handled]) -> None:
    """Of two consumers with the same command, the later one fails here, runs again and finds the reply."""
    if handled:
        await conn.execute(
            "INSERT INTO commands (key, dream_id, reply) SELECT * FROM unnest($1::bytea[], $2::text[], $3::text[])",
            *columns(handled),
        )


async def early_cancels(conn: Connection, dream_ids: Collection[str]) -> set[tuple[str, str]]:
    """As (dream id, workspace)."""
    rows = await conn.fetch(
        "SELECT dream_id, workspace FROM early_cancels WHERE dream_id = ANY($1)", dream_ids
    )
    return {(dream_id, workspace) for dream_id, workspace in rows}


async def remember_early_cancel(conn: Connection, dream_id: str, workspace: str) -> None:
    await conn.execute(
        """INSERT INTO early_cancels VALUES ($1, $2)
           ON CONFLICT (dream_id, workspace) DO UPDATE SET created_at = now()""",
        dream_id,
        workspace,
    )
