"""Locks on folders, and files that are written whole or not at all."""

import asyncio
import fcntl
import os
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from dreamd.embedded.errors import EmbeddedError


@asynccontextmanager
async def locked_folder(folder: Path, patience: float) -> AsyncIterator[int]:
    """Make `folder` if need be and hold its lock, waiting up to `patience` seconds for it.

    Yields the lock's descriptor. The kernel keeps the lock until every process that inherited the
    descriptor has ended, so holding it proves that they are gone, and no pid has to be trusted.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(folder / "lock", os.O_RDWR | os.O_CREAT, 0o600)
    try:
        deadline = time.monotonic() + patience
        while not _try_lock(lock):
            if time.monotonic() >= deadline:
                raise EmbeddedError(f"the data folder {folder} is in use by another process")
            await asyncio.sleep(0.05)
        yield lock
    finally:
        os.close(lock)


def is_locked(folder: Path) -> bool:
    try:
        with (folder / "lock").open("rb") as lock:
            return not _try_lock(lock.fileno(), fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _try_lock(descriptor: int, mode: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(descriptor, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def write_private(path: Path, text: str) -> None:
    """Replace `path` atomically and durably with a file that only its owner can read."""
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=f".{path.name}.", delete=False) as draft:
        draft.write(text.encode())
        draft.flush()
        os.fsync(draft.fileno())
    rename_durably(Path(draft.name), path)


def rename_durably(source: Path, target: Path) -> None:
    source.replace(target)
    parent = os.open(target.parent, os.O_RDONLY)
    try:
        os.fsync(parent)
    finally:
        os.close(parent)
