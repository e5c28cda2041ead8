"""A store's files. Their text is kept once for each workspace, by hash. Writers hold the store's lock."""

import hashlib
import json
from collections.abc import Collection, Iterable, Sequence

import asyncpg

from dreamd.contracts.pages import Page
from dreamd.contracts.stores import Memory, MemoryQuery, MemorySummary
from dreamd.postgres.connection import Connection, columns
from dreamd.postgres.paging import Where, page_by_id

_FIELDS = """m.id, m.store_id AS memory_store_id, m.path, m.size AS content_size_bytes,
             encode(m.sha256, 'hex') AS content_sha256, m.metadata, m.created_at, m.updated_at"""
_SUMMARY = f"SELECT {_FIELDS} FROM memories m"
_WHOLE = f"SELECT {_FIELDS}, c.content FROM memories m JOIN contents c USING (workspace, sha256)"


def digest(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()


def _summary_of(row: asyncpg.Record) -> MemorySummary:
    return MemorySummary(**{**row, "metadata": json.loads(row["metadata"])})


def _memory_of(row: asyncpg.Record) -> Memory:
    return Memory(**{**row, "metadata": json.loads(row["metadata"])})


async def by_id(conn: Connection, store_id: str, memory_id: str) -> Memory | None:
    row = await conn.fetchrow(f"{_WHOLE} WHERE store_id = $1 AND id = $2", store_id, memory_id)
    return _memory_of(row) if row else None


async def by_path(conn: Connection, store_id: str, path: str) -> Memory | None:
    row = await conn.fetchrow(f"{_WHOLE} WHERE store_id = $1 AND path = $2", store_id, path)
    return _memory_of(row) if row else None


async def all_of(conn: Connection, store_id: str) -> dict[str, Memory]:
    """By path."""
    rows = await conn.fetch(f"{_WHOLE} WHERE store_id = $1 ORDER BY path", store_id)
    return {row["path"]: _memory_of(row) for row in rows}


def _listed(store_id: str | None, query: MemoryQuery) -> Where:
    return (
        Where().add("store_id = {}", store_id or "").add("starts_with(path, {})", query.path_prefix or None)
    )


async def summaries(conn: Connection, store_id: str, query: MemoryQuery) -> Page[MemorySummary]:
    return await page_by_id(conn, _SUMMARY, "id", _listed(store_id, query), query, _summary_of)


async def page(conn: Connection, store_id: str | None, query: MemoryQuery) -> Page[Memory]:
    """With contents. Empty if there is no store."""
    return await page_by_id(conn, _WHOLE, "id", _listed(store_id, query), query, _memory_of)


async def save(
    conn: Connection, workspace: str, store_id: str, memories: Iterable[Memory], stored: Collection[str] = ()
) -> None:
    """Insert or overwrite, by path. Text whose hash is in `stored` is not sent again."""
    memories = list(memories)
    if not memories:
        return
    if texts := {m.content_sha256: m.content for m in memories if m.content_sha256 not in stored}:
        await conn.execute(
            """INSERT INTO contents SELECT $1, decode(sha256, 'hex'), content
               FROM unnest($2::text[], $3::text[]) t (sha256, content) ON CONFLICT DO NOTHING""",
            workspace,
            *columns(sorted(texts.items())),
        )
    await conn.execute(
        """INSERT INTO memories (store_id, workspace, id, path, sha256, size, metadata, created_at, updated_at)
           SELECT $1, $2, * FROM unnest($3::text[], $4::text[], $5::bytea[], $6::int[], $7::jsonb[],
                                        $8::timestamptz[], $9::timestamptz[])
           ON CONFLICT (store_id, path) DO UPDATE SET (sha256, size, metadata, updated_at) =
               (excluded.sha256, excluded.size, excluded.metadata, excluded.updated_at)""",
        store_id,
        workspace,
        *columns(
            (
                memory.id,
                memory.path,
                bytes.fromhex(memory.content_sha256),
                memory.content_size_bytes,
                json.dumps(memory.metadata),
                memory.created_at,
                memory.updated_at,
            )
            for memory in memories
        ),
    )


async def copy(conn: Connection, from_to: Sequence[tuple[str, str]]) -> None:
    """Copies rows, not text."""
    await conn.execute(
        """INSERT INTO memories
           SELECT c.target, id, path, workspace, sha256, size, metadata, created_at, updated_at
           FROM unnest($1::text[], $2::text[]) c (source, target) JOIN memories ON store_id = c.source""",
        *columns(from_to),
    )


async def delete(conn: Connection, store_id: str, paths: Collection[str]) -> None:
    if paths:
        await conn.execute("DELETE FROM memories WHERE store_id = $1 AND path = ANY($2)", store_id, paths)


async def delete_all(conn: Connection, store_ids: Collection[str]) -> set[str]:
    """Returns the hashes that they had."""
    query = "DELETE FROM memories WHERE store_id = ANY($1) RETURNING encode(sha256, 'hex')"
    return {sha256 for (sha256,) in await conn.fetch(query, store_ids)}


async def erase_unused(conn: Connection, workspace: str, hashes: Collection[str]) -> None:
    """Delete those of these texts that no store has any more.

    Without the lock, the last two users of a text could let go of it at once, each still seeing the other.
    """
    if not hashes:
        return
    these = "FROM contents c WHERE workspace = $1 AND sha256 = ANY($2)"
    keys = [bytes.fromhex(sha256) for sha256 in hashes]
    await conn.execute(f"SELECT {these} ORDER BY sha256 FOR NO KEY UPDATE", workspace, keys)
    await conn.execute(
        f"DELETE {these} AND NOT EXISTS (SELECT FROM memories WHERE sha256 = c.sha256 AND workspace = $1)",
        workspace,
        keys,
    )
