"""New ids, and the time."""

import os
import time
from datetime import UTC, datetime, timedelta

_last_microsecond = 0
_EPOCH = datetime.fromtimestamp(0, UTC)


def _microsecond() -> int:
    """Never the same twice in a process, so that things made in one batch keep their order."""
    global _last_microsecond
    _last_microsecond = max(time.time_ns() // 1000, _last_microsecond + 1)
    return _last_microsecond


def now() -> datetime:
    return _EPOCH + timedelta(microseconds=_microsecond())


def new_id(prefix: str) -> str:
    """32 hex digits that sort by age, so that an id is a cursor even after its row is deleted."""
    return f"{prefix}_{_microsecond():014x}{os.urandom(9).hex()}"
