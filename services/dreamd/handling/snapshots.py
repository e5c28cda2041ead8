"""A whole store in memory."""

from collections.abc import Mapping
from dataclasses import dataclass

from dreamd.consolidation.lineage import Lineage
from dreamd.contracts.stores import Memory
from dreamd.postgres import memories, stores
from dreamd.postgres.connection import Connection
from dreamd.postgres.stores import StoreHead


@dataclass(frozen=True)
class Snapshot:
    head: StoreHead
    memories: Mapping[str, Memory]
    lineage: Lineage

    @property
    def files(self) -> dict[str, str]:
        return {path: memory.content for path, memory in self.memories.items()}


async def snapshot_of(conn: Connection, head: StoreHead) -> Snapshot:
    """The store must be locked."""
    lineage = Lineage.model_validate_json(await stores.lineage(conn, head.id))
    return Snapshot(head, await memories.all_of(conn, head.id), lineage)
