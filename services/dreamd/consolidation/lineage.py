"""What a store remembers of its own past. It holds fingerprints and times, never text."""

import hashlib
from collections.abc import Iterable
from datetime import datetime

from pydantic import BaseModel


class Lineage(BaseModel):
    """An output store inherits its input's. Treat it as a value: copy, never mutate."""

    version: int = 1
    # Session id -> how many of its messages were read.
    read: dict[str, int] = {}
    # The `settled_mark` of a store that a dream would leave as it is.
    settled: str | None = None
    # `Entry.fingerprint` -> when it was last said, for entries that came from conversations.
    said: dict[str, datetime] = {}
    # `Entry.fingerprint` -> when it stopped being true. Only something said later brings it back.
    retired: dict[str, datetime] = {}
    # Likewise, for what a person asked to have forgotten.
    forgotten: dict[str, datetime] = {}
    # Marks of changes that were undone, so that no dream makes them again.
    undone: list[str] = []
    # Marks of the quotes that changes rested on, so that rereading a session does not act on them twice.
    heeded: list[str] = []
    # The `Entry.id`s that were compared with each other, and the recipe that it was done under.
    reviewed: list[str] = []
    reviewed_by: str = ""


def settled_mark(recipe: str, digests: Iterable[tuple[str, str]]) -> str:
    """Identifies a recipe and a store's content, given as (path, SHA-256 hex of UTF-8 content) in any order."""
    mark = hashlib.sha256(recipe.encode())
    for path, content_digest in sorted(digests):
        mark.update(f"\0{path}\0{content_digest}".encode())
    return mark.hexdigest()
