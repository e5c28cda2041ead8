"""Every dream's events, from which the read model is made."""

from collections.abc import Collection, Sequence

from dreamd.contracts.messages import EventRef
from dreamd.postgres.connection import Connection, columns


async def append(conn: Connection, events: Sequence[tuple[EventRef, str]]) -> None:
    await conn.execute(
        """INSERT INTO events (dream_id, version, id, event)
           SELECT * FROM unnest($1::text[], $2::int[], $3::text[], $4::json[])""",
        *columns((*ref, event) for ref, event in events),
    )


async def of_dream(conn: Connection, dream_id: str, after_version: int = 0) -> list[str]:
    query = "SELECT event FROM events WHERE dream_id = $1 AND version > $2 ORDER BY version"
    return [row["event"] for row in await conn.fetch(query, dream_id, after_version)]


async def latest(conn: Connection, dream_ids: Collection[str]) -> list[EventRef]:
    rows = await conn.fetch(
        """SELECT e.dream_id, e.version, e.id FROM dreams d
           JOIN events e ON e.dream_id = d.id AND e.version = d.version WHERE d.id = ANY($1)""",
        dream_ids,
    )
    return [EventRef(*row) for row in rows]
