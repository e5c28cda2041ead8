"""What has outlived its use. Each call takes one bounded batch."""

from datetime import timedelta
from typing import Literal

from dreamd.postgres.connection import Connection

Expiring = Literal["commands", "early_cancels", "saved_replies", "model_cache"]


async def prune(conn: Connection, table: Expiring, age: timedelta, limit: int) -> int:
    status = await conn.execute(
        f"""DELETE FROM {table} WHERE ctid = ANY(ARRAY(
                SELECT ctid FROM {table} WHERE created_at < now() - $1::interval LIMIT $2 FOR UPDATE SKIP LOCKED))""",
        age,
        limit,
    )
    return int(status.removeprefix("DELETE "))


async def prune_events(conn: Connection, age: timedelta, limit: int) -> int:
    """An old event takes its dream's earlier ones with it, so the latest always stays. Returns how many it saw."""
    seen: int = await conn.fetchval(
        """WITH old AS MATERIALIZED (
               SELECT dream_id, version, created_at FROM events
               WHERE created_at > (SELECT reached FROM log_marks WHERE job = 'retention')
                 AND created_at < now() - $1::interval ORDER BY created_at FETCH FIRST ($2::int) ROWS WITH TIES),
           pruned AS (DELETE FROM events e USING old WHERE e.dream_id = old.dream_id AND e.version < old.version),
           marked AS (
               UPDATE log_marks SET reached = greatest(reached, (SELECT max(created_at) FROM old))
               WHERE job = 'retention')
           SELECT count(*) FROM old""",
        age,
        limit,
    )
    return seen


async def idle_sessions(conn: Connection, age: timedelta, limit: int) -> list[str]:
    """Locked, so that none grows meanwhile. One that a running dream has loaded is left for later."""
    rows = await conn.fetch(
        """SELECT id FROM sessions s WHERE updated_at < now() - $1::interval AND NOT EXISTS (
               SELECT FROM dream_sessions JOIN dreams d ON d.id = dream_id WHERE session_id = s.id AND ended_at IS NULL)
           LIMIT $2 FOR UPDATE SKIP LOCKED""",
        age,
        limit,
    )
    return [row["id"] for row in rows]


async def superseded_stores(conn: Connection, age: timedelta, limit: int) -> list[tuple[str, str]]:
    """As (workspace, id), and locked, so that none is put back meanwhile. Archiving a store keeps it."""
    rows = await conn.fetch(
        """SELECT workspace, id FROM stores s
           WHERE superseded_at < now() - $1::interval AND deleted_at IS NULL AND archived_at IS NULL
             AND NOT EXISTS (SELECT FROM dreams WHERE store_id = s.id AND ended_at IS NULL)
           LIMIT $2 FOR UPDATE SKIP LOCKED""",
        age,
        limit,
    )
    return [(workspace, store_id) for workspace, store_id in rows]
