"""How much work waits, seen from the write side."""

from dreamd.contracts.queue import Queue
from dreamd.postgres.connection import Connection

# Workers report at least every two seconds.
LIVE_WORKERS = "SELECT count(*) FROM workers WHERE seen_at > now() - interval '10s'"

# The age of the oldest event that the read model lacks, in workspace $1 or, if that is null, in any.
PROJECTION_LAG = """
    SELECT coalesce((
        SELECT extract(epoch FROM now() - e.created_at)::float8 FROM events e
        WHERE e.created_at >= (SELECT reached FROM log_marks WHERE job = 'projection')
          AND NOT EXISTS (SELECT FROM read_model r WHERE r.id = e.dream_id AND r.version >= e.version)
          AND ($1::text IS NULL OR EXISTS (SELECT FROM dreams WHERE id = e.dream_id AND workspace = $1))
        ORDER BY e.created_at LIMIT 1), 0)"""


async def of_workspace(conn: Connection, workspace: str) -> Queue:
    (row,) = await conn.fetch(
        f"""SELECT EXISTS (SELECT FROM workspaces WHERE name = $1 AND paused) AS paused,
               (SELECT count(*) FROM dreams WHERE workspace = $1 AND status = 'pending') AS pending,
               (SELECT count(*) FROM dreams WHERE workspace = $1 AND status = 'running') AS running,
               (SELECT created_at FROM dreams WHERE workspace = $1 AND status = 'pending'
                ORDER BY seq LIMIT 1) AS oldest_pending_at,
               ({LIVE_WORKERS}) AS live_workers,
               greatest(({PROJECTION_LAG}), 0) AS projection_lag_seconds""",
        workspace,
    )
    return Queue(**row)


async def set_paused(conn: Connection, workspace: str, paused: bool) -> None:
    await conn.execute(
        "INSERT INTO workspaces (name, paused) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET paused = $2",
        workspace,
        paused,
    )
