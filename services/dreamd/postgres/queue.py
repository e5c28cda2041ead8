"""How much work waits, seen from the write side."""

from typing import NamedTuple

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


class Overall(NamedTuple):
    """Over all workspaces."""

    pending: int
    running: int
    # Running, or pending in a workspace that is not paused.
    runnable: int
    # Of a workspace that is not paused.
    oldest_pending_seconds: float
    oldest_unsent_seconds: float
    projection_lag_seconds: float
    live_workers: int


async def overall(conn: Connection) -> Overall:
    (row,) = await conn.fetch(
        f"""WITH waiting AS (
                SELECT p.*, EXISTS (SELECT FROM workspaces WHERE name = p.workspace AND paused) AS paused FROM (
                    SELECT workspace, count(*) AS dreams, min(seq) AS first FROM dreams
                    WHERE status = 'pending' GROUP BY workspace) p),
            running AS (SELECT count(*) AS dreams FROM dreams WHERE status = 'running')
            SELECT (SELECT coalesce(sum(dreams), 0)::bigint FROM waiting), dreams,
                   dreams + (SELECT coalesce(sum(dreams), 0)::bigint FROM waiting WHERE NOT paused),
                   (SELECT greatest(extract(epoch FROM now() - min(created_at)), 0)::float8 FROM waiting w
                    JOIN dreams d ON d.status = 'pending' AND d.workspace = w.workspace AND d.seq = w.first
                    WHERE NOT paused),
                   greatest((SELECT extract(epoch FROM now() - created_at)::float8 FROM outbox
                             ORDER BY seq LIMIT 1), 0),
                   greatest(({PROJECTION_LAG}), 0), ({LIVE_WORKERS})
            FROM running""",
        None,
    )
    return Overall(*row)


async def mark_projected(conn: Connection, lag_seconds: float) -> None:
    """Spare the next look the events that are projected. The margin is for transactions that commit late."""
    await conn.execute(
        """UPDATE log_marks SET reached = greatest(reached, now() - ($1::float8 + 5) * interval '1s')
           WHERE job = 'projection'""",
        lag_seconds,
    )
