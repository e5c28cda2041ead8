"""Each dream's report, with what it takes to undo its changes."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from dreamd.contracts.report import Report
from dreamd.postgres.connection import Connection, columns


class StoredReport(NamedTuple):
    dream_id: str
    output_store_id: str | None
    report: Report
    # By change. None once the text was erased.
    undo_hints: Mapping[str, Any] | None


async def save(conn: Connection, reports: Sequence[StoredReport]) -> None:
    await conn.execute(
        """INSERT INTO reports SELECT * FROM unnest($1::text[], $2::text[], $3::text[], $4::int[], $5::text[])
           ON CONFLICT (dream_id) DO UPDATE SET report = excluded.report, undo_hints = excluded.undo_hints""",
        *columns(
            (
                stored.dream_id,
                stored.output_store_id,
                stored.report.model_dump_json(),
                len(stored.report.changes),
                None if stored.undo_hints is None else json.dumps(stored.undo_hints, ensure_ascii=False),
            )
            for stored in reports
        ),
    )


async def get(conn: Connection, dream_id: str) -> Report | None:
    report = await conn.fetchval("SELECT report FROM reports WHERE dream_id = $1", dream_id)
    return Report.model_validate_json(report) if report else None


async def lock(conn: Connection, dream_id: str) -> StoredReport | None:
    row = await conn.fetchrow("SELECT * FROM reports WHERE dream_id = $1 FOR UPDATE", dream_id)
    if row is None:
        return None
    hints = json.loads(row["undo_hints"]) if row["undo_hints"] else None
    return StoredReport(dream_id, row["output_store_id"], Report.model_validate_json(row["report"]), hints)


async def makers_of(conn: Connection, store_ids: Collection[str]) -> list[str]:
    """The dreams that have one of these as their output."""
    query = "SELECT dream_id FROM reports WHERE output_store_id = ANY($1)"
    return [row["dream_id"] for row in await conn.fetch(query, store_ids)]
