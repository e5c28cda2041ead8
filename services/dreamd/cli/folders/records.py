"""What dreamd keeps about a folder. It lies in the data folder, where only its owner can read it.

folders/KEY/record.json, folders/KEY/previews/DREAM_ID.json and folders/KEY/backups/DREAM_ID/PATH
"""

import fcntl
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeVar

from pydantic import BaseModel

from dreamd.cli.data_folder import require_outside
from dreamd.cli.failures import CommandError, Exit
from dreamd.cli.folders.importing import Sent
from dreamd.cli.folders.reading import digest
from dreamd.contracts.fields import DREAM_ID
from dreamd.contracts.report import Change
from dreamd.embedded.folders import write_private

# Of previews, and of backups.
KEPT = 20

_Saved = TypeVar("_Saved", bound=BaseModel)


class Standing(BaseModel, frozen=True):
    """The folder in the service. Going back to an earlier one takes back all that was read and skipped since."""

    # Its lineage says how far each session was read, and which changes were skipped.
    store_id: str
    # The ancestor that owns the sessions. It stays the same, since a session grows only under its owner.
    owner_id: str
    # The sessions that an applied dream has read.
    read: frozenset[str] = frozenset()


class Written(BaseModel):
    """A file's hashes before and after; None where there is no file."""

    before: str | None
    after: str | None
    mode: int | None


class Applied(BaseModel):
    dream_id: str
    previous: Standing
    files: dict[str, Written]
    made_folders: list[str]
    # False while files are being written, in either direction.
    finished: bool = False


class Record(BaseModel):
    version: Literal[1] = 1
    standing: Standing | None = None
    # By external id.
    sessions: dict[str, Sent] = {}
    # Oldest first.
    applied: list[Applied] = []

    @property
    def interrupted(self) -> Applied | None:
        return self.applied[-1] if self.applied and not self.applied[-1].finished else None


class Preview(BaseModel):
    """All that applying needs, so that it works without the service."""

    version: Literal[1] = 1
    dream_id: str
    input_store_id: str
    output_store_id: str
    # The hash of every file that the dream read.
    base: dict[str, str]
    changes: list[Change]
    session_ids: list[str]


class Records:
    def __init__(self, home: Path, root: Path) -> None:
        self.root, self._home = root, home
        path = home / "record.json"
        self.record = _load(Record, path) if path.exists() else Record()

    def save(self) -> None:
        self.record.applied = self.record.applied[-KEPT:]
        write_private(self._home / "record.json", self.record.model_dump_json())
        needed = {applied.dream_id for applied in self.record.applied}
        for backup in (self._home / "backups").iterdir():
            if backup.name not in needed:
                shutil.rmtree(backup)

    def backup(self, dream_id: str) -> Path:
        return self._home / "backups" / dream_id

    def preview(self, dream_id: str) -> Preview:
        return _load(Preview, self._home / "previews" / f"{dream_id}.json")

    def save_preview(self, preview: Preview) -> None:
        previews = self._home / "previews"
        for old in sorted(previews.iterdir(), key=lambda file: -file.stat().st_mtime_ns)[KEPT - 1 :]:
            old.unlink()
        write_private(previews / f"{preview.dream_id}.json", preview.model_dump_json())


@contextmanager
def open_records(data: Path, root: Path) -> Iterator[Records]:
    """`root` is resolved. Only one command at a time works on a folder."""
    require_outside(data, root)
    home = _home(data, root)
    for folder in (data, home.parent, home, home / "previews", home / "backups"):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (home / "lock").open("wb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(f"another dreamd command is working on {root}", Exit.CONFLICT) from None
        if not (home / "path").exists():
            # As JSON, which can spell a name that is not UTF-8.
            write_private(home / "path", json.dumps(str(root)))
        yield Records(home, root)


def folder_of(data: Path, dream_id: str) -> Path:
    """The folder that a dream was previewed for."""
    if not DREAM_ID.fullmatch(dream_id):
        raise CommandError("a dream's id is drm_ and 32 lowercase hex digits", Exit.USAGE)
    for preview in (data / "folders").glob(f"*/previews/{dream_id}.json"):
        return Path(json.loads((preview.parent.parent / "path").read_bytes()))
    raise CommandError(
        f"{dream_id} is not among the last {KEPT} results of `dreamd dream` for any folder in {data}",
        Exit.NOT_FOUND,
    )


def _home(data: Path, root: Path) -> Path:
    return data / "folders" / digest(os.fsencode(root))[:32]


def _load(kind: type[_Saved], path: Path) -> _Saved:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValueError:
        raise CommandError(
            f"{path} is damaged, or from a newer dreamd; upgrade, or move {path.parent} away to start afresh"
        ) from None
