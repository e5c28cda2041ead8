"""Finding all that is one person's, and blanking the dreams that stay."""

from collections.abc import Collection
from typing import NamedTuple

from dreamd.lifecycle.state import Pair
from dreamd.postgres.connection import Connection


class Belongings(NamedTuple):
    template_ids: list[str]
    store_ids: list[str]
    session_ids: list[str]
    dream_ids: list[str]

    def pairs(self, workspace: str, identity_id: str) -> list[Pair]:
        return [Pair(workspace, identity_id, template_id) for template_id in self.template_ids]


async def belongings(conn: Connection, workspace: str, identity_id: str) -> Belongings:
    """Deleted stores count too, since sessions and dreams on them may remain."""
    theirs = "workspace = $1 AND identity_id = $2"
    (row,) = await conn.fetch(
        f"""WITH owned AS (SELECT ARRAY(SELECT id FROM stores WHERE {theirs} ORDER BY id) AS ids)
            SELECT ARRAY(SELECT template_id FROM mounts WHERE {theirs} AND store_id IS NOT NULL ORDER BY 1), ids,
                   ARRAY(SELECT id FROM sessions WHERE {theirs}
                         UNION SELECT id FROM sessions WHERE store_id = ANY(ids) ORDER BY 1),
                   ARRAY(SELECT id FROM dreams WHERE {theirs}
                         UNION SELECT id FROM dreams WHERE store_id = ANY(ids) ORDER BY 1)
            FROM owned""",
        workspace,
        identity_id,
    )
    return Belongings(*row)


def _blanked(column: str, dream_at: str) -> str:
    return f"""jsonb_set({column}::jsonb #- '{{{dream_at}outputs,0,files_touched}}',
                         '{{{dream_at}instructions}}', '""', false)"""


async def blank_dreams(conn: Connection, dream_ids: Collection[str]) -> None:
    """Takes `instructions` and paths out of every copy but the read model's. The dreams must be locked."""
    for table, column, dream_at, id_column, column_type in (
        ("dreams", "dream", "", "id", "text"),
        ("events", "event", "data,dream,", "dream_id", "json"),
        ("commands", "reply", "data,dream,", "dream_id", "text"),
        ("outbox", "message", "data,dream,", "key", "text"),
    ):
        await conn.execute(
            f"UPDATE {table} SET {column} = {_blanked(column, dream_at)}::{column_type} WHERE {id_column} = ANY($1)",
            dream_ids,
        )
    await conn.execute("DELETE FROM reports WHERE dream_id = ANY($1)", dream_ids)
