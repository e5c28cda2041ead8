"""Reading past a header name that is not UTF-8.

The broker accepts such a record, and aiokafka then raises for its whole batch at every fetch. Only its
slower, pure-Python reader can be taught otherwise, so a process changes over once it has met one.
"""

from typing import Any

from aiokafka.consumer import fetcher
from aiokafka.record import default_records, memory_records


class _LenientBytes(bytearray):
    def __getitem__(self, key: Any) -> Any:
        found = super().__getitem__(key)
        return _LenientBytes(found) if isinstance(key, slice) else found

    def decode(self, encoding: str = "utf-8", errors: str = "replace") -> str:
        return super().decode(encoding, errors)


class _LenientBatch(default_records._DefaultRecordBatchPy):  # type: ignore[misc]
    _buffer: bytearray

    def __iter__(self) -> Any:
        self._maybe_uncompress()
        self._buffer = _LenientBytes(self._buffer)
        return self


def read_header_names_leniently() -> None:
    memory_records.DefaultRecordBatch = _LenientBatch
    fetcher.MemoryRecords = memory_records._MemoryRecordsPy
