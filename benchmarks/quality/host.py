"""Stands where the worker does, for a dream that runs in this process."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dreamd.contracts.usage import ModelUsage, Usage


class ResultCache:
    """The local models' results, in a SQLite file that several runs may use at once."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=60)
        self._database.execute("PRAGMA synchronous = OFF")
        self._database.execute("CREATE TABLE IF NOT EXISTS results_v1 (key BLOB PRIMARY KEY, value BLOB)")

    def read(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        query = "SELECT key, value FROM results_v1 WHERE key = ?"
        return dict(row for key in keys for row in self._database.execute(query, (key,)))

    def write(self, values: Mapping[bytes, bytes]) -> None:
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO results_v1 VALUES (?, ?)", values.items())

    def close(self) -> None:
        self._database.close()


class ScoringHost:
    """One dream's host. With no `shared` cache it starts cold, as a store's first dream does."""

    def __init__(self, shared: ResultCache | None = None) -> None:
        self._shared = shared
        self._results: dict[bytes, bytes] = {}
        self._replies: dict[bytes, str] = {}
        self._spending: list[ModelUsage] = []

    def progress(self, phase: str, done: int, total: int) -> None:
        """A case is too short to need it."""

    def spend(self, usage: ModelUsage) -> None:
        self._spending.append(usage)

    def spent(self) -> Sequence[ModelUsage]:
        return totals_by_model(self._spending)

    async def cached(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        if self._shared:
            return self._shared.read(keys)
        return {key: self._results[key] for key in keys if key in self._results}

    async def cache(self, values: Mapping[bytes, bytes]) -> None:
        if self._shared:
            self._shared.write(values)
        else:
            self._results.update(values)

    async def saved_call(self, key: bytes) -> str | None:
        return self._replies.get(key)

    async def save_call(self, key: bytes, reply: str) -> None:
        self._replies[key] = reply


def totals_by_model(spending: Iterable[ModelUsage]) -> list[ModelUsage]:
    totals: dict[tuple[str, str], ModelUsage] = {}
    for usage in spending:
        model = (usage.provider, usage.model)
        if earlier := totals.get(model):
            sums = {count: getattr(earlier, count) + getattr(usage, count) for count in Usage.model_fields}
            usage = usage.model_copy(update=sums)
        totals[model] = usage
    return list(totals.values())
