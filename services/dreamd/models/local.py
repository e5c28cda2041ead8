"""The local embedder and judge: `load_local_models()`."""

import asyncio
import hashlib
import json
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from dreamd.consolidation.encoders import UNJUDGED, Encoders, Inference, Vectors
from dreamd.consolidation.host import Host
from dreamd.models.batching import Batcher
from dreamd.models.checkpoint import ModelUnavailable, Source
from dreamd.models.network import Network, Tokens
from dreamd.models.prepared import prepare
from dreamd.models.settings import PINNED_REVISIONS, LocalModelSettings

__all__ = ["ModelUnavailable", "load_local_models"]

# A text is embedded in windows, which are added up. Past this many, they are spread evenly over it.
_MAX_WINDOWS = 16
# No tokenizer's average token is this long, so a longer text is past its limit without being counted.
_CHARACTERS_PER_TOKEN = 16

_Input = tuple[str, ...]
_loading = threading.Lock()


def load_local_models(settings: LocalModelSettings | None = None) -> Encoders:
    """Blocks, and downloads on first use. Equal settings share one copy. Raises ModelUnavailable."""
    with _loading:
        return _load(settings or LocalModelSettings())


@cache
def _load(settings: LocalModelSettings) -> Encoders:
    embedding = _source(settings.embedding_model, settings.embedding_revision, "DREAMD_EMBEDDING_MODEL")
    nli = _source(settings.nli_model, settings.nli_revision, "DREAMD_NLI_MODEL")
    cache_dir, threads = settings.model_cache_dir.expanduser(), settings.model_threads
    bert, deberta = prepare(embedding, "bert", cache_dir), prepare(nli, "deberta", cache_dir)
    with ThreadPoolExecutor() as pool:
        # Small batches keep every other dream's wait short.
        embedder = pool.submit(_open, embedding, bert, threads, batch_tokens=384)
        judge = pool.submit(_open, nli, deberta, threads, batch_tokens=160)
    batcher = Batcher()
    return Encoders(_Embedder(embedder.result(), batcher), _Judge(judge.result(), batcher))


def _open(source: Source, folder: Path, threads: int, batch_tokens: int) -> Network:
    # Usage reports name the model to every caller, who has no need of the server's paths.
    name = source.folder.name if source.folder else source.name
    try:
        return Network(name, folder, threads=threads, batch_tokens=batch_tokens)
    except Exception as error:  # ONNX Runtime's errors share no other parent.
        raise ModelUnavailable(
            f"Could not load the model {source.name}: {error}. Delete {folder} to have it prepared again."
        ) from error


def _source(name: str, revision: str | None, variable: str) -> Source:
    return Source(name, revision or PINNED_REVISIONS.get(name, "main"), variable)


class _Embedder:
    def __init__(self, network: Network, batcher: Batcher) -> None:
        self._network, self._batcher = network, batcher
        self.identity = f"embedder:{network.digest}"

    async def embed(self, texts: Sequence[str], host: Host) -> Vectors:
        inputs = [(text,) for text in texts]
        stored = await _cached(self.identity, inputs, self._compute, host, step=512)
        vectors = np.frombuffer(b"".join(stored), "<f2").reshape(-1, self._network.outputs).astype(np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    async def _compute(self, inputs: Sequence[_Input], host: Host) -> list[bytes]:
        windows = await asyncio.to_thread(lambda: [self._windows(text) for (text,) in inputs])
        results = iter(
            await self._batcher.run(self._network, [row for rows in windows for row in rows], host)
        )
        totals = (np.sum([next(results) for _ in rows], axis=0) for rows in windows)
        return [(total / np.linalg.norm(total)).astype("<f2").tobytes() for total in totals]

    def _windows(self, text: str) -> list[Tokens]:
        size = self._network.max_tokens - 2
        span = size * _CHARACTERS_PER_TOKEN // 4
        if len(text) > span * _MAX_WINDOWS:
            starts = np.linspace(0, len(text) - span, _MAX_WINDOWS, dtype=int)
            text = " ".join(text[start : start + span] for start in starts)
        opening, *ids, closing = self._network.tokenize(text)
        count = min(_MAX_WINDOWS, -(-len(ids) // size) or 1)
        starts = np.linspace(0, max(0, len(ids) - size), count, dtype=int)
        return [[opening, *ids[start : start + size], closing] for start in starts]


class _Judge:
    def __init__(self, network: Network, batcher: Batcher) -> None:
        self._network, self._batcher = network, batcher
        self.identity = f"judge:{network.digest}"

    async def infer(self, pairs: Sequence[tuple[str, str]], host: Host) -> list[Inference]:
        stored = await _cached(self.identity, pairs, self._compute, host, step=64)
        return [Inference(*np.frombuffer(value, "<f4").tolist()) for value in stored]

    async def _compute(self, inputs: Sequence[_Input], host: Host) -> list[bytes]:
        rows = await asyncio.to_thread(lambda: [self._whole(*pair) for pair in inputs])
        results = iter(await self._batcher.run(self._network, [row for row in rows if row], host))
        return [np.asarray(next(results) if row else UNJUDGED, "<f4").tobytes() for row in rows]

    def _whole(self, premise: str, hypothesis: str) -> Tokens | None:
        limit = self._network.max_tokens
        if len(premise) + len(hypothesis) > limit * _CHARACTERS_PER_TOKEN:
            return None
        ids = self._network.tokenize(premise, hypothesis)
        return ids if len(ids) <= limit else None


async def _cached(
    identity: str,
    inputs: Sequence[_Input],
    compute: Callable[[Sequence[_Input], Host], Awaitable[list[bytes]]],
    host: Host,
    *,
    step: int,
) -> list[bytes]:
    """Fresh results also pass through their stored form, so that they equal cached ones to the bit.

    They are cached a step at a time, so a dream that is taken over keeps most of its work.
    """
    if not inputs:
        return []
    keys = {parts: hashlib.sha256(json.dumps([identity, *parts]).encode()).digest() for parts in inputs}
    known = dict(await host.cached(list(keys.values())))
    missing = sorted(
        (parts for parts in keys if keys[parts] not in known), key=lambda parts: sum(map(len, parts))
    )
    for start in range(0, len(missing), step):
        some = missing[start : start + step]
        fresh = dict(zip((keys[parts] for parts in some), await compute(some, host), strict=True))
        await host.cache(fresh)
        known |= fresh
    return [known[keys[parts]] for parts in inputs]
