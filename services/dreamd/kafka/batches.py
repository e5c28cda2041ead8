"""Reading the batches that a broker accepts and aiokafka cannot take.

A few compressed kilobytes can expand to gigabytes, and a header name that is not UTF-8 raises for its whole
batch. Either would meet every new consumer at the same offset.
"""

import mmap
from collections.abc import Iterator
from typing import Any, NamedTuple

import cramjam
from aiokafka.codec import snappy_decode
from aiokafka.consumer import fetcher
from aiokafka.record.default_records import DefaultRecordBase, DefaultRecordBatch, _DefaultRecordBatchPy
from aiokafka.record.memory_records import _MemoryRecordsPy

EXPANDED_BATCH_BYTES = 32 * 1024 * 1024
# Marks the record that stands in for a batch past that limit, and says why.
UNREAD_BATCH = "dreamd-unread-batch"

# Once this much of one partition's fetch has been expanded, the rest is left for the next fetch.
_EXPANDED_FETCH_BYTES = 8 * 1024 * 1024
_CODECS: dict[int, Any] = {
    DefaultRecordBase.CODEC_GZIP: cramjam.gzip,
    DefaultRecordBase.CODEC_LZ4: cramjam.lz4,
    DefaultRecordBase.CODEC_ZSTD: cramjam.zstd,
}


def read_batches_safely() -> None:
    """For every consumer of this process: aiokafka has no narrower hook."""
    fetcher.MemoryRecords = _Fetched


class _Fetched(_MemoryRecordsPy):  # type: ignore[misc]
    expanded_bytes = 0

    def has_next(self) -> bool:
        return self.expanded_bytes < _EXPANDED_FETCH_BYTES and bool(super().has_next())

    def next_batch(self) -> Any:
        raw = self._next_slice
        batch = super().next_batch()
        return _Batch(batch, raw, self) if isinstance(batch, DefaultRecordBatch) else batch


class _StandIn(NamedTuple):
    offset: int
    value: bytes
    headers: list[tuple[str, bytes]]
    timestamp: int
    timestamp_type: int
    key: None = None
    checksum: None = None


class _Batch:
    def __init__(self, batch: Any, raw: memoryview, fetched: _Fetched) -> None:
        self._batch, self._raw, self._fetched = batch, raw, fetched

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __next__(self) -> Any:
        """For a transaction's marker."""
        return next(self._batch)

    def __iter__(self) -> Iterator[Any]:
        size = _expanded_size(self._batch.compression_type, self._raw[DefaultRecordBase.HEADER_STRUCT.size :])
        self._fetched.expanded_bytes += min(size, EXPANDED_BATCH_BYTES)
        if size > EXPANDED_BATCH_BYTES:
            yield self._stand_in()
            return
        try:
            yield from self._batch
        except UnicodeDecodeError:
            # Only the slower reader can be taught otherwise. The fetcher drops what it has seen already.
            yield from _LenientBatch(self._raw)

    def _stand_in(self) -> _StandIn:
        batch = self._batch
        reason = (
            f"The batch of offsets {batch.base_offset} to {batch.next_offset - 1} expands to more than "
            f"{EXPANDED_BATCH_BYTES:,} bytes. This value is that batch, still compressed."
        )
        headers = [(UNREAD_BATCH, reason.encode())]
        return _StandIn(
            batch.next_offset - 1, bytes(self._raw), headers, batch.max_timestamp, batch.timestamp_type
        )


def _expanded_size(codec: int, records: memoryview) -> int:
    """Stops counting past the limit."""
    if codec == DefaultRecordBase.CODEC_SNAPPY:
        # Its format cannot expand much more than twentyfold.
        return len(snappy_decode(records))
    if codec not in _CODECS:
        return len(records)
    # Unlike a bytearray, it costs only the pages that are written.
    with mmap.mmap(-1, EXPANDED_BATCH_BYTES + 1) as room:
        try:
            return int(_CODECS[codec].decompress_into(records, room))
        except cramjam.DecompressionError:
            return len(room)


class _LenientBytes(bytearray):
    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        return _LenientBytes(found) if isinstance(key, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _LenientBatch(_DefaultRecordBatchPy):  # type: ignore[misc]
    _buffer: bytearray

    def __iter__(self) -> Any:
        self._maybe_uncompress()
        self._buffer = _LenientBytes(self._buffer)
        return self
