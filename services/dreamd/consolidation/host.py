"""What a consolidation needs from whoever runs it."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from dreamd.contracts.usage import ModelUsage


class Host(Protocol):
    """One dream's link to the outside. Call it on the event loop only."""

    def progress(self, phase: str, done: int, total: int) -> None:
        """Never blocks."""

    def spend(self, usage: ModelUsage) -> None:
        """Add tokens that were just processed. Never blocks."""

    def spent(self) -> Sequence[ModelUsage]:
        """The dream's totals so far, earlier attempts included."""

    async def cached(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        """Those of `keys` that a dream on this store or a relative cached. One query, so ask for many."""

    async def cache(self, values: Mapping[bytes, bytes]) -> None:
        """Keep local model results for later dreams. They may be dropped at any time."""

    async def saved_call(self, key: bytes) -> str | None:
        """The reply that an earlier attempt at this dream paid for."""

    async def save_call(self, key: bytes, reply: str) -> None:
        """Returning proves that the reply, and all that was spent so far, survive a crash."""


class ModelError(Exception):
    """A model failed and its retries are used up. The message is shown to users and holds none of their text."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
