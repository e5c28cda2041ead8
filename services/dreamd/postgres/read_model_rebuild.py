"""Makes the read model equal the event log again, while it serves."""

from dreamd.postgres import event_log, read_model
from dreamd.postgres.connection import Connection
from dreamd.postgres.database import Database

_BATCH = 1000


async def _rebuild_after(conn: Connection, last_id: str) -> list[str]:
    # Locked, or text that is being erased could be copied back from the event as it was.
    rows = await conn.fetch(
        "SELECT id FROM dreams WHERE id > $1 ORDER BY id LIMIT $2 FOR KEY SHARE", last_id, _BATCH
    )
    dream_ids = [row["id"] for row in rows]
    await conn.execute(
        """DELETE FROM read_model r WHERE id > $1 AND ($2::text IS NULL OR id <= $2)
           AND NOT EXISTS (SELECT FROM dreams d WHERE d.id = r.id AND d.version >= r.version)""",
        last_id,
        dream_ids[-1] if dream_ids else None,
    )
    await read_model.project(conn, await event_log.latest(conn, dream_ids), repair=True)
    return dream_ids


async def rebuild(database: Database) -> int:
    """Returns the number of dreams. It needs no Kafka, and no row is missing at any moment."""
    count, last_id = 0, ""
    while dream_ids := await database.transact(_rebuild_after, last_id):
        count, last_id = count + len(dream_ids), dream_ids[-1]
    return count
